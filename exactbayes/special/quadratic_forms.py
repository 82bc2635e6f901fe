"""Proved digits of P(q > 0), for a quadratic q in independent standard normals, by a contour integral.

Write q = m + Σ (√w_j Z_j - a_j Z_j² / 2), with standard normals Z_j, real a_j and w_j >= 0. The moment generating
function of q is then M(s) = exp(E(s)) / sqrt(D(s)), where

    D(s) = ∏ (1 + a_j s),    E(s) = m s + s² N(s) / (2 D(s)),    N(s) / D(s) = Σ w_j / (1 + a_j s).

For any c > 0 with no root of D in [0, c], P(q > 0) = Im ∫ M(s) / s ds / π from c to c + i∞. All singularities are
real, so the path may bend anywhere in the upper half-plane. It starts near the saddle and goes downhill; then nothing
cancels, and a tiny probability has as many right digits as a large one.

The a_j and w_j are never computed. Each sum over them that a bound needs is a divided difference of D'/D or N/D
between a point and its conjugate, so repeated roots and irrational coefficients cost nothing.

For the sum of several independent copies of q, M is raised to their number, and so each sum over j is multiplied by it.

A ball (`arb` if real, `acb` if complex) is a midpoint with a radius that is proved to hold a value.
"""

from dataclasses import dataclass
from math import log, pi
from typing import TypeAlias

from flint import acb, acb_poly, arb, arb_poly, ctx

from exactbayes.errors import LimitError
from exactbayes.special import gauss_legendre

_SADDLE_STEPS = 5_000
_WORK = 3e10  # nodes × (degree + 20) × (bits + 500) × (1 + bits / 4000), which is a few minutes
_REACH = 2  # a segment m ± H is bounded on the disc of radius 2|H|, which holds the Bernstein ellipse of ρ = 2 + √3
_SHARE = 0.45  # half a segment's length is about this share of the distance to the singularities
_ONE = acb(1)
_LOG_RHO = log(2 + 3**0.5)

_Derivatives: TypeAlias = tuple[arb_poly, arb_poly, arb_poly]


class _TooCoarse(Exception):
    """The working precision is too low to go on."""


def enclose_chance_positive(constant: arb, determinant: arb_poly, shift: arb_poly, bits: int, copies: int = 1) -> arb:
    """A ball for P(q > 0), from m = `constant`, D = `determinant` and N = `shift`. D must not be constant.

    With `copies`, q is the sum of that many independent copies. The ball has about `bits` correct bits if the working
    precision allows, and is all of [0, 1] at worst.
    """
    try:
        saddle = _saddle(constant, determinant, shift, copies)
        # In z = s / c - 1, M(s) / M(c) has the same form as M. Dividing by z² drops two coefficients that are zero.
        line = arb_poly([saddle, saddle])
        centred = determinant(line)
        scale = 1 / centred[0]
        centred *= scale
        numerator = line * line * shift(line) * (scale / 2)
        height = numerator[0]
        slope = numerator[1] - height * centred[1]
        remainder = (numerator - centred * arb_poly([height, slope])).right_shift(2)
        integrand = _Integrand(constant * saddle + slope, centred, remainder, copies)
        chernoff_bound = ((constant * saddle + height).exp() * scale.sqrt()) ** copies
        chance = chernoff_bound * _integral(integrand, bits) / arb.pi()
    except _TooCoarse:
        return arb(0.5, 0.5)
    return chance if chance.is_finite() else arb(0.5, 0.5)


