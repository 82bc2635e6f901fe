import math
import pickle
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from sympy import Integer, Rational, S, symbols

from exactbayes.analysis.roots.isolated import Root
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.special.tails import BinomialTail
from exactbayes.symbolic import build
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.value_domain import Domain

d, p, x, theta = symbols("d p x θ₁")
THIRD = Value(Rational(1, 3))
TINY = Value(build.power(Rational(4, 5), 10**12))
ROOT = Value(Root(build.exp(x) - 3 * x, x, S.Zero, S.One))


def test_exact_is_stock_sympy_written_out():
    assert Value(build.power(Rational(4, 5), 3000)).exact == Rational(4**3000, 5**3000)
    assert Value(build.log(S(2)) + build.exp(S.One)).exact == sympy.log(2) + sympy.E
    assert Value(build.phi(-d)).exact == sympy.erfc(d / sympy.sqrt(2)) / 2
    cases = Cases.of([(build.log(p), (Relation(p, ">", 1),)), (p, ())])
    assert Value(cases).exact.subs(p, 2) == sympy.log(2)
    assert sympy.Integer(3) * THIRD == 1


def test_exact_keeps_the_nodes_that_sympy_gets_wrong():
    tiny = Rational(1, 10**10)
    positive = build.log(1 + tiny) - tiny / 2
    assert float(sympy.sqrt(Value(positive).exact ** 2)) == pytest.approx(5e-11, rel=1e-6, abs=0)
    assert float(Value(1 - build.erf(S(20))).exact) == pytest.approx(math.erfc(20), rel=1e-12, abs=0)


@pytest.mark.parametrize("expression", [build.gamma(10**9 + S.Half), build.digamma(S(10**9)), ROOT.expression])
def test_exact_keeps_the_nodes_that_sympy_hangs_on_or_lacks(expression):
    assert Value(expression).exact == expression


def test_exact_past_the_limit_names_the_way_round():
    with pytest.raises(LimitError, match=r"about [\d,]+ digits.*decimal"):
        _ = TINY.exact


def test_the_form_to_show():
    tail = Value(BinomialTail(S(10**9), Rational(1, 3), S(10**8)))
    long = Value(Integer(7**300))
    assert (THIRD.shown(), THIRD.why) == (Rational(1, 3), None)
    assert (ROOT.shown(full=True), ROOT.why) == (None, "no closed form")
    assert (long.shown(), long.why) == (None, f"too long: {len(str(7**300))} digits")
    assert long.shown(full=True) == 7**300
    assert tail.shown() is None
    assert tail.why.startswith("too long: about")
    assert (TINY.shown(), TINY.shown(unexpanded=False)) == (TINY.expression, None)


def test_display():
    assert repr(THIRD) == "Value(1/3 ≈ 0.33333333333333333333)"
    assert str(Value(Rational(1, 8))) == "1/8 = 0.125"
    assert str(Value(S(3))) == "3"
    assert str(ROOT).startswith("≈ 0.6190612867")  # -W(-1/3), from mpmath.lambertw
    assert str(Value(1 - p, Domain(conditions=((Relation(p, "<", 1),),)))) == "1 - p for p < 1"
    assert THIRD.latex() == r"\frac{1}{3}"
    assert THIRD._repr_latex_() == r"$\displaystyle \frac{1}{3} \approx 0.33333333333333333333$"


def test_digits_of_a_formula_name_its_symbols():
    with pytest.raises(InputError, match="d, p"):
        Value(p * d).decimal()


@pytest.mark.parametrize("tenth", [0.1, "0.1", "1/10", "1e-1", Fraction(1, 10), Decimal("0.1"), Rational(1, 10)])
def test_subs_is_exact(tenth):
    value = Value(3 * theta)
    assert value.subs(theta1=tenth).exact == value.subs(theta, tenth).exact == Rational(3, 10)
    assert value.subs({"theta_1": tenth}).exact == Rational(3, 10)


def test_subs_honours_conditions():
    value = Value(p, Domain(conditions=((Relation(p, "<", 1), Relation(d, ">", 0)),)))
    assert value.subs(p=0).conditions == ((Relation(d, ">", 0),),)
    assert value.subs(p=0, d=1).conditions == ()
    with pytest.raises(InputError, match="only where p < 1 and d > 0"):
        value.subs(p=2)


@pytest.mark.parametrize("given", [{"q": 1}, {"p": "two"}, {"p": math.nan}, {"p": "1/0"}, {"p": None}, {"p": sympy.I}])
def test_subs_refuses_bad_input(given):
    with pytest.raises(InputError):
        Value(p).subs(given)


def test_comparisons_are_proved():
    assert Fraction(1, 3) == THIRD != 1 / 3
    assert 0 < TINY < THIRD <= Value(Rational(1, 3))
    assert Value(1 - TINY.expression) < 1
    assert Value(build.log(S(2))) == sympy.log(2)
    assert Value(p) == Value(p) != Value(d)
    assert len({THIRD, Value(Rational(1, 3)), ROOT}) == 2


def test_pickling_keeps_the_expression():
    for value in (TINY, ROOT, Value(p, Domain(conditions=((Relation(p, "<", 1),),)))):
        str(value)
        copy = pickle.loads(pickle.dumps(value))
        assert (copy.expression, copy.conditions) == (value.expression, value.conditions)


def within(relation):
    return Domain(Assumptions.of([relation]))


def test_a_formula_is_compared_under_its_own_assumptions():
    positive, one, two = (within(Relation(d, *rest)) for rest in [(">", 0), ("=", 1), ("=", 2)])
    assert 0 < Value(d, positive) < Value(2 * d, positive)
    assert Value(d**2, one) == 1
    # What one of two formulas assumes need not hold where the other exists.
    assert Value(d**2, one) != Value(d) != Value(d**2, one)
    assert Value(d**2, one) != Value(d, two)
    with pytest.raises(CannotTell):
        assert Value(d, positive) < Value(2 * d)


def test_what_is_assumed_around_a_formula_does_not_reach_it():
    value = Value(d**2)
    with assuming(Assumptions.of([Relation(d, "=", 1)])):
        assert value != 1
        assert (str(value), value.exact) == ("d^2", d**2)


@pytest.mark.parametrize("given", ["1e-20001", "1e20001", Decimal("1e999999999"), mpmath.mpf("1e-30000")])
def test_subs_refuses_a_number_past_the_limit(given):
    with pytest.raises(LimitError):
        Value(p).subs(p=given)
