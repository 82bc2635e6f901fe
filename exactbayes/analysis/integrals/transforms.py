"""Changes of variable that prepare an integral for quadrature, and what they show of a function at a limit.

Each infinite or singular limit is moved to t = ∞, by x = c e^t or x = limit ± c e^(-t). What lies between is mapped
onto 0 < t < 1.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import factorial
from typing import TypeAlias, TypeVar

from flint import acb, arb, ctx
from sympy import Add, Expr, Integer, S

from exactbayes.analysis.arithmetics import Samples, Scaled, Slope
from exactbayes.analysis.asymptotics.expansions import Expansion
from exactbayes.analysis.asymptotics.growth import divergence_sign, exponential_variable, limit_at_infinity
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.programs import AnyBall, NoBound, Program
from exactbayes.errors import CannotTell
from exactbayes.symbolic.between import Between
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import INFINITIES, is_power
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_FAR_TAIL = 1024  # the t from which the leading term is looked for
_LEADING_TERM_BITS = 128
_MOST_ZERO_ORDER = 4

_T = TypeVar("_T", Samples, Slope)


@dataclass(frozen=True)
class MiddleIntegrand:
    """g(t) = scale * program(origin + scale t), for 0 < t < 1."""

    program: Program
    origin: arb
    scale: arb

    def at(self, t: _T) -> _T:
        """g(t), at points or on a box."""
        x = t.times(self.scale) + t.constant(self.origin)
        return self.program(Scaled(x)).plain().times(self.scale)


@dataclass(frozen=True)
class EndIntegrand:
    """g(t) = program(scale e^(rate t)), for t > 0. `for_tail` is the same function, in a form fit for bounding."""

    program: Program
    for_tail: Program
    scale: arb
    rate: int

    def at(self, t: _T) -> _T:
        """g(t), at points or on a box."""
        lost_bits = 0
        if self.for_tail is not self.program:  # terms cancel at the limit; a zero of order k costs about 1.5 k t bits
            lost_bits = int(min(6 * float(t.centre), 16 * ctx.prec))
        with working_precision(ctx.prec + lost_bits):
            x = Scaled(t.constant(self.scale), t.times(self.rate))
            if isinstance(t, Samples):
                x = Scaled(x.plain())
            return self.program(x).plain()

    def growth(self, start: int) -> Expansion:
        """The behaviour of g for all t >= start. It may raise NoBound."""
        return self.for_tail(exponential_variable(start, self.scale, Integer(self.rate)))


Integrand: TypeAlias = MiddleIntegrand | EndIntegrand


def values_on_box(integrand: Integrand, middle: arb, offsets: AnyBall) -> AnyBall:
    """All values on middle + offsets; not finite unless they are bounded and, on a complex box, analytic."""
    try:
        return integrand.at(Slope.of_variable(middle, offsets)).values()
    except NoBound:
        return arb.nan()


def integrands(body: Expr, variable: Expr, low: Expr, high: Expr) -> Iterator[Integrand]:
    """Functions of t whose integrals add up to that of the body: one for each awkward limit, and one for the middle."""
    program = Program(body, variable)
    far = 2 * sum((enclose(limit).abs_upper() for limit in (low, high) if limit not in INFINITIES), arb(8))
    start = -far if low in INFINITIES else enclose(low)
    stop = far if high in INFINITIES else enclose(high)
    quarter = (stop - start) / 4
    middle_ends = []
    for limit, point, outwards in ((low, start, -1), (high, stop, 1)):
        if limit in INFINITIES:  # x = point e^t, so |dx| = |x| dt
            outer = Program(outwards * variable * body, variable)
            yield EndIntegrand(outer, outer, point, 1)
        elif not _is_analytic_at(program, point, quarter):  # at the distance u = quarter e^(-t), |dx| = u dt
            yield _towards_zero(variable * _in_distance_from(limit, -outwards, body, variable), variable, quarter)
            point -= outwards * quarter
        middle_ends.append(point)
    yield MiddleIntegrand(program, middle_ends[0], middle_ends[1] - middle_ends[0])


def divergence_signs(body: Expr, variable: Expr, low: Expr, high: Expr) -> set[int]:
    """The signs of the infinite parts that the integral is proved to have at its limits."""
    signs = set()
    with working_precision(_LEADING_TERM_BITS):
        for integrand in integrands(body, variable, low, high):
            if isinstance(integrand, EndIntegrand):
                with suppress(NoBound):
                    signs.add(divergence_sign(integrand.growth(_FAR_TAIL)))
    return signs - {0}


def singular_limit(body: Expr, variable: Expr, point: Expr, side: int) -> Expr | None:
    """The limit at the point from above (side 1) or from below (side -1), if it is proved to be 0 or infinite."""
    with working_precision(_LEADING_TERM_BITS), suppress(NoBound):
        near = _in_distance_from(point, side, body, variable)
        return limit_at_infinity(_towards_zero(near, variable, arb(1)).growth(_FAR_TAIL))
    return None


def _in_distance_from(point: Expr, side: int, body: Expr, u: Expr) -> Expr:
    """body(point + side u), where u is the body's own variable."""
    return _polynomials_expanded(substitute(body, {u: point + side * u}), u)


