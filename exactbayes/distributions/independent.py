"""Observations that are made of independent parts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle, islice, product
from math import prod
from typing import Any

from sympy import Add, Expr, Mul, S

from exactbayes import limits
from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.distributions.base import Distribution, Kind
from exactbayes.distributions.mixture import Mixture
from exactbayes.distributions.parameters import Requirement, count
from exactbayes.distributions.reading import as_distribution
from exactbayes.distributions.tables import Categorical
from exactbayes.errors import InputError, LimitError, NoClosedForm
from exactbayes.parsing.containers import is_container
from exactbayes.parsing.labels import by_feature
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.functions import Exp
from exactbayes.symbolic.substitution import substitute


@dataclass(frozen=True)
class Product(Distribution):
    """The likelihood is the product of those of the `factors`. An observation has a value for each feature."""

    kind = Kind.SEVERAL

    @property
    def factors(self) -> tuple[Distribution, ...]:
        """In the order of the features. None of them is itself a product."""
        raise NotImplementedError

    def likelihood(self, observation: Sequence[Any]) -> Expr:
        parts = Counter(self.paired(observation))
        heights = [(factor.likelihood(value), times) for (factor, value), times in parts.items()]
        if any(height is S.Infinity for height, _ in heights):
            return S.Infinity
        terms = [term for height, times in heights for term in Mul.make_args(power(height, times))]
        exponent = Add(*(term.args[0] for term in terms if isinstance(term, Exp)))
        return Mul(exp(exponent), *(term for term in terms if not isinstance(term, Exp)))

    def log_likelihood(self, variables: Sequence[Expr]) -> Expr:
        """A formula that holds where the likelihood is positive. It is linear in the features that are 0 or 1."""
        return Add(*(_log_likelihood(factor, variable) for factor, variable in self.paired(variables)))

    def outcomes(self) -> Sequence[Any] | None:
        each = [factor.outcomes() for factor in self.factors]
        finite = [outcomes for outcomes in each if outcomes is not None]
        if len(finite) < len(each):
            return None
        if prod(map(len, finite)) > limits.LISTED_VECTORS:
            raise LimitError(
                f"the features have more than {limits.LISTED_VECTORS:,} outcomes, the limit where they must be "
                "listed; for a posterior, choose one with --at"
            )
        return [sum(parts, ()) for parts in product(*(map(_as_vector, outcomes) for outcomes in finite))]

    @property
    def support(self) -> tuple[Any, ...]:
        """For each factor, what tells its support from another's."""
        return tuple(map(_support, self.factors))

    def paired(self, observation: Sequence[Any]) -> Iterator[tuple[Distribution, Any]]:
        if len(observation) != self.dimension:
            raise InputError(f"the observation has {len(observation)} features but the class has {self.dimension}")
        start = 0
        for factor, stop in zip(self.factors, accumulate(part.dimension for part in self.factors), strict=True):
            yield factor, tuple(observation[start:stop]) if factor.kind is Kind.SEVERAL else observation[start]
            start = stop


@dataclass(frozen=True, init=False)
class Independent(Product):
    """Features that are independent given the class, each with a distribution of its own."""

    features: tuple[Distribution, ...]

    def __init__(self, *features: Any) -> None:
        if len(features) == 1 and is_container(features[0]):
            features = tuple(by_feature(features[0], "Independent"))
        if not features:
            raise InputError("Independent needs a distribution for each feature, as in Independent(N(0, 1), N(2, 1))")
        object.__setattr__(self, "features", tuple(_as_part("Independent", feature) for feature in features))

    @property
    def dimension(self) -> Any:
        return sum(part.dimension for part in self.features)

    @cached_property
    def factors(self) -> tuple[Distribution, ...]:
        _check_listable(self.dimension)
        return tuple(factor for feature in self.features for factor in factors_of(feature))

    def requirements(self) -> Iterator[Requirement]:
        for feature in dict.fromkeys(self.features):
            yield from feature.requirements()

    def validate(self) -> None:
        for feature in dict.fromkeys(self.features):
            feature.validate()


