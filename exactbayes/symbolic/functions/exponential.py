"""exp, ln and powers, each of which simplifies by the others. `base.Function` says what each rule means.

A node is f(t) held unevaluated in an expression. `of` builds it, checked and simplified, and `apply` evaluates f on a
ball: an interval that is proved to hold a value. `edges` are formulas that are zero where f has a kink or a step, or
becomes undefined.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar

from flint import acb, arb, ctx, fmpq, fmpz
from sympy import Add, Expr, Mul, Pow, S, preorder_traversal

from exactbayes.errors import DomainError
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.enclosure import integer_power
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.functions.sizes import check_exponent, evaluated_if_small
from exactbayes.symbolic.nodes import INFINITIES, BallOf, has_symbols, is_power
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.printing.written import Binding, Layout, Printed, Rank, Writer
from exactbayes.symbolic.rationals import bit_size, sympy_can_factor, to_flint, to_rational
from exactbayes.symbolic.signs import facts, proved, sign_sets
from exactbayes.symbolic.signs.sign_sets import ANY, NONNEGATIVE, POSITIVE, Signs

# A power within these limits is SymPy's own `Pow`, and any other is a `Power`.
_SYMPY_EXPONENT = 64
_SYMPY_ROOT_ORDER = 4
_SYMPY_ROOT_BITS = 128  # SymPy factors what is under a root

# An exponent within these limits is set as e^t, and any other as exp(t).
_SHORT_EXPONENT_PARTS = 9
_SHORT_EXPONENT_NUMBER = 10**15


class DivisionByZero(DomainError):
    """The error for 1/0. It is told apart from other formulas without a value, since books may mean ∞ by it."""


class Exp(Function):
    """e^t."""

    name = "exp"
    latex_name = r"\exp"
    latex_commands = ("exp",)
    layout = Layout(Rank.EXPONENTIAL, marks_probability=True, keeps_fraction_whole=True)
    is_analytic = True
    monotonicity = 1
    limits: ClassVar[Mapping[int, Expr]] = {-1: S.Zero, 1: S.Infinity}

    @staticmethod
    def of(exponent: Expr) -> Expr:
        """e^exponent, with each term k ln u of the exponent taken out as u^k."""
        if exponent in INFINITIES:
            return S.Infinity if exponent is S.Infinity else S.Zero
        factors, other_terms = [], []
        for term in Add.make_args(exponent):
            multiple, factor = term.as_coeff_Mul()
            base = factor.antilogarithm() if isinstance(factor, Function) else None
            if base is None:
                other_terms.append(term)
            else:
                factors.append(Power.of(base, multiple))
        remainder = Add(*other_terms)
        if remainder != 0:
            check_exponent(remainder)
            factors.append(Exp(remainder))
        return Mul(*factors)

    @staticmethod
    def inverse(value: Expr) -> Expr:
        """The argument at which the function has this value."""
        return Log.of(value)

    def apply(self, *balls: Any) -> Any:
        """e^t of a ball."""
        return balls[0].exp()

    def is_analytic_on(self, box: arb | acb) -> bool:
        """Always true: exp is analytic on the whole complex plane."""
        return True

    def domain(self) -> Condition:
        """No condition: it has a value for all real arguments."""
        return ()

    def evident_sign(self) -> int:
        """1, since e^t is positive whatever t is."""
        return 1

    def inequalities(self) -> Iterator[tuple[Expr, Signs]]:
        """e^t - 1 has the sign of t."""
        yield self - 1, proved.possible_signs(self.argument)

    def partial_derivative(self, index: int) -> Expr:
        """The derivative by the argument at this index."""
        return Exp.of(self.argument)

    def in_text(self, writer: Writer) -> Printed | None:
        """e^1 is written e."""
        return Printed("e") if self.argument is S.One else None

    def in_latex(self, writer: Writer) -> Printed | None:
        """e^{t} if the exponent is short."""
        if self.argument is S.One:
            return Printed("e")
        parts = list(islice(preorder_traversal(self.argument), _SHORT_EXPONENT_PARTS + 1))
        has_long_number = any(part.is_Rational and abs(part.p) + part.q > _SHORT_EXPONENT_NUMBER for part in parts)
        if len(parts) > _SHORT_EXPONENT_PARTS or has_long_number:
            return None
        return Printed(f"e^{writer.script(self.argument)}", Binding.POWER)


class Log(Function):
    """ln t."""

    name = "log"
    text_name = "ln"
    latex_name = r"\ln"
    latex_commands = ("ln", "log")
    layout = Layout(Rank.LOGARITHM, keeps_fraction_whole=True, omits_brackets=True)
    is_analytic = True
    is_domain_exact = True
    monotonicity = 1
    limits: ClassVar[Mapping[int, Expr]] = {1: S.Infinity}

    @staticmethod
    def of(argument: Expr) -> Expr:
        """ln(argument), where ln 0 is -∞."""
        if argument is S.One:
            return S.Zero
        if argument is S.Infinity:
            return S.Infinity
        if argument is S.Zero:
            return S.NegativeInfinity
        if isinstance(argument, Exp):
            return argument.args[0]
        if argument.free_symbols and not facts.current_facts().substitution:
            return Log(argument)  # only an assumed equality could make it 0
        sign = proved.known_sign(argument)
        if sign == -1 and not argument.free_symbols:
            raise DomainError(f"the logarithm of the negative number {quoted(argument)} is not real")
        return S.NegativeInfinity if sign == 0 else Log(argument)

    @staticmethod
    def inverse(value: Expr) -> Expr:
        """The argument at which the function has this value."""
        return Exp.of(value)

    def apply(self, *balls: Any) -> Any:
        """ln of a ball."""
        return balls[0].log()

    def enclose(self, ball_of: BallOf) -> Any:
        """A ball that holds the logarithm. ln(1 + u) is computed from u, so that a tiny u is not lost."""
        argument = self.args[0]
        if argument.is_Add and argument.args[0] is S.One:
            rest = ball_of(argument - 1)
            return rest.log1p() if isinstance(rest, arb) else (1 + rest).log()
        return ball_of(argument).log()

    def domain(self) -> Condition:
        """It has a real value for t > 0."""
        return (Relation(0, "<", self.argument),)

    def edges(self) -> tuple[Expr, ...]:
        """It loses its value at t = 0."""
        return self.args

    def same_sign_as(self) -> Expr:
        """ln t has the sign of t - 1."""
        return self.argument - 1

    def partial_derivative(self, index: int) -> Expr:
        """The derivative by the argument at this index."""
        return Power.of(self.argument, -1)

    def antilogarithm(self) -> Expr:
        """exp(ln t) = t."""
        return self.args[0]

    def in_latex(self, writer: Writer) -> Printed:
        """ln t, with brackets only round an argument that needs them."""
        argument = writer.printed(self.argument)
        is_fraction = argument.binding == Binding.POWER and argument.text.startswith(r"\frac")
        if is_fraction or argument.binding == Binding.ATOM:
            return Printed(rf"\ln {argument.text}", Binding.OPEN)
        return Printed(r"\ln" + writer.bracketed(argument.text), Binding.POWER)


class Power(Function):
    """base^exponent, where the exponent is huge, irrational or symbolic. As in a mass function, 0^0 is 1."""

    name = "Pow"
    starts_new_factor = False
    is_power = True
    is_analytic = True
    is_expanded_by_sympy = True

    @staticmethod
    def of(base: Expr, exponent: Expr | int) -> Expr:
        """base^exponent: a rational or SymPy's own `Pow` where that is safe, and otherwise a node."""
        exponent = S(exponent)
        if exponent is S.Zero or base is S.One:
            return S.One
        if exponent is S.One:
            return base
        if base in INFINITIES or exponent in INFINITIES:
            return _infinite_power(base, exponent)
        if isinstance(base, Exp):
            return Exp.of(base.args[0] * exponent)
        check_exponent(exponent)
        base_sign = None if base.free_symbols else proved.known_sign(base)
        if base_sign == 0 and not exponent.free_symbols:
            exponent_sign = proved.known_sign(exponent)
            if exponent_sign == -1:
                raise DivisionByZero("division by zero")
            if exponent_sign is not None:
                return S.Zero if exponent_sign else S.One
        if exponent.is_Integer:
            return _whole_power(base, exponent)
        if base_sign == -1 and not exponent.free_symbols:
            raise DomainError(f"a root or fractional power of the negative number {quoted(base)} is not real")
        return _fractional_power(base, exponent) if exponent.is_Rational else Power(base, exponent)

    def enclose(self, ball_of: BallOf) -> Any:
        """A ball for the power: by squaring for a whole exponent, and otherwise as exp(exponent ln base)."""
        base, exponent = self.args
        if not exponent.is_Integer:
            base_ball, exponent_ball = ball_of(base), ball_of(exponent)
            if isinstance(base_ball, arb) and isinstance(exponent_ball, arb):
                return base_ball**exponent_ball
            return (exponent_ball * base_ball.log()).exp()
        with working_precision(ctx.prec + exponent.p.bit_length()):  # the exponent multiplies the relative error
            ball = ball_of(base)
            return ball**exponent.p if base.is_Rational else integer_power(ball, exponent.p)

    def exact_size_bits(self) -> int | None:
        """About how many bits a whole power of a rational has."""
        base, exponent = self.args
        return (bit_size(base) - 1) * abs(exponent.p) if base.is_Rational and exponent.is_Integer else None

    def evaluate_exactly(self) -> fmpq:
        """The whole power of a rational, multiplied out as an exact fraction."""
        return to_flint(self.args[0]) ** self.args[1].p

    def domain(self) -> Condition:
        """base >= 0 unless the exponent is whole, and base != 0 if the exponent may be negative."""
        base, exponent = self.args
        may_divide = -1 in proved.possible_signs(exponent)
        if not exponent.is_Integer:
            return (Relation(0, "<" if may_divide else "<=", base),)
        return (Relation(base, "!=", 0),) if may_divide else ()

    @property
    def has_scattered_gaps(self) -> bool:
        """Whether it may have values outside `domain`, as it may if the exponent holds symbols.

        A negative base has a real power just where the exponent happens to be whole, which no relation describes.
        """
        return has_symbols(self.args[1])

    @property
    def is_domain_exact(self) -> bool:
        """Whether `domain` is necessary as well as sufficient, so that the power has no value where it fails."""
        return not self.has_scattered_gaps

    def edges(self) -> tuple[Expr, ...]:
        """Formulas at whose zeros the power may become undefined: base and exponent, unless that is 1, 2, 3, ..."""
        exponent = self.args[1]
        return () if exponent.is_Integer and exponent.p > 0 else self.args

    def signs_from_arguments(self) -> Signs:
        """The signs that the power may have: it is positive if the base is, and not negative if the base is not."""
        base_signs = proved.possible_signs(self.args[0])
        if base_signs == POSITIVE:
            return POSITIVE
        return NONNEGATIVE if base_signs <= NONNEGATIVE else ANY

    def inequalities(self) -> Iterator[tuple[Expr, Signs]]:
        """For b > 0, b^e - 1 has the sign of (b - 1) e. The algebra itself knows rational powers."""
        base, exponent = self.args
        if not exponent.is_Rational and proved.possible_signs(base) == POSITIVE:
            yield self - 1, sign_sets.of_product([proved.possible_signs(base - 1), proved.possible_signs(exponent)])

    def partial_derivative(self, index: int) -> Expr:
        """e b^(e - 1) for the base b, and b^e ln b for the exponent e."""
        base, exponent = self.args
        return exponent * Power.of(base, exponent - 1) if index == 0 else self * Log.of(base)


