"""What a distribution is a distribution of. The sample space of a problem is chosen by it."""

from enum import Enum


class Kind(Enum):
    """What an observation is. The value completes the sentence "the class has ..."."""

    COUNTS = "discrete counts"
    TABLE = "a discrete table of outcomes"
    CONTINUOUS = "a continuous density"
    SEVERAL = "several features"
    GIVEN = "a likelihood given as one number"
    NOTHING = "no likelihood"
