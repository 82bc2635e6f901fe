"""A formula in X as pieces on which it is a sum of terms of one sign, with the statistics of the named families.

A term is weight * exp(constant + Σ coefficient * statistic), where a statistic is an analytic function of X. So a
factor F is written ±exp(log(±F)), and the interval must be cut wherever a factor changes sign.

A *kink* is a point where abs, min, max or a definition by cases passes from one formula to another. A *touch* is a zero
at which the sign does not change.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise

from sympy import Add, Expr, Mul, S

from exactbayes import limits
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.periodic import stretch_at_middle
from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.polynomials import Polynomial, read_polynomial
from exactbayes.analysis.products import summands, varies
from exactbayes.analysis.roots.line_charts import line_chart
from exactbayes.analysis.roots.polynomial_roots import monic_factors, sign_changes
from exactbayes.analysis.terms import Term, X, combined, sum_of_terms
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.functions.gamma import Gamma
from exactbayes.symbolic.functions.piecewise import Kinked
from exactbayes.symbolic.nodes import INFINITIES, Node, is_power
from exactbayes.symbolic.ordering import is_less, ranked
from exactbayes.symbolic.signs.proved import possible_signs, sign
from exactbayes.symbolic.signs.sign_sets import Signs

_MULTIPLIED_OUT = 4  # a higher power of a sum is one term, with the sum's logarithm as a statistic
_TOO_CLOSE = "cannot tell the sign of a formula where it comes very close to zero"


class UnusableFormula(InputError):
    """The formula cannot be written as sums of terms."""


class Undefined(UnusableFormula):
    """The formula has no real value between `low` and `high`."""

    def __init__(self, low: Expr, high: Expr) -> None:
        super().__init__("a formula has no real value on part of its interval")
        self.low, self.high = low, high


class _Cut(Exception):
    """Raised when an interval must be split at `points`, after which each part is tried afresh.

    `signs`, if given, are those of `function` on the parts, from left to right.
    """

    def __init__(self, points: Sequence[Expr], function: Expr | None = None, signs: Sequence[int] = ()) -> None:
        self.points, self.function, self.signs = points, function, signs


def signed_pieces(formula: Expr, low: Expr, high: Expr, *, at_touches: bool = False) -> list[tuple[Piece, int]]:
    """The interval from low to high in pieces, each with the formula as a sum of terms and its sign: -1, 0 or 1.

    It is split at kinks, at changes of sign, and at the zeros and poles of the formula's factors. Inside a piece the
    formula may still touch zero at single points, unless it is also split `at_touches`.
    """
    pieces: list[tuple[Piece, int]] = []
    waiting = [_Interval(low, high, {})]
    while waiting:
        if len(pieces) + len(waiting) > limits.FORMULA_PIECES:
            raise LimitError(f"a formula has more than {limits.FORMULA_PIECES} pieces, the limit")
        interval = waiting.pop()
        try:
            terms = interval.terms(interval.smooth(formula))
            side = interval.sign_of_sum(terms)
        except _Cut as cut:
            waiting += reversed(interval.parts(cut))
            continue
        touches = interval.possible_touches() if at_touches else []
        edges = [interval.low, *touches, interval.high]
        pieces += [(Piece(start, stop, tuple(terms)), side) for start, stop in pairwise(edges)]
    return pieces


def pieces_of_other_signs(formula: Expr, allowed: Signs, low: Expr, high: Expr) -> list[Piece] | None:
    """The pieces between `low` and `high` on which the formula's sign is not `allowed`; None if that cannot be told."""
    if possible_signs(formula) <= allowed:
        return []
    try:
        return [piece for piece, side in signed_pieces(formula, low, high) if side not in allowed]
    except (CannotTell, UnusableFormula):
        return None


def _product(left: list[Term], right: list[Term]) -> list[Term]:
    """The terms of the product of two sums."""
    if len(left) * len(right) > limits.FORMULA_TERMS:
        raise LimitError(f"a formula has more than {limits.FORMULA_TERMS} terms when multiplied out, the limit")
    products = []
    for one in left:
        for other in right:
            exponential = Term.of(one.constant + other.constant, *one.shape.items(), *other.shape.items())
            products.append(exponential.times(one.weight * other.weight))
    return combined(products)


def _signed(function: Expr, side: int, order: int = 1) -> Term:
    """function^order as a term, where the function has the sign `side`."""
    return Term.of(S.Zero, (log(side * function), S(order))).times(S(side**order))


def _constant_terms(number: Expr) -> list[Term]:
    """The terms of a constant: one, or none if it is zero."""
    return combined([Term(number, S.Zero, {})])