def _infinite_power(base: Expr, exponent: Expr) -> Expr:
    """base^exponent, where one of them is infinite."""
    if base is S.Infinity and exponent.is_Rational:
        return Pow(base, exponent)
    sign_of_log = proved.known_sign(base - 1)
    if not sign_of_log or proved.known_sign(base) == -1:
        raise DomainError("this power of infinity has no value")
    return Exp.of(exponent * sign_of_log)


def _whole_power(base: Expr, exponent: Expr) -> Expr:
    """base^exponent for a whole exponent."""
    if base is S.NegativeOne:
        return base if exponent.p % 2 else S.One
    if base.is_Rational:
        return 1 / base if exponent == -1 else evaluated_if_small(Power(base, exponent))
    if base.is_Mul:
        return Mul(*(Power.of(factor, exponent) for factor in base.args))
    if is_power(base):
        return Power.of(base.args[0], base.args[1] * exponent)
    return Pow(base, exponent) if abs(exponent.p) <= _SYMPY_EXPONENT else Power(base, exponent)


def _fractional_power(base: Expr, exponent: Expr) -> Expr:
    """base^exponent for an exponent p/q that is not whole."""
    suits_sympy = exponent.q <= _SYMPY_ROOT_ORDER and abs(exponent.p) <= _SYMPY_EXPONENT
    if base.is_Rational:
        if exponent.q <= bit_size(base):
            top, bottom = fmpz(base.p).root(exponent.q), fmpz(base.q).root(exponent.q)
            if top**exponent.q == base.p and bottom**exponent.q == base.q:
                return Power.of(to_rational(fmpq(top, bottom)), exponent.p)
        suits_sympy = suits_sympy and bit_size(base) <= _SYMPY_ROOT_BITS and sympy_can_factor(base)
    elif is_power(base):
        return _root_of_power(base, exponent)
    elif base.is_Mul:
        return _root_of_product(base, exponent)
    elif base.is_number and base is not S.Pi:
        suits_sympy = False  # SymPy would take the sign of this sum from evalf
    return Pow(base, exponent) if suits_sympy else Power(base, exponent)


