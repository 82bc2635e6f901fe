"""The points at which a claim is tried: all over its range, and where it is most likely to fail.

A *point* gives each symbol a number, and the *range* is the set of points that the claim is about. A *count* is a
symbol that takes whole numbers. A *start* is a point from which one symbol at a time is moved. A *case* is a part of
the range on which a piecewise formula is one piece, such as d < 0 for |d|.

An *edge* is a formula that is zero where something changes, as d - 1 is for |d - 1|. A *kink* is an edge of the claim's
own formulas, at which they change their form or become undefined.

If the claim has no closed form, the decision problem is solved anew at each point. That is *costly*, so fewer points
are tried.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, pairwise, product

from sympy import Add, Expr, Integer, S, preorder_traversal

from exactbayes import limits
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.integrals.definite import Integral
from exactbayes.caching import cached_property
from exactbayes.catalogue import QUESTIONS
from exactbayes.claims import proofs
from exactbayes.claims.edges import beside_edges, edges_in, on_two_edges
from exactbayes.claims.points import moved_points, sample_points, value_at_point
from exactbayes.claims.symbolic_claim import SymbolicClaim
from exactbayes.claims.trials import TrialRecord
from exactbayes.errors import CannotTell, DomainError
from exactbayes.questions.source import Absent
from exactbayes.symbolic.algebra.rational_functions import as_line
from exactbayes.symbolic.balls import binary_exponent
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import INFINITIES, Binder, Node
from exactbayes.symbolic.signs.factoring import sign_factors
from exactbayes.symbolic.value_domain import Point

POINTS_IN_A_CASE = 4
_FIRST_POINTS = 8
_POINTS = 72  # spread over the range; the later ones are very large or small
_COSTLY_POINTS = 28  # the same, where each point is a problem to solve
_LARGEST_COSTLY_COUNT = 60
_COUNTS_IN_A_ROW = 25
_CORNERS = 24  # pairs of edges whose meeting is tried
_FAR_COUNTS = (Integer(150), Integer(151))
_FARTHEST_COUNTS = (*(Integer(10) ** decade for decade in (4, 6, 9, 12)), Integer(limits.COUNT))
_FAR_SIZES = (Integer(10) ** 3, Integer(10) ** 9)
_FARTHEST_SIZES = (Integer(10) ** 15, Integer(10) ** 60)
# A number in the claim is extreme if |log2 |number|| is above the first, and out of reach from the second.
_ORDINARY_BITS, _UNREACHABLE_BITS = 10, 2000


@dataclass(frozen=True)
class ClaimRange:
    """A claim on one range, with the sample points and edges that several searches share.

    `known` are the assumptions on the symbols that describe the range. The quantities that the claim names exist there.
    """

    claim: SymbolicClaim
    known: Assumptions

    @cached_property
    def first_points(self) -> list[Point]:
        """A few simple points."""
        return sample_points(self.known, self.claim.symbols, _FIRST_POINTS)

    @cached_property
    def starts(self) -> list[Point]:
        """A simple point to start from and, if the range has many sample points, a less simple one."""
        points = sample_points(self.known, self.claim.symbols, _FIRST_POINTS + 1)
        if len(points) > _FIRST_POINTS:
            return [points[1], points[-1]]
        return points[1:2] or points

    @cached_property
    def counts(self) -> frozenset[Expr]:
        """The claim's symbols that are whole numbers."""
        return self.known.whole & self.claim.symbols

    @cached_property
    def spread(self) -> list[Point]:
        """Points all over the range, and on and beside its ends."""
        points = sample_points(self.known, self.claim.symbols, _POINTS)
        ends = [relation.difference for relation in self.known.relations]
        if self.claim.closed_form is not None:
            return [*points, *beside_edges(ends, self.starts, self.known)]
        # Each point is a problem to solve. Its cases are not known, but they mostly turn on signs and on orders.
        reals = sorted(self.claim.symbols - self.counts, key=str)
        orders = [first - second for first, second in pairwise(reals)]
        on_edges = beside_edges([*ends, *reals, *orders], self.starts[:1], self.known)
        return [*_affordable(points, self.counts), *on_edges]

    @cached_property
    def kinks(self) -> list[Expr]:
        """The edges of the claim's formulas that hold symbols."""
        return [edge for formula in self.claim.formulas for edge in edges_in(formula) if edge.free_symbols]

    @cached_property
    def gaps(self) -> list[Condition]:
        """Where the claim's formulas may be undefined: the conditions outside which they are proved to be defined."""
        return proofs.gaps_of(self.claim.formulas, self.claim.existing, self.known)


def _affordable(points: list[Point], counts: frozenset[Expr]) -> list[Point]:
    """A subset of the points for a costly claim, taken evenly from those whose counts are small."""
    small = [point for point in points if all(abs(point[count].p) <= _LARGEST_COSTLY_COUNT for count in counts)]
    stride = 1 + len(small) // _COSTLY_POINTS
    return small[::stride] or points[:_FIRST_POINTS]


