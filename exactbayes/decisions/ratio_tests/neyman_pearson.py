"""The most powerful test at a given false-alarm rate. The first class is the null."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

from sympy import S

from exactbayes.analysis.terms import X
from exactbayes.decisions.answers import NOT_NEGATIVE, PROBABILITY, cases_of, each_held_to
from exactbayes.decisions.boundary import DecisionRegion
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.search import balanced_test
from exactbayes.decisions.ratio_tests.threshold_tests import Balance, Found, RatioTest, answer_fields, two_classes
from exactbayes.distributions.parameters import probability
from exactbayes.errors import InputError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import divide
from exactbayes.symbolic.cases.splitting import Case
from exactbayes.symbolic.domains import domain_of, unrestricted
from exactbayes.symbolic.signs.proved import is_positive
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value


@dataclass(frozen=True)
class NeymanPearson(Displayed):
    """The test takes the second class where f₂ / f₁ exceeds `ratio_threshold` and, with the probability
    `randomization`, where the two are equal. `tests` holds it for each case of the symbols."""

    false_alarm: Value
    detection: Value
    boundaries: tuple[Value, ...]
    ratio_threshold: Value
    randomization: Value
    regions: tuple[DecisionRegion, ...]
    tests: tuple[Case[RatioTest], ...] = field(repr=False, compare=False)

    uses_priors: ClassVar[bool] = False


def neyman_pearson(problem: Problem, alpha: Any = None) -> NeymanPearson:
    """The test that detects the second class most often, of those that take the first for it with probability
    `alpha`, which may be a symbol. Priors and losses play no part."""
    pair = two_classes(problem, "neyman-pearson", keep_loss=False)
    if alpha is None:
        raise InputError("give the false-alarm rate with --alpha, such as 0.05 or a symbol")
    rate = as_parameter(problem.read(alpha))
    if X in rate.free_symbols:
        raise InputError("x is the observation, so it cannot stand in alpha")
    (bounds := probability("alpha", rate)).check("neyman-pearson")
    known = pair.assumptions
    if rate.free_symbols:
        known = known.extended([*domain_of(rate), *bounds.relations()])
        rate = unrestricted(rate)

    def compute() -> Found | None:
        test = balanced_test(pair, Balance(S.One, S.Zero, -rate))
        if test.threshold is S.Zero and is_positive(spare := rate - test.false_alarm):
            test = test.randomized(divide(spare, 1 - test.false_alarm))  # the rest of alpha goes where f₂ is 0
        return test, {
            "false_alarm": rate,
            "detection": S.One if test.threshold is S.Zero else test.chance(1, 1),
            "boundaries": test.boundaries(),
            "ratio_threshold": tidy(test.threshold),
            "randomization": test.randomization,
        }

    cases = cases_of(pair, compute, known if rate.free_symbols else None)
    # A test that ignores the observation detects with the probability alpha.
    spans = {"detection": (rate, S.One), "ratio_threshold": NOT_NEGATIVE, "randomization": PROBABILITY}
    return NeymanPearson(**each_held_to(spans, answer_fields(pair, cases, known)))
