"""The rule whose larger conditional risk is least: the Bayes rule of the least favourable prior."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from sympy import Expr, S

from exactbayes.decisions.answers import cases_of, values_of
from exactbayes.decisions.boundary import DecisionRegion, decision_regions
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests import Balance, RatioTest, two_classes
from exactbayes.decisions.threshold_search import balanced_test
from exactbayes.distributions.base import Kind
from exactbayes.errors import CannotTell, InputError
from exactbayes.values.build import divide
from exactbayes.values.cases import Case
from exactbayes.values.signs import is_positive, known_sign
from exactbayes.values.value import Value


@dataclass(frozen=True)
class Minimax:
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
    rules = [replace(case, result=case.result[0].rule) for case in cases]
    return Minimax(
        **values_of([replace(case, result=case.result[1]) for case in cases], pair.assumptions),
        regions=decision_regions(pair, rules, pair.names),
        tests=tuple(replace(case, result=case.result[0]) for case in cases),
    )


def _minimax(problem: Problem) -> tuple[RatioTest, dict[str, Any]]:
    """The risk given a class is the loss of the right decision, plus the regret of the wrong one times its chance."""
    rights = [problem.loss_of(place, place) for place in (0, 1)]
    regrets = [problem.loss_of(1 - place, place) - rights[place] for place in (0, 1)]
    for name, regret in zip(problem.names, regrets, strict=True):
        if not is_positive(regret):
            raise InputError(
                f"minimax needs a loss in which the wrong decision costs more than the right one, but for {name} it "
                "does not; the loss has a row for each action and a column for each true class"
            )
    balance = Balance(regrets[0], regrets[1], rights[0] - rights[1])
    test = _at_equal_priors(problem, balance) or balanced_test(problem, balance)
    if test.threshold is S.Infinity:
        priors: tuple[Expr, ...] = (S.One, S.Zero)
    else:  # threshold = prior₁ regret₁ / (prior₂ regret₂)
        weights = (test.threshold * regrets[1], regrets[0])
        priors = tuple(divide(weight, weights[0] + weights[1]) for weight in weights)
    return test, {
        "risk": rights[1] if test.threshold is S.Zero else rights[0] + regrets[0] * test.false_alarm,
        "priors": priors,
        "boundaries": test.boundaries(),
        "randomization": test.randomization,
    }


def _at_equal_priors(problem: Problem, balance: Balance) -> RatioTest | None:
    """Their Bayes rule with ties split evenly, if that is proved to be balanced, as in a symmetric problem."""
    if not (problem.symbols and problem.kind is Kind.COUNTS):
        with suppress(CannotTell):
            test = RatioTest.at(problem, divide(balance.false_alarm_weight, balance.miss_weight)).randomized(S.Half)
            if known_sign(balance.of(test)) == 0:
                return test
    return None
