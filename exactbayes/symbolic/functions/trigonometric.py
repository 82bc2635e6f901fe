"""The circular functions, in radians. `base.Function` says what each rule means."""

from collections.abc import Mapping
from typing import Any, ClassVar

import sympy
from flint import acb, arb
from sympy import Expr, Rational, S

from exactbayes.errors import InputError
from exactbayes.symbolic.balls import strict_sign
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import AsymptoticSeries, Function, Parity, RationalOf, ValueRange
from exactbayes.symbolic.functions.exponential import Power
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.written import Layout
from exactbayes.symbolic.signs import proved, sign_sets

_TANGENTS = {S.Zero: S.Zero, S.Pi / 6: 1 / sympy.sqrt(3), S.Pi / 4: S.One, S.Pi / 3: sympy.sqrt(3)}
_ARCTANGENTS = {slope: angle for angle, slope in _TANGENTS.items()} | {S.Infinity: S.Pi / 2}


class Tan(Function):
    """tan t."""

    name = "tan"
    latex_name = r"\tan"
    latex_commands = ("tan",)
    has_scattered_gaps = True

    @staticmethod
    def of(angle: Expr) -> Expr:
        """tan(angle), exactly at 0, ±π/6, ±π/4 and ±π/3."""
        if isinstance(angle, Atan):
            return angle.argument
        if angle.could_extract_minus_sign():
            return -Tan.of(-angle)
        if angle is S.Infinity or (angle / S.Pi - S.Half).is_Integer:
            raise InputError(f"the tangent has no value at {quoted(angle)}")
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
        return Tan.of(value)

    def apply(self, *balls: Any) -> Any:
        """arctan of a ball."""
        return balls[0].atan()

    def is_analytic_on(self, box: arb | acb) -> bool:
        """The branch cuts run up from i and down from -i."""
        return abs(box.imag) < 1 or strict_sign(box.real) is not None

    def domain(self) -> Condition:
        return ()

    def same_sign_as(self) -> Expr:
        return self.argument

    def partial_derivative(self, index: int) -> Expr:
        return Power.of(1 + Power.of(self.argument, 2), -1)

    def asymptotic_series(self, side: int) -> AsymptoticSeries:
        """arctan |t| = π/2 - (1/|t| - 1/(3|t|³) + 1/(5|t|⁵) - ...)."""
        return AsymptoticSeries(self.limits[side], S(-side), S.Zero, lambda k: Rational(-2 * k - 1, 2 * k + 3))

    def in_terms_of(self, new: Expr, old: Expr, value: Expr, rational_of: RationalOf) -> Expr | None:
        """arctan t = ±π/2 - arctan(1/t), with the sign of t."""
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
