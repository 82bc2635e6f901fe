"""The prover knows a function only by the rules that its class states. These classes are known nowhere else.

The identities are those of the hyperbolic functions: DLMF sections 4.28 and 4.35.
"""

import pytest
from sympy import Rational, S, Symbol, symbols

from exactbayes.symbolic.build import absolute, ceiling, floor, maximum, sqrt
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions.base import Function, Parity, ValueRange
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import ANY, NONNEGATIVE

a, b, t, n, k = symbols("a b t n k")
ORDERED = Assumptions.of([Relation(0, "<", a), Relation(a, "<", b)])


class Unknown(Function):
    name = "unknown"


class Odd(Function):
    parity = Parity.ODD

    def rebuilt(self, argument):
        return S.Zero if argument == 0 else type(self)(argument)


class Sinh(Odd):
    name = "sinh"

    @staticmethod
    def identities_among(functions):
        halves = [function.argument for function in functions if Sinh(2 * function.argument) in functions]
        return {Sinh(2 * half): 2 * Sinh(half) * Cosh(half) for half in halves}


class Cosh(Function):
    name = "cosh"
    parity = Parity.EVEN

    def square(self):
        return 1 + Sinh(self.argument) ** 2


class Tanh(Odd):
    name = "tanh"
    monotonicity = 1
    value_range = ValueRange(S.NegativeOne, S.One)
    inverse = staticmethod(Unknown)

    def same_sign_as(self):
        return self.argument


def test_an_unknown_rule_means_an_unknown_sign():
    with assuming(ORDERED):
        for formula in (Unknown(a), 1 - Unknown(a), Unknown(b) - Unknown(a), Sinh(b) - Sinh(a)):
            assert possible_signs(formula) == ANY
    assert not is_zero(Unknown(t) + Unknown(-t))
    assert not is_zero(Unknown(t) - Unknown(-t))
    assert is_zero(Unknown((t + 1) ** 2) - Unknown(t**2 + 2 * t + 1))


def test_signs_follow_from_the_range_and_the_shape():
    with assuming(ORDERED):
        assert known_sign(Tanh(a - b)) == -1
        assert known_sign(1 - Tanh(t)) == known_sign(1 + Tanh(t)) == 1
        assert known_sign(Tanh(t + b) - Tanh(t + a)) == 1
        assert known_sign(Tanh(t + a) + Tanh(-t - b)) == -1
        assert known_sign(Rational(1, 2) - Tanh(t)) is None


def test_identities_follow_from_the_rules_of_the_class():
    assert is_zero(Sinh(t) + Sinh(-t))
    assert is_zero(Cosh(t) - Cosh(-t))
    assert is_zero(Cosh(t) ** 4 - Sinh(t) ** 4 - Cosh(t) ** 2 - Sinh(t) ** 2)
    assert is_zero(Sinh(2 * t) ** 2 - 4 * Sinh(t) ** 2 * (1 + Sinh(t) ** 2))
    assert not is_zero(Sinh(2 * t) - 2 * Sinh(t))
    assert not is_zero(Cosh(t) + Cosh(-t))
    assert not is_zero(Cosh(t) ** 2 + Sinh(t) ** 2 - 1)


@pytest.mark.parametrize(
    "formula", [S(-3), n, 2 * n - k + 1, n * k, floor(t), ceiling(t) - n, absolute(n - k), maximum(n, k)]
)
def test_whole_formulas(formula):
    assert Assumptions.of(whole=[n, k]).facts().is_whole(formula)


@pytest.mark.parametrize(
    "formula", [S.Half, t, n / 2, n / k, n + t, sqrt(n), absolute(t), maximum(n, t), S.Pi * n, Unknown(n), S.Infinity]
)
def test_formulas_that_need_not_be_whole(formula):
    assert not Assumptions.of(whole=[n, k]).facts().is_whole(formula)


def test_a_symbol_may_declare_itself_whole():
    assert Assumptions().facts().is_whole(Symbol("j", integer=True))


@pytest.mark.parametrize("whole", [n, n - k, floor(t), maximum(n, k)])
def test_a_bound_on_a_whole_formula_is_rounded(whole):
    with assuming(Assumptions.of([Relation(2 * whole, ">", 5)], whole=[n, k])):
        assert possible_signs(whole - 3) == NONNEGATIVE
