"""The sentences under a figure. Every number in them is correctly rounded from its exact value."""

from collections.abc import Iterable

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.risk import Risk, risk
from exactbayes.errors import CannotTell
from exactbayes.plots.canvas import equals_decimal, literal_label
from exactbayes.plots.plotted import PlottedProblem


def class_key_sentences(plotted: PlottedProblem, classes: Iterable[int]) -> list[str]:
    """Which named class each symbol stands for, for a figure whose legend does not say so."""
    return [f"{plotted.full_name(index)}." for index in classes if plotted.full_name(index) != plotted.name(index)]


def scope_sentences(plotted: PlottedProblem) -> list[str]:
    """What is left out of the figure, and what is assumed."""
    sentences = []
    if plotted.class_count < len(plotted.whole.names):
        sentences.append(f"Classes other than ${plotted.symbol(0)}$ and ${plotted.symbol(1)}$ are left out.")
    if plotted.whole.statement.shares is None and plotted.class_count > 1 and not plotted.test:
        sentences.append("Priors are equal.")
    return sentences


def statistic_sentences(plotted: PlottedProblem) -> list[str]:
    """The sentence that says what the horizontal axis shows, if that is the sufficient statistic of a sample."""
    statistic = plotted.problem.statistic
    if statistic is None:
        return []
    return [f"Here ${plotted.letter}$ is the {literal_label(statistic.name, 'count', 60)} of the draws."]


def region_sentences(plotted: PlottedProblem) -> list[str]:
    """The caption of a figure with regions but no error: which rule it shows, what it omits, and its variable."""
    if plotted.problem.rule:
        rule = "the given rule"
    else:
        rule = "least risk" if plotted.problem.has_loss else "least error"
    return [f"The regions are those of {rule}.", *scope_sentences(plotted), *statistic_sentences(plotted)]


def error_sentences(plotted: PlottedProblem, *, is_shaded: bool) -> list[str]:
    """The sentences on the error and the risk of the rule that is drawn; none if those cannot be computed.

    A likelihood-ratio test has sentences of its own, and so has a rule in which only two of the actions compete.
    `is_shaded` says whether the figure shades the error.
    """
    if plotted.pair:
        return [f"Only {' and '.join(map(plotted.name, plotted.pair))} compete, by their conditional risks."]
    if plotted.test:
        return [*plotted.test_sentences, "The errors are shaded."] if is_shaded else list(plotted.test_sentences)
    try:
        return _risk_sentences(plotted.problem, risk(plotted.problem), is_shaded)
    except CannotTell:
        return []


def _risk_sentences(problem: Problem, answer: Risk, is_shaded: bool) -> list[str]:
    """The sentences that give the error and, where they apply, the reject rate, the risk and the Bayes risk."""
    shaded, hatched = (" (shaded)", " (hatched)") if is_shaded else ("", "")
    if not (problem.has_loss or problem.rule):
        return [f"Bayes error{shaded} ${equals_decimal(answer.risk)}$."]
    assert answer.rule_error is not None and answer.reject_rate is not None  # the problem has no symbols
    rule = "The given rule" if problem.rule else "The rule of least risk"
    sentences = [f"{rule}: error{shaded} ${equals_decimal(answer.rule_error)}$."]
    if len(problem.actions) > len(problem.names):
        sentences.append(f"Reject rate{hatched} ${equals_decimal(answer.reject_rate)}$.")
    if problem.has_loss:
        sentences.append(f"Risk ${equals_decimal(answer.risk)}$.")
    if answer.bayes_risk is not None:
        least = "Least risk" if problem.has_loss else "Bayes error"
        sentences.append(f"{least} ${equals_decimal(answer.bayes_risk)}$.")
    return sentences
