"""The user's own density, given as a formula in x.

A *piece* is an interval on which the formula is smooth, and is a sum of terms weight * exp(exponent).

Symbols are the formula's parameters other than x, and the facts are what is assumed of them. The total is the integral
of the formula from `low` to `high`.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from sympy import Add, Basic, Expr, Rational, S, Symbol

from exactbayes import limits
from exactbayes.analysis.integrals.definite import Integral, integral
from exactbayes.analysis.integrals.transforms import singular_limit
from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.products import varies
from exactbayes.analysis.roots.formula_pieces import Undefined, signed_pieces
from exactbayes.analysis.terms import X
from exactbayes.distributions.continuous import Continuous
from exactbayes.distributions.parameters import Requirement, greater, positive
from exactbayes.distributions.symbol_ranges import must_be_positive
from exactbayes.errors import CannotTell, DomainError, InputError
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.numbers import as_expression, as_parameter
from exactbayes.parsing.reading import parse
from exactbayes.parsing.scientific import check_x_is_not_times
from exactbayes.symbolic.build import absolute
from exactbayes.symbolic.cases.assumptions import in_force
from exactbayes.symbolic.cases.branching import explore_cases
from exactbayes.symbolic.cases.identities import resolve_piecewise
from exactbayes.symbolic.cases.sampling import sample_points
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.decimals import to_decimal
from exactbayes.symbolic.domains import domain_of, restricted, unrestricted
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.piecewise import Abs, Kinked
from exactbayes.symbolic.nodes import INFINITIES, Node, has_closed_form
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.printing.forms import conditions_text, quoted, to_text
from exactbayes.symbolic.signs.caches import cached_property_by_facts
from exactbayes.symbolic.signs.facts import assuming_nothing, current_facts, current_scope, under
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_TOLERANCE = Rational(1, 10**50)
_OBSERVED = Symbol("x'")  # no user can write this name
_SAMPLES = 10  # points at which a symbolic total that is not proved to be 1 is tried; the last have fractions


class _Normalised(NamedTuple):
    """The pieces of a density, and the total by which the formula was divided to get them."""

    pieces: tuple[Piece, ...]
    total: Expr


@dataclass(frozen=True)
class Density(Continuous):
    """`formula` on the interval from `low` to `high`. It must be non-negative there, and integrate to 1.

    If the integral agrees with 1 to 50 digits but is not proved to be 1, the formula is divided by it, so that every
    digit of a result stays true.
    """

    formula: Expr
    low: Expr = S.NegativeInfinity
    high: Expr = S.Infinity

    def read_field(self, name: str, given: Any) -> Expr:
        """The exact value of one parameter, from what the caller gave."""
        if name == "formula":
            return _read_formula(given)
        return _read_end(name, given)

    def parameters(self) -> Iterator[Expr]:
        """The expressions that act as parameters: the finite ends, and the parts of the formula that are free of x.

        If the formula has a value only under conditions on its symbols, the number 1 under those conditions comes last.
        """
        parts: list[Basic] = [self.high, self.low, self.formula]
        while parts:
            part = parts.pop()
            if not isinstance(part, Expr) or varies(part):
                parts.extend(part.args)
            elif part not in INFINITIES:
                yield part
        if self.formula.has(Cases):
            needs = [relation for relation in domain_of(self.formula) if X not in relation.free_symbols]
            yield restricted(S.One, needs)

    def requirements(self) -> Iterator[Requirement]:
        """low < high, and the ranges of symbols that a common kind of formula implies, as a > 0 in a exp(-a x)."""
        if self.high is not S.Infinity or self.low is S.Infinity:
            yield greater("high", self.high, "low", self.low)
        if not self.symbols:
            return
        for value in must_be_positive(unrestricted(self.formula), self.low, self.high):
            if value.free_symbols:
                numerator, denominator = value.as_numer_denom()
                yield positive(to_text(value), numerator * denominator)

    def validate(self) -> None:
        """Check that the formula is a density. Where signs depend on the symbols, check each case of them."""
        list(explore_cases(self._check_total, current_facts(), limits.CASES))

    def _check_total(self) -> None:
        """Refuse a total that is not 1. One in symbols that algebra does not settle is tried at a few points.

        Points say little of a total with a sine in it, which must therefore be proved. A kink such as |b| splits the
        symbols' range into cases, and each is tried.
        """
        total = self._normalised.total
        if not total.free_symbols:
            return
        if not total.atoms(Node):  # algebra settles a rational function
            raise self._wrong_total(total)
        functions = sorted(total.atoms(Function), key=str)
        for function in functions:
            if isinstance(function, Kinked) and function.free_symbols <= total.free_symbols:
                resolve_piecewise(function)  # only to open its cases
        points = sample_points(current_facts(), (), total.free_symbols, seed=0)
        for point in islice(points, _SAMPLES):
            if not _is_nearly_one(substitute(total, point)):
                raise self._wrong_total(total)
        for function in functions:
            if function.period is not None and function.free_symbols & total.free_symbols:
                raise CannotTell(
                    f"Density: cannot tell whether {to_text(self.formula)} integrates to 1, since its integral is "
                    f"{quoted(total)}; give its symbols values"
                )

    def pieces(self) -> tuple[Piece, ...]:
        """The density as terms weight * exp(exponent), on each stretch between its kinks."""
        return self._normalised.pieces

    def density(self, x: Expr) -> Expr:
        """The formula at x, or its limit from inside where it has no value at the end of a piece."""
        pieces, total = self._normalised
        formula = unrestricted(self.formula)  # the pieces have shown it to have a value, but for single points
        value = _finite_value(formula, x)
        if value is not None:
            return value / total
        limit = None
        if any(piece.low == x for piece in pieces):
            limit = singular_limit(formula, X, x, 1)
        elif any(piece.high == x for piece in pieces):
            limit = singular_limit(formula, X, x, -1)
        if limit is None:
            raise CannotTell(
                f"Density: {to_text(self.formula)} has no value at x = {to_text(x)}; try a point beside it"
            )
        return limit

    def below(self, t: Expr) -> Expr:
        """P(X < t)."""
        return self.between(S.NegativeInfinity, t)

    def above(self, t: Expr) -> Expr:
        """P(X >= t)."""
        return self.between(t, S.Infinity)

    def between(self, low: Expr, high: Expr) -> Expr:
        """∫ p(x) dx from low to high, piece by piece."""
        masses = []
        for piece in self.pieces():
            if is_less(low, piece.high) and is_less(piece.low, high):
                start = low if is_less(piece.low, low) else piece.low
                stop = high if is_less(high, piece.high) else piece.high
                masses.append(_mass(piece, start, stop))
        return Add(*masses)

    @property
    def _normalised(self) -> _Normalised:
        """The pieces and the total, under what is assumed of the symbols; with no symbols, nothing is assumed."""
        with _apart_from_the_observation() if self.symbols else assuming_nothing():
            return self._normalised_under_facts

    @cached_property_by_facts
    def _normalised_under_facts(self) -> _Normalised:
        """The formula's pieces, divided by its total unless that is proved to be 1. A wrong total is refused."""
        pieces = tuple(self._positive_pieces())
        masses = [_mass(piece, piece.low, piece.high) for piece in pieces]
        total = Add(*masses)
        if S.Infinity in masses:
            raise self._fault(f"does not integrate to 1 from {self._ends}: the integral diverges; check low and high")
        if not total.has(Integral):
            total = tidy(total)
            excess = known_sign(total - 1)
            if excess == 0:
                return _Normalised(pieces, S.One)
            if excess is not None:
                raise self._wrong_total(total)
        if not total.free_symbols and not _is_nearly_one(total):
            raise self._wrong_total(total)
        return _Normalised(tuple(_scaled(piece, 1 / total) for piece in pieces), total)

    def _positive_pieces(self) -> Iterator[Piece]:
        """The pieces on which the formula is positive. It is refused if it is negative or undefined on any."""
        try:
            signed = signed_pieces(self.formula, self.low, self.high)
        except Undefined as gap:
            raise self._fault(f"has no real value {_where(gap.low, gap.high)}; check low and high") from None
        for piece, side in signed:
            if side < 0:
                raise self._fault(
                    f"is negative {_where(piece.low, piece.high)}; check low and high, or use max(0, ...)"
                )
            if side > 0:
                yield piece

    @property
    def _ends(self) -> str:
        """The interval in words: 0 to oo."""
        return f"{to_text(self.low)} to {to_text(self.high)}"

    def _wrong_total(self, total: Expr) -> InputError:
        """The refusal of a formula whose integral is not 1."""
        remedy = "check low and high" if total is S.Zero else "divide it by that"
        amount = _describe(total, with_digits=True)
        return self._fault(f"integrates to {amount} from {self._ends}, not to 1; {remedy}")

    def _fault(self, what: str) -> InputError:
        """The error that says `what` is wrong with the formula, and under which condition on the symbols, if any."""
        condition = current_scope().condition
        case = f"if {conditions_text([condition])}, " if condition else ""
        return InputError(f"Density: {case}{to_text(self.formula)} {what}")


