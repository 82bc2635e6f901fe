"""All the families by name, and a distribution from whatever a caller gives for one."""

from exactbayes.distributions.base import Distribution
from exactbayes.distributions.independent import READER
from exactbayes.distributions.tables import Given
from exactbayes.parsing.numbers import as_parameter

FAMILIES = READER.families


def as_distribution(given: object) -> Distribution:
    """A distribution, its text, or one number for the likelihood at the observed point."""
    if isinstance(given, Distribution):
        return given
    if isinstance(given, str):
        return READER.read(given)
    return Given(as_parameter(given))
