"""One outcome, that is, one value of the observation: its type, its text and its symbols."""

from typing import TypeAlias

from sympy import Expr, S, Symbol

from exactbayes.parsing.containers import is_container
from exactbayes.parsing.labels import by_feature
from exactbayes.symbolic.printing.forms import to_text

# A number or a formula, the name of an outcome, or a tuple with one of those for each feature.
# The empty tuple stands for the observation where none is taken.
Observation: TypeAlias = Expr | int | str | tuple["Observation", ...]


def unpacked(at: object) -> object:
    """A caller's observation, with any container made a tuple in the order of the features, to be read repeatedly."""
    if is_container(at):
        return tuple(by_feature(at, "the observation"))
    return at


def observation_text(observation: Observation) -> str:
    """The observation as it is typed after --at, such as `0.5,red`."""
    if isinstance(observation, tuple):
        return ",".join(map(observation_text, observation))
    if isinstance(observation, str):
        return observation
    return to_text(S(observation), decimals=True)


def symbols_in(observation: Observation | None) -> set[Symbol]:
    """The free symbols of the observation's values."""
    if isinstance(observation, tuple):
        return set().union(*map(symbols_in, observation))
    if isinstance(observation, Expr):
        return set(observation.free_symbols)
    return set()