def _exponential_term(exponent: Expr) -> Term:
    """exp(exponent) as a term, with one statistic for each summand of the exponent."""
    pairs = [(function, value) for value, function in summands(exponent.expand(deep=True, power_base=False))]
    constant = Add(*(value for function, value in pairs if function is S.One))
    return Term.of(constant, *((function, value) for function, value in pairs if function is not S.One))


@dataclass(frozen=True)
class _Interval:
    """An open interval of X, on which formulas are written as sums of terms and their signs are found.

    What a method returns holds on the whole interval. Where no one answer does, the method raises _Cut.
    """

    low: Expr
    high: Expr
    # The signs here of functions at whose roots a wider interval was cut. They could not be proved again on an interval
    # that ends at such a root.
    known: dict[Expr, int]
    # Bounded functions that are written (f + c) - c. Parts of the interval keep that form, or `known` would not match.
    lifted: set[Function] = field(default_factory=set)
    sums: list[list[Term]] = field(default_factory=list)  # each sum of several terms that `sign_of_sum` was given

    def parts(self, cut: _Cut) -> list["_Interval"]:
        """The intervals between the points of the cut, each with the sign that the cut proves on it."""
        parts = []
        for index, (low, high) in enumerate(pairwise([self.low, *cut.points, self.high])):
            learnt = {} if cut.function is None else {cut.function: cut.signs[index]}
            parts.append(_Interval(low, high, self.known | learnt, self.lifted.copy()))
        return parts

    # Signs

    def possible_touches(self) -> list[Expr]:
        """The points where the formula, or a sum inside it, may touch zero.

        A sum whose terms all have one sign cannot. Any other sum can only where its derivative changes sign.
        """
        mixed = (terms for terms in self.sums if len({sign(term.weight) for term in terms} - {0}) > 1)
        points = []
        for total in dict.fromkeys(map(sum_of_terms, mixed)):
            slopes = signed_pieces(derivative(total, X), self.low, self.high)
            points += [piece.low for piece, _ in slopes[1:]]
        return ranked(points)[0]

    def sign_of(self, formula: Expr) -> int:
        """The sign of a formula that has no kinks."""
        return self.sign_of_sum(self.terms(formula))

    def sign_of_sum(self, terms: list[Term]) -> int:
        """The sign of a sum of terms."""
        if len(terms) < 2:
            return sign(terms[0].weight) if terms else 0
        self.sums.append(terms)
        first = min(terms, key=lambda term: term.exponent.sort_key())
        first_sign = sign(first.weight)
        if not first_sign:
            return self.sign_of_sum([term for term in terms if term is not first])
        function = sum_of_terms(term.over(first) for term in terms)
        if function in self.known:
            return first_sign * self.known[function]
        chart = line_chart(terms, self.low, self.high)
        signs = [side for side in chart.signs if side is not None]
        if len(signs) < len(chart.signs):
            raise CannotTell(_TOO_CLOSE)
        if chart.points:
            raise _Cut(chart.points, function, [first_sign * side for side in signs])
        return signs[0]

    # Removing kinks

    def smooth(self, part: Expr) -> Expr:
        """The same function without kinks, and with logarithms and roots taken of each factor."""
        if part == X or not varies(part):
            return part
        if isinstance(part, Cases):
            return self._row_in_force(part)
        if not (part.is_Add or part.is_Mul or part.is_Pow or isinstance(part, Function)):
            raise UnusableFormula("this formula cannot depend on x in that way; write pieces with abs, min and max")
        arguments = [self.smooth(argument) for argument in part.args]
        if isinstance(part, Kinked):
            return part.piece(self.sign_of, *arguments)
        if isinstance(part, Log):
            return self._logarithm(arguments[0])
        if is_power(part):
            return self._power(*arguments)
        return part.rebuilt(*arguments) if isinstance(part, Node) else part.func(*arguments)

    def _row_in_force(self, cases: Cases) -> Expr:
        """Of a definition by cases, the first formula whose condition holds on the interval, without kinks."""
        for formula, condition in cases.rows:
            if all(map(self._holds, condition)):
                return self.smooth(formula)
        raise Undefined(self.low, self.high)

    def _holds(self, relation: Relation) -> bool:
        """Whether the relation is true."""
        return self.sign_of(self.smooth(relation.difference)) in relation.allowed_signs

    def _logarithm(self, argument: Expr) -> Expr:
        """log(argument), as a sum with one logarithm for each factor."""
        term = self._one_term(argument)
        if sign(term.weight) <= 0:
            raise Undefined(self.low, self.high)
        return log(term.weight) + term.exponent

    def _power(self, base: Expr, order: Expr) -> Expr:
        """base^order, as a product with one power for each factor."""
        if varies(order):
            return exp(order * self._logarithm(base))
        if order.is_Integer and order.p > 0:
            return power(base, order)
        term = self._one_term(base)
        side = sign(term.weight)
        if (side == 0 and sign(order) <= 0) or (side < 0 and not order.is_Integer):
            raise Undefined(self.low, self.high)
        if side == 0:
            return S.Zero
        factors = (
            power(key.args[0], value * order) if isinstance(key, Log) else exp(value * order * key)
            for key, value in term.shape.items()
        )
        return Mul(power(term.weight, order), exp(term.constant * order), *factors)

    # Writing as terms

    def _one_term(self, part: Expr) -> Term:
        """A formula that has no kinks, as a single term."""
        if part.is_Mul:
            terms = reduce(_product, ([self._one_term(factor)] for factor in part.args))
        else:
            terms = self.terms(part)
        side = self.sign_of_sum(terms)
        if not side:
            return Term(S.Zero, S.Zero, {})
        return terms[0] if len(terms) == 1 else _signed(part, side)

    def terms(self, part: Expr) -> list[Term]:
        """The terms of a formula that has no kinks."""
        if not varies(part):
            return _constant_terms(part)
        if part.is_Mul:
            return reduce(_product, map(self.terms, part.args))
        if is_power(part):
            return self._power_terms(*part.args)
        if polynomial := read_polynomial(part):
            factored = self._factored(polynomial)
            if factored is not None:
                return factored
        if part.is_Add:
            return self._sum_terms(part)
        assert isinstance(part, Function)
        return self._function_terms(part)

    def _sum_terms(self, total: Expr) -> list[Term]:
        """The terms of a sum. Its polynomial summands are taken together, so that they can be factored."""
        others = [summand for summand in total.args if not read_polynomial(summand)]
        groups: Sequence[Expr] = total.args
        if others:
            groups = [Add(*(summand for summand in total.args if summand not in others)), *others]
        return combined(term for group in groups for term in self.terms(group))

    def _power_terms(self, base: Expr, order: Expr) -> list[Term]:
        """The terms of base^order, where the order is free of X."""
        if order.is_Integer and 0 < order.p <= _MULTIPLIED_OUT:
            return reduce(_product, [self.terms(base)] * order.p)
        term = self._one_term(base)
        raised = Term.of(term.constant * order, *((key, value * order) for key, value in term.shape.items()))
        return combined([raised.times(power(term.weight, order))])

    def _factored(self, polynomial: Polynomial) -> list[Term] | None:
        """A polynomial as a product of powers of its factors, which is one term; None if its zeros cannot be found."""
        polynomial = polynomial.without_leading_zeros()
        terms = _constant_terms(polynomial.leading)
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

    def _function_terms(self, function: Function) -> list[Term]:
        """The terms of f(t), where t is a formula in X."""
        if isinstance(function, Exp):
            return [_exponential_term(function.argument)]
        if isinstance(function, Gamma) and self.sign_of(function.argument) > 0:
            return [_signed(function, 1)]
        # The argument of a logarithm was proved positive when the kinks were removed.
        is_smooth = isinstance(function, Log) or function.is_analytic_everywhere
        terms = self._terms_by_rules(function) if is_smooth else None
        if terms is None:
            raise UnusableFormula(
                f"{function.name} of x cannot be used in this formula; write pieces with abs, min and max"
            )
        return terms

    def _terms_by_rules(self, function: Function) -> list[Term] | None:
        """The terms of an analytic f(t), from what is known of the sign or the range of f; None if nothing is."""
        if side := function.evident_sign():
            return [_signed(function, side)]
        if function.tail_form(1) is not None:  # as its limit and a small tail, so that the limit can cancel
            side = self.sign_of(function.argument)
            form = function.tail_form(side) if side else function.rebuilt(S.Zero)
            return None if form is None else self.terms(form)
        if (simpler := function.same_sign_as()) is not None:
            side = self.sign_of(simpler)
            return [_signed(function, side)] if side else []
        is_bounded = self.low not in INFINITIES and self.high not in INFINITIES
        if function.monotone_step is not None and is_bounded and function not in self.lifted:
            return [_signed(function, self._periodic_sign(function))]
        if function.value_range is not None:  # f = (f + c) - c, where f + c >= 1 needs no cut
            self.lifted.add(function)
            lift = 1 - function.value_range.low
            return [_signed(function + lift, 1), *_constant_terms(-lift)]
        return None

    def _periodic_sign(self, function: Function) -> int:
        """The sign of a periodic f(t), once t is proved to stay between a zero of f and a turning point beside it."""
        stretch = stretch_at_middle(function, self.low, self.high)
        gaps = function.argument - stretch.start, stretch.stop - function.argument
        if not all(self.sign_of(gap) > 0 for gap in gaps):
            raise CannotTell(_TOO_CLOSE)
        return stretch.sign
