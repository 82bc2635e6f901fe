"""Asymptotic expansions as y grows, with remainders that are proved on a stated range of y."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cmp_to_key, lru_cache, reduce
from math import factorial

from flint import arb, arb_series, ctx
from sympy import Expr, S

from exactbayes.analysis.asymptotics.scales import LOG, ONE, Monomial, Span, largest, order_of
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.power_series import series_of
from exactbayes.analysis.terms import X
from exactbayes.analysis.work_limit import charge, charge_for
from exactbayes.errors import CannotTell
from exactbayes.symbolic import build
from exactbayes.symbolic.enclosure import enclose, integer_power
from exactbayes.symbolic.functions import Atan, Erf, Erfc, Exp, Log, Phi, Power
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import quoted
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute


class NotYet(Exception):
    """The expansion does not hold on this range of y, or has too few terms. It may further out, or with more."""


@dataclass(frozen=True)
class Expansion:
    """Σ coefficient * monomial. A coefficient in `rest` is a function of y that stays within its ball."""

    exact: dict[Monomial, Expr]
    rest: dict[Monomial, arb] = field(default_factory=dict)

    @classmethod
    def of(cls, exact: Iterable[tuple[Monomial, Expr]], rest: Iterable[tuple[Monomial, arb]] = ()) -> "Expansion":
        sums: dict[Monomial, Expr] = {}
        balls: dict[Monomial, arb] = {}
        for monomial, factor in exact:
            sums[monomial] = sums[monomial] + factor if monomial in sums else factor
        for monomial, ball in rest:
            balls[monomial] = balls.get(monomial, 0) + ball
        charge_for(sums.values())
        return cls({monomial: factor for monomial, factor in sums.items() if not _is_zero(factor)}, balls)

    def __add__(self, other: "Expansion") -> "Expansion":
        return total([self, other])

    def __mul__(self, other: "Expansion") -> "Expansion":
        charge((len(self.exact) + len(self.rest)) * (len(other.exact) + len(other.rest)))
        exact = ((one * two, a * b) for one, a in self.exact.items() for two, b in other.exact.items())
        rest = [(one * two, a * b) for one, a in self.rest.items() for two, b in other.balls().items()]
        rest += [(one * two, enclose(a) * b) for two, b in other.rest.items() for one, a in self.exact.items()]
        return Expansion.of(exact, rest)

    def balls(self) -> dict[Monomial, arb]:
        balls = {monomial: enclose(factor) for monomial, factor in self.exact.items()}
        for monomial, ball in self.rest.items():
            balls[monomial] = balls.get(monomial, 0) + ball
        return balls

    def part(self, order: int) -> "Expansion":
        """The terms that grow (1), stay (0) or fade (-1)."""
        return Expansion(
            {monomial: factor for monomial, factor in self.exact.items() if order_of(monomial, ONE) == order},
            {monomial: ball for monomial, ball in self.rest.items() if order_of(monomial, ONE) == order},
        )


@lru_cache(maxsize=1024)
def _is_zero(number: Expr) -> bool:
    return known_sign(number) == 0


def constant(number: Expr, monomial: Monomial = ONE) -> Expansion:
    return Expansion.of([(monomial, S(number))])


def total(parts: list[Expansion]) -> Expansion:
    return Expansion.of(
        (item for part in parts for item in part.exact.items()), (item for part in parts for item in part.rest.items())
    )


class Expander:
    """Expands functions of X on a span of y, given X itself. Each power series is taken to `length` terms."""

    def __init__(self, x: Expansion, span: Span, length: int) -> None:
        self.span, self.length = span, length
        self.known = {X: x}

    def __call__(self, expression: Expr) -> Expansion:
        if expression not in self.known:
            self.known[expression] = self._expand(expression)
        return self.known[expression]

    def _expand(self, expression: Expr) -> Expansion:
        if not expression.free_symbols:
            return constant(expression)
        if expression.is_Add or expression.is_Mul:
            parts = [self(part) for part in expression.args]
            return total(parts) if expression.is_Add else reduce(Expansion.__mul__, parts)
        inner = expression.args[0]
        if expression.is_Pow or isinstance(expression, Power):
            exponent = expression.args[1]
            if exponent.free_symbols:
                return self.exp(self(exponent) * self.log(self(inner)))
            return self.power(self(inner), exponent)
        if isinstance(expression, Exp | Log):
            return self.exp(self(inner)) if isinstance(expression, Exp) else self.log(self(inner))
        if isinstance(expression, Erf | Erfc):
            complement = constant(2) * self._bounded(build.phi(X), self(-build.sqrt(S(2)) * inner))
            return complement if isinstance(expression, Erfc) else constant(1) + constant(-1) * complement
        if isinstance(expression, Phi | Atan):
            return self._bounded(expression.func(X), self(inner))
        raise CannotTell(f"cannot tell how {quoted(expression)} behaves at the end of its range")

    def exp(self, exponent: Expansion) -> Expansion:
        growing, steady = exponent.part(1), exponent.part(0)
        if growing.rest:
            return self._exp_bound(exponent)
        powers = dict(growing.exact)
        monomial = Monomial(powers.pop(LOG, S.Zero), S.Zero, frozenset(powers.items()))
        factor = constant(build.exp(steady.exact.get(ONE, S.Zero)), monomial)
        if steady.rest:
            factor *= Expansion({}, {ONE: steady.rest[ONE].exp()})
        return factor * self._series(Exp(X), S.Zero, exponent.part(-1))

    def _exp_bound(self, exponent: Expansion) -> Expansion:
        """Of an exponent that is known only roughly and falls: it is at most half of its leading term."""
        lead, factor, _ = self._factored(exponent)
        half = Expansion.of([(lead, factor / 2)])
        if not self.span.upper((exponent + constant(-1) * half).balls()) <= 0:
            raise NotYet
        return self.exp(half) * Expansion({}, {ONE: arb(0.5, 0.5)})

    def log(self, argument: Expansion) -> Expansion:
        lead, factor, small = self._factored(argument)
        if known_sign(factor) != 1:
            raise NotYet
        exact = [(ONE, build.log(factor)), (LOG, lead.power), *lead.exponent]
        # 0 <= log L <= √L for L >= 1
        rest = [(LOG**S.Half, enclose(lead.log_power) * arb(0.5, 0.5))] if lead.log_power != 0 else []
        return Expansion.of(exact, rest) + self._series(Log(X), S.One, small)

    def power(self, base: Expansion, exponent: Expr) -> Expansion:
        if exponent.is_Integer and 0 < exponent.p <= 8:
            return reduce(Expansion.__mul__, [base] * exponent.p)
        lead, factor, small = self._factored(base)
        if not exponent.is_Integer and known_sign(factor) != 1:
            raise NotYet
        series = self._series(build.power(X, exponent), S.One, small)
        return constant(build.power(factor, exponent), lead**exponent) * series

    def _bounded(self, function: Expr, argument: Expansion) -> Expansion:
        """Φ or atan."""
        growing, steady = argument.part(1), argument.part(0)
        if not (growing.exact or growing.rest or steady.rest):
            return self._series(function, steady.exact.get(ONE, S.Zero), argument.part(-1))
        side = self.span.sign(argument.balls())
        if side is None or not growing.exact:
            raise NotYet
        inverse = self.power(argument, S.NegativeOne)
        if isinstance(function, Atan):  # atan z = ±π/2 - atan(1/z)
            return constant(side * S.Pi / 2) + constant(-1) * self._bounded(function, inverse)
        # Φ(-|z|) = φ(z) (1/|z| - 1/|z|³ + 3/|z|⁵ - ...), and the error is less than the first term left out.
        term, terms = constant(side) * inverse, []
        for step in range(self.length):
            terms.append(term)
            term = self._shortened(term * inverse * inverse * constant(-2 * step - 1))
        terms.append(term * Expansion({}, {ONE: arb(0, 1)}))
        density = self.exp(constant(-S.Half) * argument * argument) * constant(1 / build.sqrt(2 * S.Pi))
        return constant(int(side > 0)) + constant(-side) * density * total(terms)

    def _factored(self, expansion: Expansion) -> tuple[Monomial, Expr, Expansion]:
        """As monomial * factor * (1 + small)."""
        if not expansion.exact:
            raise NotYet
        lead = largest(expansion.exact)
        if any(order_of(monomial, lead) >= 0 for monomial in expansion.rest):
            raise NotYet
        others = {monomial: factor for monomial, factor in expansion.exact.items() if monomial != lead}
        inverse = constant(build.power(expansion.exact[lead], -1), lead**S.NegativeOne)
        return lead, expansion.exact[lead], Expansion(others, expansion.rest) * inverse

    def _series(self, function: Expr, centre: Expr, small: Expansion) -> Expansion:
        """The function of X at centre + small, by Taylor's theorem with Lagrange's remainder."""
        if not (small.exact or small.rest):
            return constant(_taylor_coefficient(function, centre, 0))
        lead, size = self.span.factored(small.balls())
        reach = (size * arb(0).union(self.span.upper({lead: arb(1)}))).union(arb(0))
        with working_precision(ctx.prec, self.length + 1):
            remainder = series_of(function, arb_series([enclose(centre) + reach, 1]))[self.length]
        if not (reach.is_finite() and remainder.is_finite()):
            raise NotYet
        terms = [Expansion({}, {lead ** S(self.length): remainder * integer_power(size, self.length)})]
        power = constant(1)
        for degree in range(self.length):
            power = self._shortened(power * small) if degree else power
            terms.append(constant(_taylor_coefficient(function, centre, degree)) * power)
        return total(terms)

    def _shortened(self, expansion: Expansion) -> Expansion:
        """With all but the leading terms gathered in one remainder."""
        leading = sorted(expansion.exact, key=cmp_to_key(order_of), reverse=True)[: self.length + 1]
        others = {monomial: factor for monomial, factor in expansion.exact.items() if monomial not in leading}
        balls = Expansion(others, expansion.rest).balls()
        rest = dict([self.span.factored(balls)]) if balls else {}
        return Expansion({monomial: expansion.exact[monomial] for monomial in leading}, rest)


@lru_cache(maxsize=256)
def _taylor_coefficient(function: Expr, centre: Expr, degree: int) -> Expr:
    for _ in range(degree):
        function = derivative(function, X)
    return substitute(function, {X: centre}) / factorial(degree)
