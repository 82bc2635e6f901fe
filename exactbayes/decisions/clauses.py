"""The user's rule as it is written, a list of clauses such as `x < 0.5: w1` and `else: w2`, and the symbols in it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Expr, Symbol

from exactbayes.errors import InputError
from exactbayes.parsing.meaning import to_conditions
from exactbayes.parsing.reading import parse
from exactbayes.parsing.scientific import check_x_is_not_times
from exactbayes.reports.observations import feature_number
from exactbayes.symbolic.conditions import Condition, Relation

_QUOTED_OUTCOME = r"""(?<=[=≠<>])\s*(["'])(.*?)\1"""  # as in x = "light red"


@dataclass(frozen=True)
class Clause:
    """Take the action where one of the conditions holds, unless an earlier clause has decided.

    A condition holds where all its relations do, so `else` is one condition without relations.
    """

    conditions: tuple[Condition, ...]
    action: str


def read_clauses(texts: Iterable[str]) -> tuple[Clause, ...]:
    """The clauses of a rule, from a text `condition: action` for each."""
    return tuple(map(_read_clause, texts))


def _read_clause(text: str) -> Clause:
    """The clause `condition: action`, or `else: action`. The colon may be the full-width one."""
    parts = re.split("[:：]", str(text), maxsplit=1)
    if len(parts) < 2 or not parts[1].strip():
        raise InputError(f"the rule '{text}' names no action; write it as 'x < 0.5: w1' or 'else: w2'")
    condition, action = parts[0], parts[1].strip()
    if condition.strip().lower() in ("else", "otherwise"):
        return Clause(((),), action)
    tree = parse(re.sub(_QUOTED_OUTCOME, r""" Symbol('"\2"')""", condition))
    check_x_is_not_times(tree)
    return Clause(to_conditions(tree), action)


def relations_in(rule: Iterable[Clause]) -> list[Relation]:
    """The relations of all the clauses, in order."""
    relations: list[Relation] = []
    for clause in rule:
        for condition in clause.conditions:
            relations += condition
    return relations


def symbols_of_rule(rule: Iterable[Clause]) -> set[Expr]:
    """The symbols of all the clauses: the observation, parameters and named outcomes."""
    return {symbol for relation in relations_in(rule) for symbol in relation.free_symbols}


def names_features(rule: Iterable[Clause]) -> bool:
    """Whether the rule mentions any of x1, x2, ..."""
    return any(map(feature_number, symbols_of_rule(rule)))


def outcome_symbol(name: str) -> Symbol:
    """The symbol that stands for a named outcome. Its quotes keep it apart from x and from the parameters."""
    return Symbol(f'"{name}"')


def outcome_name(symbol: Expr) -> str:
    """The name of the outcome that a symbol may stand for: its own name, without any quotes."""
    return symbol.name.strip('"')
