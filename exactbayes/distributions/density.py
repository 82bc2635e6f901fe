"""The user's own density, given as a formula in x."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from sympy import Add, Expr, Mul, Rational, S, Symbol

from exactbayes import limits
from exactbayes.analysis.integrals.definite import Integral, integral
from exactbayes.analysis.integrals.transforms import singular_limit
from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.products import is_power, polynomial, split_constant, value_at, varies
from exactbayes.analysis.roots.formula_pieces import Undefined, signed_pieces
from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.distributions.continuous import Continuous
from exactbayes.distributions.parameters import Requirement, greater, positive
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing.numbers import as_expression, as_parameter
from exactbayes.parsing.reading import parse
from exactbayes.parsing.scientific import check_x_is_not_times
from exactbayes.symbolic.build import INFINITIES, absolute
from exactbayes.symbolic.cases.assumptions import in_force
from exactbayes.symbolic.cases.branching import explored
from exactbayes.symbolic.cases.sampling import samples
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.domains import domain_of, restricted, unrestricted
from exactbayes.symbolic.functions import Abs, Exp
from exactbayes.symbolic.nodes import Node, has_closed_form
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.printing.forms import conditions_text, to_text
from exactbayes.symbolic.signs.facts import Scope, current_scope, within
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_TOLERANCE = Rational(1, 10**50)
_OBSERVED = Symbol("x'")  # no user can write this name
_SAMPLES = 5  # points at which a symbolic total that is not proved to be 1 is tried


@dataclass(frozen=True)
class Density(Continuous):
    """`formula` on the interval from `low` to `high`. It must be non-negative there, and integrate to 1.

    A total that agrees with 1 to 50 digits, but is not proved to be 1, divides the formula: so all digits stay true.
    """

    formula: Expr
    low: Expr = S.NegativeInfinity
    high: Expr = S.Infinity

    def read_field(self, name: str, given: Any) -> Expr:
        if name == "formula" and isinstance(given, str):
            check_x_is_not_times(parse(given))
        expression = given if given in INFINITIES else as_expression(given)
        if name != "formula" and varies(expression):
            raise InputError(f"Density: {name} is {to_text(expression)}; it must not depend on x")
        return expression if name != "formula" and expression in INFINITIES else as_parameter(expression)

    def parameters(self) -> Iterator[Expr]:
        """The finite ends, the parts of the formula that are free of x, and what it needs of its symbols."""
        parts = [self.high, self.low, self.formula]
        while parts:
            part = parts.pop()
            if varies(part) or not isinstance(part, Expr):
                parts.extend(part.args)
            elif part not in INFINITIES:
                yield part
        if self.formula.has(Cases):
            yield restricted(S.One, (relation for relation in domain_of(self.formula) if not varies(relation)))

    def requirements(self) -> Iterator[Requirement]:
        if self.high is not S.Infinity or self.low is S.Infinity:
            yield greater("high", self.high, "low", self.low)
        for value in _needed_positive(unrestricted(self.formula), self.low, self.high) if self.symbols else ():
            if value.free_symbols:
                yield positive(to_text(value), Mul(*value.as_numer_denom()))

    def validate(self) -> None:
        """With symbols, in each case of their signs."""
        list(explored(self._check_total, current_scope().knowledge, limits.CASES))

    def _check_total(self) -> None:
        _, total = self._normalised()
        if not total.free_symbols:
            return
        if not total.atoms(Node):
            raise self._wrong_total(total)
        for point in islice(samples(current_scope().knowledge, (), total.free_symbols, seed=0), _SAMPLES):
            if not _is_nearly_one(substitute(total, point)):
                raise self._wrong_total(total)

    def outcomes(self) -> None:
        return None

    @property
    def support(self) -> tuple[Expr, Expr]:
        """Not cached, since it may depend on the assumptions."""
        pieces = self.pieces()
        return pieces[0].low, pieces[-1].high

    def pieces(self) -> tuple[Piece, ...]:
        return self._normalised()[0]

    def density(self, x: Expr) -> Expr:
        pieces, total = self._normalised()
        formula = unrestricted(self.formula)  # the pieces have shown it to have a value, but for single points
        with suppress(InputError):
            value = substitute(formula, {X: x})
            if not value.has(S.NaN, S.ComplexInfinity, *INFINITIES):
                return value / total
        sides = [1 for piece in pieces if piece.low == x] + [-1 for piece in pieces if piece.high == x]
        if sides and (limit := singular_limit(formula, X, x, sides[0])) is not None:
            return limit
        raise CannotTell(f"Density: {to_text(self.formula)} has no value at x = {to_text(x)}; try a point beside it")

    def below(self, t: Expr) -> Expr:
        return self.between(S.NegativeInfinity, t)

    def above(self, t: Expr) -> Expr:
        return self.between(t, S.Infinity)

    def between(self, low: Expr, high: Expr) -> Expr:
        return Add(
            *(
                _mass(
                    piece,
                    low if is_less(piece.low, low) else piece.low,
                    high if is_less(high, piece.high) else piece.high,
                )
                for piece in self.pieces()
                if is_less(low, piece.high) and is_less(piece.low, high)
            )
        )

    def _normalised(self) -> tuple[tuple[Piece, ...], Expr]:
        """The pieces, and the total that they were divided by. With symbols they depend on the assumptions."""
        with _apart_from_the_observation():
            return self._normalise() if self.symbols else self._normalised_once

    @cached_property
    def _normalised_once(self) -> tuple[tuple[Piece, ...], Expr]:
        return self._normalise()

    def _normalise(self) -> tuple[tuple[Piece, ...], Expr]:
        pieces = tuple(self._positive_pieces())
        masses = [_mass(piece, piece.low, piece.high) for piece in pieces]
        total = Add(*masses)
        if S.Infinity in masses:
            raise self._fault(f"does not integrate to 1 from {self._ends}: the integral diverges; check low and high")
        if not total.has(Integral):
            total = tidy(total)
            if (excess := known_sign(total - 1)) == 0:
                return pieces, S.One
            if excess:
                raise self._wrong_total(total)
        if not total.free_symbols and not _is_nearly_one(total):
            raise self._wrong_total(total)
        divided = (Piece(one.low, one.high, tuple(term.times(1 / total) for term in one.terms)) for one in pieces)
        return tuple(divided), total

    def _positive_pieces(self) -> Iterator[Piece]:
        try:
            signed = signed_pieces(self.formula, self.low, self.high)
        except Undefined as gap:
            raise self._fault(f"has no real value {_where(gap.low, gap.high)}; check low and high") from None
        for piece, side in signed:
            if side < 0:
                raise self._fault(
                    f"is negative {_where(piece.low, piece.high)}; check low and high, or use max(0, ...)"
                )
            if side:
                yield piece

    @property
    def _ends(self) -> str:
        return f"{to_text(self.low)} to {to_text(self.high)}"

    def _wrong_total(self, total: Expr) -> InputError:
        remedy = "check low and high" if total is S.Zero else "divide it by that"
        return self._fault(f"integrates to {_shown(total)} from {self._ends}, not to 1; {remedy}")

    def _fault(self, what: str) -> InputError:
        case = f"if {conditions_text([condition])}, " if (condition := current_scope().condition) else ""
        return InputError(f"Density: {case}{to_text(self.formula)} {what}")


def _apart_from_the_observation() -> AbstractContextManager[None]:
    """The formula's x runs over the whole support, so what is known of an observed x must not apply to it."""
    if not any(varies(formula) for formula, _ in current_scope().knowledge.premises):
        return nullcontext()
    known = in_force()
    relations = tuple(relation.xreplace({X: _OBSERVED}) for relation in known.relations)
    return within(Scope(replace(known, relations=relations).knowledge()))


