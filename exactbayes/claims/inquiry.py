"""The steps to a verdict on a comparison that holds symbols: algebra, root isolation, and trials at points."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from exactbayes import limits
from exactbayes.claims import descents, points, probing, proofs, slices
from exactbayes.claims.lines import Outcome
from exactbayes.claims.numbers import AGREEING_DIGITS, readings_of
from exactbayes.claims.points import Point, point_prose
from exactbayes.claims.trials import OutOfTime, Trial, without_value
from exactbayes.claims.unseen import unseen_case, unseen_term
from exactbayes.claims.verdicts import Finding, Verdict
from exactbayes.errors import CannotTell, InputError
from exactbayes.questions.lookup import Lookup
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.merging import without_redundancy
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.typesetting.blocks import Prose
from exactbayes.typesetting.equations import Detail, conditions_math
from exactbayes.typesetting.text import plain

_POINTS_IN_A_CASE = 4
_LEAST_SHARE = 0.75  # of the points spread over the range, which must be settled
_AT_A_ROOT = {
    Outcome.EQUAL: Finding(Verdict.REFUTED, ("the two sides are equal",)),
    Outcome.FAILS: Finding(Verdict.REFUTED),
    Outcome.NO_VALUE: without_value(),
}


class _Refuted(Exception):
    """The first counterexample ends the inquiry."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


