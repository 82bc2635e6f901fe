"""The list of the sample spaces, and the choice of one for given likelihoods."""

from collections.abc import Sequence

from sympy import Expr

from exactbayes.decisions.spaces.base import SampleSpace
from exactbayes.decisions.spaces.counts import CountSpace
from exactbayes.decisions.spaces.gaussian import GaussianSpace
from exactbayes.decisions.spaces.line import LineSpace
from exactbayes.decisions.spaces.product import ProductSpace
from exactbayes.decisions.spaces.table import TableSpace
from exactbayes.decisions.spaces.unobserved import GivenSpace, UnobservedSpace
from exactbayes.distributions.base import Distribution, common_kind
from exactbayes.distributions.compatibility import check_kinds
from exactbayes.distributions.statistics import Statistic
from exactbayes.distributions.sufficient import reduced
from exactbayes.errors import CannotTell

# The first space that suits the likelihoods is taken, so a special case stands before the general one.
SPACES: tuple[type[SampleSpace], ...] = (
    LineSpace,
    CountSpace,
    TableSpace,
    GaussianSpace,
    ProductSpace,
    GivenSpace,
    UnobservedSpace,
)


def space_of(likelihoods: Sequence[Distribution], symbols: Sequence[Expr] = ()) -> SampleSpace:
    """The sample space of likelihoods that are known to describe the same observation. `symbols` are the problem's."""
    space = _first_holding(likelihoods)
    if space is None:
        raise CannotTell("no method is known for these features")
    return space(likelihoods, symbols)


def common_space(names: Sequence[str], likelihoods: Sequence[Distribution], symbols: Sequence[Expr]) -> SampleSpace:
    """The sample space of the named classes, after a check that they describe the same observation."""
    space = _first_holding(likelihoods)
    if space is not None and space.is_ordered:  # all are counts, or all densities: a sweep is spared the check
        return space(likelihoods, symbols)
    common_kind(dict(zip(names, likelihoods, strict=True)))
    return space_of(likelihoods, symbols)


def _first_holding(likelihoods: Sequence[Distribution]) -> type[SampleSpace] | None:
    """The first of the SPACES on which these likelihoods are distributions, if there is one."""
    for space in SPACES:
        if space.holds(likelihoods):
            return space
    return None


def reduced_space(
    space: SampleSpace, names: Sequence[str], *, keep_features: bool
) -> tuple[SampleSpace, Statistic | None]:
    """The simplest space that poses the same decision problem, and the sufficient statistic whose values it holds.

    The statistic is None if none is used. `keep_features` rules one out, for a user's rule that names the features.
    """
    if not space.is_vector:
        return space, None
    check_kinds(dict(zip(names, space.likelihoods, strict=True)))
    likelihoods, statistic = reduced(space.likelihoods, keep_features=keep_features)
    return common_space(names, likelihoods, space.symbols), statistic
