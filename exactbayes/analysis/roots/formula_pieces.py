"""A formula in X as pieces on which it is a sum of terms, with the statistics that the named families use."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

from sympy import Add, Expr, Mul, S

from exactbayes import limits
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.polynomials import Polynomial, read_polynomial
from exactbayes.analysis.products import is_power, summands, varies
from exactbayes.analysis.roots.line_charts import line_chart
from exactbayes.analysis.roots.polynomial_roots import monic_factors, sign_changes
from exactbayes.analysis.terms import Term, X, combined
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.build import exp, log, phi, power, sqrt
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.ordering import is_less, ranked
from exactbayes.symbolic.signs.proved import sign

_MULTIPLIED_OUT = 4  # a higher power of a sum is one term, with the sum's logarithm as a statistic


class Undefined(InputError):
    """The formula has no real value between `low` and `high`."""

    def __init__(self, low: Expr, high: Expr) -> None:
        super().__init__("a formula has no real value on part of its interval")
        self.low, self.high = low, high


class _Cut(Exception):
    """The interval must be split at the points. `signs`, if given, are those of `function` between them."""

    def __init__(self, points: Sequence[Expr], function: Expr | None = None, signs: Sequence[int] = ()) -> None:
        self.points = points
        self.facts = [{function: found} for found in signs] or [{}] * (len(points) + 1)


def signed_pieces(formula: Expr, low: Expr, high: Expr, *, at_touches: bool = False) -> list[tuple[Piece, int]]:
    """The formula and its sign, split at kinks, at changes of sign, and at the zeros and poles of its factors.

    Inside a piece it may still touch zero at single points, unless it is also split `at_touches`.
    """
    found: list[tuple[Piece, int]] = []
    waiting = [_Interval(low, high, {})]
    while waiting:
        if len(found) + len(waiting) > limits.FORMULA_PIECES:
            raise LimitError(f"a formula has more than {limits.FORMULA_PIECES} pieces, the limit")
        interval = waiting.pop()
        try:
            terms = interval.terms(interval.smooth(formula))
            side = interval.sign_of(terms)
        except _Cut as cut:
            edges = [interval.low, *cut.points, interval.high]
            waiting += reversed(list(map(_Interval, edges, edges[1:], (interval.known | fact for fact in cut.facts))))
            continue
        edges = [interval.low, *(interval.turns() if at_touches else ()), interval.high]
        found += [(Piece(start, stop, tuple(terms)), side) for start, stop in pairwise(edges)]
    return found


def _product(left: list[Term], right: list[Term]) -> list[Term]:
    if len(left) * len(right) > limits.FORMULA_TERMS:
        raise LimitError(f"a formula has more than {limits.FORMULA_TERMS} terms when multiplied out, the limit")
    return combined(
        Term.of(one.constant + other.constant, *one.shape.items(), *other.shape.items()).times(
            one.weight * other.weight
        )
        for one in left
        for other in right
    )


def _signed(function: Expr, side: int, order: int = 1) -> Term:
    """function^order, where the function has the sign `side`."""
    return Term.of(S.Zero, (log(side * function), S(order))).times(S(side**order))


@dataclass(frozen=True)
class _Interval:
    """Every method holds on the whole open interval, or raises _Cut."""

    low: Expr
    high: Expr
    known: dict[Expr | None, int]  # signs from earlier charts, which could not be proved again up to their own roots
    sums: list[list[Term]] = field(default_factory=list)  # all whose sign was asked for

    def turns(self) -> list[Expr]:
        """Where the formula, or a sum inside it, may touch zero.

        Terms of one sign cannot. Others can only where the slope of their sum changes sign.
        """
        mixed = (terms for terms in self.sums if len({sign(term.weight) for term in terms} - {0}) > 1)
        points = []
        for total in dict.fromkeys(Add(*(term.expression for term in terms)) for terms in mixed):
            slopes = signed_pieces(derivative(total, X), self.low, self.high)
            points += [piece.low for piece, _ in slopes[1:]]
        return ranked(points)[0]

    def sign_of(self, terms: list[Term]) -> int:
        if len(terms) < 2:
            return sign(terms[0].weight) if terms else 0
        self.sums.append(terms)
        first = min(terms, key=lambda term: term.exponent.sort_key())
        side = sign(first.weight)
        if not side:
            return self.sign_of([term for term in terms if term is not first])
        function = Add(*(term.over(first).expression for term in terms))
        if function in self.known:
            return side * self.known[function]
        chart = line_chart(terms, self.low, self.high)
        if None in chart.signs:
            raise CannotTell("cannot tell the sign of a formula where it comes very close to zero")
        if chart.points:
            raise _Cut(chart.points, function, [side * (found or 0) for found in chart.signs])
        return chart.signs[0] or 0

    def smooth(self, part: Expr) -> Expr:
        """The same function without kinks, and with logarithms and roots taken of each factor."""
        if part == X or not varies(part):
            return part
        if isinstance(part, Cases):
            return self._row(part)
        if not (part.is_Add or part.is_Mul or part.is_Pow or isinstance(part, nodes.Function)):
            raise InputError("this formula cannot depend on x in that way; write pieces with abs, min and max")
        arguments = [self.smooth(argument) for argument in part.args]
        if isinstance(part, nodes.Abs):
            return self.sign_of(self.terms(arguments[0])) * arguments[0]
        if isinstance(part, nodes.Min | nodes.Max):
            wanted = 1 if isinstance(part, nodes.Max) else -1
            return reduce(lambda a, b: a if self.sign_of(self.terms(a - b)) == wanted else b, arguments)
        if isinstance(part, nodes.Log):
            return self._logarithm(arguments[0])
        if is_power(part):
            return self._power(*arguments)
        return part.rebuilt(*arguments) if isinstance(part, Node) else part.func(*arguments)

    def _row(self, cases: Cases) -> Expr:
        for formula, condition in cases.rows:
            if all(self.sign_of(self.terms(self.smooth(each.difference))) in each.allowed_signs for each in condition):
                return self.smooth(formula)
        raise Undefined(self.low, self.high)

    def _logarithm(self, argument: Expr) -> Expr:
        term = self._one_term(argument)
        if sign(term.weight) <= 0:
            raise Undefined(self.low, self.high)
        return log(term.weight) + term.exponent

    def _power(self, base: Expr, order: Expr) -> Expr:
        if varies(order):
            return exp(order * self._logarithm(base))
        if order.is_Integer and order.p > 0:
            return power(base, order)
        term = self._one_term(base)
        side = sign(term.weight)
        if (side == 0 and sign(order) <= 0) or (side < 0 and not order.is_Integer):
            raise Undefined(self.low, self.high)
        factors = (
            power(key.args[0], value * order) if isinstance(key, nodes.Log) else exp(value * order * key)
            for key, value in term.shape.items()
        )
        return Mul(power(term.weight, order), exp(term.constant * order), *factors) if side else S.Zero

    def _one_term(self, part: Expr) -> Term:
        if part.is_Mul:
            terms = reduce(_product, ([self._one_term(factor)] for factor in part.args))
        else:
            terms = self.terms(part)
        side = self.sign_of(terms)
        return Term(S.Zero, S.Zero, {}) if not side else terms[0] if len(terms) == 1 else _signed(part, side)

    def terms(self, part: Expr) -> list[Term]:
        """The terms of a smooth formula."""
        if not varies(part):
            return combined([Term(part, S.Zero, {})])
        if part.is_Mul:
            return reduce(_product, map(self.terms, part.args))
        if is_power(part):
            return self._power_terms(*part.args)
        if (coefficients := read_polynomial(part)) and (factored := self._factored(coefficients)) is not None:
            return factored
        if part.is_Add:
            plain = Add(*filter(read_polynomial, part.args))
            groups = part.args if plain == part else (plain, *(term for term in part.args if not read_polynomial(term)))
            return combined(term for group in groups for term in self.terms(group))
        return self._function_terms(part, part.args[0])

    def _power_terms(self, base: Expr, order: Expr) -> list[Term]:
        if order.is_Integer and 0 < order.p <= _MULTIPLIED_OUT:
            return reduce(_product, [self.terms(base)] * order.p)
        term = self._one_term(base)
        raised = Term.of(term.constant * order, *((key, value * order) for key, value in term.shape.items()))
        return combined([raised.times(power(term.weight, order))])

    def _function_terms(self, part: Expr, argument: Expr) -> list[Term]:
        if isinstance(part, nodes.Exp):
            pairs = [(function, value) for value, function in summands(argument.expand(deep=True, power_base=False))]
            constant = Add(*(value for function, value in pairs if function is S.One))
            return [Term.of(constant, *(pair for pair in pairs if pair[0] is not S.One))]
        if isinstance(part, nodes.Phi | nodes.Erfc):
            return [_signed(part, 1)]
        if isinstance(part, nodes.Erf):  # as ±1 and a small tail, so that the 1 can cancel
            side = self.sign_of(self.terms(argument))
            return self.terms(side - 2 * side * phi(-side * sqrt(S(2)) * argument))
        if isinstance(part, nodes.Log | nodes.Atan):
            side = self.sign_of(self.terms(argument - 1 if isinstance(part, nodes.Log) else argument))
            return [_signed(part, side)] if side else []
        if isinstance(part, nodes.Gamma) and self.sign_of(self.terms(argument)) > 0:
            return [_signed(part, 1)]
        raise InputError(f"{part.name} of x cannot be used in this formula; write pieces with abs, min and max")

    def _factored(self, polynomial: Polynomial) -> list[Term] | None:
        """A polynomial as one term, if its zeros can be found."""
        polynomial = polynomial.without_leading_zeros()
        terms = combined([Term(polynomial.leading, S.Zero, {})])
        if polynomial.degree == 0:
            return terms
        factors = monic_factors(polynomial.monic())
        if factors is None:
            return None
        for factor, multiplicity in factors:
            roots = sign_changes(factor)
            if roots is None:
                return None
            above = [root for root in roots if is_less(self.low, root)]
            if inside := [root for root in above if is_less(root, self.high)]:
                raise _Cut(inside)
            terms = _product(terms, [_signed(factor.at(X), (-1) ** len(above), multiplicity)])
        return terms