@dataclass
class Inquiry:
    """The steps go from the cheapest to the costliest. `obstacles` are the reasons found against agreement."""

    trial: Trial
    ranges: Sequence[Assumptions]
    detail: Detail
    obstacles: list[str] = field(default_factory=list)

    def finding(self) -> Finding:
        try:
            return self._unless_refuted()
        except _Refuted as refuted:
            return refuted.finding.adding(self._true_part())
        except OutOfTime:
            return Finding(
                Verdict.UNDECIDED, (f"trying it at points takes more than {limits.CLAIM_SECONDS} s, the limit",)
            )

    def _unless_refuted(self) -> Finding:
        trial = self.trial
        for known in self.ranges:
            self._try(points.spread(known, trial.symbols, probing.FIRST_POINTS), known)
        proved = self._proof()
        if proved and trial.settled and not any(map(self._gaps, self.ranges)):
            return Finding(proved)
        for known in self.ranges:
            self._try_all_over(known)
        decided = [self._decided(known) for known in self.ranges]
        if trial.settled and all(decided):
            return Finding(max(filter(None, decided), key=list(Verdict).index))
        for known in self.ranges:
            self._probe(known)
        if proved and trial.settled:  # a proof counts only once the claim is known to have values somewhere
            return Finding(proved).provided("the formula has a value")
        return self._agreement()

    def _try(self, candidates: Iterable[Point], known: Assumptions) -> None:
        if (point := self.trial.failure(candidates)) is not None:
            raise _Refuted(self.trial.counterexample(point, known, self.detail))

    def _goals(self) -> dict[Verdict, Condition]:
        """What must hold for each verdict."""
        relation, printed = self.trial.relation, self.trial.link.printed
        if relation is None:
            return {}
        return {Verdict.PROVED: (relation,), **(readings_of(printed, relation.left) if printed else {})}

    def _proof(self) -> Verdict | None:
        """By algebra, for wherever both sides have values."""
        for verdict, goal in self._goals().items():
            if all(proofs.is_proved(each, known) for known in self.ranges for each in goal):
                return verdict
        return None

    def _gaps(self, known: Assumptions) -> list[Condition]:
        return proofs.gaps_of(self.trial.formulas, self.trial.existing, known)

    def _try_all_over(self, known: Assumptions) -> None:
        """Most of the points that are spread out must be settled, and all of those in the cases and at the kinks."""
        trial = self.trial
        spread = [*probing.spread(trial, known), *probing.counts_in_a_row(trial, known)]
        crucial = [*self._in_cases(known), *probing.at_kinks(trial, known)]
        self._try([*spread, *crucial], known)
        tried = list(filter(None, map(trial.verdict, spread)))
        is_thin = sum(verdict.holds for verdict in tried) < _LEAST_SHARE * len(tried)
        if is_thin:
            self.obstacles.append(trial.trouble)
        self._require_settled(crucial)

    def _require_settled(self, crucial: Iterable[Point]) -> None:
        if Verdict.UNDECIDED in map(self.trial.verdict, crucial):
            self.obstacles.append(self.trial.trouble)

    def _in_cases(self, known: Assumptions) -> Iterator[Point]:
        """Points of each case in which the claim is not proved, or may have no value."""
        trial = self.trial
        for gap in filter(None, self._gaps(known)):
            yield from points.spread(known.given(gap), trial.symbols, 1)
        relations = [Relation(part, "=", 0) for part in trial.formulas] if trial.relation is None else [trial.relation]
        for relation in relations:
            with suppress(CannotTell, InputError):
                for case in proofs.cases_of(relation, known):
                    if case.condition and not case.result:
                        yield from points.spread(known.given(case.condition), trial.symbols, _POINTS_IN_A_CASE)

    def _decided(self, known: Assumptions) -> Verdict | None:
        """By isolating roots: a verdict on all of the range if there is one symbol, and otherwise a search."""
        for verdict, goal in self._goals().items():
            doubts = [slices.doubts(self.trial, relation, known) for relation in goal]
            for found in doubts:
                doubtful = [doubt.point for doubt in found.places if doubt.can_be_tried]
                self._try([*doubtful, *found.witnesses], known)
                if found.is_complete:
                    self._require_settled(doubtful)
            if not self.trial.link.printed:
                self._follow_up(doubts[0])
            if all(found.is_complete and all(map(self._is_dispelled, found.places)) for found in doubts):
                return verdict
        return None

    def _follow_up(self, doubts: slices.Doubts) -> None:
        """The failures that trying their points did not confirm."""
        for doubt in doubts.places:
            if doubt.outcome is Outcome.OUT_OF_REACH or self._is_dispelled(doubt):
                continue
            if doubt.outcome is Outcome.TOO_CLOSE:
                if self.trial.link.is_strict:
                    self.obstacles.append("the sides come too close to tell whether they meet")
                continue
            if self._is_a_hidden_root(doubt):
                raise _Refuted(_AT_A_ROOT[doubt.outcome].at(point_prose(doubt.point)))
            self.obstacles.append(f"it seems to fail near {plain(point_prose(doubt.point))}")

    def _is_a_hidden_root(self, doubt: slices.Doubt) -> bool:
        """Whether it is a root that the claim fails at by construction, but at which it cannot be worked out."""
        if not (doubt.is_inside and doubt.is_isolated) or all(value.is_Rational for value in doubt.point.values()):
            return False
        return not doubt.can_be_tried or self.trial.verdict(doubt.point) is Verdict.UNDECIDED

    def _is_dispelled(self, doubt: slices.Doubt) -> bool:
        """Whether it is a single point, at which the problem solved anew proves the claim."""
        return doubt.is_isolated and doubt.can_be_tried and self.trial.verdict(doubt.point) is Verdict.PROVED

    def _probe(self, known: Assumptions) -> None:
        """Most of these points can only refute the claim: one that is past a limit does not count against it."""
        trial = self.trial
        self._try(probing.at_corners(trial, known), known)
        if trial.closed_form is not None:
            self._try(probing.on_boundaries(trial, known), known)
        self._try(probing.at_peaks(trial, known), known)
        self._try(probing.far_out(trial, known), known)
        self._try(suggested := list(probing.at_own_scale(trial, known)), known)
        self._require_settled(suggested)
        if trial.closed_form is not None:
            self._try(probing.at_own_scale(trial, known, order=3), known)
        if trial.link.operator not in ("=", "!="):
            ends = descents.tightest(trial, probing.spread(trial, known), known)
            self._try(ends, known)
            if not trial.link.is_strict and trial.link.is_plain:
                return
            for end in ends:
                if descents.is_a_dip(trial, end, known):
                    self.obstacles.append(f"the sides come close to meeting near {plain(point_prose(end))}")

    def _agreement(self) -> Finding:
        trial, settled = self.trial, self.trial.settled
        count = "1 point" if len(settled) == 1 else f"{len(settled)} points"
        if trial.where(Verdict.ROUNDED, Verdict.TRUNCATED):
            reason = "the printed digits are right at each point tried, but that is no proof"
        elif self.obstacles:
            reason = self.obstacles[0]
        elif not settled:
            reason = "its values exist at none of the points tried"
        elif trial.link.operator == "!=" or (trial.link.is_strict and not trial.link.is_plain):
            reason = f"it holds at {count}, but only a proof can show that the sides are nowhere equal"
        else:
            reason = unseen_case(trial, self.ranges) or unseen_term(trial.lookup, trial.link, settled)
        if reason:
            return Finding(Verdict.UNDECIDED, (reason,))
        closely = f"to {AGREEING_DIGITS} digits " if trial.link.operator == "=" else ""
        return Finding(Verdict.AGREES, (f"{closely}at {count}",))

    def _true_part(self) -> Prose:
        """A part is named only if the claim is also seen to hold at points of it."""
        trial, found = self.trial, []
        if trial.relation is None:
            return ()
        for known in self.ranges:
            for condition in proofs.true_part(trial.relation, trial.existing, known):
                witnesses = points.spread(known.given(condition), trial.symbols, _POINTS_IN_A_CASE)
                if witnesses and all(trial.verdict(each) in (Verdict.PROVED, Verdict.AGREES) for each in witnesses):
                    found.append(beyond_the_problem(trial.lookup, (*known.relations, *condition)))
        return ("true for ", conditions_math(tuple(found))) if found else ()


def beyond_the_problem(lookup: Lookup, condition: Condition) -> Condition:
    """The condition, less what follows from the assumptions of the problem."""
    expected = lookup.problem.assumptions.expected
    return without_redundancy(tuple(each for each in condition if each not in expected.relations), expected)
