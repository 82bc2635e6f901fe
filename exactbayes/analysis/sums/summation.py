"""Sums over a range of integers: a formula while they hold symbols, and a number once they do not."""

from collections.abc import Callable, Iterator
from functools import partial

import sympy
from flint import arb, ctx
from sympy import Add, Expr, Integer, Mul, S, Symbol

from exactbayes import limits
from exactbayes.analysis.sums.remainders import remainder
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.special import tails, urns
from exactbayes.special.incomplete import negative_binomial_tail
from exactbayes.symbolic.build import INFINITIES, divide
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.functions import Choose, Exp, Power
from exactbayes.symbolic.hidden_rationals import unmasked
from exactbayes.symbolic.nodes import BallOf, Binder
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_STRIDE = 100  # terms of an endless sum between two looks at its remainder
_FEW_TERMS = 4  # so few are written out even if they hold symbols

# A count distribution on 0, 1, ...: its mass at r, P(X < t) and P(X >= t).
_Law = tuple[Callable[[Expr], Expr], Callable[[Expr], Expr], Callable[[Expr], Expr]]


class Sum(Binder):
    """The arguments are the term, its variable, and the first and last values of that."""

    @property
    def low(self) -> Expr:
        return self.args[2]

    @property
    def high(self) -> Expr:
        return self.args[3]

    def expanded(self) -> Expr:
        """The terms one by one. The limits must be numbers."""
        if not (self.low.is_Integer and self.high.is_Integer) or self.high.p - self.low.p >= limits.WRITTEN_TERMS:
            raise LimitError(
                f"the sum from {quoted(self.low)} to {quoted(self.high)} is past the limit "
                f"of {limits.WRITTEN_TERMS} terms"
            )
        return Add(*(substitute(self.body, {self.variable: Integer(r)}) for r in range(self.low.p, self.high.p + 1)))

    def enclose(self, ball_of: BallOf) -> arb:
        if self.low.free_symbols or self.high.free_symbols:
            raise CannotTell("the limits of a sum need values before digits can be given")
        return ball_of(self.expanded() if self.free_symbols else summation(*self.args))

    def rebuilt(self, *args: Expr) -> Expr:
        return summation(*args)

    def to_sympy(self, *args: Expr) -> Expr:
        return sympy.Sum(args[0], args[1:])


class EndlessSum(Sum):
    """A sum to infinity without symbols, whose terms a geometric series bounds within the limit on their number."""

    has_closed_form = False
    spare_bits = 256

    def enclose(self, ball_of: BallOf) -> arb:
        total, rest = arb(0), arb.pos_inf()
        for start in range(self.low.p, self.low.p + limits.WRITTEN_TERMS, _STRIDE):
            total += sum(enclose(self.body, {self.variable: arb(r)}) for r in range(start, start + _STRIDE))
            bound = remainder(self.body, self.variable, start + _STRIDE)
            rest = arb.pos_inf() if bound is None else bound
            if rest < total.abs_upper() * arb(2) ** -ctx.prec:
                break
        return total + arb(0, rest)


def index_for(*expressions: Expr) -> Symbol:
    """A variable to sum over that none of the expressions holds."""
    taken = {symbol.name for expression in expressions for symbol in expression.free_symbols}
    name = next((name for name in "rjkm" if name not in taken), "r")
    while name in taken:
        name += "r"
    return Symbol(name)


def summation(term: Expr, variable: Symbol, low: Expr, high: Expr) -> Expr:
    """The sum from `low` to `high` inclusive, which is empty if high < low."""
    if low is S.Infinity or high is S.NegativeInfinity or term is S.Zero:
        return S.Zero
    low, high = (end if end.free_symbols else unmasked(end) for end in (low, high))
    for end in (low, high):
        if not (end.free_symbols or end.is_Integer or end in INFINITIES):
            raise InputError(f"a limit of a sum is {quoted(end)}; it must be a whole number")
    node, length = Sum(term, variable, low, high), high - low + 1
    if length.is_Integer and length.p <= _FEW_TERMS:
        return Add(*(substitute(term, {variable: low + step}) for step in range(length.p)))
    if node.free_symbols:
        return node
    if length.is_Integer and not term.has(variable):
        return length * term
    if (known := _as_tails(node)) is not None:
        return known
    with working_precision(64):
        converges = (
            high is S.Infinity
            and low.is_Integer
            and remainder(term, variable, low.p + limits.WRITTEN_TERMS) is not None
        )
    return EndlessSum(*node.args) if converges else node.expanded()


