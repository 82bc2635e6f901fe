"""Proofs of the signs of numbers, and of formulas under assumptions. Each rule can only rule signs out.

premises       `add_premise`, which deduces facts from an assumption
proved         `known_sign`, `possible_signs`, `sign`, `is_positive` and `compare`: all that most callers need
near_zero      the sign of a number that a first ball cannot tell from zero
formula_signs  the rules for formulas; `apply_equalities`
atom_bounds    what is known of the range of π, Φ(t) and the like, in the form that the rules use
factoring      `sign_factors`: simpler factors whose product has the same sign
grouping       a formula in factors, or grouped by its functions
normal_form    `normal_factors`, by which what is zero cancels
caches         `cache_by_facts` and `cached_property_by_facts`, the caches that know the assumptions
facts          `Facts`, what is known of the symbols; `under` and `current_facts`, for those in force
positive_map   symbols as functions of positive variables
sign_sets      arithmetic on sets of signs

The modules from `near_zero` to `normal_form` ask `proved` for the signs of simpler expressions, and `proved` asks them.
So they import it as a module, and call nothing of it while they are imported.
"""