def _saddle(constant: arb, determinant: arb_poly, shift: arb_poly, copies: int) -> arb:
    """An exact c > 0 near the least point of M(s) / s, with no root of D in [0, c], by a damped Newton's method.

    σ² = -(D'/D)' = Σ 1 / (s - root)² is at least 1 / distance² to each root, so a step below 1 / σ crosses none.
    """
    determinants, shifts = _with_derivatives(determinant), _with_derivatives(shift)
    point = arb(0)
    low, high = arb(0), arb.pos_inf()  # the least point is between them
    for _ in range(_SADDLE_STEPS):
        slope, curvature, crowding = _cumulant_derivatives(constant, determinants, shifts, point)
        slope, curvature = copies * slope, copies * curvature
        if point == 0:
            step = curvature.rsqrt() / 2
        else:
            slope -= 1 / point
            curvature += 1 / (point * point)
            if slope * slope < curvature / 4:
                return point
            if slope > 0:
                high, room = point, point
            elif slope < 0:
                low, room = point, crowding.upper().rsqrt()
            else:
                break
            longest = 0.9 * room.mid()
            step = (-slope / curvature).mid().min(longest).max(-longest)
            if not low < point + step < high:
                step = (low + high) / 2 - point
        previous, point = point, (point + step).mid()
        step = point - previous
        if not (point > 0 and (step < 0 or step * step * crowding < 1)):
            break
    raise _TooCoarse


def _cumulant_derivatives(
    constant: arb, determinants: _Derivatives, shifts: _Derivatives, s: arb
) -> tuple[arb, arb, arb]:
    """(log M)' and (log M)'' of one copy at s, and σ² = Σ 1 / (s - root)² over the roots of D, which bounds a step."""
    size = determinants[0](s)
    d1, d2 = determinants[1](s) / size, determinants[2](s) / size  # D'/D and D''/D
    ratio, n1, n2 = shifts[0](s) / size, shifts[1](s) / size, shifts[2](s) / size  # N/D, N'/D and N''/D
    ratio1 = n1 - ratio * d1  # (N/D)'
    ratio2 = n2 - 2 * ratio1 * d1 - ratio * d2  # (N/D)''
    crowding = d1 * d1 - d2
    slope = constant + s * (ratio + s * ratio1 / 2) - d1 / 2
    curvature = ratio + s * (2 * ratio1 + s * ratio2 / 2) + crowding / 2
    return slope, curvature, crowding


def _with_derivatives(polynomial: arb_poly) -> _Derivatives:
    """P, P' and P''."""
    derivative = polynomial.derivative()
    return polynomial, derivative, derivative.derivative()


@dataclass(frozen=True)
class _Point:
    """The integrand f of `_Integrand` at a point z of the upper half-plane, with the sums that bound f near z.

    The α_j and β_j are those of `_Integrand`, u_j = 1 + α_j z, and the sums run over j.
    """

    z: acb
    determinant: acb  # D
    log_derivative: acb  # D'/D
    slope: acb  # f'/f
    size: arb  # |f|
    crowding: arb  # Σ |α_j / u_j|², which is Σ 1 / |z - root|²
    squares: arb  # Σ β_j / |u_j|²
    cubes: arb  # at least Σ β_j / |u_j|³
    copies: int  # the three sums are those of one copy

    @property
    def clearance(self) -> arb:
        """A lower bound on the distance to each singularity."""
        return self.z.imag.max(self.crowding.upper().rsqrt().min(abs(self.z + 1))).lower()

    def growth(self, radius: arb) -> arb:
        """G such that |f| <= |f(z)| e^G within `radius` of z, which must be less than the clearance.

        With |h| <= R and t = R / clearance >= |α h / u|, what is left after the linear term in h is
        |β h² / (u² (u + α h))| <= β R² / (|u|³ (1 - t)) for β z² / u, and at most |α R / u|² / (2 (1 - t)) for log u.
        """
        pole = abs(self.z + 1)
        bending = self.copies * (self.cubes + self.crowding / 4) + 1 / (2 * pole * pole)
        return radius * (abs(self.slope) + radius * bending / (1 - radius / self.clearance))

    def tail(self) -> arb:
        """An upper bound on |∫ f| from z = x + iy straight up.

        At height t >= y, t d/dt log|D| = Σ t² / |x + it - root|² grows with t, so it is at least K = y² crowding, and
        |D| grows at least as t^K. Also 1 / |1 + z| <= 1 / t, and ∫ (t / y)^(-K/2) dt / t = 2 / K.
        Re(β z² / u) is a constant plus β Re u / |α u|², so it rises only if v = -α x > 1, and then by at most
        β (v - 1) x² / |v u|² <= β x² / (4 |u|²).
        """
        x, y = self.z.real, self.z.imag
        rise = (self.copies * x * x * self.squares / 4).exp()
        return self.size * abs(self.z + 1) * rise * 2 / (self.copies * y * y * self.crowding)


