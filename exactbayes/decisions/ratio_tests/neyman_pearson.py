"""The question `neyman-pearson`: the most powerful test at a given false-alarm rate. The first class is the null."""

from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.analysis.terms import X
from exactbayes.decisions.case_values import NOT_NEGATIVE, PROBABILITY, cases_of, with_spans
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.ratio_tests.answer import RatioTestAnswer
from exactbayes.decisions.ratio_tests.search import balanced_test
from exactbayes.decisions.ratio_tests.threshold_tests import Balance, SolvedTest, answer_fields, two_classes
from exactbayes.distributions.parameters import probability
from exactbayes.errors import InputError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import divide
from exactbayes.symbolic.domains import domain_of, unrestricted
from exactbayes.symbolic.signs.proved import is_positive
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value


@dataclass(frozen=True, kw_only=True)
class NeymanPearson(RatioTestAnswer):
    """The test that takes the second class where f₂ / f₁ exceeds `ratio_threshold`, with its two rates."""

    command = "neyman-pearson"

    false_alarm: Value  # P(decide the second class | the first)
    detection: Value  # P(decide the second class | the second)
    ratio_threshold: Value


def neyman_pearson(problem: Problem, alpha: object = None) -> NeymanPearson:
    """The test that detects the second class most often, of those whose false-alarm rate is `alpha`.

    `alpha` may be a symbol. Priors and losses play no part.
    """
    pair = two_classes(problem, "neyman-pearson", keep_loss=False)
    if alpha is None:
        raise InputError("give the false-alarm rate with --alpha, such as 0.05 or a symbol")
    rate = as_parameter(problem.read(alpha))
    if X in rate.free_symbols:
        raise InputError("x is the observation, so it cannot stand in alpha")
    is_probability = probability("alpha", rate)
    is_probability.check("neyman-pearson")
    known = pair.assumptions
    if rate.free_symbols:
        known = known.extended([*domain_of(rate), *is_probability.relations()])
        rate = unrestricted(rate)
    cases = cases_of(pair, lambda: _most_powerful(pair, rate), known if rate.free_symbols else None)
    # A test that ignores the observation detects with the probability alpha.
    spans = {"detection": (rate, S.One), "ratio_threshold": NOT_NEGATIVE, "randomization": PROBABILITY}
    return NeymanPearson(problem=problem, **with_spans(spans, answer_fields(pair, cases, known)))


def _most_powerful(problem: Problem, rate: Expr) -> SolvedTest | None:
    """The likelihood-ratio test whose false-alarm rate is `rate`, and the formulas for `NeymanPearson`'s fields."""
    test = balanced_test(problem, Balance(S.One, S.Zero, -rate))
    if test.threshold is S.Zero:
        spare = rate - test.false_alarm
        if is_positive(spare):  # the rest of alpha goes where f₂ is 0
            test = test.randomized(divide(spare, 1 - test.false_alarm))
    return test, {
        "false_alarm": rate,
        "detection": S.One if test.threshold is S.Zero else test.chance(1, 1),
        "boundaries": test.boundaries(),
        "ratio_threshold": tidy(test.threshold),
        "randomization": test.randomization,
    }
