"""Observations that are made of independent parts: p(x1, x2, ...) = p1(x1) p2(x2) ..."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, product
from math import prod
from typing import Any

from sympy import Add, Expr, Mul, S

from exactbayes import limits
from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.distributions.base import Distribution, OneFeature
from exactbayes.distributions.basic_families import BASIC_FAMILIES
from exactbayes.distributions.formatting import format_call
from exactbayes.distributions.kinds import Kind
from exactbayes.distributions.mixture import Mixable
from exactbayes.distributions.outcomes import exact_outcome
from exactbayes.distributions.parameters import Requirement, count
from exactbayes.distributions.reading import DistributionReader
from exactbayes.distributions.tables import Categorical
from exactbayes.errors import InputError, LimitError, NoClosedForm
from exactbayes.parsing.containers import is_container
from exactbayes.parsing.labels import by_feature
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.functions.exponential import Exp
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.notation import slashed


@dataclass(frozen=True)
class Product(Mixable):
    """A distribution of several features whose likelihood is the product of those of its independent `factors`.

    An observation has a value for each feature.
    """

    kind = Kind.SEVERAL
    takes_distributions = True

    @property
    def factors(self) -> tuple[Distribution, ...]:
        """The independent parts, in the order of the features. None of them is itself a product."""
        raise NotImplementedError

    def validate(self) -> None:
        """Make the costlier checks of each part."""
        for part in dict.fromkeys(self.constituents):
            part.validate()

    def likelihood(self, observation: Sequence[Any]) -> Expr:
        """Π p(value | factor), with its exponentials gathered into one."""
        repeats = Counter(self.paired(observation))
        heights = [(factor.likelihood(value), times) for (factor, value), times in repeats.items()]
        if any(height is S.Infinity for height, _ in heights):
            return S.Infinity
        exponents, others = [], []
        for height, times in heights:
            for part in Mul.make_args(power(height, times)):
                if isinstance(part, Exp):
                    exponents.append(part.args[0])
                else:
                    others.append(part)
        return Mul(exp(Add(*exponents)), *others)

    def log_likelihood(self, variables: Sequence[Expr]) -> Expr:
        """Σ ln p(variable | factor), where the likelihood is positive. It is linear in features that are 0 or 1."""
        return Add(*(_log_likelihood(factor, variable) for factor, variable in self.paired(variables)))

    def outcomes(self) -> Sequence[Any] | None:
        """Every vector of the factors' outcomes, if they are finitely many."""
        listings = [factor.outcomes() for factor in self.factors]
        finite = [outcomes for outcomes in listings if outcomes is not None]
        if len(finite) < len(listings):
            return None
        if prod(map(len, finite)) > limits.LISTED_VECTORS:
            raise LimitError(
                f"the features have more than {limits.LISTED_VECTORS:,} outcomes, the limit where they must be "
                "listed; for a posterior, choose one with --at"
            )
        vectors = [map(_as_vector, outcomes) for outcomes in finite]
        return [tuple(chain.from_iterable(parts)) for parts in product(*vectors)]

    @property
    def support(self) -> tuple[frozenset[Expr] | None, ...]:
        """For each factor, the points at which its support starts or stops: to tell if two classes have one support."""
        return tuple(map(_edges_of_support, self.factors))

    def paired(self, observation: Sequence[Any]) -> Iterator[tuple[Distribution, Any]]:
        """Pairs (an independent factor, the entry or entries of the observation that belong to it)."""
        if len(observation) != self.dimension:
            raise InputError(f"the observation has {len(observation)} features but the class has {self.dimension}")
        start = 0
        for factor in self.factors:
            stop = start + factor.dimension
            if factor.has_several_features:
                yield factor, tuple(observation[start:stop])
            else:
                yield factor, observation[start]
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
        example = "Independent(Bernoulli(0.2), N(0, 1))"
        object.__setattr__(self, "features", tuple(_as_part(feature, "Independent", example) for feature in features))

    @property
    def constituents(self) -> tuple[Distribution, ...]:
        """The distributions that it is made of."""
        return self.features

    @property
    def dimension(self) -> Any:
        """The number of features: an int, or a formula if a count of draws is one."""
        return sum(part.dimension for part in self.features)

    @cached_property
    def factors(self) -> tuple[Distribution, ...]:
        """The independent parts, in the order of the features. None of them is itself a product."""
        check_listable(self.dimension)
        return tuple(factor for feature in self.features for factor in factors_of(feature))

    def requirements(self) -> Iterator[Requirement]:
        """The ranges that the parameters must lie in."""
        for feature in dict.fromkeys(self.features):
            yield from feature.requirements()

    def formatted(self) -> Math:
        """Text that reads back as this distribution, with its LaTeX."""
        return format_call("Independent", [feature.formatted() for feature in self.features])


