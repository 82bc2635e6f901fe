import pickle

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Rational, S, Symbol, sqrt

from exactbayes.analysis.gaussian.matrices import Matrix
from exactbayes.analysis.gaussian.pencils import MinorSum, pencil
from exactbayes.analysis.gaussian.quadratics import Quadratic, read_quadratic
from exactbayes.analysis.terms import features
from exactbayes.errors import InputError, LimitError
from exactbayes.symbolic.rounding import to_double

a, s = Symbol("a"), Symbol("s")
x1, x2 = features(2)
MATRICES = [
    [[2, Rational(1, 3)], [Rational(1, 3), 5]],
    [[2 * a, a], [a, 3 * a]],
    [[1 + sqrt(2), 0], [0, a]],
    [[sqrt(2), 1, 0], [1, 3, a], [0, a, 7]],
]


def ours(matrix):
    return Matrix.of(sympy.Matrix(matrix).tolist())


@pytest.mark.parametrize("rows", MATRICES)
def test_determinant_inverse_and_minors_agree_with_sympy(rows):
    matrix, stock = ours(rows), sympy.Matrix(rows)
    assert sympy.expand(matrix.determinant - stock.det()) == 0
    assert sympy.simplify(sympy.Matrix(matrix.inverse.rows) * stock) == sympy.eye(len(rows))
    minors = [sympy.expand(stock[:size, :size].det()) for size in range(1, len(rows) + 1)]
    assert list(map(sympy.expand, matrix.leading_minors())) == minors


def test_a_zero_minor_is_not_hidden_by_a_swap_of_rows():
    assert list(ours([[1, 1, 0], [1, 1, 1], [0, 1, 1]]).leading_minors())[:2] == [1, 0]


def check_pencil(base, slope, left, right):
    determinant, shift = pencil(*map(ours, (base, slope, left, right)))
    for point in range(base.rows + 1):
        whole = base + point * slope
        wanted = whole.det(), (left.T * whole.adjugate() * right)[0]
        for polynomial, value in zip((determinant, shift), wanted, strict=True):
            found = sum(entry * point**order for order, entry in polynomial.items())
            assert sympy.simplify(found * base.det() - value) == 0


@settings(max_examples=20)
@given(st.lists(st.fractions(-(10**12), 10**12, max_denominator=1000).map(Rational), min_size=24, max_size=24))
def test_a_rational_pencil_agrees_with_sympy(entries):
    base = sympy.Matrix(3, 3, entries[:9]) + 10**13 * sympy.eye(3)
    check_pencil(base, sympy.Matrix(3, 3, entries[9:18]), sympy.Matrix(entries[18:21]), sympy.Matrix(entries[21:]))


@pytest.mark.parametrize("base", MATRICES[:3])
@pytest.mark.parametrize("slope", [[[0, 0], [0, 0]], [[a, a], [a, a]], [[sqrt(3), 1], [1, 0]]])
def test_an_irrational_or_symbolic_pencil_agrees_with_sympy(base, slope):
    check_pencil(sympy.Matrix(base), sympy.Matrix(slope), sympy.Matrix([1, sqrt(5)]), sympy.Matrix([a, 2]))


def test_a_large_irrational_pencil_is_enclosed_and_keeps_its_rank():
    roots = [sqrt(prime) for prime in (2, 3, 5, 7, 11, 13)]
    ones = Matrix.column([S.One] * 7)
    determinant, shift = pickle.loads(
        pickle.dumps(pencil(Matrix.identity(7), Matrix.diagonal([*roots, S.Zero]), ones, ones))
    )
    assert isinstance(determinant[1], MinorSum)
    assert determinant[7] == 0
    determinant, shift = sum(determinant.coefficients), sum(shift.coefficients)
    assert to_double(determinant) == pytest.approx(float(sympy.prod(1 + root for root in roots)), rel=1e-14)
    assert to_double(shift / determinant) == pytest.approx(float(1 + sum(1 / (1 + r) for r in roots)), rel=1e-14)


def test_too_many_different_factors_are_refused():
    matrix = Matrix.diagonal([Symbol(f"v{index}") for index in range(80)])
    with pytest.raises(LimitError, match="too many"):
        matrix @ matrix


@pytest.mark.parametrize("rule", [S(3), x1 - a * x2, (x1 - 2 * x2 + sqrt(2)) ** 2 - x2 * (x1 + a) / 3])
def test_a_quadratic_reads_and_writes_its_expression(rule):
    quadratic = Quadratic.from_expression(rule, (x1, x2))
    assert sympy.expand(quadratic.expression() - rule) == 0
    assert read_quadratic(rule, (x1, x2)).expression() == quadratic.expression()
    other = Quadratic.from_expression(x1 * x2 + x1, (x1, x2))
    assert (
        sympy.expand((-quadratic - other + a).expression((s, x1)) - (a - rule - x1 * x2 - x1).xreplace({x1: s, x2: x1}))
        == 0
    )
    assert sympy.expand(quadratic.at(Matrix.column([S(2), a])) - rule.xreplace({x1: 2, x2: a})) == 0


@pytest.mark.parametrize("rule", [x1**3, x1 * x2**2, 1 / x1, sqrt(x2) + x1])
def test_other_rules_are_refused(rule):
    assert read_quadratic(rule, (x1, x2)) is None
    with pytest.raises(InputError, match="not linear or quadratic"):
        Quadratic.from_expression(rule, (x1, x2))