@dataclass(frozen=True)
class Repeated(Product):
    """`n` independent draws from one distribution, all from the same class."""

    draw: Distribution
    n: Expr

    def read_field(self, name: str, given: Any) -> Any:
        if name == "n" and not isinstance(given, Distribution):
            return as_parameter(given)
        return _as_part("Repeated", given if name == "draw" else None)

    @property
    def dimension(self) -> Any:
        """A formula, if n is one."""
        return (int(self.n.p) if self.n.is_Integer else self.n) * self.draw.dimension

    @cached_property
    def factors(self) -> tuple[Distribution, ...]:
        _check_listable(self.dimension)
        return factors_of(self.draw) * int(self.n.p) if self.dimension else ()

    def requirements(self) -> Iterator[Requirement]:
        yield count("n", self.n, least=1 if self.n.free_symbols else 0)
        yield from self.draw.requirements()

    def check_numbers(self) -> None:
        count("n", self.n).check("Repeated")

    def validate(self) -> None:
        self.draw.validate()


def factors_of(distribution: Distribution) -> tuple[Distribution, ...]:
    return distribution.factors if isinstance(distribution, Product) else (distribution,)


def check_kinds(likelihoods: Mapping[str, Distribution]) -> None:
    """A feature may not be discrete in one class and continuous in another."""
    (first, pattern), *others = ((name, _continuity(likelihood)) for name, likelihood in likelihoods.items())
    for name, own in others:
        both = zip(cycle(pattern), cycle(own), range(len(pattern) + len(own)))  # enough, by Fine and Wilf's theorem
        for expected, found, place in both:
            if expected != found:
                kinds = ("discrete", "continuous")
                raise InputError(
                    f"feature {place + 1} of {name} is {kinds[found]} but that of {first} is {kinds[expected]}"
                )


def _continuity(likelihood: Distribution) -> list[bool]:
    """Whether each feature is continuous, as a pattern that repeats."""
    if isinstance(likelihood, Repeated):
        return _continuity(likelihood.draw) if likelihood.dimension != 0 else []
    if likelihood.kind is not Kind.SEVERAL:
        return [likelihood.kind is Kind.CONTINUOUS]
    if isinstance(likelihood, Mixture):
        check_kinds(likelihood.named_components)
        return _continuity(likelihood.components[0])
    if not isinstance(likelihood, Independent):
        return [True]
    parts = [(_continuity(feature), feature.dimension) for feature in likelihood.features]
    if len(kinds := {kind for pattern, _ in parts for kind in pattern}) < 2:
        return list(kinds)
    _check_listable(likelihood.dimension)
    return [kind for pattern, dimension in parts for kind in islice(cycle(pattern), dimension)]


def _as_part(family: str, given: Any) -> Distribution:
    part = as_distribution(given) if isinstance(given, str) else given
    if not isinstance(part, Distribution) or part.kind is Kind.GIVEN:
        example = "N(0, 1), 10" if family == "Repeated" else "Bernoulli(0.2), N(0, 1)"
        raise InputError(f"{family} is made of distributions; write it as in {family}({example})")
    return part


def _check_listable(dimension: Any) -> None:
    if not isinstance(dimension, int):
        raise NoClosedForm("these draws have no sufficient statistic that is known here, so their count needs a value")
    if dimension > limits.FEATURES:
        raise LimitError(f"{dimension} features is past the limit of {limits.FEATURES:,} where they must be listed")


def _as_vector(outcome: Any) -> tuple[Any, ...]:
    return outcome if isinstance(outcome, tuple) else (S(outcome) if isinstance(outcome, int) else outcome,)


def _support(factor: Any) -> Any:
    if factor.kind not in (Kind.COUNTS, Kind.CONTINUOUS):
        return None
    pieces = factor.pieces()
    return frozenset(piece.low for piece in pieces) ^ {piece.high for piece in pieces}  # without the inner edges


def is_binary(distribution: Distribution) -> bool:
    """Whether its one feature is always 0 or 1."""
    outcomes = distribution.outcomes() if distribution.kind is Kind.COUNTS else None
    return outcomes is not None and len(outcomes) <= 2 and set(outcomes) <= {0, 1}


def _log_likelihood(factor: Any, variable: Any) -> Expr:
    if factor.kind is Kind.SEVERAL:
        return factor.log_likelihood(variable)
    if is_binary(factor):
        absent, present = factor.likelihood(S.Zero), factor.likelihood(S.One)
        return variable * log(present / absent) + log(absent) if absent != 0 and present != 0 else S.Zero
    if factor.kind is Kind.TABLE or isinstance(factor, Categorical):
        raise NoClosedForm("the log-likelihood of a table has no formula")
    first, *others = factor.pieces()
    if others or len(first.terms) > 1:
        return log(factor.density(variable))
    return log(first.terms[0].weight) + substitute(first.terms[0].exponent, {X: variable})