def _mass(piece: Piece, low: Expr, high: Expr) -> Expr:
    return integral(Add(*(term.expression for term in piece.terms)), X, low, high)


def _is_nearly_one(total: Expr) -> bool:
    return known_sign(Abs(total - 1) - _TOLERANCE) == -1


def _shown(value: Expr) -> str:
    if value.free_symbols or value.is_Integer or value in INFINITIES:
        return to_text(value)
    digits, is_exact = to_decimal(value, 10 if known_sign(absolute(value - 1) - Rational(1, 10**8)) == 1 else 55)
    decimal = digits if is_exact else f"{digits}..."
    return f"{to_text(value)} = {decimal}" if has_closed_form(value) else decimal


def _where(low: Expr, high: Expr) -> str:
    start, stop = (_shown(end).split(" = ")[0] for end in (low, high))
    return f"for {start} < x < {stop}"


def _needed_positive(formula: Expr, low: Expr, high: Expr) -> Iterator[Expr]:
    """What must be positive for a formula of a common kind to be a density: the open ranges of its symbols."""
    finite_ends = [end for end in (low, high) if end not in INFINITIES]
    if coefficients := polynomial(formula):
        yield from (tidy(value_at(coefficients, end)) for end in finite_ends)
        return
    factors = [factor for factor in Mul.make_args(formula) if varies(factor)]
    exponent = Add(*(factor.args[0] for factor in factors if isinstance(factor, Exp)))
    powers = [factor.args if is_power(factor) else (factor, S.One) for factor in factors if not isinstance(factor, Exp)]
    bases = [(base, order) for part, order in powers if not varies(order) and (base := polynomial(part))]
    if len(bases) < len(powers):
        return
    if not any(order.is_Integer for _, order in bases):
        yield split_constant(formula)[0]
    (constant, function), found = split_constant(exponent), polynomial(exponent)
    for end in finite_ends:
        rise = 1 + Add(*(order for base, order in bases if max(base) == 1 and known_sign(value_at(base, end)) == 0))
        if found or (is_power(function) and function.args[1] == rise):
            yield rise  # |x - end|^(rise - 1) is integrable
    for end, side in ((low, -1), (high, 1)):
        if end not in INFINITIES:
            continue
        yield from (base[1] * side for base, order in bases if max(base) == 1 and not order.is_Integer)
        if exponent is S.Zero:
            poles = [base for base, order in bases if max(base) == 1 and order.is_Integer and order.p < 0]
            yield from (side * base[1] * value_at(base, other) for base in poles for other in finite_ends)
            yield -Add(*(max(base) * order for base, order in bases)) - 1
        elif found:
            yield -found[max(found)] * side ** max(found)
        elif isinstance(function, Abs) or (is_power(function) and not function.args[1].is_Integer):
            yield -constant
