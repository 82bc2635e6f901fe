"""The points at which a claim is most likely to fail: on edges, at ties, far out, and where it is tightest."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from itertools import combinations, islice, pairwise, product

from sympy import Add, Expr, Integer, S, preorder_traversal

from exactbayes import limits
from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.integrals.definite import Integral
from exactbayes.claims import points
from exactbayes.claims.points import Point, moved_inside
from exactbayes.claims.trials import Trial
from exactbayes.errors import CannotTell, InputError
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.symbolic import functions as nodes
from exactbayes.symbolic.algebra.rational_functions import as_line
from exactbayes.symbolic.balls import binary_exponent
from exactbayes.symbolic.build import INFINITIES
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import Binder, Node
from exactbayes.symbolic.signs.sign_factors import sign_factors
from exactbayes.symbolic.substitution import substitute

FIRST_POINTS = 8
_POINTS = 72  # the later ones are very large or small
_COSTLY_POINTS = 28  # where each point is a problem to solve
_LARGEST_COSTLY_COUNT = 60
_COUNTS_IN_A_ROW = 25
_CORNERS = 24
_FAR_COUNTS = (Integer(150), Integer(151))
_FARTHEST_COUNTS = (*(Integer(10) ** decade for decade in (4, 6, 9, 12)), Integer(limits.COUNT))
_FAR_SIZES = (Integer(10) ** 3, Integer(10) ** 9)
_FARTHEST_SIZES = (Integer(10) ** 15, Integer(10) ** 60)
_LEAST_OWN_BITS, _MOST_OWN_BITS = 10, 2000
_STEEP = (nodes.Exp, nodes.Phi, nodes.Erf, nodes.Erfc, nodes.Atan)


def starts(trial: Trial, known: Assumptions) -> list[Point]:
    """The points from which one symbol at a time is moved. The first is simple, and the second is not."""
    spread = points.spread(known, trial.symbols, FIRST_POINTS + 1)
    return spread[1 :: FIRST_POINTS - 1] or spread


def spread(trial: Trial, known: Assumptions) -> list[Point]:
    """Points all over the range, and on and beside its ends."""
    found = points.spread(known, trial.symbols, _POINTS)
    counts, origins = known.whole & trial.symbols, starts(trial, known)
    ends = [relation.difference for relation in known.relations]
    if trial.closed_form is None:  # its cases are not known, but they mostly turn on signs and on orders
        small = [point for point in found if all(abs(point[n].p) <= _LARGEST_COSTLY_COUNT for n in counts)]
        found = small[:: 1 + len(small) // _COSTLY_POINTS] or found[:FIRST_POINTS]
        ordered, origins = sorted(trial.symbols - counts, key=str), origins[:1]
        ends += [*ordered, *(first - second for first, second in pairwise(ordered))]
    return [*found, *points.beside_edges(ends, origins, known)]


def counts_in_a_row(trial: Trial, known: Assumptions) -> Iterator[Point]:
    """Each count takes all small values, for the sake of a formula that holds only for odd n, or the like."""
    counts = sorted(known.whole & trial.symbols, key=str)
    length = _COUNTS_IN_A_ROW if len(trial.symbols) == 1 else _COUNTS_IN_A_ROW // 2
    for start, count in product(starts(trial, known)[-1:], counts):
        first = max(start[count].p - length, 0)
        yield from islice(moved_inside(start, count, map(Integer, range(first, first + 3 * length)), known), length)


def at_kinks(trial: Trial, known: Assumptions) -> Iterator[Point]:
    """On and beside each place where a formula changes its form or loses its value."""
    origins = starts(trial, known)
    return points.beside_edges(_kinks(trial), origins[:1] if trial.closed_form is None else origins, known)


def _kinks(trial: Trial) -> list[Expr]:
    return [edge for formula in trial.formulas for edge in points.edges_in(formula) if edge.free_symbols]


def at_corners(trial: Trial, known: Assumptions) -> Iterator[Point]:
    """Where classes tie, and where two such ties, kinks or ends of the range meet."""
    ties = list(_ties(trial))
    ends = [relation.difference for relation in known.relations if 0 in relation.allowed_signs]
    edges = [edge for edge in dict.fromkeys((*_kinks(trial), *ties, *ends)) if _is_linear(edge)]
    meetings: list[Sequence[Expr]] = [ties, ends, *([tie] for tie in ties)]
    if len(trial.symbols) > 1:
        meetings += islice(combinations(edges, 2), _CORNERS)
    for meeting in meetings:
        yield from _where_zero(meeting, trial, known)


def _ties(trial: Trial) -> Iterator[Expr]:
    """Formulas that are zero where two classes have the same prior, or the same value of a parameter."""
    problem = trial.lookup.problem
    for first, second in pairwise(zip(problem.priors, problem.likelihoods, strict=True)):
        pairs = [(first[0], second[0])]
        if type(first[1]) is type(second[1]):
            pairs += zip(*(_parameters(each[1]) for each in (first, second)), strict=False)
        yield from (one - other for one, other in pairs if (one - other).free_symbols)


def _parameters(part: object) -> Iterator[Expr]:
    if isinstance(part, Expr):
        yield part
    elif isinstance(part, tuple) or is_dataclass(part):
        for item in part if isinstance(part, tuple) else (getattr(part, each.name) for each in fields(part)):
            yield from _parameters(item)


def _is_linear(formula: Expr) -> bool:
    """In one of its symbols."""
    return any(as_line(formula, symbol) for symbol in formula.free_symbols)


def _where_zero(formulas: Iterable[Expr], trial: Trial, known: Assumptions) -> list[Point]:
    """A point of the range at which as many of them are zero as can be solved for, taken in order."""
    narrowed = known
    for formula in formulas:
        with suppress(CannotTell, InputError):
            further = narrowed.given([Relation(formula, "=", 0)])
            if further.is_possible and len(further.knowledge().substitution) > len(narrowed.knowledge().substitution):
                narrowed = further
    return [] if narrowed is known else points.spread(narrowed, trial.symbols, 1)


def on_boundaries(trial: Trial, known: Assumptions) -> Iterator[Point]:
    """An observation or a threshold is moved onto each boundary, where two classes tie."""
    with suppress(CannotTell, InputError):
        entries = trial.lookup.answer(QUESTIONS["boundary"]).entries
        places = [
            each.value.expression for each in entries if each.name.startswith("boundary[") and each.value is not None
        ]
        for start, place in product(starts(trial, known), places):
            for symbol in sorted(start.keys() - place.free_symbols - known.whole, key=str):
                with suppress(CannotTell, InputError):
                    yield from moved_inside(start, symbol, (substitute(place, start),), known)


def at_peaks(trial: Trial, known: Assumptions) -> Iterator[Point]:
    """Where a sum or the argument of a steep function is zero, and where that argument or an edge has an extreme.

    A bump such as exp(-10^6 (d - 7)²) shows nowhere else.
    """
    steep = {node.args[0] for formula in trial.formulas for node in formula.atoms(*_STEEP)}
    sums = {total for formula in trial.formulas for total in formula.atoms(Add) if not total.has(Node)}
    edges = _in_order(trial, steep) + _in_order(trial, sums)
    for formula in dict.fromkeys((*_in_order(trial, steep), *_kinks(trial), *_factors(trial))):
        with suppress(CannotTell, InputError):
            slopes = [derivative(formula, symbol) for symbol in sorted(formula.free_symbols, key=str)]
            if len(slopes) == 1:
                edges += slopes
            else:
                yield from _where_zero(filter(_is_linear, slopes), trial, known)
    for start in starts(trial, known)[:1]:
        yield from points.beside_edges(edges, [start], known)
        if len(trial.symbols) > 1:
            yield from points.on_several_edges([*_kinks(trial), *edges], start, known)


def _in_order(trial: Trial, formulas: Iterable[Expr]) -> list[Expr]:
    """Without those that hold no symbol, or the variable of a sum."""
    return sorted((each for each in formulas if each.free_symbols and each.free_symbols <= trial.symbols), key=str)


def _factors(trial: Trial) -> list[Expr]:
    """Those of the difference of the sides, which may touch zero at a single point."""
    if trial.closed_form is None or not trial.link.is_strict:
        return []
    with suppress(CannotTell, InputError):
        return [factor for factor in sign_factors(trial.closed_form.difference) if len(factor.free_symbols) > 1]
    return []


def far_out(trial: Trial, known: Assumptions) -> Iterator[Point]:
    """One symbol at a time takes an extreme value."""
    counts, sizes = [*_FAR_COUNTS], [*_FAR_SIZES]
    if trial.link.operator != "=":  # a bound often fails only there; an equation seldom does
        counts += _FARTHEST_COUNTS
    if trial.closed_form is not None:
        sizes += _FARTHEST_SIZES
    elif _has_integrals(trial):  # quadrature of so narrow a peak runs to its limit
        sizes = sizes[:1]
    return _moved_far(trial, known, counts, sizes)


def _has_integrals(trial: Trial) -> bool:
    return any(side.has(Integral) for point in trial.settled[:FIRST_POINTS] for side in trial.sides(point) or ())


def at_own_scale(trial: Trial, known: Assumptions, order: int = 1) -> Iterator[Point]:
    """Past a power of the most extreme number in the formulas, which may be what puts a failure out of sight."""
    parts = {part for formula in trial.formulas for part in preorder_traversal(formula) if isinstance(part, Expr)}
    bits = max(_bits_from_one(part) for part in (S.One, *parts) if not part.free_symbols)
    if bits <= _LEAST_OWN_BITS:
        return iter(())
    size = Integer(10) ** (order * (bits * 3 // 10 + 2))
    return _moved_far(trial, known, [size], [size])


def _bits_from_one(number: Expr) -> int:
    """|log2 |number||, or 0 if that is out of reach."""
    if number.has(Binder, *INFINITIES) or not (ball := ball_at(number, 64)).is_finite():
        return 0
    bits = abs(binary_exponent(ball.mid()))
    return bits if bits < _MOST_OWN_BITS else 0


def _moved_far(trial: Trial, known: Assumptions, counts: Sequence[Expr], sizes: Sequence[Expr]) -> Iterator[Point]:
    numbers = [sign * each for size in sizes for each in (size, 1 / size) for sign in (1, -1)]
    for start, symbol in product(starts(trial, known), sorted(trial.symbols, key=str)):
        yield from moved_inside(start, symbol, counts if symbol in known.whole else numbers, known)
