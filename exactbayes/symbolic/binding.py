"""Giving values to the symbols of a result, within the assumptions that it was derived under."""

from collections.abc import Mapping
from dataclasses import replace

from sympy import Expr, S

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.branching import OPERATORS
from exactbayes.symbolic.conditions import Cases, Condition, Relation
from exactbayes.symbolic.domains import domain_of, wholeness
from exactbayes.symbolic.hidden_rationals import unmasked
from exactbayes.symbolic.printing.forms import conditions_text, quoted
from exactbayes.symbolic.signs.formula_signs import declared_signs
from exactbayes.symbolic.signs.sign_sets import ANY
from exactbayes.symbolic.substitution import holds, substitute

_REMEDY = "for other values, solve the problem again with .given(...)"


def declared_range(symbol: Expr) -> Condition:
    """The sign that a SymPy symbol declares, as a condition: empty if it declares none."""
    signs = declared_signs(symbol)
    return () if signs == ANY else (Relation(symbol, OPERATORS[signs], 0),)


def assumptions_after(known: Assumptions, values: Mapping[Expr, Expr]) -> tuple[Assumptions, Condition]:
    """What is left to assume, and the part of it that is news, because a symbol was given a formula."""
    formulas = {symbol for symbol, value in values.items() if value.free_symbols}
    # A caller's own SymPy symbol may declare a sign, or that it is whole.
    symbols = sorted(values, key=str)
    declared = (relation for each in symbols for relation in declared_range(each))
    known = replace(known.given(declared), whole=known.whole | {each for each in symbols if each.is_integer})
    relations: list[Relation] = []
    news = [relation for symbol in sorted(formulas, key=str) for relation in domain_of(values[symbol])]
    for relation in known.relations:
        if (left := _left_of(relation, values)) is not None:
            (news if relation.free_symbols & formulas else relations).append(left)
    whole = []
    for count in sorted(known.whole | known.counts, key=str):
        value = unmasked(substitute(count, values))
        if not (value.free_symbols or value.is_Integer):
            raise InputError(f"{quoted(count)} must be a whole number, but it is {quoted(value)}")
        if count.free_symbols & formulas and not value.is_Symbol:
            news.append(wholeness(value))
        whole.append(value)
    try:
        return Assumptions.of([*relations, *news], whole), tuple(dict.fromkeys(news))
    except InputError:
        raise InputError(f"the formula was derived for {conditions_text([known.relations])}; {_REMEDY}") from None


def _left_of(relation: Relation, values: Mapping[Expr, Expr]) -> Relation | None:
    """The relation at the values, or None if it is proved there."""
    if values.keys().isdisjoint(relation.free_symbols):
        return relation
    try:
        left = substitute(relation, values)
        verdict = False if left.has(S.Infinity, S.NegativeInfinity) else holds(left)
    except InputError:
        verdict = False
    if verdict is False:
        raise InputError(f"the formula was derived for {conditions_text([(relation,)])}; {_REMEDY}")
    if verdict is None and not left.free_symbols:
        raise CannotTell(f"cannot tell whether {quoted(left)}, which the formula needs")
    return None if verdict else left


def conditions_after(conditions: tuple[Condition, ...], values: Mapping[Expr, Expr]) -> tuple[Condition, ...]:
    """The alternatives that are still open; none if one of them holds."""
    if not conditions:
        return ()
    try:
        remaining = substitute(Cases.of([(S.One, condition) for condition in conditions]), values)
    except InputError:
        raise InputError(f"the value exists only where {conditions_text(conditions)}") from None
    left = tuple(condition for _, condition in remaining.rows) if isinstance(remaining, Cases) else ()
    if not all(left):
        return ()
    if left and not remaining.free_symbols:
        raise CannotTell(f"cannot tell whether {conditions_text(left)}, where the value exists")
    return left
