"""Asking a question of the catalogue, and naming the values in its answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any

from exactbayes.decisions.problem import Problem
from exactbayes.documents.equations import Detail
from exactbayes.questions.catalogue import Question, Reported
from exactbayes.values.value import Value


@dataclass(frozen=True)
class Entry:
    """One value of an answer. It is None where it does not exist, as a ratio of 0 to 0 does not."""

    name: str
    value: Value | None
    reported: Reported | None = None
    indices: tuple[int, ...] = ()  # from 1

    def detail(self, asked: Detail) -> Detail:
        """A count is printed whole, whatever the digits."""
        return replace(asked, places=0) if self.name == "sample_size" else asked

    def label(self, problem: Problem) -> str:
        if self.reported is None:
            return self.name
        places = zip(self.reported.indices, self.indices, strict=True)
        return self.reported.label.format(
            **{letter: index if letter == "k" else problem.actions[index - 1] for letter, index in places}
        )


@dataclass(frozen=True)
class Answer:
    """`result` is what the question's function returned. It may have `decide`, `regions` and `notes`."""

    problem: Problem
    entries: tuple[Entry, ...]
    result: Any = None


@cache
def _function(path: str) -> Callable[..., Any]:
    function: Callable[..., Any] = resolve_name(path)
    return function


def ask(question: Question, problem: Problem, **options: Any) -> Answer:
    """Options that the question does not take are ignored."""
    taken = {name: options[name] for name in question.options if options.get(name) is not None}
    result = _function(question.function)(problem, **taken)
    entries = (
        Entry(indexed_name(reported.name, indices), value, reported, indices)
        for reported in question.values
        for indices, value in _flattened(getattr(result, reported.attribute), ())
    )
    return Answer(problem, tuple(entries), result)


def indexed_name(name: str, indices: tuple[int, ...]) -> str:
    return f"{name}[{','.join(map(str, indices))}]" if indices else name


def _flattened(part: Any, indices: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Value | None]]:
    if isinstance(part, tuple):
        for index, item in enumerate(part, 1):
            yield from _flattened(item, (*indices, index))
    else:
        yield indices, part
