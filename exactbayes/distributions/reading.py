"""A distribution from its text, such as `0.6 N(1, 1) + 0.4 N(-1, variance=2)`."""

import inspect
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from sympy import Expr, S

from exactbayes import limits
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.density import Density
from exactbayes.distributions.mixture import Mixture
from exactbayes.distributions.tables import Given
from exactbayes.errors import LimitError
from exactbayes.parsing import syntax
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.names import symbol_key
from exactbayes.parsing.reading import parse
from exactbayes.parsing.rows import check_commas
from exactbayes.parsing.scientific import check_x_is_not_times

_FAMILY_ALIASES = {"N": Normal, "Gaussian": Normal}
_PARAMETER_ALIASES = {
    "var": "variance",
    "std": "sd",
    "cov": "covariance",
    "loc": "location",
    "mu": "mean",
    "sigma": "sd",
}


class DistributionReader:
    """Reads the text of the given families, in any letter case, and of mixtures of them."""

    def __init__(self, families: Iterable[type[Distribution]]) -> None:
        self.families = {family.__name__: family for family in families}
        named: dict[str, type[Distribution]] = {**self.families, **_FAMILY_ALIASES}
        self._by_lower_case = {name.lower(): family for name, family in named.items()}
        self._callables = (*named, "diag")

    def read(self, text: str) -> Distribution:
        """The distribution that the text names. Text without a family is one number: the likelihood itself."""
        tree = parse(text, self._callables)
        if self._holds_family(tree):
            return self._distribution(tree)
        return Given(to_expression(tree))

    def _holds_family(self, tree: syntax.Syntax) -> bool:
        """Whether the parsed text names a distribution, as N(0, 1) does, or is a sum or product with one in it.

        `gamma(3)` and `binomial(n, r)` are read as distributions here. They mean the functions of those names only
        inside a distribution's brackets.
        """
        if isinstance(tree, syntax.Addition | syntax.Product | syntax.Negation):
            return any(map(self._holds_family, syntax.children(tree)))
        return isinstance(tree, syntax.Call) and tree.name.lower() in self._by_lower_case

    def _distribution(self, tree: syntax.Syntax) -> Distribution:
        """The family or the mixture in a tree that holds a family."""
        if isinstance(tree, syntax.Call):
            return self._family(tree)
        weights, components = zip(*self._weighted_components(tree), strict=True)
        return Mixture(weights, components)

    def _weighted_components(self, tree: syntax.Syntax) -> list[tuple[Expr, Distribution]]:
        """Each (weight, component) of a mixture, with its brackets multiplied out."""
        if isinstance(tree, syntax.Call) and self._holds_family(tree):
            return [(S.One, self._family(tree))]
        if isinstance(tree, syntax.Addition):
            if len(tree.terms) > limits.COMPONENTS:
                raise LimitError(f"{len(tree.terms)} components is past the limit of {limits.COMPONENTS}; merge some")
            return [component for term in tree.terms for component in self._weighted_components(term)]
        if isinstance(tree, syntax.Product):
            weighted = [factor for factor in tree.factors if self._holds_family(factor)]
            if len(weighted) == 1:
                numbers = tuple(factor for factor in tree.factors if factor is not weighted[0])
                factor = to_expression(syntax.Product(tree.span, numbers))
                return [(factor * weight, component) for weight, component in self._weighted_components(weighted[0])]
        raise tree.span.error("a mixture is a sum of distributions with weights, as in 0.6 N(1, 1) + 0.4 N(-1, 1)")

    def _family(self, call: syntax.Call) -> Distribution:
        """The distribution of one call, such as Gamma(2, rate=3)."""
        family = self._by_lower_case[call.name.lower()]
        if family is Density:
            check_x_is_not_times(call)
        read_argument = self._part if family.takes_distributions else _parameter
        signature = inspect.signature(family)
        names = [name for name in signature.parameters if "_or_" not in name]  # `rate_or_scale` is never typed

        arguments = [read_argument(argument) for argument in call.arguments]
        keywords = {}
        for typed, argument in call.keywords:
            keyword = _parameter_name(typed, names, family, argument)
            if keyword in keywords:
                raise argument.span.error(f"{keyword} is given twice")
            keywords[keyword] = read_argument(argument)
        if family is Normal and len(arguments) == 2 and not keywords and _is_square(call.arguments[1]):
            keywords["variance"] = arguments.pop()  # N(0, 2^2)

        try:
            signature.bind(*arguments, **keywords)
        except TypeError as error:
            message = f"{family.__name__} takes {', '.join(names)}: {error}"
            if "too many" in str(error):
                message += "; write a list in [ ], and a decimal point, not a comma"
            raise call.span.error(message) from None
        return family(*arguments, **keywords)

    def _part(self, tree: syntax.Syntax) -> Any:
        """An argument of `Independent` or `Repeated`: a distribution, a list of them, or a parameter."""
        if self._holds_family(tree):
            return self._distribution(tree)
        if isinstance(tree, syntax.ListOf | syntax.TupleOf):
            return [self._part(item) for item in tree.items]
        return _parameter(tree)


