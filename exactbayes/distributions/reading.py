"""A distribution from its text, such as `0.6 N(1, 1) + 0.4 N(-1, variance=2)`."""

import inspect
from collections.abc import Callable
from difflib import get_close_matches
from pkgutil import resolve_name
from typing import Any

from sympy import S

from exactbayes import limits
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.families import FAMILIES
from exactbayes.distributions.mixture import Mixture
from exactbayes.distributions.tables import Given
from exactbayes.errors import LimitError
from exactbayes.parsing import syntax
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.names import symbol_key
from exactbayes.parsing.reading import parse
from exactbayes.parsing.rows import check_commas
from exactbayes.parsing.scientific import check_x_is_not_times

_SPELLINGS = {name.lower(): name for name in FAMILIES} | {"n": "Normal", "gaussian": "Normal"}
_CALLABLES = (*FAMILIES, "N", "Gaussian", "diag")
_PARAMETER_SPELLINGS = {
    "var": "variance",
    "std": "sd",
    "cov": "covariance",
    "loc": "location",
    "mu": "mean",
    "sigma": "sd",
}


def as_distribution(given: Any) -> Distribution:
    """A distribution, its text, or one number for the likelihood at the observed point."""
    if isinstance(given, Distribution):
        return given
    if not isinstance(given, str):
        return Given(given)
    tree = parse(given, _CALLABLES)
    return _distribution(tree) if _holds_family(tree) else Given(to_expression(tree))


def _is_family(tree: syntax.Syntax) -> bool:
    """`gamma(3)` and `binomial(n, r)` are also functions, but only inside a distribution's brackets."""
    return isinstance(tree, syntax.Call) and tree.name.lower() in _SPELLINGS


def _holds_family(tree: syntax.Syntax) -> bool:
    if isinstance(tree, syntax.Addition | syntax.Product | syntax.Negation):
        return any(map(_holds_family, syntax.children(tree)))
    return _is_family(tree)


def _distribution(tree: syntax.Syntax) -> Distribution:
    if isinstance(tree, syntax.Call) and _is_family(tree):
        return _family(tree)
    weights, components = zip(*_weighted_parts(tree), strict=True)
    return Mixture(weights, components)


def _weighted_parts(tree: syntax.Syntax) -> list[tuple[Any, Distribution]]:
    if isinstance(tree, syntax.Call) and _is_family(tree):
        return [(S.One, _family(tree))]
    if isinstance(tree, syntax.Addition):
        if len(tree.terms) > limits.COMPONENTS:
            raise LimitError(f"{len(tree.terms)} components is past the limit of {limits.COMPONENTS}; merge some")
        return [part for term in tree.terms for part in _weighted_parts(term)]
    if isinstance(tree, syntax.Product):
        inner = [factor for factor in tree.factors if _holds_family(factor)]
        if len(inner) == 1:
            weight = to_expression(syntax.Product(tree.place, tuple(f for f in tree.factors if f is not inner[0])))
            return [(weight * own, component) for own, component in _weighted_parts(inner[0])]
    raise tree.place.error("a mixture is a sum of distributions with weights, as in 0.6 N(1, 1) + 0.4 N(-1, 1)")


def _family(call: syntax.Call) -> Distribution:
    name = _SPELLINGS[call.name.lower()]
    family: Callable[..., Distribution] = resolve_name(FAMILIES[name])
    signature = inspect.signature(family)
    known = [parameter for parameter in signature.parameters if "_or_" not in parameter]
    if name == "Density":
        check_x_is_not_times(call)
    takes_distributions = name in ("Independent", "Repeated")
    arguments = [_argument(argument, takes_distributions) for argument in call.arguments]
    keywords = {}
    for typed, argument in call.keywords:
        keyword = symbol_key(typed).lower()
        keyword = keyword if keyword in known else _PARAMETER_SPELLINGS.get(keyword, keyword)
        if keyword not in known:
            nearest = get_close_matches(keyword, known, 1)
            advice = f"did you mean {nearest[0]}?" if nearest else f"it takes {', '.join(known)}"
            raise argument.place.error(f"{name} has no parameter '{typed}'; {advice}")
        if keyword in keywords:
            raise argument.place.error(f"{keyword} is given twice")
        keywords[keyword] = _argument(argument, takes_distributions)
    if name == "Normal" and len(arguments) == 2 and not keywords and _is_square(call.arguments[1]):
        keywords["variance"] = arguments.pop()
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        remedy = "; write a list in [ ], and a decimal point, not a comma" if "too many" in str(error) else ""
        raise call.place.error(f"{name} takes {', '.join(known)}: {error}{remedy}") from None
    return family(*arguments, **keywords)


def _is_square(tree: syntax.Syntax) -> bool:
    return isinstance(tree, syntax.Power) and to_expression(tree.exponent) == 2


def _argument(tree: syntax.Syntax, takes_distributions: bool = False) -> Any:
    if takes_distributions and _holds_family(tree):
        return _distribution(tree)
    if isinstance(tree, syntax.ListOf | syntax.TupleOf):
        if not takes_distributions:
            check_commas(tree.items, in_square_brackets=isinstance(tree, syntax.ListOf))
        return [_argument(item, takes_distributions) for item in tree.items]
    if isinstance(tree, syntax.MappingOf):
        table = {_key(key): to_expression(value) for key, value in tree.pairs}
        if len(table) < len(tree.pairs):
            raise tree.place.error("an outcome is listed twice")
        return table
    if isinstance(tree, syntax.Call) and tree.name.lower() == "diag":
        check_commas(tree.arguments, in_square_brackets=True)
        entries = list(map(_argument, tree.arguments))
        entries = entries[0] if len(entries) == 1 and isinstance(entries[0], list) else entries
        if len(entries) > limits.DIMENSIONS:
            raise LimitError(f"{len(entries)} dimensions is past the limit of {limits.DIMENSIONS}")
        return [[entry if i == j else S.Zero for j in range(len(entries))] for i, entry in enumerate(entries)]
    return to_expression(tree)


def _key(tree: syntax.Syntax) -> Any:
    if isinstance(tree, syntax.Name | syntax.Quoted):
        return tree.name if isinstance(tree, syntax.Name) else tree.text
    key = to_expression(tree)
    if key.free_symbols:
        raise tree.place.error("an outcome is a number or a name; put quotes round a name of several words")
    return key