class _Integrand:
    """f(z) = (exp(L z + z² B / D) / sqrt(D))^copies / (1 + z), the integrand in z = s / c - 1, scaled to f(0) = 1.

    L is the `drift`, D = ∏ (1 + α_j z) the `determinant`, and B = D Σ β_j / (1 + α_j z) the `shift`.
    """

    def __init__(self, drift: arb, determinant: arb_poly, shift: arb_poly, copies: int) -> None:
        self.copies = copies
        self.drift, self.determinant, self.shift = acb(drift), acb_poly(determinant), acb_poly(shift)
        self.determinant_derivative, self.shift_derivative = self.determinant.derivative(), self.shift.derivative()
        # Near 0, log f = linear term + z² (Σ β + Σ α² / 4 + 1 / 2).
        crowding = determinant[1] * determinant[1] - 2 * determinant[2]
        self.width = (copies * (shift[0] + crowding / 4) + 0.5).rsqrt().mid()  # of the peak at 0
        self.first_length = (_SHARE * crowding.max(1).rsqrt()).min(self.width).mid()

    def at(self, z: acb) -> _Point:
        """f and the sums that bound it, at z."""
        determinant, y = self.determinant(z), z.imag
        inverse = 1 / determinant
        log_derivative = self.determinant_derivative(z) * inverse
        ratio = self.shift(z) * inverse
        bend = z * z * ratio  # z² B / D, the part of the exponent that is not linear
        bend_slope = z * (2 * ratio + z * (self.shift_derivative(z) * inverse - ratio * log_derivative))
        # The divided difference of z / u at z, z̄ is 1 / |u|², and that of z³ / u at z, z, z̄, z̄ is 1 / |u|⁴.
        squares = (z * ratio).imag / y
        fourths = ((z * bend).imag / y - (bend + z * bend_slope).real) / (2 * y * y)
        return _Point(
            z,
            determinant,
            log_derivative,
            slope=self.copies * (self.drift + bend_slope - log_derivative / 2) - 1 / (z + 1),
            size=((self.drift * z + bend).real.exp() * abs(inverse).sqrt()) ** self.copies / abs(z + 1),
            crowding=-log_derivative.imag / y,
            squares=squares,
            cubes=(squares * fourths).abs_upper().sqrt(),  # Cauchy-Schwarz
            copies=self.copies,
        )

    def along(self, middle: _Point, half: acb, phase: arb, nodes: int) -> tuple[acb, arb]:
        """The Gauss-Legendre sum for ∫ f over the segment middle ± half, and arg D at the end of that segment.

        `phase` is arg D at the segment's start, followed continuously along the path, which fixes the branch of
        sqrt(D). |log(D(m + h) / D(m)) - h D'(m) / D(m)| <= |h|² crowding / (2 (1 - 1/2)), which the caller keeps below
        π. So that difference is a principal logarithm, and each root is on the branch that is continuous along the
        path.
        """
        determinant, shift, drift, centre = self.determinant, self.shift, self.drift, middle.z
        inverse = 1 / middle.determinant
        turning = -middle.log_derivative * half  # minus the linear term of log D, over the half-step
        before, after = (
            (determinant(centre + side * half) * inverse * (side * turning).exp()).arg() - side * turning.imag
            for side in (-1, 1)
        )
        may_wrap = not abs(turning.imag) + abs(half * half) * middle.crowding < 3  # arg D may turn by π
        total = acb(0)
        for node, weight in gauss_legendre.rule(nodes):
            z = centre + half * node
            size = determinant(z)
            exponent = z * (drift + z * shift(z) / size)
            ratio = size * inverse
            if may_wrap:
                linear = turning * node
                exponent += linear / 2
                ratio *= linear.exp()
            one_copy = exponent.exp() * ratio.rsqrt()
            total += (one_copy if self.copies == 1 else one_copy**self.copies) * weight / (z + _ONE)
        phase -= before  # arg D at the middle
        return total * half * (self.copies * acb(abs(inverse).log(), -phase) / 2).exp(), phase + after


