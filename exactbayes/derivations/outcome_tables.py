"""When a derivation goes through the outcomes one by one, and the tables in which it does so."""

from collections.abc import Callable, Sequence

from sympy import Expr, S

from exactbayes.derivations.context import DerivationContext
from exactbayes.distributions.tables import Categorical
from exactbayes.errors import CannotTell
from exactbayes.reports.observations import Observation
from exactbayes.reports.problems import abridged_rows, number_column
from exactbayes.typesetting.blocks import Prose, Table

_MOST_COMPARED = 100  # counts that are compared one by one
_MOST_POSTERIOR_ROWS = 26
_MOST_POSTERIOR_FEATURES = 4


def compares_outcomes(context: DerivationContext) -> bool:
    """Whether the rule is better explained by comparing the classes at each outcome than by solving an inequality.

    That is so if the likelihoods are tables. It is also so for a count with few possible values, if some class is given
    as a table or has at most two possible values.
    """
    if not context.space.has_whole_outcomes:
        return context.space.is_tabulated
    has_no_useful_formula = False
    for likelihood in context.problem.likelihoods:
        outcomes = likelihood.outcomes()
        if outcomes is None or len(outcomes) > _MOST_COMPARED:
            return False
        if isinstance(likelihood, Categorical) or len(outcomes) <= 2:
            has_no_useful_formula = True
    return has_no_useful_formula


def has_posterior_table(context: DerivationContext) -> bool:
    """Whether the posteriors are numbers, for so few classes and outcomes that a table shows them all."""
    space = context.space
    if context.problem.symbols or not context.has_few_classes or not space.takes_observation:
        return False
    if not S(space.dimension) <= _MOST_POSTERIOR_FEATURES:
        return False
    seen: set[Observation] = set()
    for likelihood in space.likelihoods:
        try:
            outcomes = likelihood.outcomes()
        except CannotTell:  # they are too many to list
            return False
        if outcomes is None or outcomes[_MOST_POSTERIOR_ROWS:]:  # a range may be too long for `len`
            return False
        seen.update(outcomes)
    return len(seen) <= _MOST_POSTERIOR_ROWS


def table_by_outcome(
    context: DerivationContext, headings: Sequence[Prose], entries: Callable[[Sequence[Expr]], Sequence[Expr]]
) -> Table:
    """A row for each outcome, with the exact numbers that `entries` makes from the classes' likelihoods there."""
    outcomes = context.space.outcomes() or ()

    def row(index: int) -> tuple[Prose, ...]:
        cell = number_column(entries(context.space.likelihoods_at(outcomes[index])))
        return context.notation.observed(outcomes[index]), *map(cell, range(len(headings)))

    return Table((context.notation.observed(None), *headings), abridged_rows(len(outcomes), row))
