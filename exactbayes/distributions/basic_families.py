"""The families that are not made of other distributions. Each module lists its own."""

from exactbayes.distributions import continuous, counts, positive
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.density import Density
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.tables import Categorical

BASIC_FAMILIES: tuple[type[Distribution], ...] = (
    *counts.FAMILIES,
    Categorical,
    *continuous.FAMILIES,
    *positive.FAMILIES,
    Density,
    MultivariateNormal,
)
