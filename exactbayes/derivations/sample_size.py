"""The section on the least sample size n at which e_B(n), the Bayes error with n independent draws, meets a target."""

from collections.abc import Iterator
from dataclasses import replace

from exactbayes.decisions.sample_size import SampleSize
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.phrases import one_display
from exactbayes.derivations.steps import Step
from exactbayes.typesetting.blocks import Link, joined
from exactbayes.typesetting.notation import named, say, typeset


def sample_size_steps(context: DerivationContext) -> Iterator[Step]:
    """e_B(n - 1) > target ≥ e_B(n), which shows that n is the least."""
    answer, target = context.answer(SampleSize), context.problem.read(context.options["target"])
    n = answer.sample_size.expression
    sentence = say(
        "Let $e_B(n)$ be the Bayes error with $n$ draws. A draw can always be ignored, so it never rises with $n$, and "
        "bisection finds where it reaches the target {}:",
        target,
    )
    rows = []
    for size, error, relation in ((n - 1, answer.error_before, ">"), (n, answer.error, "<=")):
        if error is not None:
            row = context.writer.equation(named(f"e_B({size})", error.expression), value=error, omits_exact=True)
            rows.append(replace(row, links=(*row.links, Link(relation, typeset(target)))))
    yield Step(sentence, one_display(rows))
    yield Step(say("The least sample size is therefore {}.", joined("n = ", typeset(n))))


def context_at_sample_size(context: DerivationContext) -> DerivationContext:
    """A copy of the context with n set to the sample size that was found, and with the question "error" added.

    The derivation first works out the error at that n, and then shows that n is the least.
    """
    problem = context.problem.given(n=context.answer(SampleSize).sample_size.expression)
    sized = DerivationContext.of(problem, ["error", *context.commands], context.options, context.writer.detail)
    sized.answers.update(context.answers)
    return sized


def sample_size_foreword(context: DerivationContext) -> Iterator[Step]:
    """Why the derivation starts from the n that it ends with."""
    sentence = (
        "The aim is the least $n$ with an error of at most {}. The last section shows that it is {}, and the error is "
        "first worked out for that $n$."
    )
    target = context.problem.read(context.options["target"])
    yield Step(say(sentence, target, context.answer(SampleSize).sample_size.expression))
