"""The least count of draws, shown by the errors on either side of the target."""

from collections.abc import Iterator
from dataclasses import replace

from exactbayes.derivations.sheet import Sheet, together
from exactbayes.derivations.steps import Step
from exactbayes.typesetting.blocks import Link, joined
from exactbayes.typesetting.notation import named, say, typeset


def sample_size(sheet: Sheet) -> Iterator[Step]:
    found, target = sheet.result("sample-size"), sheet.problem.read(sheet.options["target"])
    count = found.sample_size.expression
    sentence = say(
        "Let $e_B(n)$ be the Bayes error with $n$ draws. A draw can always be ignored, so it never rises with $n$, and "
        "bisection finds where it reaches the target {}:",
        target,
    )
    rows = []
    for size, error, relation in ((count - 1, found.error_before, ">"), (count, found.error, "<=")):
        if error is not None:
            row = sheet.equation(named(f"e_B({size})", error.expression), value=error, is_bare=True)
            rows.append(replace(row, links=(*row.links, Link(relation, typeset(target)))))
    yield Step(sentence, together(rows))
    yield Step(say("The least sample size is therefore {}.", joined("n = ", typeset(count))))


def foreword(sheet: Sheet) -> Iterator[Step]:
    """For a sheet that works out the error at the size that was found."""
    sentence = (
        "The aim is the least $n$ with an error of at most {}. The last section shows that it is {}, and the error is "
        "first worked out for that $n$."
    )
    yield Step(
        say(sentence, sheet.problem.read(sheet.options["target"]), sheet.result("sample-size").sample_size.expression)
    )
