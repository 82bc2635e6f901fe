"""The books' notation for powers and products of trigonometric functions. `tan` stands for all of them."""

import pytest

from exactbayes.errors import InputError
from exactbayes.parsing.reading import parse


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"\tan^2 x", "tan(x)^2"),
        (r"\tan^{2}\left(x + 1\right)", "tan(x + 1)^2"),
        (r"1 + \tan^2\frac{x}{2}", "1 + tan(x/2)^2"),
        (r"\tan^2 x \tan^3 y", "tan(x)^2 * tan(y)^3"),
        (r"\tan^2 x^3", "tan(x^3)^2"),
        ("tan^2 x", "tan(x)^2"),
        (r"\sin d/\cos d", "sin(d)/cos(d)"),
        (r"\sin^2\sqrt[3]{d}", r"\sin(\sqrt[3]{d})^2"),
        ("tan²x", "tan(x)^2"),
        ("2 tan^2(x)/3", "2*tan(x)^2/3"),
        (r"\tan^{-1} x", "atan(x)"),
    ],
)
def test_a_power_of_the_name_is_a_power_of_the_value(typed, meant):
    assert parse(typed) == parse(meant)


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        (r"\tan^2 2x", r"write tan\^2\(2\)\*x or tan\^2\(2x\)"),
        (r"\tan^2 x/2", "two ways"),
        (r"\tan^23x", "for a power of tan"),
        (r"\tan^n x", "for a power of tan"),
        ("tan^-1 x", "may mean its inverse"),
        ("tan^2", "for a power of tan"),
        ("coth^2 x", "no function or family is called 'coth'"),
        ("ln^2 x", r"two ways.*ln\(x\)\^2"),
    ],
)
def test_a_function_never_passes_for_a_symbol_that_is_raised(typed, says):
    with pytest.raises(InputError, match=says):
        parse(typed)


def test_a_symbol_whose_name_is_like_cos_is_still_a_factor():
    assert parse("cost(1-p)") == parse("cost*(1-p)")
