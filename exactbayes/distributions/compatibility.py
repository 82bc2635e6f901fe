"""The check that no feature is discrete in one class and continuous in another."""

from collections.abc import Mapping
from itertools import cycle, islice

from exactbayes.distributions.base import Distribution
from exactbayes.distributions.independent import Independent, Repeated, check_listable
from exactbayes.distributions.mixture import Mixture
from exactbayes.errors import InputError

_DISCRETE, _CONTINUOUS = "discrete", "continuous"


def check_kinds(likelihoods: Mapping[str, Distribution]) -> None:
    """Refuse named likelihoods of several features in which a feature is discrete in one and continuous in another."""
    patterns = [(name, _pattern(likelihood)) for name, likelihood in likelihoods.items()]
    (first_name, first_pattern), *others = patterns
    for name, pattern in others:
        # Two periodic sequences that agree for the sum of their periods agree for ever (Fine and Wilf).
        numbers = range(1, len(first_pattern) + len(pattern) + 1)
        for number, expected, actual in zip(numbers, cycle(first_pattern), cycle(pattern)):
            if actual != expected:
                raise InputError(f"feature {number} of {name} is {actual} but that of {first_name} is {expected}")


def _pattern(likelihood: Distribution) -> list[str]:
    """The word "discrete" or "continuous" for each feature, as a list that is read cyclically.

    So a sample of 10^9 independent draws needs only the words of one draw.
    """
    if isinstance(likelihood, Repeated):
        return [] if likelihood.dimension == 0 else _pattern(likelihood.draw)
    if isinstance(likelihood, Independent):
        return _pattern_of_features(likelihood)
    if isinstance(likelihood, Mixture) and likelihood.has_several_features:
        check_kinds(likelihood.named_components)
        return _pattern(likelihood.components[0])
    if likelihood.is_continuous or likelihood.has_several_features:
        return [_CONTINUOUS]
    return [_DISCRETE]


def _pattern_of_features(likelihood: Independent) -> list[str]:
    """The pattern of independent features: one word if they are all alike, and otherwise a word for each."""
    patterns = [_pattern(feature) for feature in likelihood.features]
    words = {word for pattern in patterns for word in pattern}
    if len(words) < 2:
        return list(words)
    check_listable(likelihood.dimension)
    whole: list[str] = []
    for feature, pattern in zip(likelihood.features, patterns, strict=True):
        whole += islice(cycle(pattern), feature.dimension)
    return whole
