"""Asking a question of the catalogue, and naming the values in its answer."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from pkgutil import resolve_name
from typing import Any

from exactbayes.decisions.problem import Problem
from exactbayes.errors import CannotTell
from exactbayes.questions.catalogue import Question, Reported
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.equations import Detail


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
    return Answer(problem, _entries(result, question.values), result)


def _entries(result: Any, values: Iterable[Reported]) -> tuple[Entry, ...]:
    return tuple(
        Entry(indexed_name(reported.name, indices), value, reported, indices)
        for reported in values
        for indices, value in _flattened(getattr(result, reported.attribute), ())
    )


def narrowed(answer: Answer, question: Question, name: str, indices: tuple[int, ...]) -> Answer:
    """The answer to a lazy question, with only the values of this name worked out."""
    entries = _entries(answer.result, (reported for reported in question.values if reported.name == name))
    if reason := answer.result.left_out.get(indexed_name(name, indices)):
        raise CannotTell(f"{indexed_name(name, indices)}: {reason}")
    return replace(answer, entries=entries)


def provable_part(answer: Answer, detail: Detail) -> Answer:
    """The answer to a lazy question, less the values whose digits cannot be proved in this detail."""

    def kept(entry: Entry) -> Entry:
        try:
            if entry.value is not None and not entry.value.is_symbolic:
                entry.value.decimal(detail.digits, places=detail.places)
        except CannotTell as failure:
            answer.result.left_out[entry.name] = str(failure)
            return replace(entry, value=None)
        return entry

    entries = tuple(map(kept, answer.entries))
    if all(entry.value is None for entry in entries):
        raise CannotTell(next(iter(answer.result.left_out.values())))
    return replace(answer, entries=entries)


def indexed_name(name: str, indices: tuple[int, ...]) -> str:
    return f"{name}[{','.join(map(str, indices))}]" if indices else name


def _flattened(part: Any, indices: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Value | None]]:
    if isinstance(part, tuple):
        for index, item in enumerate(part, 1):
            yield from _flattened(item, (*indices, index))
    else:
        yield indices, part
