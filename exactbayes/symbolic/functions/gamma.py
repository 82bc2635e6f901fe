"""Γ and its kin: ln Γ, ψ, factorials and binomial coefficients. `base.Function` says what each rule means.

A node is f(t) held unevaluated in an expression. `of` builds it, checked and simplified, and `apply` evaluates f on a
ball: an interval that is proved to hold a value. `edges` are formulas that are zero where f has a kink or a step, or
becomes undefined.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import sympy
from flint import acb, arb, fmpq, fmpz
from sympy import Add, Expr, Mul, S, Symbol

from exactbayes.errors import DomainError
from exactbayes.symbolic.algebra.quotients import TooHard
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.functions.base import Function, RationalOf, Rewrite
from exactbayes.symbolic.functions.exponential import Log, Power
from exactbayes.symbolic.functions.registry import typed_as
from exactbayes.symbolic.functions.sizes import EAGER_BITS, check_exponent, evaluated_if_small
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.written import Binding, Layout, Printed, Rank, Writer
from exactbayes.symbolic.rationals import bit_size
from exactbayes.symbolic.signs import proved
from exactbayes.symbolic.signs.sign_sets import ANY, POSITIVE, Signs

_SPARE_BITS = 1 << 14  # a ball at the limit on precision that other functions have takes many seconds
_MOST_HALVES = 200  # Γ(n/2) is written as a multiple of √π for n below this
_MOST_SPELT_LOG = 30  # ln Γ(p/q) is written as the logarithm of Γ(p/q) for p below this
_WORD_BITS = 63  # flint's binomial coefficient takes machine words
_MOST_NUMERIC_SHIFT, _MOST_SYMBOLIC_SHIFT = 300, 12  # how far apart the arguments of related gamma functions may be
_COUNTS = frozenset(map(Symbol, "kmnr"))  # the symbols that take a factorial sign


class _WithGammaPoles(Function):
    """A function that is analytic for Re t > 0, and has no value at 0, -1, -2 and so on."""

    starts_new_factor = False
    spare_bits = _SPARE_BITS
    has_scattered_gaps = True
    is_expanded_by_sympy = True

    def is_analytic_on(self, box: arb | acb) -> bool:
        """Whether the whole box lies in Re t > 0, where the function is analytic."""
        return box.real > 0

    def domain(self) -> Condition:
        """t > 0, which ensures a real value. Values between the poles are not covered."""
        return (Relation(0, "<", self.argument),)

    def edges(self) -> tuple[Expr, ...]:
        """The first pole is at t = 0."""
        return self.args


def _check_argument(argument: Expr) -> None:
    """Raise an error at a pole of Γ, and for a number too large."""
    if argument in INFINITIES or (argument.is_Integer and argument.p <= 0):
        raise DomainError(f"the gamma function has no value at {quoted(argument)}")
    check_exponent(argument)


class Gamma(_WithGammaPoles):
    """Γ(t), which is (t - 1)! for a whole t."""

    name = "gamma"
    latex_name = r"\Gamma"
    layout = Layout(stays_in_numerator=True)
    reference_values: ClassVar[Mapping[Expr, Expr]] = {S.One: S.One, S.Half: Power(S.Pi, S.Half)}

    @staticmethod
    def of(argument: Expr) -> Expr:
        """Γ(argument), exactly at whole numbers and halves that are not too large."""
        _check_argument(argument)
        if argument.is_Rational and argument.q == 2 and abs(argument.p) < _MOST_HALVES:
            return sympy.gamma(argument)
        return evaluated_if_small(Gamma(argument))

    def apply(self, *balls: Any) -> Any:
        """Γ of a ball."""
        return balls[0].gamma()

    def exact_size_bits(self) -> int | None:
        """A bound on the bits of Γ(n) <= n^n, for a whole n."""
        argument = self.args[0]
        return argument.p * argument.p.bit_length() if argument.is_Integer else None

    def evaluate_exactly(self) -> fmpq:
        """Γ(n) = (n - 1)! for a whole n, multiplied out."""
        return fmpq(fmpz.fac_ui(fmpz(self.argument.p - 1)))

    def signs_from_arguments(self) -> Signs:
        """Γ(t) > 0 for t > 0."""
        return POSITIVE if proved.possible_signs(self.argument) == POSITIVE else ANY

    def in_terms_of(self, new: Expr, old: Expr, value: Expr, rational_of: RationalOf) -> Expr | None:
        """Γ(new) in terms of value = Γ(old), by repeating Γ(t + 1) = t Γ(t).

        None unless new - old is a whole number, and not too large.
        """
        shift = rational_of(new - old)
        most_shift = _MOST_NUMERIC_SHIFT if new.is_Rational else _MOST_SYMBOLIC_SHIFT
        if shift is None or shift.q > 1 or abs(shift.p) > most_shift:
            return None
        if old.is_Integer and old.p + shift.p <= 0:
            raise TooHard("a pole of the gamma function")
        lower = old if shift.p > 0 else new
        rising = Mul(*(lower + step for step in range(abs(shift.p))))
        return value * rising if shift.p > 0 else value / rising

    def in_text(self, writer: Writer) -> Printed | None:
        """Γ(n + 1) printed as n!, where n is plainly a count; otherwise None, for the usual notation."""
        count = self.argument - 1
        terms = [term.as_coeff_Mul() for term in Add.make_args(count)]
        is_count = all(multiple.is_Integer and (rest is S.One or rest in _COUNTS) for multiple, rest in terms)
        if count.is_Integer or (is_count and self.argument.args[:1] == (S.One,)):
            return Printed(writer.text(count, Binding.ATOM) + "!", Binding.POWER)
        return None

    def in_latex(self, writer: Writer) -> Printed | None:
        """The node in LaTeX."""
        return self.in_text(writer)


@typed_as("factorial", starts_new_factor=False)
def _factorial(argument: Expr) -> Expr:
    """t! = Γ(t + 1)."""
    return Gamma.of(argument + 1)


class LogGamma(_WithGammaPoles):
    """ln Γ(t)."""

    name = "loggamma"
    latex_name = r"\ln\Gamma"

    @staticmethod
    def of(argument: Expr) -> Expr:
        """ln Γ(argument)."""
        _check_argument(argument)
        if argument.is_Rational and 0 < argument.p < _MOST_SPELT_LOG:
            return Log.of(Gamma.of(argument))
        return LogGamma(argument)

    def apply(self, *balls: Any) -> Any:
        """ln Γ of a ball."""
        return balls[0].lgamma()

    def partial_derivative(self, index: int) -> Expr:
        """The derivative by the argument at this index."""
        return Digamma.of(self.argument)

    def in_simpler_functions(self, rewrite: Rewrite = lambda part: part) -> Expr | None:
        """ln(Γ(t)), for t > 0."""
        return rewrite(Log(Gamma(self.argument))) if proved.possible_signs(self.argument) == POSITIVE else None

    def antilogarithm(self) -> Expr:
        """exp(ln Γ(t)) = Γ(t)."""
        return Gamma.of(self.argument)


class Digamma(_WithGammaPoles):
    """ψ(t), the derivative of ln Γ(t)."""

    name = "digamma"
    latex_name = r"\psi"

    @staticmethod
    def of(argument: Expr) -> Expr:
        """ψ(argument)."""
        _check_argument(argument)
        return Digamma(argument)

    def apply(self, *balls: Any) -> Any:
        """ψ of a ball."""
        return balls[0].digamma()


class Choose(Function):
    """The binomial coefficient C(n, k) = Γ(n + 1)/(Γ(k + 1) Γ(n - k + 1)), of the top n and the bottom k."""

    name = "binomial"
    starts_new_factor = False
    layout = Layout(Rank.BINOMIAL, stays_in_numerator=True)
    spare_bits = _SPARE_BITS
    is_expanded_by_sympy = True

    @staticmethod
    def of(top: Expr, bottom: Expr) -> Expr:
        """C(top, bottom), exactly if the top is rational, the bottom whole, and the result not too large."""
        if top in INFINITIES or bottom in INFINITIES:
            raise DomainError("a binomial coefficient needs finite arguments")
        check_exponent(top)
        if bottom is S.Zero:
            return S.One
        if bottom.is_Integer and bottom.p < 0:
            return S.Zero
        if bottom is S.One:
            return top
        if top.is_Integer and bottom.is_Integer:
            return _of_whole_numbers(top, bottom)
        return _by_falling_factorial(top, bottom) if top.is_Rational and bottom.is_Integer else Choose(top, bottom)

    def apply(self, *balls: Any) -> Any:
        """C(n, k) of balls. 1/Γ is entire, so only n can meet a pole."""
        top, bottom = balls
        return (top + 1).gamma() * (bottom + 1).rgamma() * (top - bottom + 1).rgamma()

    def exact_size_bits(self) -> int | None:
        """A bound on the bits of C(n, k), for whole n and k."""
        top, bottom = self.args
        if not (top.is_Integer and bottom.is_Integer):
            return None
        return min(top.p, min(bottom.p, top.p - bottom.p) * top.p.bit_length())  # C(n, k) <= min(2^n, n^k)

    def evaluate_exactly(self) -> fmpq:
        """C(n, k) for whole n and k, multiplied out."""
        top, bottom = self.args[0].p, self.args[1].p
        return fmpq(fmpz.bin_uiui(top, min(bottom, top - bottom)))

    def domain(self) -> Condition:
        """n > -1, which ensures a real value."""
        return (Relation(0, "<", self.args[0] + 1),)

    def edges(self) -> tuple[Expr, ...]:
        """Formulas that are zero at n = 0, k = 0 and k = n, just beyond which C(n, k) turns to 0 or is undefined."""
        top, bottom = self.args
        return top, bottom, top - bottom

    def _gamma_arguments(self) -> tuple[Expr, Expr, Expr] | None:
        """n + 1, k + 1 and n - k + 1, if all are proved positive."""
        top, bottom = self.args
        arguments = top + 1, bottom + 1, top - bottom + 1
        return arguments if all(proved.possible_signs(argument) == POSITIVE for argument in arguments) else None

    def signs_from_arguments(self) -> Signs:
        """It is positive if its three gamma functions have positive arguments."""
        return POSITIVE if self._gamma_arguments() else ANY

    def in_simpler_functions(self, rewrite: Rewrite = lambda part: part) -> Expr | None:
        """Γ(n + 1)/(Γ(k + 1) Γ(n - k + 1)), if all three arguments are positive."""
        arguments = self._gamma_arguments()
        if arguments is None:
            return None
        whole, part, rest = (rewrite(Gamma(argument)) for argument in arguments)
        return whole / (part * rest)

    def in_latex(self, writer: Writer) -> Printed:
        """The node in LaTeX."""
        top, bottom = map(writer.text, self.args)
        return Printed(rf"\binom{{{top}}}{{{bottom}}}")


def _of_whole_numbers(top: Expr, bottom: Expr) -> Expr:
    """C(top, bottom) for whole numbers with bottom >= 2."""
    if top.p < 0:
        return Power.of(S.NegativeOne, bottom) * Choose.of(bottom - top - 1, bottom)
    if top.p.bit_length() > _WORD_BITS:
        return Choose.of(top, top - bottom) if 2 * bottom.p > top.p else _by_falling_factorial(top, bottom)
    return S.Zero if bottom.p > top.p else evaluated_if_small(Choose(top, bottom))


def _by_falling_factorial(top: Expr, bottom: Expr) -> Expr:
    """C(n, k) = n (n - 1) ... (n - k + 1)/k!, for a rational n and a whole k; by gamma functions if that is long."""
    if bottom.p * bit_size(top) > 8 * EAGER_BITS:
        return Gamma.of(top + 1) / (Gamma.of(bottom + 1) * Gamma.of(top - bottom + 1))
    return Mul(*((top - step) / (step + 1) for step in range(bottom.p)))
