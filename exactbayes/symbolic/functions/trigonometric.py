"""The circular functions, in radians. `base.Function` says what each rule means.

A node is f(t) held unevaluated in an expression. `of` builds it, checked and simplified, and `apply` evaluates f on a
ball: an interval that is proved to hold a value.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import gcd, lcm
from typing import Any, ClassVar

import sympy
from flint import acb, arb
from sympy import Add, Expr, Mul, Rational, S

from exactbayes.errors import DomainError
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import AsymptoticSeries, Function, Parity, RationalOf, ValueRange
from exactbayes.symbolic.functions.exponential import Power
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.order import base_and_exponent
from exactbayes.symbolic.printing.written import Layout
from exactbayes.symbolic.signs import proved, sign_sets
from exactbayes.symbolic.signs.sign_sets import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, Signs

_TANGENTS = {S.Zero: S.Zero, S.Pi / 6: 1 / sympy.sqrt(3), S.Pi / 4: S.One, S.Pi / 3: sympy.sqrt(3)}
_ARCTANGENTS = {slope: angle for angle, slope in _TANGENTS.items()} | {S.Infinity: S.Pi / 2}
_SINES = {
    S.Zero: S.Zero,
    S.Pi / 6: S.Half,
    S.Pi / 4: sympy.sqrt(2) / 2,
    S.Pi / 3: sympy.sqrt(3) / 2,
    S.Pi / 2: S.One,
}
_MOST_SUMMANDS = 12  # sin(3a + 2b) has five; an angle with more is not split by the addition formulas
_MOST_SUMS = 3  # an angle that holds more sums is not multiplied out
_ARCHES = (0, -1, 1)  # to find the sign of sin u, kπ <= u <= (k + 1)π is tried for these k


class _Sinusoid(Function):
    """sin(t + phase): what the sine and the cosine share."""

    phase: ClassVar[Expr]
    is_analytic = True
    value_range = ValueRange(S.NegativeOne, S.One, is_attained=True)
    period = 2 * S.Pi
    monotone_step = S.Pi / 2

    def is_analytic_on(self, box: arb | acb) -> bool:
        """Always true: the function is analytic on the whole complex plane."""
        return True

    def domain(self) -> Condition:
        """No condition: it has a value for all real arguments."""
        return ()

    def signs_from_arguments(self) -> Signs:
        """The signs that it may have: sin u has the sign of (-1)^k for kπ < u < (k + 1)π."""
        angle = self.argument + self.phase
        for arch in _ARCHES:
            from_start = proved.possible_signs(angle - arch * S.Pi)
            if from_start <= NONNEGATIVE:
                to_end = proved.possible_signs((arch + 1) * S.Pi - angle)
                if to_end <= NONNEGATIVE:
                    return sign_sets.of_product([from_start, to_end, NEGATIVE if arch % 2 else POSITIVE])
        return ANY

    def solutions_in_period(self, value: Expr) -> tuple[Expr, ...] | None:
        """The solutions t of sin(t + phase) = value in one period: t + phase is arcsin(value) or π - arcsin(value).

        None unless the value is proved to be from -1 to 1.
        """
        angle = _arcsine(value)
        return None if angle is None else (angle - self.phase, S.Pi - angle - self.phase)

    def partial_derivative(self, index: int) -> Expr:
        """The derivative, which is the same function at t + π/2."""
        return self.rebuilt(self.argument + S.Pi / 2)

    def product_as_sum(self, other: Expr) -> Expr | None:
        """sin a sin b = (cos(a - b) - cos(a + b))/2."""
        if not isinstance(other, _Sinusoid):
            return None
        first, second = self.argument + self.phase, other.argument + other.phase
        return (Cos.of(first - second) - Cos.of(first + second)) / 2

    @staticmethod
    def identities_among(functions: Sequence[Function]) -> dict[Expr, Expr]:
        """Replacements that write sin, cos and tan of related angles by the sines and cosines of common summands.

        If sin t occurs, sin 2t becomes 2 sin t cos t, so that terms can cancel. A tangent always becomes sin/cos.
        """
        circular = [function for function in functions if isinstance(function, _Sinusoid | Tan)]
        angles = {function.argument: _multiples_in(function.argument) for function in circular}
        identities: dict[Expr, Expr] = {}
        for function in circular:
            parts = _common_parts(function.argument, angles) or [function.argument]
            if not isinstance(function, _Sinusoid):
                identities[function] = _sine_of_sum(parts) / _sine_of_sum([*parts, Cos.phase])
            elif parts != [function.argument]:
                identities[function] = _sine_of_sum([*parts, function.phase])
        return identities


class Sin(_Sinusoid):
    """sin t."""

    name = "sin"
    latex_name = r"\sin"
    latex_commands = ("sin",)
    phase = S.Zero
    parity = Parity.ODD
    reference_values: ClassVar[Mapping[Expr, Expr]] = {S.Zero: S.Zero}

    @staticmethod
    def of(angle: Expr) -> Expr:
        """sin(angle), exactly at the multiples of π/6 and of π/4."""
        return _sinusoid(angle, quarter_turns=0)

    def apply(self, *balls: Any) -> Any:
        """sin of a ball."""
        return balls[0].sin()

    def inequalities(self) -> Iterator[tuple[Expr, Signs]]:
        """-1 <= sin t <= 1, and t - sin t has the sign of t."""
        yield from super().inequalities()
        yield self.argument - self, proved.possible_signs(self.argument)


class Cos(_Sinusoid):
    """cos t."""

    name = "cos"
    latex_name = r"\cos"
    latex_commands = ("cos",)
    phase = S.Pi / 2
    parity = Parity.EVEN
    reference_values: ClassVar[Mapping[Expr, Expr]] = {S.Zero: S.One}

    @staticmethod
    def of(angle: Expr) -> Expr:
        """cos(angle), exactly at the multiples of π/6 and of π/4."""
        return _sinusoid(angle, quarter_turns=1)

    def apply(self, *balls: Any) -> Any:
        """cos of a ball."""
        return balls[0].cos()

    def square(self) -> Expr:
        """cos² t = 1 - sin² t."""
        return 1 - Sin(self.argument) ** 2


def _sinusoid(angle: Expr, quarter_turns: int) -> Expr:
    """sin(angle + quarter_turns π/2), as ±sin u or ±cos u, where u has no minus sign and no whole quarter turns."""
    if angle in INFINITIES:
        raise DomainError(f"the sine and the cosine have no value at {quoted(angle)}")
    half_turns = angle.as_coefficients_dict().get(S.Pi, S.Zero)
    rest = angle - half_turns * S.Pi
    if rest is S.Zero:
        return _at_multiple_of_pi(half_turns, quarter_turns)
    if (2 * half_turns).is_Integer:
        angle, quarter_turns = rest, quarter_turns + (2 * half_turns).p
    if angle.could_extract_minus_sign():  # sin u = sin(π - u)
        angle, quarter_turns = -angle, 2 - quarter_turns
    count, unit = angle.as_coeff_Mul()
    if isinstance(unit, Atan) and count.is_Integer and count.p <= _MOST_SUMMANDS:
        if count.p > 1:
            return _sine_of_sum([*[unit] * count.p, quarter_turns * S.Pi / 2])
        opposite, adjacent = _as_fraction(unit.argument)  # the legs of a right triangle with this angle
        leg = adjacent if quarter_turns % 2 else opposite
        wave = leg * Power.of(Power.of(opposite, 2) + Power.of(adjacent, 2), -S.Half)
    else:
        wave = Cos(angle) if quarter_turns % 2 else Sin(angle)
    return wave if quarter_turns % 4 < 2 else -wave


def _as_fraction(value: Expr) -> tuple[Expr, Expr]:
    """p and q with value = p/q and q > 0. The q is 1 unless the value is a product with plain positive divisors."""
    numerator, denominator = S.One, S.One
    for factor in Mul.make_args(value):
        base, exponent = base_and_exponent(factor)
        if factor.is_Rational:
            numerator, denominator = numerator * factor.p, denominator * factor.q
        elif exponent.is_Rational and exponent.p < 0 and not base.free_symbols and proved.known_sign(base) == 1:
            denominator *= Power.of(base, -exponent)
        else:
            numerator *= factor
    return numerator, denominator


def _at_multiple_of_pi(half_turns: Expr, quarter_turns: int) -> Expr:
    """sin(half_turns π + quarter_turns π/2), for a rational half_turns.

    It is written as ± the sine or cosine of an angle from 0 to π/4, or as the value of that, so that equal values have
    the same form.
    """
    turned = (half_turns + Rational(quarter_turns, 2)) % 2
    sign = 1 if turned <= 1 else -1
    share = min(turned % 1, 1 - turned % 1)
    angle = share * S.Pi
    if angle in _SINES:
        return sign * _SINES[angle]
    return sign * (Cos(S.Pi / 2 - angle) if share > Rational(1, 4) else Sin(angle))


def _arcsine(value: Expr) -> Expr | None:
    """The u from -π/2 to π/2 with sin u = value; None unless the value is proved to be from -1 to 1."""
    for angle, sine in _SINES.items():
        if value in (sine, -sine):
            return angle if value == sine else -angle
    opposite, hypotenuse = _as_fraction(value)
    adjacent_squared = Power.of(hypotenuse, 2) - Power.of(opposite, 2)
    if proved.known_sign(adjacent_squared) != 1:
        return None
    return Atan.of(opposite * Power.of(adjacent_squared, -S.Half))


def _multiples_in(angle: Expr) -> dict[Expr, Expr]:
    """The angle as Σ multiple * unit with rational multiples, as {unit: multiple}: 2t + π/3 is {t: 2, π: 1/3}."""
    if len(angle.atoms(Add)) <= _MOST_SUMS:
        angle = angle.expand(deep=False, multinomial=False, power_base=False, power_exp=False)
    return {unit: multiple for unit, multiple in angle.as_coefficients_dict().items() if multiple != 0}


def _common_parts(angle: Expr, angles: Mapping[Expr, Mapping[Expr, Expr]]) -> list[Expr] | None:
    """The angle split into summands of which the other angles are made too, for the addition formulas.

    If t/2 is another angle, t + π/3 is split as t/2 + t/2 + π/3. `angles` maps each angle to its `_multiples_in`. None
    if the angle shares no summand with another, or if the summands would be too many.
    """
    parts: list[Expr] = []
    is_related = False
    for unit, multiple in angles[angle].items():
        if unit is S.Pi:
            parts.append(multiple * unit)
            continue
        multiples = [other[unit] for other in angles.values() if unit in other]
        is_related = is_related or len(multiples) > 1
        step = Rational(gcd(*(other.p for other in multiples)), lcm(*(other.q for other in multiples)))
        count = (multiple / step).p
        if len(parts) + abs(count) > _MOST_SUMMANDS:
            return None
        parts += [multiple / abs(count) * unit] * abs(count)
    return parts if is_related else None


def _sine_of_sum(angles: Sequence[Expr]) -> Expr:
    """sin(Σ angles), by the addition formulas."""
    sine, cosine = S.Zero, S.One
    for angle in angles:
        next_sine, next_cosine = Sin.of(angle), Cos.of(angle)
        sine, cosine = sine * next_cosine + cosine * next_sine, cosine * next_cosine - sine * next_sine
    return sine


class Tan(Function):
    """tan t."""

    name = "tan"
    latex_name = r"\tan"
    latex_commands = ("tan",)
    has_scattered_gaps = True

    @staticmethod
    def of(angle: Expr) -> Expr:
        """tan(angle), exactly at the multiples of π/6 and of π/4."""
        if isinstance(angle, Atan):
            return angle.argument
        half_turns = angle / S.Pi
        if half_turns.is_Rational and 2 * half_turns.p > half_turns.q and half_turns.q != 2:  # the period is π
            return Tan.of(((half_turns + S.Half) % 1 - S.Half) * S.Pi)
        if angle.could_extract_minus_sign():
            return -Tan.of(-angle)
        if angle is S.Infinity or (half_turns - S.Half).is_Integer:
            raise DomainError(f"the tangent has no value at {quoted(angle)}")
        return _TANGENTS.get(angle, Tan(angle))

    def apply(self, *balls: Any) -> Any:
        """tan of a ball."""
        return balls[0].tan()


class Atan(Function):
    """arctan t."""

    name = "atan"
    aliases = ("arctan",)
    latex_name = r"\arctan"
    latex_commands = ("arctan",)
    layout = Layout(marks_probability=True)
    is_analytic = True
    value_range = ValueRange(-S.Pi / 2, S.Pi / 2)
    monotonicity = 1
    parity = Parity.ODD
    limits: ClassVar[Mapping[int, Expr]] = {-1: -S.Pi / 2, 1: S.Pi / 2}
    reference_values: ClassVar[Mapping[Expr, Expr]] = {S.Zero: S.Zero, S.One: S.Pi / 4}

    @staticmethod
    def of(argument: Expr) -> Expr:
        """arctan(argument), exactly at 0, ±1/√3, ±1, ±√3 and ±∞."""
        if argument.could_extract_minus_sign():
            return -_ARCTANGENTS.get(-argument, Atan(-argument))
        return _ARCTANGENTS.get(argument, Atan(argument))

    @staticmethod
    def inverse(value: Expr) -> Expr:
        """The argument at which the function has this value."""
        return Tan.of(value)

    def apply(self, *balls: Any) -> Any:
        """arctan of a ball."""
        return balls[0].atan()

    def is_analytic_on(self, box: arb | acb) -> bool:
        """Whether the complex box is proved to miss the branch cuts, which run up from i and down from -i."""
        return abs(box.imag) < 1 or strict_sign(box.real) is not None

    def domain(self) -> Condition:
        """No condition: it has a value for all real arguments."""
        return ()

    def same_sign_as(self) -> Expr:
        """arctan t has the sign of t."""
        return self.argument

    def partial_derivative(self, index: int) -> Expr:
        """The derivative by the argument at this index."""
        return Power.of(1 + Power.of(self.argument, 2), -1)

    def asymptotic_series(self, side: int) -> AsymptoticSeries:
        """arctan |t| = π/2 - (1/|t| - 1/(3|t|³) + 1/(5|t|⁵) - ...)."""
        return AsymptoticSeries(self.limits[side], S(-side), S.Zero, lambda k: Rational(-2 * k - 1, 2 * k + 3))

    def in_terms_of(self, new: Expr, old: Expr, value: Expr, rational_of: RationalOf) -> Expr | None:
        """arctan(new) in terms of value = arctan(old), if new * old is ±1 and the sign of t = new is known; else None.

        The identity is arctan t = ±π/2 - arctan(1/t), with the sign of t.
        """
        product = rational_of(new * old)
        if product is None or product not in (1, -1):
            return None
        signs = proved.possible_signs(self.argument)
        return self.limits[min(signs)] - product * value if sign_sets.is_strict(signs) else None

    def complement_form(self) -> Expr:
        """±π/2 - arctan(1/t) for a number |t| > 1, so that the π/2 can cancel."""
        if self.free_symbols:  # a bound variable has no value
            return self
        ball = ball_at(self.argument, 64)
        if ball > 1 or ball < -1:
            return self.limits[1 if ball > 1 else -1] - Atan(1 / self.argument)
        return self
