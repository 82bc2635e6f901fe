"""Computing the answer to a question, such as the Bayes error, by the function that `catalogue` names for it."""

from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name
from typing import Any

from exactbayes.catalogue import Question
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.problem import Problem


def ask(question: Question, problem: Problem, **options: object) -> Answer:
    """The answer, with all its values worked out. Options that the question does not take are ignored."""
    answer = ask_lazily(question, problem, **options)
    _ = answer.entries
    return answer


def ask_lazily(question: Question, problem: Problem, **options: object) -> Answer:
    """The answer, which may work out a value only when it is read."""
    taken = {name: options[name] for name in question.options if options.get(name) is not None}
    answer: Answer = catalogue_function(question.function)(problem, **taken)
    return answer


@cache
def catalogue_function(path: str) -> Callable[..., Any]:
    """The function that the catalogue names as "module:function"."""
    function: Callable[..., Any] = resolve_name(path)
    return function
