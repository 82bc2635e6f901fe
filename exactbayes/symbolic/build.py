"""Constructors that simplify by proved signs only, and that never start arithmetic too large to finish."""

from collections.abc import Callable, Sequence
from math import prod

import sympy
from flint import fmpq, fmpz
from sympy import Add, Basic, Expr, Integer, Mul, Pow, Rational, S

from exactbayes import limits
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.balls import whole_near
from exactbayes.symbolic.enclosure import ball_at, precisions
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.rationals import bit_size, sympy_can_factor, to_flint, to_rational
from exactbayes.symbolic.signs.facts import current_scope
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONZERO

EAGER_BITS = 2048  # larger rationals stay nodes until their exact form is asked for
_STOCK_ROOT_BITS = 128  # SymPy factors what is under a root
_STOCK_EXPONENT = 64
_RIVALS = 6  # once so many may be the extreme, further formulas join them without a comparison


class DivisionByZero(InputError):
    """Apart from other formulas without a value, since books may mean infinity by it."""


class _Singletons(tuple[Expr, ...]):
    """Membership by identity, which is twenty times faster than by SymPy's `==`."""

    def __contains__(self, item: object) -> bool:
        return item is self[0] or item is self[1]


INFINITIES = _Singletons((S.Infinity, S.NegativeInfinity))


def _eagerly(node: Node) -> Expr:
    bits = node.exact_size_bits()
    return to_rational(node.evaluate_exactly()) if bits is not None and bits <= EAGER_BITS else node


def _check_exponent(exponent: Expr) -> None:
    if exponent.is_Rational:
        too_large = exponent.p.bit_length() - exponent.q.bit_length() > limits.EXPONENT_BITS
    else:
        too_large = not exponent.free_symbols and ball_at(exponent, 64).abs_lower() > fmpz(1) << limits.EXPONENT_BITS
    if too_large:
        raise LimitError(f"a power is too large: the limit on an exponent is 2^{limits.EXPONENT_BITS}")


def exp(exponent: Expr) -> Expr:
    if exponent in INFINITIES:
        return S.Infinity if exponent is S.Infinity else S.Zero
    factors, rest = [], []
    for term in Add.make_args(exponent):
        multiple, factor = term.as_coeff_Mul()
        if isinstance(factor, nodes.Log):
            factors.append(power(factor.args[0], multiple))
        elif isinstance(factor, nodes.LogGamma):
            factors.append(power(gamma(factor.args[0]), multiple))
        else:
            rest.append(term)
    remainder = Add(*rest)
    if remainder != 0:
        _check_exponent(remainder)
        factors.append(nodes.Exp(remainder))
    return Mul(*factors)


def log(argument: Expr) -> Expr:
    if argument is S.One:
        return S.Zero
    if argument is S.Infinity or argument is S.Zero:
        return S.Infinity if argument is S.Infinity else S.NegativeInfinity
    if isinstance(argument, nodes.Exp):
        return argument.args[0]
    if argument.free_symbols and not current_scope().knowledge.substitution:  # only an equality could make it 0
        return nodes.Log(argument)
    argument_sign = known_sign(argument)
    if argument_sign == -1 and not argument.free_symbols:
        raise InputError(f"the logarithm of the negative number {quoted(argument)} is not real")
    return S.NegativeInfinity if argument_sign == 0 else nodes.Log(argument)


def log_of_product(product: Expr) -> Expr:
    """ln(q e^a) = a + ln q."""
    exponentials = [factor for factor in Mul.make_args(product) if isinstance(factor, nodes.Exp)]
    return Add(*(factor.args[0] for factor in exponentials), log(product / Mul(*exponentials)))


def power(base: Expr, exponent: Expr | int) -> Expr:
    exponent = S(exponent)
    if exponent is S.Zero or base is S.One:
        return S.One
    if exponent is S.One:
        return base
    if base in INFINITIES or exponent in INFINITIES:
        if base is S.Infinity and exponent.is_Rational:
            return Pow(base, exponent)
        return exp(exponent * _sign_of_log(base))
    if isinstance(base, nodes.Exp):
        return exp(base.args[0] * exponent)
    _check_exponent(exponent)
    base_sign = None if base.free_symbols else known_sign(base)
    if base_sign == 0 and not exponent.free_symbols:
        exponent_sign = known_sign(exponent)
        if exponent_sign == -1:
            raise DivisionByZero("division by zero")
        if exponent_sign is not None:
            return S.Zero if exponent_sign else S.One
    if exponent.is_Integer:
        return _whole_power(base, exponent)
    if base_sign == -1 and not exponent.free_symbols:
        raise InputError(f"a root or fractional power of the negative number {quoted(base)} is not real")
    return _fractional_power(base, exponent) if exponent.is_Rational else nodes.Power(base, exponent)