def _towards_zero(function: Expr, u: Expr, distance: arb) -> EndIntegrand:
    """g(t) = function(distance e^(-t))."""
    program = Program(function, u)
    factored = _zeros_factored(function, u)
    return EndIntegrand(program, program if factored == function else Program(factored, u), distance, -1)


def _polynomials_expanded(part: Expr, u: Expr) -> Expr:
    """The same with its polynomials multiplied out, since balls cannot tell that 1 - (1 - u)² vanishes at 0."""
    if not part.args or u not in part.free_symbols:
        return part
    if part.is_Add and part.is_polynomial(u):
        constant, rest = part.expand().as_independent(u, as_Add=True)
        return rest if known_sign(constant) == 0 else Add(constant, rest)
    return part.func(*(_polynomials_expanded(argument, u) for argument in part.args))


def _zeros_factored(part: Expr, u: Expr) -> Expr:
    """The same with each f that has a zero of order k at 0, such as 1 - e^(-u), as u^k f⁽ᵏ⁾(θu) / k!, θ in [0, 1]."""
    if not part.args or u not in part.free_symbols:
        return part
    if _may_hide_zero(part, u):
        order, leading_derivative = _order_of_zero(part, u)
        if order:
            theta = Between(S.Zero, S.One)
            return u**order / factorial(order) * leading_derivative.xreplace({u: theta * u})
    return part.func(*(_zeros_factored(argument, u) for argument in part.args))


def _may_hide_zero(part: Expr, u: Expr) -> bool:
    """Whether the part could vanish at u = 0 without showing a power of u."""
    if part.is_Add:
        return not part.is_polynomial(u)
    return isinstance(part, Function) and not is_power(part) and part.evident_sign() is None


def _order_of_zero(function: Expr, u: Expr) -> tuple[int, Expr]:
    """k and the k-th derivative, where all lower ones are proved to vanish at 0. It is 0 if one cannot be taken."""
    order, latest = 0, function
    try:
        while order < _MOST_ZERO_ORDER and _vanishes_at_zero(latest, u):
            order, latest = order + 1, derivative(latest, u)
    except CannotTell:
        return 0, function
    return order, latest


def _vanishes_at_zero(function: Expr, u: Expr) -> bool:
    """Whether the function is proved analytic at u = 0, and zero there."""
    is_analytic = _is_analytic_at(Program(function, u), arb(0), arb(2**-44))
    return is_analytic and known_sign(substitute(function, {u: S.Zero})) == 0


def _is_analytic_at(program: Program, point: arb, scale: arb) -> bool:
    """Whether the function is proved analytic within 2^-20 * scale of the point."""
    radius = arb(0, 2**-20)
    return values_on_box(MiddleIntegrand(program, point, scale), arb(0), acb(radius, radius)).is_finite()
