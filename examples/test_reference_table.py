"""Testing floating-point code against a table of reference values. The table was made by

exactbayes table -l 'N(0, 1)' -l 'N(d, 1)' --set d=0..10:0.5,15..75:5 --column error -o normal-errors.csv
"""

import csv
import math
from pathlib import Path

import pytest

with Path(__file__).with_name("normal-errors.csv").open() as file:
    REFERENCE = {float(row["d"]): float(row["error"]) for row in csv.DictReader(file)}


def bayes_error(distance):
    """The code under test: the error of two equally likely normals of variance 1."""
    return math.erfc(distance / math.sqrt(8)) / 2


@pytest.mark.parametrize("distance", REFERENCE)
def test_error_is_right_to_twelve_digits(distance):
    assert math.isclose(bayes_error(distance), REFERENCE[distance], rel_tol=1e-12)


def test_the_table_catches_a_formula_that_cancels():
    assert (1 - math.erf(20 / math.sqrt(8))) / 2 == 0 < REFERENCE[20]