def _read_formula(given: Any) -> Expr:
    """The formula in x, from text or from an expression."""
    if isinstance(given, str):
        tree = parse(given)
        check_x_is_not_times(tree)
        given = to_expression(tree)
    return as_parameter(given)


def _read_end(name: str, given: Any) -> Expr:
    """`low` or `high`, which may be infinite but may not depend on x."""
    end = given if given in INFINITIES else as_expression(given)
    if varies(end):
        raise InputError(f"Density: {name} is {to_text(end)}; it must not depend on x")
    return end if end in INFINITIES else as_parameter(end)


def _finite_value(formula: Expr, x: Expr) -> Expr | None:
    """The formula at x; None if it is undefined or infinite there."""
    try:
        value = substitute(formula, {X: x})
    except DomainError:  # as for log(0) or 1/0
        return None
    return None if value.has(S.NaN, S.ComplexInfinity, *INFINITIES) else value


def _apart_from_the_observation() -> AbstractContextManager[None]:
    """A `with` block that sets aside what is assumed of an observed x, since the formula's x runs over the support."""
    if not any(varies(formula) for formula, _ in current_facts().premises):
        return nullcontext()
    assumptions = in_force()
    relations = tuple(relation.xreplace({X: _OBSERVED}) for relation in assumptions.relations)
    return under(replace(assumptions, relations=relations).facts())