def _sign_of_log(base: Expr) -> int:
    found = known_sign(base - 1)
    if not found or known_sign(base) == -1:
        raise InputError("this power of infinity has no value")
    return found


def _whole_power(base: Expr, exponent: Integer) -> Expr:
    if base is S.NegativeOne:
        return base if exponent.p % 2 else S.One
    if base.is_Rational:
        return 1 / base if exponent == -1 else _eagerly(nodes.Power(base, exponent))
    if base.is_Mul:
        return Mul(*(power(factor, exponent) for factor in base.args))
    if base.is_Pow or isinstance(base, nodes.Power):
        return power(base.args[0], base.args[1] * exponent)
    return Pow(base, exponent) if abs(exponent.p) <= _STOCK_EXPONENT else nodes.Power(base, exponent)


def _fractional_power(base: Expr, exponent: Rational) -> Expr:
    small = exponent.q <= 4 and abs(exponent.p) <= _STOCK_EXPONENT
    if base.is_Rational:
        if exponent.q <= bit_size(base):
            top, bottom = fmpz(base.p).root(exponent.q), fmpz(base.q).root(exponent.q)
            if top**exponent.q == base.p and bottom**exponent.q == base.q:
                return power(to_rational(fmpq(top, bottom)), exponent.p)
        small = small and bit_size(base) <= _STOCK_ROOT_BITS and sympy_can_factor(base)
    elif base.is_Pow or isinstance(base, nodes.Power):
        return _power_of_power(base, exponent)
    elif base.is_Mul:
        return _power_of_product(base, exponent)
    elif base.is_number and base is not S.Pi:
        small = False  # SymPy would take the sign of this sum from evalf
    return Pow(base, exponent) if small else nodes.Power(base, exponent)


def _power_of_power(base: Expr, exponent: Rational) -> Expr:
    """(u^k)^e is |u|^(ke) for an even k. For any other number k it has a value only where u is not negative."""
    inner, order = base.args
    if order.is_Integer and order.p % 2 == 0:
        return power(absolute(inner), order * exponent)
    if order.free_symbols and -1 in possible_signs(inner):  # k may be even or odd
        return nodes.Power(base, exponent)
    return power(inner, order * exponent)


def _power_of_product(base: Mul, exponent: Rational) -> Expr:
    """Only factors of known sign may leave the root."""
    signs = {factor: known_sign(factor) for factor in base.args}
    known = [found * factor for factor, found in signs.items() if found]
    rest = Mul(prod(filter(None, signs.values())), *(factor for factor, found in signs.items() if not found))
    return Mul(*(nodes.Power(part, exponent) if part.is_Mul else power(part, exponent) for part in (*known, rest)))


def without_large_roots(factors: Sequence[Expr]) -> list[Expr]:
    """The same factors. SymPy joins and factors all roots in a product, so many large ones become nodes."""
    parts = [part for factor in factors for part in Mul.make_args(factor)]
    roots = {part for part in parts if part.is_Pow and part.base.is_Rational}
    if sum(bit_size(root.base) for root in roots) <= 4 * _STOCK_ROOT_BITS:
        return list(factors)
    return [nodes.Power(*part.args) if part in roots else part for part in parts]


def sqrt(argument: Expr) -> Expr:
    return power(argument, S.Half)


def divide(numerator: Expr, denominator: Expr) -> Expr:
    return numerator * power(denominator, S.NegativeOne)


def absolute(argument: Expr) -> Expr:
    signs = possible_signs(argument)
    if not signs >= NONZERO:
        return sum(signs) * argument
    coefficient, rest = argument.as_content_primitive()
    return coefficient * nodes.Abs(-rest if rest.could_extract_minus_sign() else rest)


