"""An observation apart from any problem: the caller's container of its values, and the symbols in them."""

from sympy import Expr

from exactbayes.parsing.containers import is_container
from exactbayes.parsing.labels import by_feature
from exactbayes.reports.observations import Observation


def unpacked(at: object) -> object:
    """The caller's observation, with a list, dict or other container made a tuple in the order of the features.

    A tuple can be read more than once, which an iterator cannot.
    """
    if is_container(at):
        return tuple(by_feature(at, "the observation"))
    return at


def symbols_in(observation: Observation | None) -> set[Expr]:
    """The free symbols of the observation's values."""
    if isinstance(observation, tuple):
        return {symbol for value in observation for symbol in symbols_in(value)}
    if isinstance(observation, Expr):
        return set(observation.free_symbols)
    return set()
