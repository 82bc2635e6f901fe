"""The names that an expression in values may hold."""

from contextlib import suppress
from difflib import get_close_matches
from typing import Any

from sympy import Expr, Symbol

from exactbayes.decisions.statement import Statement
from exactbayes.errors import ExactBayesError, InputError
from exactbayes.expressions import syntax
from exactbayes.expressions.reading import parse, parse_list
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.questions.sweeps import is_range

Named = syntax.Name | syntax.Call | syntax.Indexed

# The first question that reports a name answers for it.
REPORTED_BY = {value.name: question for question in reversed(QUESTIONS.values()) for value in question.values}
_WITHOUT_PRIORS = "likelihood likelihood_ratio kl total_variation chernoff_information bhattacharyya_distance"


def uses_priors(name: str) -> bool:
    return name not in _WITHOUT_PRIORS.split() and REPORTED_BY[name].command not in ("minimax", "neyman-pearson")


def takes_observation(name: str) -> bool:
    return name in ("decide", "discriminant") or (name in REPORTED_BY and "at" in REPORTED_BY[name].options)


def parse_with_values(text: str, statement: Statement) -> syntax.Syntax:
    names = [*REPORTED_BY, "decide", *map(str, (*statement.symbols, *statement.parameters))]
    return parse(text, takes_observation, names)


def values_in(tree: syntax.Syntax) -> list[Named]:
    return [node for node in syntax.walk(tree) if isinstance(node, Named) and node.name in REPORTED_BY]


def names_in(tree: syntax.Syntax) -> list[Symbol]:
    """The names in it that are not those of values."""
    names = (node.name for node in syntax.walk(tree) if isinstance(node, syntax.Name))
    return [Symbol(name) for name in names if name not in REPORTED_BY]


def names_in_option(given: Any) -> list[Symbol]:
    """The symbols that `--at r` or `--alpha a` brings."""
    if isinstance(given, str) and not is_range(given):
        with suppress(ExactBayesError):  # it may be the name of an outcome or of a class
            return [name for tree in parse_list(given) for name in names_in(tree)]
    if isinstance(given, list | tuple):
        return [name for item in given for name in names_in_option(item)]
    return list(given.free_symbols) if isinstance(given, Expr) else []


def unknown_name(node: syntax.Syntax, name: str) -> InputError:
    nearest = get_close_matches(name.lower(), REPORTED_BY, 1)
    advice = f"did you mean {nearest[0]}?" if nearest else "give it a value with --set, or observe it with --at"
    return node.place.error(f"'{name}' is neither a value nor a symbol of this problem; {advice}")