def _extreme(node: type[nodes.Function], direction: int, arguments: tuple[Expr, ...]) -> Expr:
    if all(argument.is_Rational for argument in arguments):
        return (max if direction > 0 else min)(arguments, key=to_flint)
    if direction * S.Infinity in arguments:
        return direction * S.Infinity
    kept: list[Expr] = []
    flat = (part for argument in arguments for part in (argument.args if isinstance(argument, node) else (argument,)))
    for argument in dict.fromkeys(part for part in flat if part not in INFINITIES):
        if len(kept) > _RIVALS and argument.free_symbols:
            kept.append(argument)
            continue
        signs = [possible_signs(direction * (argument - other)) for other in kept]
        if all(1 in found for found in signs):
            kept = [other for other, found in zip(kept, signs, strict=True) if -1 in found] + [argument]
    return node(*kept) if len(kept) > 1 else (kept or arguments)[0]


def minimum(first: Expr, *others: Expr) -> Expr:
    return _extreme(nodes.Min, -1, (first, *others))


def maximum(first: Expr, *others: Expr) -> Expr:
    return _extreme(nodes.Max, 1, (first, *others))


def floor(argument: Expr) -> Expr:
    if argument.is_Rational:
        return Integer(argument.p // argument.q)
    if argument in INFINITIES:
        return argument
    if argument.free_symbols:
        return nodes.Floor(argument)
    for bits in precisions(argument, 96):
        ball = ball_at(argument, bits)
        if ball.rad() < 0.25:
            if ball.abs_upper() > fmpz(1) << limits.EXPONENT_BITS:
                break
            with working_precision(bits + limits.EXPONENT_BITS):
                whole, is_above = whole_near(ball)
            side = 1 if is_above else known_sign(argument - whole)
            if side is not None:
                return Integer(whole - (side < 0))
            break
    raise CannotTell(f"cannot tell the whole part of {quoted(argument)}")


def ceiling(argument: Expr) -> Expr:
    return nodes.Ceiling(argument) if argument.free_symbols else -floor(-argument)


def _with_values(node: type[nodes.Function], values: dict[Expr, Expr]) -> Callable[[Expr], Expr]:
    def constructor(argument: Expr) -> Expr:
        return values[argument] if argument in values else node(argument)

    return constructor


_phi = _with_values(nodes.Phi, {S.Zero: S.Half, S.Infinity: S.One, S.NegativeInfinity: S.Zero})
erf = _with_values(nodes.Erf, {S.Zero: S.Zero, S.Infinity: S.One, S.NegativeInfinity: S.NegativeOne})
erfc = _with_values(nodes.Erfc, {S.Zero: S.One, S.Infinity: S.Zero, S.NegativeInfinity: S(2)})
_ANGLES = {S.Zero: S.Zero, S.One: S.Pi / 4, S.Infinity: S.Pi / 2, sympy.sqrt(3): S.Pi / 3, 1 / sympy.sqrt(3): S.Pi / 6}
_atan = _with_values(nodes.Atan, _ANGLES)


def phi(argument: Expr) -> Expr:
    multiple, factor = argument.as_coeff_Mul()
    if isinstance(factor, nodes.PhiInverse) and abs(multiple) is S.One:
        return factor.args[0] if multiple is S.One else 1 - factor.args[0]
    return _phi(argument)


def phi_inverse(chance: Expr) -> Expr:
    if isinstance(chance, nodes.Phi):
        return chance.args[0]
    if known_sign(chance) == -1 or known_sign(1 - chance) == -1:
        raise InputError(f"Phi^-1 has no value at {quoted(chance)}; it needs a probability")
    side = known_sign(chance - S.Half)
    if side == 1 or (side is None and chance.as_coeff_Add()[0] is S.One):
        return -phi_inverse(1 - chance)
    return S.Zero if side == 0 else S.NegativeInfinity if chance is S.Zero else nodes.PhiInverse(chance)


def tan(angle: Expr) -> Expr:
    if isinstance(angle, nodes.Atan):
        return angle.args[0]
    if angle.could_extract_minus_sign():
        return -tan(-angle)
    if angle is S.Infinity or (angle / S.Pi - S.Half).is_Integer:
        raise InputError(f"the tangent has no value at {quoted(angle)}")
    return next((slope for slope, known in _ANGLES.items() if known == angle), nodes.Tan(angle))


def atan(argument: Expr) -> Expr:
    return -_atan(-argument) if argument.could_extract_minus_sign() else _atan(argument)


def _check_pole(argument: Expr) -> None:
    if argument in INFINITIES or (argument.is_Integer and argument.p <= 0):
        raise InputError(f"the gamma function has no value at {quoted(argument)}")
    _check_exponent(argument)


def gamma(argument: Expr) -> Expr:
    _check_pole(argument)
    if argument.is_Rational and argument.q == 2 and abs(argument.p) < 200:
        return sympy.gamma(argument)
    return _eagerly(nodes.Gamma(argument))


def log_gamma(argument: Expr) -> Expr:
    _check_pole(argument)
    return log(gamma(argument)) if argument.is_Rational and 0 < argument.p < 30 else nodes.LogGamma(argument)


def digamma(argument: Expr) -> Expr:
    _check_pole(argument)
    return nodes.Digamma(argument)


def choose(top: Expr, bottom: Expr) -> Expr:
    if top in INFINITIES or bottom in INFINITIES:
        raise InputError("a binomial coefficient needs finite arguments")
    _check_exponent(top)
    if bottom is S.Zero:
        return S.One
    if bottom.is_Integer and bottom.p < 0:
        return S.Zero
    if bottom is S.One:
        return top
    if top.is_Integer and bottom.is_Integer:
        if top.p < 0:
            return power(S.NegativeOne, bottom) * choose(bottom - top - 1, bottom)
        if top.p.bit_length() > 63:
            return choose(top, top - bottom) if 2 * bottom.p > top.p else _falling(top, bottom)
        return S.Zero if bottom.p > top.p else _eagerly(nodes.Choose(top, bottom))
    return _falling(top, bottom) if top.is_Rational and bottom.is_Integer else nodes.Choose(top, bottom)


def _falling(top: Rational, bottom: Integer) -> Expr:
    if bottom.p * bit_size(top) > 8 * EAGER_BITS:
        return gamma(top + 1) / (gamma(bottom + 1) * gamma(top - bottom + 1))
    return Mul(*((top - step) / (step + 1) for step in range(bottom.p)))


def with_arguments(expression: Basic, arguments: Sequence[Expr]) -> Expr:
    """The same operation on other arguments, through its constructor."""
    if all(new is old for new, old in zip(arguments, expression.args, strict=True)):
        return expression
    if isinstance(expression, Node):
        return expression.rebuilt(*arguments)
    return power(*arguments) if expression.is_Pow else expression.func(*arguments)


def rebuilt(expression: Expr) -> Expr:
    """The expression with the powers that were made as bare nodes passed through `power`."""
    if expression.is_Pow or isinstance(expression, nodes.Power):
        return power(*map(rebuilt, expression.args))
    if expression.is_Add or expression.is_Mul or isinstance(expression, nodes.Exp | nodes.Log | nodes.Abs):
        return with_arguments(expression, [rebuilt(argument) for argument in expression.args])
    return expression


# The constructors by name: what users type, and what an exact result is written with.
FUNCTIONS: dict[str, Callable[..., Expr]] = {
    "sqrt": sqrt,
    "Pow": power,
    "exp": exp,
    "log": log,
    "ln": log,
    "abs": absolute,
    "Abs": absolute,
    "min": minimum,
    "Min": minimum,
    "max": maximum,
    "Max": maximum,
    "floor": floor,
    "ceiling": ceiling,
    "binomial": choose,
    "factorial": lambda argument: gamma(argument + 1),
    "gamma": gamma,
    "loggamma": log_gamma,
    "digamma": digamma,
    "erf": erf,
    "erfc": erfc,
    "atan": atan,
    "Phi": phi,
    "Q": lambda argument: phi(-argument),
    "tan": tan,
    "Phi^-1": phi_inverse,
    "Q^-1": lambda chance: -phi_inverse(chance),
    "erfinv": lambda argument: phi_inverse((1 + argument) / 2) / sqrt(S(2)),
    "erfcinv": lambda argument: -phi_inverse(argument / 2) / sqrt(S(2)),
}
