"""Changes of variable that prepare an integral for quadrature, and what they show of a function at a limit.

Each infinite or singular limit is moved to t = ∞, by x = c e^t or x = limit ± c e^(-t). What lies between is mapped
onto 0 < t < 1.

A `Program` is a compiled formula. It is evaluated at several points (`Samples`), or bounded on a *box* (`Slope`), which
is a real interval or a complex rectangle. A ball is an interval that is proved to hold a number.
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
    """The integrand on the middle range, after x = origin + scale t: g(t) = scale * program(x), for 0 < t < 1."""

    program: Program
    origin: arb
    scale: arb

    def at(self, t: _T) -> _T:
        """g(t), at points or on a box."""
        x = t.times(self.scale) + t.constant(self.origin)
        return self.program(Scaled(x)).plain().times(self.scale)


@dataclass(frozen=True)
class EndIntegrand:
    """The integrand near an infinite or singular limit, as g(t) = program(scale e^(rate t)), for t > 0.

    The rate is 1 for an infinite limit and -1 for a finite one. In an integral, `program` includes the Jacobian.
    `for_tail` is the same function with its zeros at the limit factored out, so that it can be bounded for large t.
    """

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
        """A bound on g by its leading term, which holds for all t >= start. It may raise NoBound."""
        return self.for_tail(exponential_variable(start, self.scale, Integer(self.rate)))


Integrand: TypeAlias = MiddleIntegrand | EndIntegrand


def values_on_box(integrand: Integrand, middle: arb, offsets: AnyBall) -> AnyBall:
    """A bound on the integrand over the box middle + offsets.

    It is not finite unless the integrand is proved bounded there and, on a complex box, analytic.
    """
    try:
        return integrand.at(Slope.of_variable(middle, offsets)).values()
    except NoBound:
        return arb.nan()


def integrands(body: Expr, variable: Expr, low: Expr, high: Expr) -> Iterator[Integrand]:
    """Functions of t whose integrals add up to that of the body from low to high.

    There is one for each limit that is infinite or at which the body is not proved analytic, and one for the middle.
    """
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
    """The set of signs s, 1 or -1, such that the integral is proved to diverge to s * ∞ at one of its limits."""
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
    """The body as a function of the distance u from the point: body(point + side u), where side is 1 or -1.

    The body's own variable is reused for u.
    """
    return _polynomials_expanded(substitute(body, {u: point + side * u}), u)


def _towards_zero(function: Expr, u: Expr, distance: arb) -> EndIntegrand:
    """g(t) = function(distance e^(-t)), which moves u = 0 to t = ∞."""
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
    """The expression with its zeros at u = 0 shown as powers of u, so that it can be bounded near there.

    By Taylor's theorem, each subexpression f with a zero of order k, such as 1 - e^(-u), becomes u^k f⁽ᵏ⁾(θu) / k!, for
    an unknown θ in [0, 1].
    """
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
    """The order k of the function's zero at u = 0, as far as it is proved, and the k-th derivative.

    All lower derivatives are proved to vanish at 0. k is at most _MOST_ZERO_ORDER, and is 0 if a derivative cannot be
    taken.
    """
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
