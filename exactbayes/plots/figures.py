"""`plot`: a problem as a matplotlib figure. This file checks the request, and can be imported without matplotlib."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from exactbayes.catalogue import QUESTIONS
from exactbayes.decisions.problem import Problem
from exactbayes.errors import InputError
from exactbayes.questions.judged import command_of

if TYPE_CHECKING:
    from exactbayes.plots.canvas import Page

_OPTIONS_OF_KINDS = {
    "densities": ("between",),
    "ratio": ("between",),
    "posteriors": ("between",),
    "roc": ("between", "alpha"),
    "sweep": ("columns", "sweep", "at", "alpha", "target", "between"),
}


def require_matplotlib() -> None:
    """Say how to install matplotlib, if it is missing."""
    if find_spec("matplotlib") is None:
        raise InputError(
            'plots need matplotlib: run `pip install matplotlib`, or `pip install ".[plot]"` in a checkout'
        )


def plot(
    problem: Problem,
    kind: str = "densities",
    *,
    question: str | None = None,
    between: str | Iterable[str | int] | None = None,
    alpha: Any = None,
    columns: str | Iterable[str] | None = None,
    sweep: Mapping[str, Any] | None = None,
    at: Any = None,
    target: Any = None,
) -> "Page":
    """A figure of the problem, as a matplotlib `Figure` that is made without pyplot. Save it with its `savefig`.

    The kinds are "densities" (for two features, the regions and contours), "ratio", "posteriors", "roc" and "sweep".
    `between` keeps just two classes, and `alpha` marks the Neyman-Pearson test on the ROC curve. A sweep takes the
    arguments of `table`: it draws the `columns`, such as "error", against the last of the parameter ranges in `sweep`.
    A point that fails leaves a gap and a warning.

    The densities come with the user's rule if there is one, and otherwise the rule of least risk; or with the rule of
    another `question`, such as "minimax".
    """
    options = {"between": between, "alpha": alpha, "at": at, "target": target}
    check_plot_options(kind, {**options, "columns": columns, "sweep": sweep}, question)
    require_matplotlib()
    from exactbayes.plots.drawing import draw  # it imports matplotlib, which is optional

    return draw(problem, kind, command_of(question) if question else None, columns, sweep, options)


def check_plot_options(kind: str, options: Mapping[str, object], question: str | None = None) -> None:
    """Refuse an unknown kind, and an option that is not None but that the kind, or the question, does not take."""
    if kind not in _OPTIONS_OF_KINDS:
        raise InputError(f"the kind of plot is '{kind}'; it must be one of {', '.join(_OPTIONS_OF_KINDS)}")
    if question and kind != "densities":
        raise InputError(f"--kind {kind} takes no question; that is for --kind densities")
    for name, value in options.items():
        if value is None:
            continue
        if question:
            _check_option_of_question(name, question)
        elif name not in _OPTIONS_OF_KINDS[kind]:
            kinds = " or ".join(other for other, taken in _OPTIONS_OF_KINDS.items() if name in taken)
            raise InputError(f"--kind {kind} takes no {name}; that is for --kind {kinds}")


def _check_option_of_question(name: str, question: str) -> None:
    """Refuse an option that has no bearing on the question's rule. The observation `at` is always refused."""
    if name == "at" or name not in QUESTIONS[command_of(question)].options:
        raise InputError(f"a plot of the rule of {question} takes no {name}; leave it out")
