"""An observation as text and as typeset mathematics."""

import re
from typing import TypeAlias

from sympy import Expr, S

from exactbayes.parsing.names import symbol_key
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.typesetting.blocks import Math, formula, joined
from exactbayes.typesetting.escaping import latex_text
from exactbayes.typesetting.notation import in_a_row

# A number or formula, the name of an outcome, or one of those for each feature. The empty tuple is no observation.
Observation: TypeAlias = Expr | int | str | tuple["Observation", ...]


def observation_text(observation: Observation) -> str:
    """The observation as one would type it after --at, such as `0.5,red`."""
    if isinstance(observation, tuple):
        return ",".join(map(observation_text, observation))
    if isinstance(observation, str):
        return observation
    return to_text(S(observation), decimals=True)


def observation_math(observation: Observation) -> Math:
    """The observation typeset, with several features in brackets."""
    if isinstance(observation, tuple):
        return joined("(", in_a_row(list(map(observation_math, observation)), ", "), ")")
    if isinstance(observation, str):
        return Math(observation, rf"\text{{{latex_text(observation)}}}")
    return formula(S(observation), decimals=True)


def feature_number(symbol: Expr) -> int | None:
    """The number of the feature that a symbol names, such as 2 for x2 or x_2. None for any other symbol."""
    match = re.fullmatch(r"x(\d{1,6})", symbol_key(symbol.name))
    return int(match[1]) if match else None