def _split(term: Expr, variable: Symbol) -> tuple[Expr, Expr]:
    """The constant factor, and the rest."""
    factors = Mul.make_args(term)
    return Mul(*(f for f in factors if not f.has(variable))), Mul(*(f for f in factors if f.has(variable)))


def _as_tails(node: Sum) -> Expr | None:
    """The sum through tails, if its term is a constant times the mass of a distribution."""
    if not (node.low.is_Integer and node.low.p >= 0):
        return None
    constant, varying = _split(node.body, node.variable)
    for mass, below, above in _guessed_laws(varying, node.variable):
        own_constant, own_varying = _split(mass(node.variable), node.variable)
        if own_varying == varying and own_constant is not S.Zero:
            factor, from_low = S.One if constant == own_constant else divide(constant, own_constant), above(node.low)
            if node.high is S.Infinity:
                return factor * from_low
            if ball_at(from_low, 64) < 0.5:  # the form that does not cancel
                return factor * (from_low - above(node.high + 1))
            return factor * (below(node.high + 1) - below(node.low))
    return None


def _guessed_laws(varying: Expr, r: Symbol) -> Iterator[_Law]:
    """The distributions whose parameters can be read off the factors of a term."""
    factors = Mul.make_args(varying)
    bases = [
        f.args[0] for f in factors if isinstance(f, Power) and not f.args[0].has(r) and known_sign(f.args[0]) in (0, 1)
    ]
    bases += [substitute(factor, {r: S.One}) for factor in factors if isinstance(factor, Exp)]
    chances = [p for base in bases if known_sign(1 - base) in (0, 1) for p in (base, 1 - base)]
    chooses = [factor.args for factor in factors if isinstance(factor, Choose)]
    for rate in [*bases, S.One]:
        yield _sided(tails.poisson_mass, tails.poisson_tail, rate)
    for top in (top for top, bottom in chooses if bottom == r):
        shape, is_count = top - r + 1, top.is_Integer and top.p >= 0
        for p in chances:
            if is_count:
                yield _mirrored(tails.binomial_mass, tails.binomial_tail, top, (top, p), (top, 1 - p))
            elif _is_shape(shape):
                yield _sided(tails.negative_binomial_mass, negative_binomial_tail, shape, p)
        for other, n in ((other, bottom + r) for other, bottom in chooses if (bottom + r).is_Integer):
            if is_count and other.is_Integer and other.p >= 0 and 0 <= n.p <= top.p + other.p:
                urn, mirror = (top + other, top, n), (top + other, other, n)
                yield _mirrored(urns.hypergeometric_mass, urns.hypergeometric_tail, n, urn, mirror)
            elif n.p >= 0 and _is_shape(shape) and _is_shape(beta := other + r - n + 1):
                yield _mirrored(urns.beta_binomial_mass, urns.beta_binomial_tail, n, (n, shape, beta), (n, beta, shape))


def _is_shape(expression: Expr) -> bool:
    return not expression.free_symbols and known_sign(expression) == 1


def _mirrored(
    mass: Callable[..., Expr], tail: Callable[..., Expr], n: Expr, own: tuple[Expr, ...], mirror: tuple[Expr, ...]
) -> _Law:
    return partial(mass, *own), lambda t: tail(*mirror, n - t + 1), partial(tail, *own)


def _sided(mass: Callable[..., Expr], tail: Callable[..., Expr], *parameters: Expr) -> _Law:
    return partial(mass, *parameters), partial(tail, *parameters, upper=False), partial(tail, *parameters, upper=True)