def counts_in_a_row(on: ClaimRange) -> Iterator[Point]:
    """Points at which each count takes consecutive values, for a formula that holds only for odd n, or the like."""
    length = _COUNTS_IN_A_ROW if len(on.claim.symbols) == 1 else _COUNTS_IN_A_ROW // 2
    for start, count in product(on.starts[-1:], sorted(on.counts, key=str)):
        first = max(start[count].p - length, 0)
        values = map(Integer, range(first, first + 3 * length))  # more than are wanted, as some are out of range
        yield from islice(moved_points(start, count, values, on.known), length)


def in_unproved_cases(on: ClaimRange) -> Iterator[Point]:
    """Points of each case in which the claim's formulas may be undefined, or the claim is not proved."""
    claim = on.claim
    for gap in on.gaps:
        if gap:
            yield from sample_points(on.known.given(gap), claim.symbols, 1)
    if claim.relation is None:
        relations = [Relation(formula, "=", 0) for formula in claim.formulas]
    else:
        relations = [claim.relation]
    for relation in relations:
        for case in proofs.proofs_by_case(relation, on.known) or ():
            if case.condition and not case.result and on.known.given(case.condition).is_possible:
                yield from sample_points(on.known.given(case.condition), claim.symbols, POINTS_IN_A_CASE)


def at_kinks(on: ClaimRange) -> Iterator[Point]:
    """Points on and beside each kink; from one start only, if each point is a problem to solve."""
    starts = on.starts[:1] if on.claim.closed_form is None else on.starts
    return beside_edges(on.kinks, starts, on.known)


def at_corners(on: ClaimRange) -> Iterator[Point]:
    """Points where two classes have equal priors or parameters, and where two such ties, kinks or range ends meet."""
    ties = list(_ties(on.claim))
    ends = [relation.difference for relation in on.known.relations if 0 in relation.allowed_signs]
    meetings: list[Sequence[Expr]] = [ties, ends, *([tie] for tie in ties)]
    if len(on.claim.symbols) > 1:
        edges = [edge for edge in dict.fromkeys((*on.kinks, *ties, *ends)) if _is_linear(edge)]
        meetings += islice(combinations(edges, 2), _CORNERS)
    for meeting in meetings:
        yield from _where_zero(meeting, on)


def _ties(claim: SymbolicClaim) -> Iterator[Expr]:
    """Formulas that are zero where two neighbouring classes have the same prior, or the same value of a parameter."""
    problem = claim.lookup.problem
    for priors, (first, second) in zip(pairwise(problem.priors), pairwise(problem.likelihoods), strict=True):
        pairs = [priors]
        if type(first) is type(second):
            pairs += zip(first.parameters(), second.parameters(), strict=False)
        for one, other in pairs:
            if (one - other).free_symbols:
                yield one - other


def _is_linear(formula: Expr) -> bool:
    """Whether it is linear in one of its symbols."""
    return any(as_line(formula, symbol) for symbol in formula.free_symbols)


def _where_zero(formulas: Iterable[Expr], on: ClaimRange) -> list[Point]:
    """A point of the range at which the formulas are zero together, in a list that is empty if none is found.

    The equations formula = 0 are imposed in order. One is skipped if it is impossible, or cannot be solved for a
    further symbol.
    """
    narrowed = on.known
    for formula in formulas:
        further = narrowed.given([Relation(formula, "=", 0)])
        if further.is_possible and len(further.facts().substitution) > len(narrowed.facts().substitution):
            narrowed = further
    return [] if narrowed is on.known else sample_points(narrowed, on.claim.symbols, 1)


def on_boundaries(on: ClaimRange) -> Iterator[Point]:
    """Points at which a symbol, such as an observation or a threshold, lies on a decision boundary."""
    try:
        entries = on.claim.lookup.answer(QUESTIONS["boundary"]).entries
    except (CannotTell, Absent):
        return
    boundaries = [entry.value.expression for entry in entries if entry.name.startswith("boundary[")]
    for start, boundary in product(on.starts, boundaries):
        number = value_at_point(boundary, start)
        if number is not None:
            for symbol in sorted(start.keys() - boundary.free_symbols - on.known.whole, key=str):
                yield from moved_points(start, symbol, (number,), on.known)


def at_peaks(on: ClaimRange) -> Iterator[Point]:
    """Points at which a narrow peak may hide a failure, as that of exp(-10^6 (d - 7)²) does at d = 7.

    They are the zeros of algebraic sums, such as d - 7, and of the arguments of functions such as exp and Φ. They are
    also the stationary points of those arguments, of the kinks and, for a strict claim, of factors of left - right.
    """
    steep_arguments = _steep_arguments(on.claim)
    edges = steep_arguments + _algebraic_sums(on.claim)
    for formula in dict.fromkeys((*steep_arguments, *on.kinks, *_touching_factors(on.claim))):
        slopes = _gradient(formula)
        if len(slopes) == 1:
            edges += slopes
        else:
            yield from _where_zero(filter(_is_linear, slopes), on)
    for start in on.starts[:1]:
        yield from beside_edges(edges, [start], on.known)
        if len(on.claim.symbols) > 1:
            yield from on_two_edges([*on.kinks, *edges], start, on.known)


