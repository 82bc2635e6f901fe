"""The normal distribution function Φ, its inverse and the error functions. `base.Function` says what each rule means.

The algebra works in Φ alone. SymPy has no Φ, so results for SymPy are written in erfc and erfinv.

A node is f(t) held unevaluated in an expression. `of` builds it, checked and simplified, and `apply` evaluates f on a
ball: an interval that is proved to hold a value.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import sympy
from flint import acb, arb
from sympy import Expr, Rational, S

from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import AsymptoticSeries, Function, Parity, Rewrite, ValueRange
from exactbayes.symbolic.functions.exponential import Exp, Power
from exactbayes.symbolic.functions.registry import typed_as
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.written import Layout
from exactbayes.symbolic.signs import proved

_FAR_OUT = 1024
_LEAST_CHANCE_FOR_SYMPY = 2**-10


def _erfc_ball(ball: Any) -> Any:
    """erfc of a ball. Far out, Arb's bound on the effect of a radius is useless, so it is taken at the two ends."""
    if isinstance(ball, arb) and ball > _FAR_OUT:
        return ball.lower().erfc().union(ball.upper().erfc())
    return ball.erfc()


class _NormalIntegral(Function):
    """An integral of a Gaussian bell: entire, strictly monotone, and odd about its value at 0."""

    is_analytic = True
    parity = Parity.ODD

    @classmethod
    def _with_special_values(cls, argument: Expr) -> Expr:
        """The function at this argument: its value at 0 and its limits at ±∞, and otherwise the unevaluated node."""
        if argument is S.Zero:
            return (cls.limits[-1] + cls.limits[1]) / 2
        if argument is S.Infinity:
            return cls.limits[1]
        return cls.limits[-1] if argument is S.NegativeInfinity else cls(argument)

    def is_analytic_on(self, box: arb | acb) -> bool:
        """Always true: the function is analytic on the whole complex plane."""
        return True

    def domain(self) -> Condition:
        """No condition: it has a value for all real arguments."""
        return ()


class Phi(_NormalIntegral):
    """Φ(t), the standard normal distribution function."""

    name = "Phi"
    latex_name = r"\Phi"
    layout = Layout(marks_probability=True, keeps_fraction_whole=True)
    value_range = ValueRange(S.Zero, S.One)
    monotonicity = 1
    limits: ClassVar[Mapping[int, Expr]] = {-1: S.Zero, 1: S.One}
    reference_values: ClassVar[Mapping[Expr, Expr]] = {S.Zero: S.Half}

    @staticmethod
    def of(argument: Expr) -> Expr:
        """Φ(argument), where Φ(Φ⁻¹(p)) is p and Φ(-Φ⁻¹(p)) is 1 - p."""
        multiple, factor = argument.as_coeff_Mul()
        if isinstance(factor, PhiInverse) and abs(multiple) is S.One:
            return factor.argument if multiple is S.One else 1 - factor.argument
        return Phi._with_special_values(argument)

    @staticmethod
    def inverse(value: Expr) -> Expr:
        """The argument at which the function has this value."""
        return PhiInverse.of(value)

    def apply(self, *balls: Any) -> Any:
        """Φ(t) = erfc(-t/√2)/2, of a ball."""
        return _erfc_ball(-balls[0] / arb(2).sqrt()) / 2

    def evident_sign(self) -> int:
        """1, since the function is positive whatever its argument."""
        return 1

    def partial_derivative(self, index: int) -> Expr:
        """The derivative by the argument at this index."""
        return Exp.of(-Power.of(self.argument, 2) / 2) / sympy.sqrt(2 * S.Pi)

    def asymptotic_series(self, side: int) -> AsymptoticSeries:
        """Φ(-|t|) = φ(t) (1/|t| - 1/|t|³ + 3/|t|⁵ - ...)."""
        return AsymptoticSeries(self.limits[side], -side / sympy.sqrt(2 * S.Pi), S.Half, lambda k: S(-2 * k - 1))

    def complement_form(self) -> Expr:
        """1 - Φ(-t) for a positive number t, so that the 1 can cancel."""
        return 1 - Phi(-self.argument) if not self.free_symbols and ball_at(self.argument, 64) > 0 else self

    def portable_form(self) -> Expr:
        """erfc(-t/√2)/2, as it is printed for SymPy."""
        return Erfc(-self.argument / sympy.sqrt(2)) / 2

    def to_sympy(self, *args: Expr) -> Expr:
        """The same in SymPy's own functions, given the arguments in those."""
        return sympy.erfc(-args[0] / sympy.sqrt(2), evaluate=False) / 2


