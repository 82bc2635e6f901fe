"""The likelihood ratio of one feature, on the stretches that two tests decide differently."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, cast

from sympy import Add, Expr, S

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.piecewise import Piece, joined, weighted_sum
from exactbayes.analysis.roots.formula_pieces import signed_pieces
from exactbayes.analysis.terms import Term, X, combined, constant_ratio
from exactbayes.caching import cached_property
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.rules import Actions, Interval, Rule
from exactbayes.decisions.spaces.steps import Steps, overlaid, piecewise_steps, regions_of, within
from exactbayes.distributions.base import OneFeature
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.build import divide, exp
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.nodes import INFINITIES
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_MOST_PAIRS = 9  # of terms, for which the sign of the ratio's slope is sought


@dataclass(frozen=True)
class Formulas:
    """From `low` to `high`, the two likelihoods are the sums of the terms `first` and `second`."""

    low: Expr
    high: Expr
    first: Sequence[Term]
    second: Sequence[Term]

    def ratio_at(self, point: Expr) -> Expr:
        first, second = (
            Add(*(term.weight * exp(substitute(_excess(term, self.first[0]), {X: point})) for term in terms))
            for terms in (self.first, self.second)
        )
        return divide(second, first)

    def edge_ratios(self) -> Iterator[Expr]:
        """Its limits at the two ends, where they are plainly finite and positive."""
        statistics = {key for term in (*self.first, *self.second) for key in term.over(self.first[0]).shape}
        for edge in (self.low, self.high):
            try:
                if edge not in INFINITIES and not any(
                    substitute(key, {X: edge}).has(*INFINITIES) for key in statistics
                ):
                    yield tidy(self.ratio_at(edge))
            except InputError:  # a pole
                continue

    @cached_property
    def slopes(self) -> Steps[int]:
        """The signs of the ratio's slope, which are those of f₂' f₁ - f₂ f₁'; none if they are not proved."""
        if len(self.first) * len(self.second) > _MOST_PAIRS:
            return []
        try:
            products = (
                own.weight
                * other.weight
                * exp(_excess(own, self.second[0]) + _excess(other, self.first[0]))
                * derivative(_excess(own, other), X)
                for own in self.second
                for other in self.first
            )
            return joined([(piece.low, side) for piece, side in signed_pieces(Add(*products), self.low, self.high)])
        except (CannotTell, InputError):
            return []

    def flat_ratio(self) -> Expr | None:
        """The value of the ratio, if it is proved to be constant."""
        if (ratio := constant_ratio(self.second, self.first)) is not None:
            return tidy(ratio)
        if self.slopes == [(self.low, 0)]:
            ends = [end for end in (self.low, self.high) if end not in INFINITIES]
            shift = int(self.high in INFINITIES) - int(self.low in INFINITIES)
            return tidy(self.ratio_at(Add(*ends) / max(len(ends), 1) + shift))
        return None


def _total(terms: Sequence[Term]) -> Expr:
    return Add(*(term.expression for term in terms))


def _are_mirrored(low: Expr, high: Expr, centre: Expr) -> bool:
    return bool(low == -high) if low in INFINITIES or high in INFINITIES else is_zero(low + high - 2 * centre)


def _excess(term: Term, other: Term) -> Expr:
    return term.over(other).exponent


@dataclass(frozen=True)
class Stretch:
    """For counts, `high` is the first outcome left out."""

    low: Expr
    high: Expr
    formulas: Formulas

    def slopes(self) -> Steps[int]:
        own = self.formulas.slopes
        return own and within(own, self.low, self.high, self.formulas.high)

    def is_symmetric(self, centre: Expr) -> bool:
        ratio_at = self.formulas.ratio_at
        return _are_mirrored(self.low, self.high, centre) and is_zero(ratio_at(2 * centre - X) - ratio_at(X))


class Line:
    """The pieces that two likelihoods of one feature have in common."""

    def __init__(self, problem: Problem) -> None:
        densities = [likelihood.pieces() for likelihood in cast(Sequence[OneFeature], problem.likelihoods)]
        blank = [Piece(piece.low, piece.high, ()) for pieces in densities for piece in pieces]
        self.support, second = (weighted_sum([(S.One, pieces), (S.One, blank)]) for pieces in densities)
        self.formulas = [
            Formulas(one.low, one.high, combined(one.terms), combined(two.terms))
            for one, two in zip(self.support, second, strict=True)
        ]

    def mirrors_classes(self, centre: Expr) -> bool:
        """Whether it is proved that f₂(centre + x) = f₁(centre - x)."""
        return all(
            _are_mirrored(one.low, other.high, centre)
            and _are_mirrored(other.low, one.high, centre)
            and is_zero(_total(one.second) - substitute(_total(other.first), {X: 2 * centre - X}))
            for one, other in zip(self.formulas, reversed(self.formulas), strict=True)
        )

    def disputed(self, one: Rule, other: Rule) -> Steps[Actions | Stretch]:
        """The actions where the two rules agree, and stretches where they do not."""
        start, stop = self.support[0].low, self.support[-1].high
        steps = ([(cast(Interval, each.outcomes).low, each.actions) for each in rule.regions] for rule in (one, other))
        agreed = joined([(low, a if a == b else None) for low, _, a, b in overlaid(next(steps), next(steps), stop)])
        labels: list[Any] = [((), (place,)) for place in range(len(self.support))]
        places = piecewise_steps(self.support, labels, start, stop, None)
        return [
            (low, Stretch(low, high, self.formulas[place]) if actions is None else actions)
            for low, high, actions, place in overlaid(agreed, places, stop)
            if place is not None
        ]

    def rule(self, disputed: Steps[Actions | Stretch], verdicts: Sequence[Steps[Actions]]) -> Rule:
        """The rule with the steps of one verdict in the place of each stretch."""
        remaining = iter(verdicts)
        steps = [
            step
            for low, label in disputed
            for step in (next(remaining) if isinstance(label, Stretch) else [(low, label)])
        ]
        return Rule(regions_of(joined(steps), self.support), 2)


def stretches_of(disputed: Steps[Actions | Stretch]) -> list[Stretch]:
    return [label for _, label in disputed if isinstance(label, Stretch)]
