"""The rule whose larger conditional risk is least: the Bayes rule of the least favourable prior."""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import ClassVar

from sympy import S

from exactbayes.decisions.answers import PROBABILITY, cases_of, each_held_to
from exactbayes.decisions.boundary import DecisionRegion
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.ratio_intervals import Line
from exactbayes.decisions.ratio_tests.search import balanced_test
from exactbayes.decisions.ratio_tests.threshold_tests import Balance, Found, RatioTest, answer_fields, two_classes
from exactbayes.decisions.risk import span_of_loss
from exactbayes.distributions.base import Kind
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.algebra.grouping import shortest
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import divide
from exactbayes.symbolic.cases.splitting import Case
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.rationals import simplest_between, to_rational
from exactbayes.symbolic.signs.proved import is_positive, known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value


@dataclass(frozen=True)
class Minimax(Displayed):
    """`priors` are the least favourable. Where the two decisions tie under them, the rule takes the second with the
    probability `randomization`. `tests` holds it for each case of the symbols."""

    risk: Value
    priors: tuple[Value, ...]
    boundaries: tuple[Value, ...]
    randomization: Value
    regions: tuple[DecisionRegion, ...]
    tests: tuple[Case[RatioTest], ...] = field(repr=False, compare=False)

    uses_priors: ClassVar[bool] = False


def minimax(problem: Problem) -> Minimax:
    """The rule for two classes whose priors nobody knows. It follows the loss, and ignores the problem's priors."""
    pair = two_classes(problem, "minimax", keep_loss=True)
    if len(pair.actions) > 2:
        raise InputError(f"minimax needs exactly two actions, one for each class; leave out {pair.actions[2]}")
    cases = cases_of(pair, lambda: _minimax(pair))
    if not any(case.result for case in cases):
        raise InputError(
            "minimax needs a loss in which, for each class, the wrong decision costs more than the right one; "
            "the loss has a row for each action and a column for each true class"
        )
    spans = {"risk": span_of_loss(pair), "priors": PROBABILITY, "randomization": PROBABILITY}
    return Minimax(**each_held_to(spans, answer_fields(pair, cases, pair.assumptions)))


def _minimax(problem: Problem) -> Found | None:
    """The risk given a class is the loss of the right decision, plus the regret of the wrong one times its chance."""
    rights = [problem.loss_of(place, place) for place in (0, 1)]
    regrets = [problem.loss_of(1 - place, place) - rights[place] for place in (0, 1)]
    if not all(map(is_positive, regrets)):
        return None
    balance = Balance(regrets[0], regrets[1], rights[0] - rights[1])
    test = _at_equal_priors(problem, balance) or balanced_test(problem, balance)
    if test.threshold is S.Infinity:
        priors = (S.One, S.Zero)
    else:  # threshold = prior₁ regret₁ / (prior₂ regret₂)
        weight = test.threshold * regrets[1]
        first, second = (tidy(divide(own, weight + regrets[0])) for own in (weight, regrets[0]))
        priors = (first, shortest(second, 1 - first) if first.is_number else second)
    return test, {
        "risk": rights[1] if test.threshold is S.Zero else rights[0] + regrets[0] * test.false_alarm,
        "priors": priors,
        "boundaries": test.boundaries(),
        "randomization": test.randomization,
    }


def _at_equal_priors(problem: Problem, balance: Balance) -> RatioTest | None:
    """Their Bayes rule with ties split evenly, if that is proved to be balanced, as in a symmetric problem."""
    with suppress(CannotTell):
        test = RatioTest.at(problem, divide(balance.false_alarm_weight, balance.miss_weight)).randomized(S.Half)
        if (balance.offset == 0 and _is_mirrored(test)) or known_sign(balance.of(test)) == 0:
            return test
    return None


def _is_mirrored(test: RatioTest) -> bool:
    """Then its two errors are equal, which roots without a closed form cannot show. Balls only suggest the centre."""
    if test.threshold is not S.One or test.problem.kind is not Kind.CONTINUOUS or test.problem.symbols:
        return False
    points = test.boundaries()
    if len(points) < 2:
        return False
    centre = simplest_between(*ends_of(ball_at((points[0] + points[-1]) / 2, 128)))
    return Line(test.problem).mirrors_classes(to_rational(centre))
