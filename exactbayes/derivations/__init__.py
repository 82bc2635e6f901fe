"""Worked derivations: the steps from a problem to its answers, as a textbook's solution has them.

A derivation retells what `decisions` has computed, and decides nothing itself. It offers `deriving.derive`,
`deriving.figure_questions`, and `steps.Derivation` with its sections and steps.

    deriving                    the entry point
    sections, outline           the table of each question's parts, and their order
    model, posteriors, risks, ratio_tests, bounds, sample_size, reported
                                the sections
    space_writers               the table of what differs by sample space
    rules, features, regions    how a rule is found, and its regions
    solving, inequalities, polynomial_forms
                                the inequality between two actions, solved step by step
    masses, normal_masses       the probability of a region
    criteria, outcome_tables    what a rule optimises, and the rule itself; tables with a row for each outcome
    context                     what all sections share: the answers, and the modules on the next line
    points, bayes_notation, equation_writer, coins, glossary
                                named points, π_i and p(x | ω_i), equations, binomial classes, the names so far
    textbook_forms, vectors, phrases, steps
                                formulas, wording and data that need no context
"""