def _root_of_power(base: Expr, exponent: Expr) -> Expr:
    """(u^k)^e, which is |u|^(ke) for an even k. For any other number k it has a value only where u is not negative."""
    inner, order = base.args
    if order.is_Integer and order.p % 2 == 0:
        return Power.of(Abs.of(inner), order * exponent)
    if order.free_symbols and -1 in proved.possible_signs(inner):  # k may be even or odd
        return Power(base, exponent)
    return Power.of(inner, order * exponent)


def _root_of_product(base: Expr, exponent: Expr) -> Expr:
    """(u v ...)^e. Only factors of known sign may leave the root, and their signs stay under it."""
    magnitudes: list[Expr] = []
    staying: list[Expr | int] = []
    for factor in base.args:
        sign = proved.known_sign(factor)
        if sign:
            magnitudes.append(sign * factor)
        staying.append(sign or factor)
    parts = [*magnitudes, Mul(*staying)]
    return Mul(*(Power(part, exponent) if part.is_Mul else Power.of(part, exponent) for part in parts))


def without_large_roots(factors: Sequence[Expr]) -> list[Expr]:
    """The factors of a product, with the roots of rationals made `Power` nodes if their radicands are long in total.

    SymPy would join all the roots in a product and factor the result into primes, which is slow for a long number.
    """
    parts = [part for factor in factors for part in Mul.make_args(factor)]
    roots = {part for part in parts if part.is_Pow and part.base.is_Rational}
    if sum(bit_size(root.base) for root in roots) <= 4 * _SYMPY_ROOT_BITS:
        return list(factors)
    return [Power(*part.args) if part in roots else part for part in parts]
