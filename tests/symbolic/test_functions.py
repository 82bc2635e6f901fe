"""Every registered function's stated rules, held to mpmath.

A function's twin in mpmath is found by its SymPy name. One that mpmath names otherwise needs a row in `TWINS`.
"""

from itertools import pairwise, product

import mpmath
import pytest
import sympy
from flint import acb, arb, arb_series
from sympy import Rational, S, symbols

from exactbayes.errors import InputError
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import FUNCTION_CLASSES, Function, Parity, identities_in
from exactbayes.symbolic.functions.piecewise import Kinked
from exactbayes.symbolic.functions.registry import CONSTRUCTORS, LATEX_COMMANDS
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import to_latex, to_portable, to_text
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.sympy_conversion import to_sympy

TWINS = {
    "Abs": abs,
    "Min": min,
    "Max": max,
    "ceiling": mpmath.ceil,
    "Pow": mpmath.power,
    "Phi": lambda t: mpmath.erfc(-t / mpmath.sqrt(2)) / 2,
    "Phi^-1": lambda p: mpmath.sqrt(2) * mpmath.erfinv(2 * p - 1),
}
TWO_ARGUMENTS = ("Min", "Max", "Pow", "binomial")
NUMBERS = [Rational(n, 14) for n in (-101, -47, -24, -14, -9, -1, 0, 3, 7, 12, 14, 19, 28, 45, 67, 130)]
t, u = symbols("t u")

CLASSES = [cls for cls in FUNCTION_CLASSES if cls.__module__.startswith("exactbayes.symbolic.functions")]
every_function = pytest.mark.parametrize("cls", CLASSES, ids=lambda cls: cls.__name__)


def functions_that(has_rule):
    return pytest.mark.parametrize("cls", [c for c in CLASSES if has_rule(node_of(c))], ids=lambda cls: cls.__name__)


@pytest.fixture(autouse=True)
def _many_digits():
    with mpmath.workdps(60):
        yield


def node_of(cls):
    return cls(t, u) if cls.name in TWO_ARGUMENTS else cls(t)


def twin(cls):
    return TWINS.get(cls.name) or getattr(mpmath, cls.name)


def true_value(expression, point):
    """By mpmath alone."""
    if expression.is_Symbol:
        return true_value(point[expression], {})
    if expression.is_Rational:
        return mpmath.mpf(expression.p) / expression.q
    if expression is S.Pi:
        return +mpmath.pi
    if expression.is_infinite:
        return mpmath.inf if expression is S.Infinity else -mpmath.inf
    parts = [true_value(argument, point) for argument in expression.args]
    if isinstance(expression, Function):
        return twin(expression)(*parts)
    return (
        mpmath.power(*parts) if expression.is_Pow else mpmath.fsum(parts) if expression.is_Add else mpmath.fprod(parts)
    )


def has_real_value(node, point):
    try:
        value = true_value(node, point)
    except (ValueError, ZeroDivisionError):
        return False
    return isinstance(value, mpmath.mpf) and mpmath.isfinite(value)


def all_points(node):
    return [dict(zip(node.args, numbers, strict=True)) for numbers in product(NUMBERS, repeat=len(node.args))]


def points_with_value(node):
    return [point for point in all_points(node) if has_real_value(node, point)]


def true_sign(expression, point):
    value = true_value(expression, point)
    return 0 if abs(value) < 1e-55 else int(mpmath.sign(value))


def is_close(value, expected):
    return abs(value - expected) <= 1e-30 * (1 + abs(expected))


def as_mpmath(ball):
    if isinstance(ball, acb):
        return mpmath.mpc(as_mpmath(ball.real), as_mpmath(ball.imag))
    assert ball.rad() < 1e-32 * (1 + abs(ball.mid()))
    return mpmath.mpf(ball.mid().str(55, radius=False))


def near(point):
    """Assumptions that keep each symbol close to its value, on one side of it."""
    relations = []
    for symbol, number in point.items():
        relations += [Relation(number, "<=", symbol), Relation(symbol, "<", number + Rational(1, 100))]
    return assuming(Assumptions.of(relations))


@every_function
def test_the_constructor_and_the_ball(cls):
    node = node_of(cls)
    for point in points_with_value(node):
        if cls.name == "binomial" and point[t] == point[u] == -1:  # a matter of convention: 0 here and in SymPy
            continue
        built = cls.of(*point.values())
        assert is_close(true_value(built, {}), true_value(node, point))
        assert is_close(as_mpmath(ball_at(built, 200)), true_value(node, point))