def _integral(integrand: _Integrand, bits: int) -> arb:
    """Im ∫ f from 0 to i∞, along straight segments. Floats and midpoints choose them; balls bound their errors."""
    tolerance = integrand.width * arb(2) ** -bits
    node_cost = (integrand.determinant.degree() + 20) * (ctx.prec + 500) * (1 + ctx.prec / 4000)
    start, direction, length = acb(0), acb(0, 1), integrand.first_length
    total, phase, work = arb(0), arb(0), 0.0
    while work < _WORK:
        half = (direction * length).mid()
        middle = integrand.at(start + half)
        if not (middle.size.rel_accuracy_bits() > 8 and middle.crowding.rel_accuracy_bits() > 8):
            raise _TooCoarse
        reach = abs(half)
        wanted = max(float((reach * middle.size / tolerance).log()), 0)  # log(size of this part / tolerance)
        work += 10 * node_cost
        is_safe = _REACH * reach < middle.clearance and reach * reach * middle.crowding < 3
        growth = float(middle.growth(_REACH * reach).upper()) if is_safe else None
        if growth is None or not growth < 2 * wanted + 30:
            length = length * 0.7
            continue
        nodes = gauss_legendre.rule_size(max((wanted + growth) / (2 * _LOG_RHO) + 0.5, 2))
        work += nodes * node_cost
        if work > _WORK:
            break
        part, phase = integrand.along(middle, half, phase, nodes)
        # In the bound on the error of the rule, (64/15) ρ² / (ρ² - 1) < 5 and ρ² > 13.9.
        total += part.imag + _error(5 * reach * middle.size * arb(growth).exp() / arb(13.9) ** nodes)
        start += 2 * half
        if wanted < bits / 5:
            tail = integrand.at(start).tail()
            if tail < tolerance:
                return total + _error(tail)
        direction = _downhill(middle.slope)
        length = _next_length(middle, start, direction, reach, wanted)
    raise LimitError("this many digits of a probability of several normals is past the limit; ask for fewer")


def _error(bound: arb) -> arb:
    """The ball 0 ± bound."""
    return arb(0, bound.abs_upper())


def _downhill(slope: acb) -> acb:
    """The direction of steepest descent, kept within 45° of straight up and so away from the singularities."""
    angle = float((acb(0, -1) * -slope.mid().conjugate()).mid().arg())
    return acb(0, pi / 2 + max(-pi / 4, min(pi / 4, angle))).exp().mid()


def _next_length(last: _Point, start: acb, direction: acb, reach: arb, wanted: float) -> arb:
    """A guess at the next segment's half-length: the longest that clears the singularities while |f| grows little."""
    clear = (_SHARE * start.imag / (1 - _SHARE * direction.imag)).max(_SHARE * last.clearance)
    bending = last.copies * (last.cubes + last.crowding / 4)
    allowed = wanted / 2 + 15
    gentle = (allowed / abs(last.slope)).min((allowed / (5 * bending)).sqrt()) / _REACH
    return clear.min(gentle.max(reach / 2)).min(1.65 * last.crowding.rsqrt()).mid()
