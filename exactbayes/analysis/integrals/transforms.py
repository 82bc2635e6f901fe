"""An integral as a sum over stretches, with each infinite or singular limit moved to t = ∞ by x = c e^(±t)."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import factorial
from typing import Any

from flint import acb, arb, ctx
from sympy import Add, Expr, Integer, S

from exactbayes.analysis.asymptotics.growth import Growth
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.integrals.segments import Samples, Scaled, Slope
from exactbayes.analysis.programs import NoBound, Program
from exactbayes.errors import ExactBayesError
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions import Between, Log
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_FAR_TAIL = 1024  # where the leading term is looked for
_MOST_ZERO_ORDER = 4


@dataclass(frozen=True)
class Middle:
    """The integrand program(origin + scale t) scale, for 0 < t < 1."""

    program: Program
    origin: arb
    scale: arb

    def at(self, t: Any) -> Any:
        return self.program(Scaled(t.times(self.scale) + t.constant(self.origin))).plain().times(self.scale)


@dataclass(frozen=True)
class EndInterval:
    """The integrand program(scale e^(rate t)), for t > 0. `for_tail` is the same function, fit for bounding."""

    program: Program
    for_tail: Program
    scale: arb
    rate: int

    def at(self, t: Samples | Slope) -> Any:
        # A zero of order k costs about 1.5 k t bits.
        lost = 0 if self.for_tail is self.program else int(min(6 * float(t.centre), 16 * ctx.prec))
        with working_precision(ctx.prec + lost):
            variable = Scaled(t.constant(self.scale), t.times(self.rate))
            return self.program(Scaled(variable.plain()) if isinstance(t, Samples) else variable).plain()

    def growth(self, start: int) -> Growth:
        growth: Growth = self.for_tail(Growth(start, self.scale, Integer(self.rate)))
        return growth


def on_box(stretch: Middle | EndInterval, middle: arb, offsets: arb | acb) -> arb | acb:
    """All values on the box; not finite unless they are bounded and, on a complex box, analytic."""
    try:
        return stretch.at(Slope(middle, 1, middle + offsets, offsets)).values()
    except NoBound:
        return arb.nan()


def stretches(body: Expr, variable: Expr, low: Expr, high: Expr) -> Iterator[Middle | EndInterval]:
    program = Program(body, variable)
    far = 2 * sum((enclose(end).abs_upper() for end in (low, high) if end not in INFINITIES), arb(8))
    start, stop = (side * far if end in INFINITIES else enclose(end) for end, side in ((low, -1), (high, 1)))
    quarter, inner = (stop - start) / 4, []
    for end, ball, side in ((low, start, -1), (high, stop, 1)):
        if end in INFINITIES:
            outer = Program(side * variable * body, variable)
            yield EndInterval(outer, outer, ball, 1)
        elif not _is_analytic(program, ball, quarter):
            yield _towards(variable * _seen_from(end, -side, body, variable), variable, quarter)
            ball -= side * quarter
        inner.append(ball)
    yield Middle(program, inner[0], inner[1] - inner[0])


def divergence(body: Expr, variable: Expr, low: Expr, high: Expr) -> set[int]:
    """The signs of the infinite parts that the integral is proved to have at its limits."""
    signs = set()
    with working_precision(128):
        for stretch in stretches(body, variable, low, high):
            with suppress(NoBound):
                signs.add(stretch.growth(_FAR_TAIL).divergence() if isinstance(stretch, EndInterval) else 0)
    return signs - {0}


def singular_limit(body: Expr, variable: Expr, point: Expr, side: int) -> Expr | None:
    """The limit at the point from above (side 1) or from below (side -1), if it is proved to be 0 or infinite."""
    with working_precision(128), suppress(NoBound):
        return _towards(_seen_from(point, side, body, variable), variable, arb(1)).growth(_FAR_TAIL).limit()
    return None


def _seen_from(point: Expr, side: int, body: Expr, variable: Expr) -> Expr:
    """The body as a function of the distance from the point."""
    return _expanded(substitute(body, {variable: point + side * variable}), variable)


def _towards(near: Expr, variable: Expr, distance: arb) -> EndInterval:
    """From the distance down to 0."""
    program, factored = Program(near, variable), _zeros_factored(near, variable)
    return EndInterval(program, program if factored == near else Program(factored, variable), distance, -1)


def _expanded(part: Expr, variable: Expr) -> Expr:
    """With its polynomials multiplied out, since balls cannot tell that 1 - (1 - u)² vanishes at 0."""
    if not part.args or variable not in part.free_symbols:
        return part
    if part.is_Add and part.is_polynomial(variable):
        constant, rest = part.expand().as_independent(variable, as_Add=True)
        return rest if known_sign(constant) == 0 else Add(constant, rest)
    return part.func(*(_expanded(argument, variable) for argument in part.args))


def _zeros_factored(part: Expr, variable: Expr) -> Expr:
    """A part with a zero of order k at 0, such as 1 - e^(-u), is u^k/k! times its k-th derivative within (0, u)."""
    if not part.args or variable not in part.free_symbols:
        return part
    if (part.is_Add or isinstance(part, Log)) and not part.is_polynomial(variable):
        with suppress(ExactBayesError):
            order, slope = 0, part
            while order < _MOST_ZERO_ORDER and _vanishes(slope, variable):
                order, slope = order + 1, derivative(slope, variable)
            if order:
                somewhere = Between(S.Zero, S.One) * variable
                return variable**order / factorial(order) * slope.xreplace({variable: somewhere})
    return part.func(*(_zeros_factored(argument, variable) for argument in part.args))


def _is_analytic(program: Program, point: arb, scale: arb) -> bool:
    speck = arb(0, 2**-20)
    return bool(on_box(Middle(program, point, scale), arb(0), acb(speck, speck)).is_finite())


def _vanishes(part: Expr, variable: Expr) -> bool:
    is_analytic = _is_analytic(Program(part, variable), arb(0), arb(2**-44))
    return is_analytic and known_sign(substitute(part, {variable: S.Zero})) == 0
