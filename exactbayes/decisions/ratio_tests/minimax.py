"""The question `minimax`. The rule whose larger conditional risk is least is the Bayes rule of the least favourable
prior, so it is a test of f₂ / f₁ against a threshold.

fᵢ is the likelihood of class i, and πᵢ its prior. A class's *regret* is the loss of the wrong decision less that of the
right one. The *balance* of a test is R(test | class 1) - R(test | class 2), which the minimax test makes zero where any
test does.
"""

from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.decisions.case_values import PROBABILITY, cases_of, with_spans
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.answer import RatioTestAnswer
from exactbayes.decisions.ratio_tests.search import balanced_test
from exactbayes.decisions.ratio_tests.threshold_tests import Balance, RatioTest, SolvedTest, answer_fields, two_classes
from exactbayes.decisions.risk import span_of_loss
from exactbayes.decisions.spaces.line import LineSpace
from exactbayes.decisions.spaces.symmetry import are_mirror_images
from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.algebra.length import shortest
from exactbayes.symbolic.balls import ends_of
from exactbayes.symbolic.build import divide
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.rationals import simplest_between, to_rational
from exactbayes.symbolic.signs.proved import is_positive, known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value


@dataclass(frozen=True, kw_only=True)
class Minimax(RatioTestAnswer):
    """The minimax rule, its `risk`, and the least favourable `priors`, for which it is the Bayes rule."""

    command = "minimax"

    risk: Value
    priors: tuple[Value, ...]


class NoMinimaxRule(InputError):
    """The loss leaves the two classes without a minimax test of their likelihood ratio."""


def minimax(problem: Problem) -> Minimax:
    """The rule for two classes with the least maxᵢ R(rule | class i). It follows the loss, and ignores the priors."""
    pair = two_classes(problem, "minimax", keep_loss=True)
    if len(pair.actions) > 2:
        raise NoMinimaxRule(f"minimax needs exactly two actions, one for each class; leave out {pair.actions[2]}")
    cases = cases_of(pair, lambda: _minimax(pair))
    if not any(case.result for case in cases):
        raise NoMinimaxRule(
            "minimax needs a loss in which, for each class, the wrong decision costs more than the right one; "
            "the loss has a row for each action and a column for each true class"
        )
    spans = {"risk": span_of_loss(pair), "priors": PROBABILITY, "randomization": PROBABILITY}
    return Minimax(problem=problem, **with_spans(spans, answer_fields(pair, cases, pair.assumptions)))


def _minimax(problem: Problem) -> SolvedTest | None:
    """The test whose two conditional risks are equal, with the formulas for the fields of `Minimax`.

    None unless both regrets are positive. The risk given a class is the loss of the right decision, plus the regret
    times the probability of the wrong one.
    """
    rights = [problem.loss_of(true_class, true_class) for true_class in (0, 1)]
    regrets = [problem.loss_of(1 - true_class, true_class) - rights[true_class] for true_class in (0, 1)]
    if not all(map(is_positive, regrets)):
        return None
    balance = Balance(regrets[0], regrets[1], rights[0] - rights[1])
    test = _at_equal_priors(problem, balance) or balanced_test(problem, balance)
    return test, {
        "risk": rights[1] if test.threshold is S.Zero else rights[0] + regrets[0] * test.false_alarm,
        "priors": _priors_at(test.threshold, *regrets),
        "boundaries": test.boundaries(),
        "randomization": test.randomization,
    }


def _priors_at(threshold: Expr, first_regret: Expr, second_regret: Expr) -> tuple[Expr, Expr]:
    """The priors whose Bayes rule has this threshold, from threshold = π₁ regret₁ / (π₂ regret₂)."""
    if threshold is S.Infinity:
        return S.One, S.Zero
    weight = threshold * second_regret
    first = tidy(divide(weight, weight + first_regret))
    second = tidy(divide(first_regret, weight + first_regret))
    return first, shortest(second, 1 - first) if first.is_number else second


def _at_equal_priors(problem: Problem, balance: Balance) -> RatioTest | None:
    """The Bayes rule of equal priors with ties split evenly, if its two risks are proved equal; else None.

    It is then the minimax rule, as under symmetry, and no search is needed.
    """
    try:
        test = RatioTest.at(problem, divide(balance.false_alarm_weight, balance.miss_weight)).randomized(S.Half)
        is_balanced = (balance.offset == 0 and _is_mirrored(test)) or known_sign(balance.of(test)) == 0
    except CannotTell:  # the search may find a threshold whose rule is within reach
        return None
    return test if is_balanced else None


def _is_mirrored(test: RatioTest) -> bool:
    """Whether f₁(c + t) = f₂(c - t) for some centre c, and the threshold is 1.

    Then the two error rates are equal, which cannot be shown numerically where the boundaries have no closed form. The
    centre is guessed from the boundaries' digits, and the symmetry about it is then proved exactly.
    """
    space = test.problem.space
    if test.threshold is not S.One or not isinstance(space, LineSpace) or test.problem.symbols:
        return False
    points = test.boundaries()
    if len(points) < 2:
        return False
    centre = simplest_between(*ends_of(ball_at((points[0] + points[-1]) / 2, 128)))
    first, second = space.likelihoods
    return are_mirror_images(first, second, to_rational(centre))