@dataclass(frozen=True)
class Repeated(Product):
    """A sample of `n` independent observations (draws) from the distribution `draw`, all from the same class."""

    draw: Distribution
    n: Expr

    def read_field(self, name: str, given: Any) -> Any:
        """The exact value of one parameter, from what the caller gave."""
        example = "Repeated(N(0, 1), 10)"
        if name == "draw":
            return _as_part(given, "Repeated", example)
        if isinstance(given, Distribution):
            raise _not_a_part("Repeated", example)
        return as_parameter(given)

    @property
    def constituents(self) -> tuple[Distribution, ...]:
        """The distributions that it is made of."""
        return (self.draw,)

    @property
    def dimension(self) -> Any:
        """The number of features: an int, or a formula if n is one."""
        draws = self.n.p if self.n.is_Integer else self.n
        return draws * self.draw.dimension

    @cached_property
    def factors(self) -> tuple[Distribution, ...]:
        """The independent parts, in the order of the features. None of them is itself a product."""
        check_listable(self.dimension)
        if self.dimension == 0:
            return ()
        return factors_of(self.draw) * self.n.p

    def requirements(self) -> Iterator[Requirement]:
        """The ranges that the parameters must lie in."""
        yield count("n", self.n, least=1 if self.n.free_symbols else 0)
        yield from self.draw.requirements()

    def check_numbers(self) -> None:
        """Refuse an n that is a number but not a count.

        The distribution `draw` was checked when it was made; or it is a mixture, which the decision problem checks.
        """
        count("n", self.n).check("Repeated")

    def formatted(self) -> Math:
        """Text that reads back as this distribution, with its LaTeX."""
        return format_call("Repeated", [self.draw.formatted(), slashed(self.n)])


# The arguments of `Independent` and `Repeated` may be text that names any family, these two included. So the reader
# of all families is made here.
READER = DistributionReader((*BASIC_FAMILIES, Independent, Repeated))


def factors_of(distribution: Distribution) -> tuple[Distribution, ...]:
    """The independent parts of a product; any other distribution is its own one part."""
    return distribution.factors if isinstance(distribution, Product) else (distribution,)


def is_binary(distribution: Distribution) -> bool:
    """Whether it is of one feature, which is always 0 or 1."""
    if not distribution.is_count:
        return False
    outcomes = distribution.outcomes()
    return outcomes is not None and len(outcomes) <= 2 and set(outcomes) <= {0, 1}


def check_listable(dimension: int | Expr) -> None:
    """Refuse to take the features one by one if they are too many, or if their count is a formula."""
    if not isinstance(dimension, int):
        raise NoClosedForm("these draws have no sufficient statistic that is known here, so their count needs a value")
    if dimension > limits.FEATURES:
        raise LimitError(f"{dimension} features is past the limit of {limits.FEATURES:,} where they must be listed")


def _as_part(given: object, family: str, example: str) -> Distribution:
    """One factor of a product, from a distribution or its text. A likelihood given as one number is refused."""
    part = READER.read(given) if isinstance(given, str) else given
    if not isinstance(part, Distribution) or part.kind is Kind.GIVEN:
        raise _not_a_part(family, example)
    return part


def _not_a_part(family: str, example: str) -> InputError:
    """The refusal of a wrong argument to a product."""
    return InputError(f"{family} is made of distributions; write it as in {example}")


def _as_vector(outcome: Any) -> tuple[Any, ...]:
    """The outcome of one factor, as a tuple with an entry for each of its features."""
    return outcome if isinstance(outcome, tuple) else (exact_outcome(outcome),)


def _edges_of_support(factor: Distribution) -> frozenset[Expr] | None:
    """Where the support of a count or a real feature starts or stops, less its inner kinks; None for other factors."""
    if not isinstance(factor, OneFeature) or not (factor.is_count or factor.is_continuous):
        return None
    pieces = factor.pieces()
    return frozenset(piece.low for piece in pieces) ^ {piece.high for piece in pieces}


def _log_likelihood(factor: Distribution, variable: Any) -> Expr:
    """ln p(variable | factor), in the simplest form that the factor has."""
    if factor.has_several_features:
        return factor.log_likelihood(variable)
    if is_binary(factor):
        absent = factor.likelihood(S.Zero)
        present = factor.likelihood(S.One)
        if absent == 0 or present == 0:
            return S.Zero
        indicator: Expr = variable
        return indicator * log(present / absent) + log(absent)
    if factor.kind is Kind.TABLE or isinstance(factor, Categorical) or not isinstance(factor, OneFeature):
        raise NoClosedForm("the log-likelihood of a table has no formula")
    pieces = factor.pieces()
    if len(pieces) > 1 or len(pieces[0].terms) > 1:
        return log(factor.density(variable))
    term = pieces[0].terms[0]
    return log(term.weight) + substitute(term.exponent, {X: variable})
