"""Deducing simpler inequalities from given ones, in order to show that a set of relations is impossible.

Each deduction removes a square root, a normal quantile Φ⁻¹, or an atom that two inequalities share, using the signs
that the assumptions in force prove. An *atom* is a part such as p or log(p) that is not built by arithmetic. The prover
of signs may refute one of the simpler inequalities where it cannot refute those given.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from sympy import Add, Expr, Mul

from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_line, as_power
from exactbayes.symbolic.build import divide, log, phi
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions.exponential import Log
from exactbayes.symbolic.functions.normal import PhiInverse
from exactbayes.symbolic.printing.order import is_square_root
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONPOSITIVE


class _Inequality(NamedTuple):
    """formula > 0 if it is strict, and otherwise formula >= 0."""

    formula: Expr
    is_strict: bool


def implied_relations(relations: Sequence[Relation]) -> Iterator[Relation]:
    """Distinct inequalities, each of which holds wherever all the relations do."""
    given = [inequality for relation in relations for inequality in _inequalities(relation)]
    nonnegative = {inequality.formula for inequality in given}
    implied: list[_Inequality] = []
    for inequality in given:
        implied += _without_root(inequality, nonnegative)
    for inequality in given:
        implied += _without_quantile(inequality)
    known = [_Inequality(_with_logs_split(formula), is_strict) for formula, is_strict in given + implied]
    for first, second in combinations(known, 2):
        implied += _without_shared_atom(first, second)
    for formula, is_strict in dict.fromkeys(implied):
        yield Relation(formula, ">" if is_strict else ">=", 0)


def _inequalities(relation: Relation) -> list[_Inequality]:
    """What the relation says, as inequalities: two for an equality, and none for !=."""
    signs = relation.allowed_signs
    return [_Inequality(side * relation.difference, 0 not in signs) for side in (1, -1) if -side not in signs]


def _without_root(inequality: _Inequality, nonnegative: Collection[Expr]) -> Iterator[_Inequality]:
    """From c + r > 0, where r is a multiple of a square root: c² > r² if r <= 0, and r² > c² if c <= 0.

    If r - c is among the formulas that are given to be `nonnegative`, the product of the two gives r² >= c².
    """
    formula, is_strict = inequality
    for term in Add.make_args(formula):
        factors = Mul.make_args(term)
        radicands = [factor.args[0] for factor in factors if is_square_root(factor)]
        if not any(radicand.free_symbols for radicand in radicands):
            continue
        square = Mul(*radicands, *(factor**2 for factor in factors if not is_square_root(factor)))
        rest = formula - term
        if possible_signs(term) <= NONPOSITIVE:
            yield _Inequality(rest**2 - square, is_strict)
        elif possible_signs(rest) <= NONPOSITIVE:
            yield _Inequality(square - rest**2, is_strict)
        elif term - rest in nonnegative:
            yield _Inequality(square - rest**2, is_strict=False)


def _without_quantile(inequality: _Inequality) -> Iterator[_Inequality]:
    """From a Φ⁻¹(u) + b > 0, where the sign of a is known: a (u - Φ(-b/a)) > 0, since Φ rises."""
    formula, is_strict = inequality
    for atom in atoms_of(formula):
        if isinstance(atom, PhiInverse) and (line := as_line(formula, atom)):
            a, b = line
            if sign := known_sign(a):
                yield _Inequality(sign * (atom.argument - phi(divide(-b, a))), is_strict)


def _with_logs_split(formula: Expr) -> Expr:
    """The formula with log Π uᵏ as Σ k log |u|, so that logarithms of like products share their atoms."""
    logarithms = [atom for atom in atoms_of(formula) if isinstance(atom, Log) and atom.free_symbols]
    return formula.xreplace({logarithm: _split_logarithm(logarithm) for logarithm in logarithms})


def _split_logarithm(logarithm: Log) -> Expr:
    """log Π uᵏ = Σ k log |u|, if the sign of each u is known; otherwise the logarithm as it is."""
    terms = []
    for factor in Mul.make_args(logarithm.argument):
        base, exponent = as_power(factor)
        sign = known_sign(base)
        if not sign:
            return logarithm
        terms.append(exponent * log(sign * base))
    return Add(*terms)


def _without_shared_atom(first: _Inequality, second: _Inequality) -> Iterator[_Inequality]:
    """From a t + b > 0 and c t + d >= 0 with a > 0 > c: a d - c b > 0. This is Fourier-Motzkin elimination."""
    in_second = set(atoms_of(second.formula))
    for atom in atoms_of(first.formula):
        if not (atom.free_symbols and atom in in_second):
            continue
        first_line, second_line = as_line(first.formula, atom), as_line(second.formula, atom)
        if first_line and second_line:
            (a, b), (c, d) = first_line, second_line
            sign = known_sign(a)
            if sign and known_sign(c) == -sign:
                yield _Inequality(sign * (a * d - c * b), first.is_strict or second.is_strict)