@every_function
def test_the_domain(cls):
    for point in all_points(node_of(cls)):
        node = cls(*point.values())
        relations = node.domain()
        if relations is None:
            continue
        if all(true_sign(relation.difference, {}) in relation.allowed_signs for relation in relations):
            assert has_real_value(node, {}), point
        elif node.is_domain_exact:
            assert not has_real_value(node, {}), point


@every_function
def test_signs_and_inequalities(cls):
    node = node_of(cls)
    for point in points_with_value(node)[:: len(node.args) ** 2]:
        sign = true_sign(node, point)
        assert node.evident_sign() in (None, sign)
        assert node.same_sign_as() is None or true_sign(node.same_sign_as(), point) == sign
        with near(point):
            assert sign in node.signs_from_arguments(), point
            assert all(true_sign(formula, point) in signs for formula, signs in node.inequalities()), point


@every_function
def test_the_range(cls):
    node = node_of(cls)
    for point in points_with_value(node):
        value = true_value(node, point)
        if cls.value_range:
            low, high = (true_value(end, {}) for end in cls.value_range[:2])
            assert low <= value <= high if cls.value_range.is_attained else low < value < high
        if cls.is_whole_valued or (cls.keeps_whole_numbers and all(n.is_Integer for n in point.values())):
            assert mpmath.isint(value)


@functions_that(lambda f: f.monotonicity or f.parity or f.inverse)
def test_monotonicity_parity_and_inverse(cls):
    node = node_of(cls)
    points = points_with_value(node)
    for first, second in pairwise(points):
        assert cls.monotonicity * (true_value(node, second) - true_value(node, first)) >= 0
    for point in points:
        value, mirrored = true_value(node, point), {t: -point[t]}
        if cls.parity is Parity.EVEN:
            assert is_close(true_value(node, mirrored), value)
        if cls.parity is Parity.ODD:
            assert is_close(true_value(node, mirrored) + value, 2 * true_value(cls.of(S.Zero), {}))
        if cls.inverse and abs(point[t]) < 4:
            assert is_close(true_value(cls.inverse(u).xreplace({u: node}), point), true_value(t, point))


@functions_that(lambda f: f.period or f.monotone_step)
def test_periods_and_stretches(cls):
    node = node_of(cls)
    for point in points_with_value(node):
        assert is_close(true_value(cls(t + cls.period), point), true_value(node, point))
        solutions = node.solutions_in_period(cls.of(point[t]))
        assert all(is_close(true_value(cls(solution), {}), true_value(node, point)) for solution in solutions)
        turns = [true_value((t - solution) / cls.period, point) for solution in solutions]
        assert any(is_close(count, mpmath.nint(count)) for count in turns)
    for step in range(-5, 6):
        values = [true_value(cls((step + Rational(k, 20)) * cls.monotone_step), {}) for k in range(1, 20)]
        assert len({mpmath.sign(value) for value in values} - {0}) == 1 and 0 not in values
        assert values in (sorted(set(values)), sorted(set(values), reverse=True))


@every_function
def test_derivatives(cls):
    node = node_of(cls)
    for point in points_with_value(node)[:: len(node.args) ** 2]:
        values = [true_value(argument, point) for argument in node.args]
        if cls.is_power and values[0] <= 0:
            continue
        for index in range(len(values)):
            if (partial := node.partial_derivative(index)) is not None:
                orders = [int(other == index) for other in range(len(values))]
                assert is_close(true_value(partial, point), mpmath.diff(twin(cls), values, orders))


@functions_that(lambda f: len(f.args) == 1)
def test_complex_balls_and_power_series(cls):
    node = node_of(cls)
    with working_precision(200, 4):
        for real, imaginary in product((-2.5, 0, 0.25, 3), (0.5, -2)):
            if node.is_analytic_on(acb(real, imaginary)):
                assert is_close(as_mpmath(node.apply(acb(real, imaginary))), twin(cls)(mpmath.mpc(real, imaginary)))
                left, right = (twin(cls)(mpmath.mpc(real + shift, imaginary)) for shift in (-1e-9, 1e-9))
                assert abs(left - right) < 1e-6  # no branch cut passes here
        if cls.is_analytic:
            series = node.apply(arb_series([arb(0.75), 1], prec=4))
            assert all(map(is_close, map(as_mpmath, series.coeffs()), mpmath.taylor(twin(cls), 0.75, 3)))


