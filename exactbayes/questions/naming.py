"""The names that an expression in values may hold."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from itertools import pairwise
from typing import Any

from sympy import Expr, Symbol

from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.statement import Statement
from exactbayes.distributions.base import labels_of
from exactbayes.errors import ExactBayesError, InputError
from exactbayes.parsing import syntax
from exactbayes.parsing.reading import parse, parse_list
from exactbayes.parsing.scientific import check_x_is_not_times, is_times_letter
from exactbayes.questions.sweeps import is_range

Named = syntax.Name | syntax.Call | syntax.Indexed

# The first question that reports a name answers for it.
REPORTED_BY = {value.name: question for question in reversed(QUESTIONS.values()) for value in question.values}
_WITHOUT_PRIORS = "likelihood likelihood_ratio kl total_variation chernoff_information bhattacharyya_distance"
_PROBABILITY = r"[pP]\s*(\\left)?\(\s*([xre]|error|\\\w+\{(e|error)\})\s*(\\right)?\)"  # p(x), P(\text{error})


def uses_priors(name: str) -> bool:
    return name not in _WITHOUT_PRIORS.split() and REPORTED_BY[name].command not in ("minimax", "neyman-pearson")


def takes_observation(name: str) -> bool:
    return name in ("decide", "discriminant") or (name in REPORTED_BY and "at" in REPORTED_BY[name].options)


def parse_with_values(text: str, statement: Statement) -> syntax.Syntax:
    names = [*REPORTED_BY, "decide", *map(str, (*statement.symbols, *statement.parameters))]
    statement.check_not_called(text)
    tree = parse(text, takes_observation, names)
    _check_probabilities(tree)
    _check_times_letters(tree)
    if any(isinstance(node, syntax.Name) and node.name == "x" for node in syntax.walk(tree)):
        check_x_is_not_times(tree)
    return tree


def _check_probabilities(tree: syntax.Syntax) -> None:
    """Beside a prior called p, p(x) would pass for a product."""
    for product in _products(tree):
        for left, right in pairwise(product.factors):
            if re.fullmatch(_PROBABILITY, written := left.place.through(right.place).text):
                value = "evidence" if re.search(r"\b[xr]\b", written) else "error"
                as_product = f"{left.place.text}*{right.place.text} for the product"
                raise left.place.two_ways(written, f"{value} for the probability", as_product)


def _check_times_letters(tree: syntax.Syntax) -> None:
    """In error = 0.5 x Q(1) nothing depends on the observation, so its x may well be a sign."""
    values = values_in(tree)
    if not values or any(takes_observation(value.name) and value.name != "prior" for value in values):
        return
    for product in _products(tree):
        for left, right in pairwise(product.factors):
            if re.fullmatch(r"[\d.]+x\d+", written := left.place.through(right.place).text):
                raise left.place.two_ways(written, written.replace("x", " × "), written.replace("x", "*x"))
    letters = [node for node in syntax.walk(tree) if is_times_letter(node)]
    inner = [factor for product in _products(tree) for factor in product.factors[1:-1] if is_times_letter(factor)]
    if letters and len(inner) == len(letters) and all(map(_is_set_off, inner)) and letters[0].place.text == "x":
        raise letters[0].place.two_ways("x", "× or * for times", "*x* for the observation")


def _is_set_off(letter: syntax.Syntax) -> bool:
    """Whether it has a space and no sign on each side."""
    before, after = letter.place.source[: letter.place.start], letter.place.source[letter.place.end :]
    return bool(re.search(r"[^*\s]\s+$", before[-50:]) and re.match(r"\s+[^*/\s]", after))


def _products(tree: syntax.Syntax) -> Iterator[syntax.Product]:
    return (node for node in syntax.walk(tree) if isinstance(node, syntax.Product))


def check_no_values(settings: Mapping[Any, Iterable[Symbol]], statement: Statement) -> None:
    """In --set J=error, `error` would become a free symbol that only looks like the value."""
    own = {str(name) for name in (*statement.symbols, *statement.parameters, *settings)}
    for name, symbols in settings.items():
        for symbol in symbols:
            if symbol.name in REPORTED_BY and symbol.name not in own:
                raise InputError(
                    f"{name} cannot be given in terms of the value '{symbol}'; give it a number, "
                    f"or write {symbol} itself in a claim or a column"
                )


def check_options(options: Mapping[str, Any], statement: Statement) -> None:
    """The same of `--at error`, unless an outcome is called so."""
    for option in ("at", "alpha", "target"):
        named = [Symbol(node.name) for tree in _trees_in(options.get(option)) for node in values_in(tree)]
        if named:
            labels = labels_of(statement.likelihoods)
            check_no_values({f"--{option}": [symbol for symbol in named if symbol.name not in labels]}, statement)


def check_parameter(node: syntax.Syntax, value: Expr, statement: Statement, known: Collection[Symbol]) -> None:
    """A parameter in a claim or a column may bring only the `known` symbols, as the claim itself may."""
    foreign = sorted((symbol for symbol in value.free_symbols if symbol not in known), key=str)
    if foreign:
        check_no_values({node.place.text: foreign}, statement)
        raise node.place.error(
            f"{node.place.text} is set in terms of '{foreign[0]}', which is no symbol of this problem; "
            "give it a value, or write the formula in its place"
        )


def values_in(tree: syntax.Syntax) -> list[Named]:
    return [node for node in syntax.walk(tree) if isinstance(node, Named) and node.name in REPORTED_BY]


def names_in(tree: syntax.Syntax) -> list[Symbol]:
    """The names in it that are not those of values."""
    names = (node.name for node in syntax.walk(tree) if isinstance(node, syntax.Name))
    return [Symbol(name) for name in names if name not in REPORTED_BY]


def names_in_option(given: Any) -> list[Symbol]:
    """The symbols that `--at r` or `--alpha a` brings."""
    if isinstance(given, list | tuple):
        return [name for item in given for name in names_in_option(item)]
    if isinstance(given, Expr):
        return list(given.free_symbols)
    return [name for tree in _trees_in(given) for name in names_in(tree)]


def _trees_in(option: Any) -> tuple[syntax.Syntax, ...]:
    if isinstance(option, str) and not is_range(option):
        with suppress(ExactBayesError):  # it may be the name of an outcome or of a class
            return parse_list(option)
    return ()


def unknown_name(node: syntax.Syntax, name: str) -> InputError:
    nearest = get_close_matches(name.lower(), REPORTED_BY, 1)
    advice = f"did you mean {nearest[0]}?" if nearest else "give it a value with --set, or observe it with --at"
    return node.place.error(f"'{name}' is neither a value nor a symbol of this problem; {advice}")
