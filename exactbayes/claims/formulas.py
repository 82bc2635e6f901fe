"""Judging a comparison that holds symbols, wherever the values in it exist."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from sympy import Expr

from exactbayes.claims import points, probing
from exactbayes.claims.inquiry import Inquiry, beyond_the_problem
from exactbayes.claims.points import Point, point_prose
from exactbayes.claims.relations import Link
from exactbayes.claims.trials import NoFormulaValue, Trial
from exactbayes.claims.verdicts import Finding
from exactbayes.decisions.observations import symbols_in
from exactbayes.distributions.base import Kind
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing import syntax
from exactbayes.parsing.names import symbol_key
from exactbayes.questions.lookup import Lookup
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.typesetting.blocks import Prose
from exactbayes.typesetting.equations import Detail, conditions_math


def judge_formulas(
    lookup: Lookup, link: Link, relation: Relation, ranges: Sequence[Assumptions], detail: Detail
) -> Finding:
    """`ranges` are where the values of the link exist."""
    symbols = frozenset(relation.free_symbols | set(lookup.problem.symbols))
    trial = Trial(lookup, link, symbols, (relation.right, relation.left), relation)
    return Inquiry(trial, ranges, detail).finding().provided(where_it_exists(lookup, ranges))


def judge_without_formulas(lookup: Lookup, link: Link, detail: Detail) -> Finding:
    """For a problem that has answers only in numbers: it is solved anew at each point."""
    formulas = [part for side in reversed(link.sides) for part in _formulas_in(lookup, side)]
    symbols = frozenset(open_symbols(lookup, link).union(*(each.free_symbols for each in formulas)))
    known = lookup.problem.assumptions
    if observed_symbols(lookup, link) and lookup.problem.kind is Kind.COUNTS:
        known = replace(known, whole=known.whole | observed_symbols(lookup, link))
    trial = Trial(lookup, link, symbols, formulas, None)
    _check_meaning(trial, known)
    found = Inquiry(trial, [known], detail).finding()
    return found.provided(absent_at(points.simplest_first(trial.where(None))))


def _check_meaning(trial: Trial, known: Assumptions) -> None:
    """A formula that has a value at none of the first points is a mistake in the input, such as an unknown name."""
    reasons = []
    for point in points.spread(known, trial.symbols, probing.FIRST_POINTS):
        try:
            trial.sides(point)
        except NoFormulaValue as lack:
            reasons.append(str(lack))
        except CannotTell:
            return
        else:
            return
    if reasons:
        raise InputError(reasons[0])


def where_it_exists(lookup: Lookup, ranges: Sequence[Assumptions]) -> Prose:
    """What the ranges ask beyond the problem's own assumptions."""
    conditions = tuple(dict.fromkeys(beyond_the_problem(lookup, known.relations) for known in ranges))
    return conditions_math(conditions) if all(conditions) else ()


def absent_at(absences: Sequence[Point]) -> Prose:
    """The condition of a claim whose values were found not to exist at these points."""
    return ("its values exist (they do not at ", *point_prose(absences[0]), ")") if absences else ()


def _formulas_in(lookup: Lookup, tree: syntax.Syntax) -> Iterator[Expr]:
    """The largest parts of it that have formulas, for the sake of their kinks."""
    if isinstance(tree, syntax.Comparison):
        for left, right in pairwise(tree.operands):
            yield from _formulas_in(lookup, syntax.Call(tree.place, "max", (left, right)))
        return
    try:
        yield lookup.value(tree).expression
    except (CannotTell, InputError):
        for child in syntax.children(tree):
            yield from _formulas_in(lookup, child)


def observed_symbols(lookup: Lookup, link: Link) -> set[Expr]:
    """Those of the observation that have no value yet, if the link depends on it."""
    symbols = symbols_in(lookup.observation) - lookup.fixed.keys()
    keys = {"x", *(symbol_key(symbol.name) for symbol in symbols)}
    return symbols if link.observes(keys) else set()


def open_symbols(lookup: Lookup, link: Link) -> set[Expr]:
    return {*lookup.problem.symbols, *observed_symbols(lookup, link), *symbols_in(lookup.alpha)}