def _parameter_name(typed: str, names: list[str], family: type[Distribution], argument: syntax.Syntax) -> str:
    """Which of the family's parameter names a keyword stands for: μ and mu may be `mean`."""
    keyword = symbol_key(typed).lower()
    if keyword not in names:
        keyword = _PARAMETER_ALIASES.get(keyword, keyword)
    if keyword in names:
        return keyword
    nearest = get_close_matches(keyword, names, 1)
    advice = f"did you mean {nearest[0]}?" if nearest else f"it takes {', '.join(names)}"
    raise argument.span.error(f"{family.__name__} has no parameter '{typed}'; {advice}")


def _is_square(tree: syntax.Syntax) -> bool:
    """Whether the argument is typed as a square, as in N(0, 2^2), which marks it as a variance."""
    return isinstance(tree, syntax.Power) and to_expression(tree.exponent) == 2


def _parameter(tree: syntax.Syntax) -> Any:
    """An expression, a list, a table or a diagonal matrix, as a Python caller would pass it."""
    if isinstance(tree, syntax.ListOf | syntax.TupleOf):
        check_commas(tree.items, in_square_brackets=isinstance(tree, syntax.ListOf))
        return [_parameter(item) for item in tree.items]
    if isinstance(tree, syntax.MappingOf):
        table = {_outcome(key): to_expression(value) for key, value in tree.pairs}
        if len(table) < len(tree.pairs):
            raise tree.span.error("an outcome is listed twice")
        return table
    if isinstance(tree, syntax.Call) and tree.name.lower() == "diag":
        return _diagonal_matrix(tree)
    return to_expression(tree)


def _diagonal_matrix(call: syntax.Call) -> list[list[Any]]:
    """The rows of diag(a, b, ...) or diag([a, b, ...])."""
    check_commas(call.arguments, in_square_brackets=True)
    entries = [_parameter(argument) for argument in call.arguments]
    if len(entries) == 1 and isinstance(entries[0], list):
        entries = entries[0]
    if len(entries) > limits.DIMENSIONS:
        raise LimitError(f"{len(entries)} dimensions is past the limit of {limits.DIMENSIONS}")
    rows = [[S.Zero] * len(entries) for _ in entries]
    for index, entry in enumerate(entries):
        rows[index][index] = entry
    return rows


def _outcome(tree: syntax.Syntax) -> Expr | str:
    """The key of a table: a name, with or without quotes, or a number."""
    if isinstance(tree, syntax.Name):
        return tree.name
    if isinstance(tree, syntax.Quoted):
        return tree.text
    number = to_expression(tree)
    if number.free_symbols:
        raise tree.span.error("an outcome is a number or a name; put quotes round a name of several words")
    return number