class PhiInverse(Function):
    """Φ⁻¹(p), the standard normal quantile."""

    name = "Phi^-1"
    latex_name = r"\Phi^{-1}"
    is_domain_exact = True
    monotonicity = 1

    @staticmethod
    def of(chance: Expr) -> Expr:
        """Φ⁻¹(chance). A chance above 1/2 is written by its complement, as -Φ⁻¹(1 - chance)."""
        if isinstance(chance, Phi):
            return chance.argument
        if proved.known_sign(chance) == -1 or proved.known_sign(1 - chance) == -1:
            raise DomainError(f"Phi^-1 has no value at {quoted(chance)}; it needs a probability")
        side = proved.known_sign(chance - S.Half)
        if side == 1 or (side is None and chance.as_coeff_Add()[0] is S.One):
            return -PhiInverse.of(1 - chance)
        if side == 0:
            return S.Zero
        return S.NegativeInfinity if chance is S.Zero else PhiInverse(chance)

    @staticmethod
    def inverse(value: Expr) -> Expr:
        """The argument at which the function has this value."""
        return Phi.of(value)

    def apply(self, *balls: Any) -> Any:
        """Φ⁻¹(p) = -√2 erfc⁻¹(2p), of a real ball."""
        if not isinstance(balls[0], arb):
            raise CannotTell("Phi^-1 cannot be summed over a long range or integrated")
        return -arb(2).sqrt() * (2 * balls[0]).erfcinv()

    def domain(self) -> Condition:
        """It has a finite value for 0 < p < 1."""
        return Relation(0, "<", self.argument), Relation(self.argument, "<", 1)

    def same_sign_as(self) -> Expr:
        """Φ⁻¹(p) has the sign of 2p - 1."""
        return 2 * self.argument - 1

    def portable_form(self) -> Expr:
        """√2 erf⁻¹(2p - 1), as it is printed for SymPy."""
        return sympy.sqrt(2) * ErfInverse(2 * self.argument - 1)

    def to_sympy(self, *args: Expr) -> Expr:
        """√2 erfinv(2p - 1) in SymPy's own functions; but for a tiny number p, this node unchanged.

        SymPy cannot evaluate erfcinv numerically, and loses the digits of erfinv near -1.
        """
        if not self.free_symbols and not ball_at(self.argument, 64) > _LEAST_CHANCE_FOR_SYMPY:
            return self
        return sympy.sqrt(2) * sympy.erfinv(2 * args[0] - 1, evaluate=False)


class ErfInverse(Function):
    """erf⁻¹(t). It is only ever printed."""

    name = "erfinv"


