from contextlib import suppress

import pytest
from hypothesis import example, given, reject, settings
from hypothesis import strategies as st
from sympy import Rational, S, Symbol, symbols

from exactbayes.analysis.integrals.definite import integral
from exactbayes.analysis.sums.summation import summation
from exactbayes.errors import ExactBayesError
from exactbayes.parsing.meaning import to_conditions, to_expression
from exactbayes.parsing.numbers import as_expression
from exactbayes.parsing.reading import parse, parse_list
from exactbayes.special.incomplete import beta_below, gamma_above, gamma_below
from exactbayes.symbolic import build
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.printing.forms import to_latex, to_portable, to_text
from exactbayes.symbolic.substitution import substitute

PIECES = r"""0 1 2.5 1e-9 99 % oo x p θ₁ e pi + - * / ^ ! ( ) [ ] { } | , : = < & or ² ½ √ 'a' N( ln Sum( Piecewise(
Symbol( min( \frac \sqrt \binom \left( \right) \left| \right| \sum_ \int_ \,dx \ln \Gamma \mu _ ^{ $ \\ \ I_ \text{
\lfloor \rfloor \begin{cases} \end{cases} \cdot \infty \operatorname{erf}"""
SOUP = st.lists(st.sampled_from([*PIECES.split(), " "]), max_size=10).map("".join)
SHAPES = r"""(@)+(@) (@)-(@) (@)(@) (@)/(@) (@)^(@) |@| (@)! log(@,@) exp(@) sqrt(@) floor(@) min(@,@) binomial(@,@)
Q(@) atan(@) digamma(@) double(@) lowergamma(@,@) betainc_regularized(@,@,0,@) Sum(@,(x,@,@)) Integral(@,(x,@,@))
Piecewise((@,@<@),(@,True)) \frac{@}{@} \sqrt[@]{@}"""
WELL_FORMED = st.recursive(
    st.sampled_from(["0", "1", "-1", "2", "0.5", "1e30", "1e-99999", "oo", "-oo", "x", "pi", "e"]),
    lambda inner: st.sampled_from(SHAPES.split()).flatmap(
        lambda shape: st.tuples(*[inner] * shape.count("@")).map(lambda parts: shape.replace("@", "%s") % parts)
    ),
    max_leaves=6,
)


@settings(max_examples=600)
@given(SOUP | WELL_FORMED | st.text(max_size=12))
def test_only_a_result_or_a_message_comes_out(text):
    with suppress(ExactBayesError):
        assert not to_expression(parse(text, ["N"])).has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit)
    with suppress(ExactBayesError):
        assert all(map(to_conditions, parse_list(text)))


POINT = dict(zip(symbols("d p mu1 lambda gamma rate"), (Rational(k, 17) for k in (3, 5, 7, 11, 13, 19)), strict=True))
d, p, r = symbols("d p r")
OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: a * b,
    build.divide,
    lambda a, b: build.power(a, -2) * b,
    lambda a, b: build.power(build.absolute(a), b),
    lambda a, b: build.sqrt(1 + a * a) * b,
    lambda a, b: build.log(build.absolute(a)) * b,
    lambda a, b: build.exp(-a) * b,
    lambda a, b: build.phi(a) * build.erf(b),
    lambda a, b: build.erfc(a) * build.atan(b),
    lambda a, b: build.minimum(a, b) * build.maximum(a, d),
    lambda a, b: build.floor(a + d) * build.ceiling(b + d),
    lambda a, b: build.gamma(a + d) * build.choose(b + d, p),
    lambda a, b: build.log_gamma(d) * a + build.digamma(p) * b,
    lambda a, b: gamma_below(d, p) * a + gamma_above(p, d) * beta_below(d, p, d * p) * b,
    lambda a, b: summation(a * r + d, r, S.One, S(6)) * b,
    lambda a, b: Cases.of([(a, (Relation(0, "<", d), Relation(d, "<=", p), Relation(p, "!=", 1))), (b, ())]),
]


@st.composite
def formulas(draw, depth=3):
    if depth == 0 or draw(st.integers(0, 4)) == 0:
        return draw(st.sampled_from([*POINT, S.Pi, build.exp(S.One), S(2), S(-3), Rational(2, 3), Rational(-1, 10)]))
    try:
        return draw(st.sampled_from(OPERATIONS))(draw(formulas(depth - 1)), draw(formulas(depth - 1)))
    except ExactBayesError:
        reject()


@pytest.mark.parametrize("printer", [to_text, to_portable, to_latex])
@settings(max_examples=60)
@given(formula=formulas())
@example(formula=2 * integral(d * build.exp(-(r**2)), r, S.Zero, p) + Symbol("d"))
@example(formula=build.exp(d * build.log(p) / 3))
@example(formula=build.exp(build.floor(d + p) * build.gamma(d + p) * build.atan(d + p)) ** 2)
@example(formula=build.exp(build.log(1 - p) / p))
@example(formula=build.log(1 - p) * (1 - d))
def test_closed_forms_read_back(printer, formula):
    """SymPy may arrange an equal formula in another way, so the two are compared to 100 digits at a point."""
    try:
        truth = ball_at(substitute(formula, POINT), 400)
    except ExactBayesError:
        reject()
    read_back = as_expression(printer(formula))
    assert read_back.free_symbols == formula.free_symbols
    assert ball_at(substitute(read_back, POINT), 400).overlaps(truth)
