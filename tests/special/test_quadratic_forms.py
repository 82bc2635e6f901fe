import mpmath
import pytest
from flint import acb, arb, arb_poly
from hypothesis import given, settings
from hypothesis import strategies as st

from exactbayes.special import quadratic_forms as contour
from exactbayes.symbolic.precision import working_precision

scales = st.builds(lambda sign, exponent: sign * 2.0**exponent, st.sampled_from([-1, 1]), st.floats(-6, 6))
factors = st.lists(st.tuples(scales, st.just(0) | scales.map(abs)), min_size=1, max_size=6)


def polynomials(pairs):
    """∏ (1 + a s), and that times Σ w / (1 + a s)."""
    determinant, shift = arb_poly([1]), arb_poly([])
    for slope, weight in pairs:
        determinant, shift = determinant * arb_poly([1, slope]), shift * arb_poly([1, slope]) + determinant * weight
    return determinant, shift


def size(drift, pairs, z):
    """|f|, factor by factor."""
    z = mpmath.mpc(z)
    parts = (mpmath.exp(beta * z * z / (1 + alpha * z)) / mpmath.sqrt(1 + alpha * z) for alpha, beta in pairs)
    return abs(mpmath.exp(drift * z) * mpmath.fprod(parts) / (1 + z))


@settings(max_examples=60)
@given(scales, factors, st.floats(-1, 1), scales.map(abs), st.sampled_from([1, 1, 3]))
def test_the_bounds_hold_on_the_disc_and_up_the_tail(drift, pairs, lean, height, copies):
    z = complex(lean * height, height)
    with working_precision(200):
        point = contour._Integrand(arb(drift), *polynomials(pairs), copies).at(acb(z))
        radius = 0.9 * float(point.clearance)
        growth, log_tail = float(point.growth(arb(radius))), float(point.tail().log())
    drift, pairs = drift * copies, pairs * copies
    on_circle = max(size(drift, pairs, z + radius * mpmath.expjpi(turn / 8)) for turn in range(16))
    assert mpmath.log(on_circle / size(drift, pairs, z)) <= growth
    steps = [height * 1.5**step for step in range(25)]
    assert mpmath.log(sum(size(drift, pairs, complex(z.real, 1.25 * t)) * t / 2 for t in steps)) <= log_tail + 0.1


@settings(max_examples=40)
@given(scales, factors)
def test_the_two_sides_sum_to_one_at_every_tolerance(constant, pairs):
    pairs = [*pairs, (1.0, 0), (-1.0, 0)]  # so that q takes both signs
    with working_precision(200):
        below = contour.enclose_chance_positive(arb(-constant), *polynomials([(-a, w) for a, w in pairs]), 80)
        for bits in (12, 60):
            above = contour.enclose_chance_positive(arb(constant), *polynomials(pairs), bits)
            assert (above + below).contains(1)
            assert above.rel_accuracy_bits() > bits - 10


@settings(max_examples=30)
@given(scales, factors, st.integers(2, 7))
def test_copies_are_like_repeated_factors(constant, pairs, copies):
    pairs = [*pairs, (1.0, 0), (-1.0, 0)]
    with working_precision(400):
        chance = contour.enclose_chance_positive(arb(constant), *polynomials(pairs), 60, copies)
        assert chance.overlaps(
            contour.enclose_chance_positive(arb(constant) * copies, *polynomials(pairs * copies), 60)
        )
        assert chance.rel_accuracy_bits() > 50


@pytest.mark.parametrize(("freedom", "threshold"), [(1, 3), (3, 100_000), (120, 150)])
def test_a_chi_square_tail_is_held_tightly(freedom, threshold):
    with working_precision(600):
        chance = contour.enclose_chance_positive(arb(-threshold), *polynomials([(-2, 0)] * freedom), 200)
        assert chance.contains((arb(threshold) / 2).gamma_upper(arb(freedom) / 2, regularized=1))
        assert chance.rel_accuracy_bits() > 190


def test_too_low_a_precision_gives_a_wide_ball():
    with working_precision(10):
        assert contour.enclose_chance_positive(arb(-150), *polynomials([(-2, 0)] * 120), 50).contains(arb(0.5, 0.49))