class Erf(_NormalIntegral):
    """erf t = 2Φ(√2 t) - 1."""

    name = "erf"
    latex_commands = ("erf",)
    value_range = ValueRange(S.NegativeOne, S.One)
    monotonicity = 1
    limits: ClassVar[Mapping[int, Expr]] = {-1: S.NegativeOne, 1: S.One}

    @staticmethod
    def of(argument: Expr) -> Expr:
        """erf(argument)."""
        return Erf._with_special_values(argument)

    @staticmethod
    def inverse(value: Expr) -> Expr:
        """The argument at which the function has this value."""
        return PhiInverse.of((1 + value) / 2) / sympy.sqrt(2)

    def apply(self, *balls: Any) -> Any:
        """erf of a ball."""
        return balls[0].erf()

    def same_sign_as(self) -> Expr:
        """erf t has the sign of t."""
        return self.argument

    def partial_derivative(self, index: int) -> Expr:
        """The derivative by the argument at this index."""
        return 2 * Exp.of(-Power.of(self.argument, 2)) / sympy.sqrt(S.Pi)

    def asymptotic_series(self, side: int) -> AsymptoticSeries:
        """erf t = ±(1 - erfc |t|), by the series of erfc."""
        return AsymptoticSeries(self.limits[side], -side / sympy.sqrt(S.Pi), S.One, _erfc_ratio)

    def tail_form(self, side: int) -> Expr:
        """erf t for t of the sign `side`, as its limit plus a small normal tail: side * (1 - 2Φ(-√2 |t|))."""
        return side - 2 * side * Phi.of(-side * sympy.sqrt(2) * self.argument)

    def in_simpler_functions(self, rewrite: Rewrite = lambda part: part) -> Expr:
        """erf t written as 2Φ(√2 t) - 1, with the Φ passed through `rewrite`, which brings it into normal form."""
        return 2 * rewrite(Phi(Power(S(2), S.Half) * self.argument)) - 1

    def complement_form(self) -> Expr:
        """erf t as 1 - 2Φ(-√2 t), with Φ(u) written 1 - Φ(-u) for a number u > 0, so that the constants can cancel."""
        return 1 - 2 * Phi(-sympy.sqrt(2) * self.argument).complement_form()


class Erfc(_NormalIntegral):
    """erfc t = 1 - erf t."""

    name = "erfc"
    latex_commands = ("erfc",)
    value_range = ValueRange(S.Zero, S(2))
    monotonicity = -1
    limits: ClassVar[Mapping[int, Expr]] = {-1: S(2), 1: S.Zero}

    @staticmethod
    def of(argument: Expr) -> Expr:
        """erfc(argument)."""
        return Erfc._with_special_values(argument)

    @staticmethod
    def inverse(value: Expr) -> Expr:
        """The argument at which the function has this value."""
        return -PhiInverse.of(value / 2) / sympy.sqrt(2)

    def apply(self, *balls: Any) -> Any:
        """erfc of a ball."""
        return _erfc_ball(balls[0])

    def evident_sign(self) -> int:
        """1, since the function is positive whatever its argument."""
        return 1

    def partial_derivative(self, index: int) -> Expr:
        """The derivative by the argument at this index."""
        return -Erf(self.argument).partial_derivative(index)

    def asymptotic_series(self, side: int) -> AsymptoticSeries:
        """How erfc t nears its limit as t goes to side * ∞: by `_erfc_ratio`, and erfc(-t) = 2 - erfc t."""
        return AsymptoticSeries(self.limits[side], side / sympy.sqrt(S.Pi), S.One, _erfc_ratio)

    def in_simpler_functions(self, rewrite: Rewrite = lambda part: part) -> Expr:
        """erfc t written as 2 - 2Φ(√2 t), with the Φ passed through `rewrite`, which brings it into normal form."""
        return 1 - Erf(self.argument).in_simpler_functions(rewrite)

    def complement_form(self) -> Expr:
        """erfc t as 2Φ(-√2 t), with Φ(u) written 1 - Φ(-u) for a number u > 0, so that the constant can cancel."""
        return 2 * Phi(-sympy.sqrt(2) * self.argument).complement_form()


def _erfc_ratio(k: int) -> Expr:
    """aₖ₊₁/aₖ in erfc |t| = exp(-t²) (1/|t| - 1/(2|t|³) + 3/(4|t|⁵) - ...)/√π."""
    return Rational(-2 * k - 1, 2)


@typed_as("Q", latex="Q")
def _upper_tail(argument: Expr) -> Expr:
    """Q(t) = Φ(-t)."""
    return Phi.of(-argument)


@typed_as("Q^-1", latex="Q^{-1}")
def _upper_quantile(chance: Expr) -> Expr:
    """Q⁻¹(p) = -Φ⁻¹(p)."""
    return -PhiInverse.of(chance)


typed_as("erfinv", starts_new_factor=False)(Erf.inverse)
typed_as("erfcinv", starts_new_factor=False)(Erfc.inverse)
