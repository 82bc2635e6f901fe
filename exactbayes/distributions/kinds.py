"""The kinds of observation that a distribution may describe. The sample space of a problem is chosen by the kind."""

from enum import Enum


class Kind(Enum):
    """What an observation is. The value completes the sentence "the class has ..."."""

    COUNTS = "discrete counts"
    TABLE = "a discrete table of outcomes"
    CONTINUOUS = "a continuous density"
    SEVERAL = "several features"
    GIVEN = "a likelihood given as one number"
    NOTHING = "no likelihood"
