"""The outcomes that several distributions have between them. An outcome is a number, a name, or a tuple of those."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol

from sympy import Expr, S

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.symbolic.ordering import ranked
from exactbayes.symbolic.printing.forms import to_text


class HasOutcomes(Protocol):
    """What is needed here of a distribution."""

    def outcomes(self) -> Sequence[Any] | None:
        """All observations that may occur, if they are finitely many."""

    def labels(self) -> Iterator[str]:
        """The outcomes that are names."""


def labels_of(distributions: Sequence[HasOutcomes]) -> dict[str, None]:
    """The outcomes of any of the distributions that are names, as an ordered set."""
    return dict.fromkeys(label for distribution in distributions for label in distribution.labels())


def common_outcomes(distributions: Sequence[HasOutcomes]) -> Sequence[Any] | None:
    """The union of the distributions' outcomes, with numbers in ascending order; None unless all are finite."""
    listings = [distribution.outcomes() for distribution in distributions]
    finite = [outcomes for outcomes in listings if outcomes is not None]
    if len(finite) < len(listings):
        return None
    if all(isinstance(outcomes, range) and outcomes == finite[0] for outcomes in finite):
        return finite[0]
    if sum(map(len, finite)) > limits.ROWS:
        raise LimitError(f"there are more than {limits.ROWS} outcomes to list, the limit")
    return distinct_outcomes(exact_outcome(outcome) for outcomes in finite for outcome in outcomes)


def exact_outcome(outcome: Any) -> Any:
    """The outcome, with a Python int (as a `range` gives) made a SymPy one."""
    return S(outcome) if isinstance(outcome, int) else outcome


def distinct_outcomes(outcomes: Iterable[Any]) -> list[Any]:
    """Each outcome once, however its numbers are written: log(4) is 2 log(2). Plain numbers are in ascending order."""
    listed = list(dict.fromkeys(outcomes))
    if all(isinstance(outcome, Expr) for outcome in listed):
        ascending, _ = ranked(listed)
        return ascending

    vectors = [outcome if isinstance(outcome, tuple) else (outcome,) for outcome in listed]
    numbers = []
    for column in zip(*vectors, strict=False):
        values = list(dict.fromkeys(column))
        _check_names_are_no_numbers(values)
        numbers += [value for value in values if isinstance(value, Expr)]
    if all(number.is_Rational for number in numbers):
        return listed

    ascending, rank = ranked(numbers)

    def canonical(outcome: Any) -> Any:
        """The outcome with one spelling for each number."""
        if isinstance(outcome, tuple):
            return tuple(map(canonical, outcome))
        return ascending[rank[outcome]] if isinstance(outcome, Expr) else outcome

    return list(dict.fromkeys(map(canonical, listed)))


def _check_names_are_no_numbers(values: Sequence[Any]) -> None:
    """Refuse a feature whose outcomes include a name and a number that are written alike, such as "1" and 1."""
    names = {value.strip() for value in values if isinstance(value, str)}
    if not names:
        return
    for number in (S(value) for value in values if not isinstance(value, str)):
        clashes = names & {to_text(number), to_text(number, decimals=True)}
        if clashes:
            raise InputError(
                f"the outcome {min(clashes)} is a name in one place and a number in another; use one of the two"
            )