def _mass(piece: Piece, low: Expr, high: Expr) -> Expr:
    """∫ piece(x) dx from low to high."""
    return integral(Add(*(term.expression for term in piece.terms)), X, low, high)


def _scaled(piece: Piece, factor: Expr) -> Piece:
    """factor * piece."""
    return Piece(piece.low, piece.high, tuple(term.times(factor) for term in piece.terms))


def _is_nearly_one(total: Expr) -> bool:
    """Whether |total - 1| < 10^-50 is proved."""
    return known_sign(Abs(total - 1) - _TOLERANCE) == -1


def _describe(value: Expr, *, with_digits: bool) -> str:
    """A value for a message: its closed form, with its digits if wanted, or else its digits alone."""
    if value.free_symbols or value.is_Integer or value in INFINITIES:
        return to_text(value)
    if has_closed_form(value) and not with_digits:
        return to_text(value)
    is_far_from_one = known_sign(absolute(value - 1) - Rational(1, 10**8)) == 1
    decimal, is_exact = to_decimal(value, 10 if is_far_from_one else 55)
    if not is_exact:
        decimal += "..."
    return f"{to_text(value)} = {decimal}" if has_closed_form(value) else decimal


def _where(low: Expr, high: Expr) -> str:
    """An interval for a message: for 0 < x < 1."""
    return f"for {_describe(low, with_digits=False)} < x < {_describe(high, with_digits=False)}"
