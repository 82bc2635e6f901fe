"""The observations, divided into cells on which each class has one formula; and totals over a cell."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sympy import Add, Expr, Integer, S

from exactbayes.analysis.integrals.definite import Integral, integral
from exactbayes.analysis.sums.long_sums import LongSum
from exactbayes.analysis.sums.summation import index_for, summation
from exactbayes.analysis.terms import Term, X, combined, constant_ratio
from exactbayes.decisions.partition import are_normals
from exactbayes.distributions.base import Distribution, Kind, common_outcomes
from exactbayes.distributions.ratios import is_finite, ratio_groups
from exactbayes.errors import CannotTell
from exactbayes.symbolic.build import log
from exactbayes.symbolic.functions import Exp, Log, LogGamma
from exactbayes.symbolic.ordering import ranked
from exactbayes.symbolic.substitution import substitute

_FEW_OUTCOMES = 12  # so many are listed, which keeps the exact form

ConstantRatioSet = tuple[Expr, ...]  # each class's mass on a set within which the likelihood ratios are constant


@dataclass(frozen=True)
class Cell:
    """`terms` has each class's likelihood as one term of weight 1, or None. For counts, `high` is left out."""

    low: Expr
    high: Expr
    terms: tuple[Term | None, ...]
    is_discrete: bool
    is_symbolic: bool

    def height(self, term: Term) -> Expr:
        """The term in the form that `total` takes."""
        return Exp(term.exponent) if self.is_discrete and not self.is_symbolic else term.expression

    def total(self, body: Expr, *, seek_formula: bool = True) -> Expr:
        """The sum or integral over the cell."""
        if not self.is_discrete:
            return (integral if seek_formula else Integral)(body, X, self.low, self.high)
        if not self.is_symbolic:
            return LongSum(body, X, self.low, self.high - 1)
        count = index_for(body, self.low, self.high)
        return summation(substitute(body, {X: count}), count, self.low, self.high - 1)


def divided(likelihoods: Sequence[Distribution], is_symbolic: bool) -> tuple[list[ConstantRatioSet], list[Cell]]:
    """Together the lumps and the cells hold all the mass. At least two classes have mass in each cell."""
    kinds = {likelihood.kind for likelihood in likelihoods}
    if kinds in ({Kind.COUNTS}, {Kind.CONTINUOUS}):
        parts = list(_on_the_line(likelihoods, is_symbolic))
        return [part for part in parts if isinstance(part, tuple)], [part for part in parts if isinstance(part, Cell)]
    if Kind.SEVERAL in kinds and not are_normals(likelihoods) and is_finite(likelihoods):
        return ratio_groups(likelihoods), []
    outcomes = None if Kind.SEVERAL in kinds else common_outcomes(likelihoods)
    if outcomes is None:
        raise CannotTell("no method is known for the integral over these features")
    return [tuple(likelihood.likelihood(outcome) for likelihood in likelihoods) for outcome in outcomes], []


def _on_the_line(likelihoods: Sequence[Any], is_symbolic: bool) -> Iterator[ConstantRatioSet | Cell]:
    each = [likelihood.pieces() for likelihood in likelihoods]
    edges, rank = ranked(edge for pieces in each for piece in pieces for edge in (piece.low, piece.high))
    sums: dict[int, list[list[Term]]] = {}
    for place, pieces in enumerate(each):
        for piece in pieces:
            for index in range(rank[piece.low], rank[piece.high]):
                sums.setdefault(index, [[] for _ in each])[place] = combined(piece.terms)
    is_discrete = likelihoods[0].kind is Kind.COUNTS
    for index, terms in sorted(sums.items()):
        low, high = edges[index : index + 2]
        if is_discrete and (length := high - low).is_Integer and length.p <= _FEW_OUTCOMES:
            for step in map(Integer, range(length.p)):
                yield tuple(one.likelihood(low + step) for one in likelihoods)
        elif _are_proportional(list(filter(None, terms))):
            yield tuple(one.mass(low, high) if own else S.Zero for one, own in zip(likelihoods, terms, strict=True))
        else:
            raw = is_discrete and not is_symbolic
            yield Cell(low, high, tuple(_as_one(own, raw) if own else None for own in terms), is_discrete, is_symbolic)


def _are_proportional(sums: list[list[Term]]) -> bool:
    return all(constant_ratio(other, sums[0]) is not None for other in sums[1:])


def shared_part(terms: list[Term]) -> Term:
    """The statistics that have one coefficient in all the terms. Balls cannot cancel them, so they are taken out.

    A term's factorials go together or not at all, since they may cancel each other in the tail.
    """
    shared = {pair[0]: pair[1] for pair in terms[0].shape.items() if all(pair in t.shape.items() for t in terms)}
    is_split = any(isinstance(own, LogGamma) and own not in shared for term in terms for own in term.shape)
    return Term(S.One, S.Zero, {} if is_split else shared)


def _as_one(terms: list[Term], keep_logarithms: bool) -> Term:
    """The statistics that the terms share, and the logarithm of the rest of the sum as one more."""
    first = terms[0]
    if len(terms) == 1:
        return Term.of(first.constant + log(first.weight), *first.shape.items())
    shared = shared_part(terms)
    rests = [term.over(shared) for term in terms]
    rest = Add(*(term.weight * Exp(term.exponent) if keep_logarithms else term.expression for term in rests))
    return Term.of(S.Zero, *shared.shape.items(), (Log(rest), S.One))
