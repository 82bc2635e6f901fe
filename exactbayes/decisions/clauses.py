"""The user's own rule as it is written: `x < 0.5: w1`, then `else: w2`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sympy import Symbol

from exactbayes.errors import InputError
from exactbayes.parsing.meaning import to_conditions
from exactbayes.parsing.names import symbol_key
from exactbayes.parsing.reading import parse
from exactbayes.parsing.scientific import check_x_is_not_times
from exactbayes.symbolic.conditions import Condition, Relation


@dataclass(frozen=True)
class Clause:
    """Take the action where one of the conditions holds, unless an earlier clause has decided."""

    conditions: tuple[Condition, ...]
    action: str


def relations_in(rule: Iterable[Clause]) -> list[Relation]:
    return [relation for clause in rule for condition in clause.conditions for relation in condition]


def symbols_of_rule(rule: Iterable[Clause]) -> set[Symbol]:
    return {symbol for relation in relations_in(rule) for symbol in relation.free_symbols}


def feature_number(symbol: Symbol) -> int | None:
    """2 for x2 or x_2."""
    found = re.fullmatch(r"x(\d{1,6})", symbol_key(symbol.name))
    return int(found[1]) if found else None


def outcome_symbol(name: str) -> Symbol:
    """What stands for a named outcome. Its quotes keep it apart from x and from the parameters."""
    return Symbol(f'"{name}"')


def outcome_name(symbol: Symbol) -> str:
    return str(symbol.name).strip('"')


def read_clauses(texts: Iterable[str]) -> tuple[Clause, ...]:
    return tuple(map(_clause, texts))


def _clause(text: str) -> Clause:
    condition, *action = re.split("[:：]", str(text), maxsplit=1)
    condition = re.sub(r"""(?<=[=≠<>])\s*(["'])(.*?)\1""", r""" Symbol('"\2"')""", condition)
    if not action or not action[0].strip():
        raise InputError(f"the rule '{text}' names no action; write it as 'x < 0.5: w1' or 'else: w2'")
    if condition.strip().lower() in ("else", "otherwise"):
        return Clause(((),), action[0].strip())
    tree = parse(condition)
    check_x_is_not_times(tree)
    return Clause(to_conditions(tree), action[0].strip())
