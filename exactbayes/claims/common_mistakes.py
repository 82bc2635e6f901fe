"""Common slips, which may be where a wrong number came from."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from sympy import Expr

from exactbayes.claims.numbers import verdict_on_numbers
from exactbayes.claims.relations import Link
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.statement import Statement
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.positive import Exponential, Gamma
from exactbayes.errors import ExactBayesError
from exactbayes.questions.lookup import Lookup
from exactbayes.questions.naming import values_in
from exactbayes.symbolic.build import power, sqrt

_COMPLEMENTS = {"error": "the accuracy", "accuracy": "the error"}
_NO_PRIORS = "the priors left out"
_PRIOR_WEIGHTED = ("error", "evidence", "risk", "rule_error")


def slip_behind(lookup: Lookup, link: Link, value: Expr, claimed: Expr) -> str:
    """What gives the claimed number in place of the true value, if a common slip does."""
    if link.operator != "=" or values_in(link.right) or not values_in(link.left) or claimed in (0, 1):
        return ""

    def gives(number: Expr) -> bool:
        return number != value and verdict_on_numbers(link, number, claimed, by_balls_only=True).holds

    name = getattr(link.left, "name", "")
    with suppress(ExactBayesError):
        if name and gives(1 - value):
            return f"the claimed number is {_COMPLEMENTS.get(name, 'one less the true one')}"
    for slip, statement in _slips(lookup.problem.statement):
        with suppress(ExactBayesError):
            number = Lookup(Problem.of(statement), lookup.options, lookup.fixed).value(link.left).expression
            if gives(number):
                return f"the claimed number is what comes out with {slip}"
            if slip == _NO_PRIORS and name in _PRIOR_WEIGHTED and gives(len(statement.names) * number):
                return "the claimed number is what comes out if the classes are not weighted by their priors"
    return ""


def _slips(statement: Statement) -> Iterator[tuple[str, Statement]]:
    yield _NO_PRIORS, replace(statement, shares=None, are_weights=False)
    if (shares := statement.shares) is not None and shares != shares[::-1]:
        yield f"the priors {'swapped' if len(shares) == 2 else 'reversed'}", replace(statement, shares=shares[::-1])
    if (loss := statement.loss) is not None and len(loss) == len(statement.names):
        yield "the loss transposed", replace(statement, loss=tuple(zip(*loss, strict=True)))
    for slip, change in _MISREADINGS.items():
        with suppress(ExactBayesError):
            if (misread := _each_family(change, statement.likelihoods)) != statement.likelihoods:
                yield slip, replace(statement, likelihoods=misread)


def _each_family(change: Callable[[Distribution], Distribution], part: Any) -> Any:
    """It reaches into mixtures and independent features."""
    if isinstance(part, tuple):
        return tuple(_each_family(change, item) for item in part)
    if not isinstance(part, Distribution):
        return part
    changed = object.__new__(type(part))
    for parameter in fields(part):
        object.__setattr__(changed, parameter.name, _each_family(change, getattr(part, parameter.name)))
    return change(changed)


def _with_variance(change: Callable[[Expr], Expr]) -> Callable[[Distribution], Distribution]:
    def changed(family: Distribution) -> Distribution:
        if isinstance(family, MultivariateNormal):
            rows = list(enumerate(family.covariance))
            if all(entry == 0 for i, row in rows for entry in row[:i]):
                return MultivariateNormal(family.mean, tuple(tuple(map(change, row)) for _, row in rows))
        return Normal(family.mean, variance=change(family.variance)) if isinstance(family, Normal) else family

    return changed


def _rate_as_scale(family: Distribution) -> Distribution:
    if isinstance(family, Gamma):
        return Gamma(family.shape, scale=family.rate)
    return Exponential(scale=family.rate) if isinstance(family, Exponential) else family


_MISREADINGS = {
    "the standard deviation taken for the variance": _with_variance(sqrt),
    "the variance taken for the standard deviation": _with_variance(lambda variance: power(variance, 2)),
    "rate and scale taken for each other": _rate_as_scale,
}
