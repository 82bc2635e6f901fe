"""Totals over a sample space: Σ_x or ∫ dx of a function of the classes' likelihoods p(x | ω_1), ..., p(x | ω_k).

The function must be homogeneous, h(c p_1, ..., c p_k) = c h(p_1, ..., p_k) for c > 0, as min, max and √(p_1 p_2) are.
On a set within which the likelihood ratios are constant, its total is then h(the classes' masses on the set). The rest
of the space is split into *cells*: intervals on which each class has one formula, to be summed or integrated over.

A likelihood on a cell is a sum of terms. A *term* is weight * exp(constant + Σ coefficient * statistic), where a
*statistic* is a function of x, such as x² or ln x. A *ball* is a numerical interval that is proved to contain a value.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sympy import Add, Expr, Integer, S

from exactbayes.analysis.integrals.definite import integral
from exactbayes.analysis.sums.summation import index_for, summation
from exactbayes.analysis.terms import Term, X, combined, constant_ratio
from exactbayes.caching import cached_property
from exactbayes.distributions.base import OneFeature
from exactbayes.symbolic.build import log
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming, in_force
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.functions.gamma import LogGamma
from exactbayes.symbolic.ordering import is_less, ranked
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_MOST_LISTED = 12  # counts in an interval that are taken one by one, which keeps the exact form

ConstantRatioSet = tuple[Expr, ...]  # each class's mass on a set within which the likelihood ratios are constant
Homogeneous = Callable[[Sequence[Expr]], Expr]  # a function of the classes' likelihoods, as above


@dataclass(frozen=True)
class LineCell:
    """A cell: the interval low <= x < high, on which each class's likelihood has one formula.

    `summands[i]` has the terms that add up to likelihood i there, and is empty where that is zero. `is_discrete` says
    that x is a count, and `is_symbolic` that the problem has symbols.
    """

    low: Expr
    high: Expr
    likelihoods: Sequence[OneFeature]
    summands: Sequence[Sequence[Term]]
    is_discrete: bool
    is_symbolic: bool

    @property
    def _is_summed_numerically(self) -> bool:
        """Whether totals are long sums of numbers, which need each term as the exponential of its logarithm."""
        return self.is_discrete and not self.is_symbolic

    @cached_property
    def terms(self) -> tuple[Term | None, ...]:
        """Each class's likelihood as one term of weight 1, or None where it is zero."""
        return tuple(self._as_one_term(terms) if terms else None for terms in self.summands)

    def _as_one_term(self, terms: Sequence[Term]) -> Term:
        """A sum of terms written as one term: their common factor times exp(ln(the sum of what is left))."""
        if len(terms) == 1:
            return Term.of(terms[0].constant + log(terms[0].weight), *terms[0].shape.items())
        shared = _shared_part(terms)
        rests = [term.over(shared) for term in terms]
        if self._is_summed_numerically:
            rest = Add(*(term.weight * Exp(term.exponent) for term in rests))
        else:
            rest = Add(*(term.expression for term in rests))
        return Term.of(S.Zero, *shared.shape.items(), (Log(rest), S.One))

    def formula(self, term: Term) -> Expr:
        """A term of weight 1 as a formula in x, in the form that `total` takes."""
        return Exp(term.exponent) if self._is_summed_numerically else term.expression

    def total(self, body: Expr, *, seek_formula: bool = True) -> Expr:
        """The sum or integral over the cell of a formula in x. An integral's closed form is sought only if asked."""
        if not self.is_discrete:
            return integral(body, X, self.low, self.high, seek_formula=seek_formula)
        if not self.is_symbolic:
            return summation(body, X, self.low, self.high - 1, seek_formula=False)
        count = index_for(body, self.low, self.high)
        return summation(substitute(body, {X: count}), count, self.low, self.high - 1)

    def applied(self, function: Homogeneous) -> Expr:
        """function(the likelihoods) as a formula in x, which is the integrand or summand on this cell.

        With symbols it is written as a textbook would. Without, the likelihoods' common factor is taken out, for
        accuracy in numerical evaluation.
        """
        if self.is_symbolic:
            body = function(self._textbook_formulas())
            with assuming(self._inside()):
                return tidy(body)
        shared = _shared_part([term for term in self.terms if term is not None])
        rests = [S.Zero if term is None else self.formula(term.over(shared)) for term in self.terms]
        return self.formula(shared) * function(rests)

    def _textbook_formulas(self) -> list[Expr]:
        """Each class's density or probability at x in the cell, as its family writes it."""
        supports = [likelihood.support for likelihood in self.likelihoods]
        are_inside = [is_less(low, self.high) and is_less(self.low, high) for low, high in supports]
        with assuming(self._inside()):
            return [
                likelihood.likelihood(X) if is_inside else S.Zero
                for likelihood, is_inside in zip(self.likelihoods, are_inside, strict=True)
            ]

    def _inside(self) -> Assumptions:
        """The assumptions in force, and that x lies in the cell."""
        operator, last = ("<=", self.high - 1) if self.is_discrete else ("<", self.high)
        ordered = [(self.low, X), (X, last)]
        finite = [(less, more) for less, more in ordered if not (less - more).has(S.NegativeInfinity)]
        return in_force().given(Relation(less, operator, more) for less, more in finite)


