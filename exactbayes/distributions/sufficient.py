"""Reducing several features to the simplest observation that gives the same posteriors.

That is a sufficient statistic where the classes have one in common, or else one normal vector if all are normal.

`likelihoods` has the distribution of the observation in each class. Draws are independent observations from one
distribution. A `Summary` is a candidate statistic for one class, with the parameters that the classes must share for it
to be sufficient, and its distribution in that class.
"""

from collections.abc import Hashable, Iterator, Sequence

from sympy import Expr, S, Symbol

from exactbayes import limits
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.counts import Binomial
from exactbayes.distributions.independent import Independent, Product, Repeated, factors_of
from exactbayes.distributions.mixture import Mixture
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.outcomes import common_outcomes
from exactbayes.distributions.statistics import Statistic, Summary, summaries_of_draws
from exactbayes.distributions.tables import Unobserved

# The distribution in each class, and the statistic that they are of; None if they are of the features themselves.
Reduction = tuple[tuple[Distribution, ...], Statistic | None]


def reduced(likelihoods: Sequence[Distribution], *, keep_features: bool) -> Reduction:
    """The simplest distributions that pose the same decision problem, and the statistic that they are of, if any.

    `keep_features` rules out a statistic, for a user's decision rule that names the features.
    """
    if keep_features:
        return as_normal_vectors(likelihoods), None
    dimension = likelihoods[0].dimension
    if dimension == 0:
        return (Unobserved(),) * len(likelihoods), None
    if dimension == 1:
        return tuple(map(_only_feature, likelihoods)), None
    for statistic, _, distributions in _common_summaries(likelihoods):
        return distributions, statistic
    return _as_coins(likelihoods) or (as_normal_vectors(likelihoods), None)


def _only_feature(likelihood: Distribution) -> Distribution:
    """The distribution of the one entry of a vector of length 1."""
    if isinstance(likelihood, Mixture):
        return Mixture(likelihood.weights, tuple(map(_only_feature, likelihood.components)))
    if isinstance(likelihood, Product):
        return _only_feature(likelihood.factors[0])
    return likelihood


def _common_summaries(
    likelihoods: Sequence[Distribution],
) -> Iterator[tuple[Statistic, Hashable, tuple[Distribution, ...]]]:
    """Each statistic that is sufficient for all the classes: (statistic, shared parameters, its law in each class)."""
    offers = []
    for likelihood in likelihoods:
        offers.append({(statistic, shared): law for statistic, shared, law in _summaries(likelihood)})
    for statistic, shared in offers[0]:
        if all((statistic, shared) in offer for offer in offers):
            yield statistic, shared, tuple(offer[statistic, shared] for offer in offers)


def _summaries(likelihood: Distribution) -> Iterator[Summary]:
    """The candidate statistics of one class, if its features are draws from one family, or a mixture of such."""
    if isinstance(likelihood, Mixture):
        for statistic, shared, components in _common_summaries(likelihood.components):
            yield Summary(statistic, shared, Mixture(likelihood.weights, components))
    elif isinstance(likelihood, Repeated):
        yield from summaries_of_draws(*_innermost_draws(likelihood))
    elif isinstance(likelihood, Independent) and _are_plain_draws(likelihood.features):
        yield from summaries_of_draws(likelihood.features[0], S(len(likelihood.features)))


def _innermost_draws(repeated: Repeated) -> tuple[Distribution, Expr]:
    """The distribution of one draw and the number of draws: Repeated(Repeated(D, m), n) gives D and m n."""
    draw, n = repeated.draw, repeated.n
    while isinstance(draw, Repeated):
        n *= draw.n
        draw = draw.draw
    if isinstance(draw, Product):
        (draw,) = as_normal_vectors([draw])
    return draw, n


def _are_plain_draws(features: Sequence[Distribution]) -> bool:
    """Whether these independent features have one distribution, and are best replaced by a sufficient statistic.

    Features with finitely many outcomes are not, nor are normal ones within the limit on dimensions: those are solved
    with each feature's name kept.
    """
    if len(set(features)) > 1:
        return False
    feature = features[0]
    if isinstance(feature, Normal) and len(features) <= limits.DIMENSIONS:
        return False
    return not feature.has_several_features and feature.outcomes() is None


def _as_coins(likelihoods: Sequence[Distribution]) -> Reduction | None:
    """Reduce n draws with just two outcomes, whatever those are called, to the binomial count of the second outcome.

    None unless every class is such a `Repeated`, and the classes have two outcomes between them.
    """
    draws = []
    for likelihood in likelihoods:
        if not isinstance(likelihood, Repeated) or likelihood.draw.has_several_features:
            return None
        listed = likelihood.draw.outcomes()
        if listed is None or len(listed) > 2:
            return None
        draws.append(likelihood)
    outcomes = common_outcomes([repeated.draw for repeated in draws]) or ()
    if len(outcomes) != 2:
        return None
    heads = outcomes[1]
    n = draws[0].n
    coins = tuple(Binomial(n, repeated.draw.likelihood(heads)) for repeated in draws)
    counted = Symbol(heads) if isinstance(heads, str) else S(heads)
    return coins, Statistic("count", n, counted=counted)


def as_normal_vectors(likelihoods: Sequence[Distribution]) -> tuple[Distribution, ...]:
    """Multivariate normals if all the features are normal, and otherwise the same distributions."""
    dimension = likelihoods[0].dimension
    if not (isinstance(dimension, int) and 0 < dimension <= limits.DIMENSIONS):
        return tuple(likelihoods)
    normal_factors = []
    for likelihood in likelihoods:
        factors = factors_of(likelihood)
        normals = [factor for factor in factors if isinstance(factor, Normal | MultivariateNormal)]
        if len(normals) < len(factors):
            return tuple(likelihoods)
        normal_factors.append(normals)
    return tuple(_normal_vector(normals, dimension) for normals in normal_factors)


def _normal_vector(factors: Sequence[Normal | MultivariateNormal], dimension: int) -> MultivariateNormal:
    """Independent normals as one normal vector, whose covariance is block diagonal."""
    if len(factors) == 1 and isinstance(factors[0], MultivariateNormal):
        return factors[0]
    mean: list[Expr] = []
    rows = []
    for factor in factors:
        start = len(mean)
        block: Sequence[Sequence[Expr]]
        if isinstance(factor, Normal):
            mean.append(factor.mean)
            block = [[factor.variance]]
        else:
            mean += factor.mean
            block = factor.covariance
        before = [S.Zero] * start
        after = [S.Zero] * (dimension - len(mean))
        rows += [(*before, *row, *after) for row in block]
    return MultivariateNormal(tuple(mean), tuple(rows))