def _steep_arguments(claim: SymbolicClaim) -> list[Expr]:
    """The arguments of the claim's steep functions: those that are flat far out, as exp and Φ are."""
    functions = {function for formula in claim.formulas for function in formula.atoms(Function)}
    return _in_claim_symbols(claim, {function.argument for function in functions if function.levels_off})


def _algebraic_sums(claim: SymbolicClaim) -> list[Expr]:
    """The sums in the claim that hold no function such as exp or ln, as d - 7."""
    sums = {total for formula in claim.formulas for total in formula.atoms(Add)}
    return _in_claim_symbols(claim, [total for total in sums if not total.has(Node)])


def _in_claim_symbols(claim: SymbolicClaim, formulas: Iterable[Expr]) -> list[Expr]:
    """The formulas in a fixed order, less those that hold no symbol, or hold the variable of a sum."""
    kept = [formula for formula in formulas if formula.free_symbols and formula.free_symbols <= claim.symbols]
    return sorted(kept, key=str)


def _gradient(formula: Expr) -> list[Expr]:
    """The partial derivative by each of the formula's symbols; empty if one of them is not known."""
    try:
        return [derivative(formula, symbol) for symbol in sorted(formula.free_symbols, key=str)]
    except (CannotTell, DomainError):  # a derivative is not known, or is undefined, as that of 0^t is
        return []


def _touching_factors(claim: SymbolicClaim) -> list[Expr]:
    """For a claim with <, > or !=, the factors of left - right that hold several symbols.

    Such a factor may be zero at a single point, as a² + (b - 1)² is, and the claim then fails only there.
    """
    if claim.closed_form is None or not claim.stated.is_strict:
        return []
    try:
        factors = sign_factors(claim.closed_form.difference)
    except CannotTell:
        return []
    return [factor for factor in factors if len(factor.free_symbols) > 1]


def far_out(on: ClaimRange, record: TrialRecord) -> Iterator[Point]:
    """Points at which one symbol at a time is very large or very small."""
    counts: list[Expr] = [*_FAR_COUNTS]
    sizes: list[Expr] = [*_FAR_SIZES]
    if on.claim.stated.operator != "=":  # a bound often fails only there; an equation seldom does
        counts += _FARTHEST_COUNTS
    if on.claim.closed_form is not None:
        sizes += _FARTHEST_SIZES
    elif _has_integrals(record):  # quadrature of so narrow a peak runs to its limit
        sizes = sizes[:1]
    yield from _moved_far(on, counts, sizes)


def _has_integrals(record: TrialRecord) -> bool:
    """Whether a side of the claim held an integral at one of the first points that it passed."""
    return any(side.has(Integral) for trial in record.settled[:_FIRST_POINTS] for side in trial.sides or ())


def past_its_numbers(on: ClaimRange, order: int = 1) -> Iterator[Point]:
    """Points so large or so small that they outweigh the most extreme constant in the claim.

    A claim such as d < 10^30 fails only beyond its constant c. So one symbol at a time is moved past max(|c|,
    1/|c|)^order in size, or below the reciprocal of that. There are no points if no constant is extreme.
    """
    parts = {part for formula in on.claim.formulas for part in preorder_traversal(formula) if isinstance(part, Expr)}
    bits = max(_bits_from_one(part) for part in (S.One, *parts) if not part.free_symbols)
    if bits > _ORDINARY_BITS:
        digits = bits * 3 // 10 + 2  # log10(2) is about 3/10
        size = Integer(10) ** (order * digits)
        yield from _moved_far(on, [size], [size])


def _bits_from_one(number: Expr) -> int:
    """How extreme a constant is: about |log2 |number||, or 0 if that is too large or cannot be estimated."""
    if number.has(Binder, *INFINITIES):
        return 0
    ball = ball_at(number, 64)
    if not ball.is_finite():
        return 0
    bits = abs(binary_exponent(ball.mid()))
    return bits if bits < _UNREACHABLE_BITS else 0


def _moved_far(on: ClaimRange, counts: Sequence[Expr], sizes: Sequence[Expr]) -> Iterator[Point]:
    """From each start, each whole symbol is moved to the counts, and each other one to ±size and ±1/size."""
    reals = [real for size in sizes for real in (size, -size, 1 / size, -1 / size)]
    for start, symbol in product(on.starts, sorted(on.claim.symbols, key=str)):
        yield from moved_points(start, symbol, counts if symbol in on.counts else reals, on.known)