@dataclass(frozen=True)
class Decomposition:
    """A sample space split into sets of constant likelihood ratios, and cells. Together they hold all the mass.

    At least two classes have mass in each cell.
    """

    constant_ratio_sets: Sequence[ConstantRatioSet]
    cells: Sequence[LineCell]

    def total(self, function: Homogeneous, *, seek_formula: bool = True) -> Expr:
        """Σ_x or ∫ dx of function(p(x | ω_1), ..., p(x | ω_k)), over the whole space."""
        parts = [_total_on_set(function, masses) for masses in self.constant_ratio_sets]
        parts += [cell.total(cell.applied(function), seek_formula=seek_formula) for cell in self.cells]
        return Add(*parts)


def _total_on_set(function: Homogeneous, masses: ConstantRatioSet) -> Expr:
    """function(masses). Where just one class has mass m, it is taken as m * function(0, ..., 1, ..., 0).

    So min(0, m) is 0 at once, although the sign of a sum or an integral m may be hard to prove.
    """
    present = [mass for mass in masses if mass is not S.Zero]
    if len(present) != 1:
        return function(masses)
    return present[0] * function([S.Zero if mass is S.Zero else S.One for mass in masses])


def decompose(likelihoods: Sequence[OneFeature], *, is_discrete: bool, is_symbolic: bool) -> Decomposition:
    """The decomposition of the counts or of the line, cut at each end and kink of the likelihoods."""
    sets: list[ConstantRatioSet] = []
    cells = []
    for low, high, summands in _common_intervals(likelihoods):
        length = high - low
        if is_discrete and length.is_Integer and length.p <= _MOST_LISTED:
            for step in range(length.p):
                sets.append(tuple(likelihood.likelihood(low + Integer(step)) for likelihood in likelihoods))
        elif _are_proportional([terms for terms in summands if terms]):
            by_class = zip(likelihoods, summands, strict=True)
            sets.append(tuple(likelihood.mass(low, high) if terms else S.Zero for likelihood, terms in by_class))
        else:
            cells.append(LineCell(low, high, likelihoods, summands, is_discrete, is_symbolic))
    return Decomposition(sets, cells)


def _common_intervals(likelihoods: Sequence[OneFeature]) -> list[tuple[Expr, Expr, list[list[Term]]]]:
    """(low, high, each class's terms) for each interval between consecutive edges on which some class has mass."""
    densities = [likelihood.pieces() for likelihood in likelihoods]
    edges, rank = ranked(edge for pieces in densities for piece in pieces for edge in (piece.low, piece.high))
    summands: dict[int, list[list[Term]]] = {}  # by the rank of the interval's lower edge
    for true_class, pieces in enumerate(densities):
        for piece in pieces:
            for index in range(rank[piece.low], rank[piece.high]):
                if index not in summands:
                    summands[index] = [[] for _ in likelihoods]
                summands[index][true_class] = combined(piece.terms)
    return [(edges[index], edges[index + 1], summands[index]) for index in sorted(summands)]


def _are_proportional(sums: Sequence[Sequence[Term]]) -> bool:
    """Whether each sum of terms is proved to be a constant multiple of the first."""
    return all(constant_ratio(other, sums[0]) is not None for other in sums[1:])


def _shared_part(terms: Sequence[Term]) -> Term:
    """The common factor exp(Σ coefficient * statistic), over the statistics with the same coefficient in every term.

    It is taken out exactly, since arithmetic on balls cannot cancel it. If some factorial is not common to all the
    terms, nothing is taken out, since a term's factorials may cancel each other in the tail.
    """
    shared = {
        statistic: coefficient
        for statistic, coefficient in terms[0].shape.items()
        if all(term.shape.get(statistic) == coefficient for term in terms)
    }
    unshared = (statistic for term in terms for statistic in term.shape if statistic not in shared)
    if any(isinstance(statistic, LogGamma) for statistic in unshared):
        shared = {}
    return Term(S.One, S.Zero, shared)