@functions_that(lambda f: f.limits)
def test_behaviour_at_infinity(cls):
    node = node_of(cls)
    for side, limit in cls.limits.items():
        far = twin(cls)(side * mpmath.mpf(10) ** 40)
        assert far * true_sign(limit, {}) > 50 if limit.is_infinite else is_close(far, true_value(limit, {}))
        assert cls.of(side * S.Infinity) == limit
        for size in (S.Half, S(2), S(6)):
            point = {t: side * size}
            if (form := node.tail_form(side)) is not None:
                assert is_close(true_value(form, point), true_value(node, point))
            if (series := node.asymptotic_series(side)) is not None:
                scale = true_value(series.weight, {}) * mpmath.exp(-true_value(series.decay * size**2, {}))
                error, term = (true_value(node, point) - true_value(series.limit, {})) / scale, 1 / size
                for k in range(6):
                    assert 0 < error / true_value(term, {}) < 1
                    error, term = error - true_value(term, {}), term * series.ratio(k) / size**2


@every_function
def test_identities(cls):
    node = node_of(cls)
    for argument, value in cls.reference_values.items():
        assert is_close(true_value(value, {}), true_value(cls(argument), {}))
    for point in points_with_value(node)[:: len(node.args) ** 2]:
        value = true_value(node, point)
        with near(point):
            simpler = node.in_simpler_functions()
        assert simpler is None or is_close(true_value(simpler, point), value)
        assert node.square() is None or is_close(true_value(node.square(), point), value**2)
        assert node.antilogarithm() is None or is_close(true_value(node.antilogarithm(), point), mpmath.exp(value))
        assert is_close(true_value(cls(*point.values()).complement_form(), {}), value)
        if isinstance(node, Kinked):
            piece = node.piece(lambda formula, point=point: true_sign(formula, point), *node.args)
            assert is_close(true_value(piece, point), value)


@functions_that(lambda f: len(f.args) == 1)
def test_identities_between_arguments(cls):
    usable = [point[t] for point in points_with_value(cls(t)) if point[t] != 0]
    for new, old in product(usable, repeat=2):
        related = cls(new).in_terms_of(new, old, cls(old), lambda number: number)
        assert related is None or is_close(true_value(related, {}), true_value(cls(new), {}))
    kin = sum(cls(argument) for argument in (t, 2 * t, t / 3 - u, 3 * (u + 1), u + S.Pi / 5, S(2)))
    point = {t: Rational(3, 7), u: Rational(1, 11)}
    for node, form in identities_in(kin).items():
        assert is_close(true_value(form, point), true_value(node, point))
    for other in map(node_of, CLASSES):
        total = cls(3 * u).product_as_sum(other)
        assert total is None or is_close(true_value(total, point), true_value(cls(3 * u) * other, point))


@every_function
def test_what_is_printed_is_read_back(cls):
    node = cls.of(*node_of(cls).args)
    point = dict(zip((t, u), (Rational(3, 7), Rational(2, 9)), strict=True))
    expected = true_value(node, point)
    for text in (to_text(node), to_portable(node), f"${to_latex(node)}$"):
        assert is_close(true_value(substitute(as_expression(text), point), {}), expected), text
    for converted in (to_sympy(node), sympy.sympify(to_portable(node))):
        assert is_close(mpmath.mpf(converted.subs(point).evalf(50)), expected)
        assert is_close(true_value(substitute(as_expression(converted), point), {}), expected)


def test_every_latex_command_names_a_constructor():
    assert set(LATEX_COMMANDS.values()) <= set(CONSTRUCTORS)


def test_a_function_that_states_no_rule_claims_nothing():
    class Mystery(Function):
        name = "mystery"

    node = Mystery(t)
    assert "mystery" not in CONSTRUCTORS
    assert (node.domain(), node.partial_derivative(0), node.inverse, node.value_range) == (None,) * 4
    assert not (node.is_defined_everywhere or node.is_analytic_on(arb(0)) or node.levels_off or node.monotonicity)
    assert node.signs_from_arguments() == {-1, 0, 1}
    with pytest.raises(InputError):
        as_expression("mystery(1, 2)")
