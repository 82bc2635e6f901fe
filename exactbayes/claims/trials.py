"""Trying a comparison that holds symbols at points, and the record of what came of it.

A *point* gives each symbol a number, and a *trial* compares the two sides there. A point is *settled* if the claim
passes there. A claim *agrees* if it passes at many points but is not proved. The record is immutable: each trial gives
a new one.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from sympy import Expr

from exactbayes.claims import work
from exactbayes.claims.numbers import finding_on_numbers, verdict_on_numbers
from exactbayes.claims.points import format_point, simpler_points, simplest_first
from exactbayes.claims.symbolic_claim import NoFormulaValue, Sides, SymbolicClaim
from exactbayes.claims.verdicts import Finding, Verdict
from exactbayes.errors import CannotTell
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.value_domain import Point

# After this many points at which the exact sign of left - right was not found, interval arithmetic ("balls") alone is
# used, unless the claim is strict.
_EXACT_TRIES = 2


@dataclass(frozen=True)
class Trial:
    """The verdict at one point; None if a quantity that the claim names, such as `error`, does not exist there.

    `sides` are the two numbers that were compared. `reason` says why the claim's formula is undefined at the point, or
    why the point could not be worked out.
    """

    point: Point
    verdict: Verdict | None
    sides: Sides | None = None
    reason: str = ""


@dataclass(frozen=True)
class TrialRecord:
    """The trials so far, in order, with the `refutation` if one was found.

    `obstacles` are the reasons why the claim cannot be said to agree, even if nothing refutes it.
    """

    trials: Mapping[frozenset[tuple[Expr, Expr]], Trial] = field(default_factory=dict)
    refutation: Finding | None = None
    obstacles: tuple[str, ...] = ()

    def verdict_at(self, point: Point) -> Verdict | None:
        """The verdict at a point; None if the claim says nothing there, or the point was not tried."""
        trial = self.trials.get(_key(point))
        return None if trial is None else trial.verdict

    def points_with(self, *verdicts: Verdict | None) -> list[Point]:
        """The points tried that have one of these verdicts."""
        return [trial.point for trial in self.trials.values() if trial.verdict in verdicts]

    @property
    def settled(self) -> list[Trial]:
        """The trials that the claim passed."""
        return [trial for trial in self.trials.values() if trial.verdict is not None and trial.verdict.holds]

    @property
    def last_trouble(self) -> str:
        """The latest reason why a point could not be settled."""
        for trial in reversed(list(self.trials.values())):
            if trial.verdict is Verdict.UNDECIDED and trial.reason:
                return trial.reason
        return "it could not be settled at some of the points tried"

    def with_obstacle(self, reason: str) -> "TrialRecord":
        """The record with one more reason against agreement."""
        return replace(self, obstacles=(*self.obstacles, reason))

    def requiring_settled(self, crucial: Iterable[Point]) -> "TrialRecord":
        """The record with an obstacle if one of these points, which were tried, is undecided."""
        if Verdict.UNDECIDED in map(self.verdict_at, crucial):
            return self.with_obstacle(self.last_trouble)
        return self


def try_point(claim: SymbolicClaim, record: TrialRecord, point: Point) -> TrialRecord:
    """The record with a trial at this point, unless it already has one."""
    if _key(point) in record.trials:
        return record
    open_signs = len(record.points_with(Verdict.AGREES, Verdict.UNDECIDED))
    trial = _trial_at(claim, point, by_balls_only=open_signs >= _EXACT_TRIES and not claim.stated.is_strict)
    if trial.verdict is Verdict.UNDECIDED:
        claim.spent.charge(work.UNSETTLED_STEPS)
    return replace(record, trials={**record.trials, _key(point): trial})


def try_points(claim: SymbolicClaim, record: TrialRecord, points: Iterable[Point], known: Assumptions) -> TrialRecord:
    """The record with trials at these points of the range `known`, the simplest first, up to a counterexample.

    Once the record holds a refutation, the points are not even generated.
    """
    if record.refutation:
        return record
    for point in simplest_first(points):
        claim.spent.check()
        record = try_point(claim, record, point)
        if record.verdict_at(point) is Verdict.REFUTED:
            return _with_counterexample(claim, record, point, known)
    return record


def refuted_for_no_value(message: str = "") -> Finding:
    """The refutation of a claim whose formula is undefined at a point.

    `message` is that of the error which this caused. Its column number and its advice are left out of the remark.
    """
    cause = message.partition(" (column ")[0].partition(";")[0]
    return Finding(Verdict.REFUTED, (f"the formula has no value ({cause})" if cause else "the formula has no value",))


def _key(point: Point) -> frozenset[tuple[Expr, Expr]]:
    """The point in a form that can be hashed."""
    return frozenset(point.items())


def _trial_at(claim: SymbolicClaim, point: Point, *, by_balls_only: bool) -> Trial:
    """The comparison of the two numbers that the claim has at the point."""
    try:
        sides = claim.sides_at(point)
        if sides is None:
            return Trial(point, None)
        return Trial(point, verdict_on_numbers(claim.stated, *sides, by_balls_only=by_balls_only), sides)
    except NoFormulaValue as error:
        return Trial(point, Verdict.REFUTED, reason=str(error))
    except CannotTell as error:
        return Trial(point, Verdict.UNDECIDED, reason=str(error))


def _with_counterexample(claim: SymbolicClaim, record: TrialRecord, point: Point, known: Assumptions) -> TrialRecord:
    """The record with the refutation at a point where the claim is false, or at a simpler such point."""
    for symbol in sorted(point, key=str):
        for candidate in simpler_points(point, symbol, known):
            record = try_point(claim, record, candidate)
            if record.verdict_at(candidate) is Verdict.REFUTED:
                point = candidate
                break
    trial = record.trials[_key(point)]
    if trial.sides is None:
        refutation = refuted_for_no_value(trial.reason)
    else:
        refutation = finding_on_numbers(claim.stated, *trial.sides, Verdict.REFUTED, claim.detail)
    return replace(record, refutation=refutation.at(format_point(point)))
