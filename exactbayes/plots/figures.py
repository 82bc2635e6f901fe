"""`plot`: a problem as a matplotlib figure. Floats draw the curves, but each number printed on them is proved."""

from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Distribution, Kind, common_outcomes
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing.containers import in_any_order
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.questions.judged import command_of

if TYPE_CHECKING:
    from exactbayes.plots.canvas import Page

# The options that each kind takes.
KINDS = {
    "densities": ("between",),
    "ratio": ("between",),
    "posteriors": ("between",),
    "roc": ("between", "alpha"),
    "sweep": ("columns", "sweep", "at", "alpha", "target", "between"),
}
_ON_THE_LINE = {"densities": "densities:densities", "ratio": "odds:ratio", "posteriors": "odds:posteriors"}


def require_matplotlib() -> None:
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
    """A matplotlib `Figure`, made without pyplot. Save it with its `savefig`.

    The kinds are "densities" (for two features, the regions and contours), "ratio", "posteriors", "roc" and "sweep".
    `between` keeps just two classes, and `alpha` marks the Neyman-Pearson test on the ROC curve. A sweep takes what
    `table` does, and draws the `columns` against the last range; a point that fails leaves a gap and a warning.

    The densities come with the rule that `risk` judges, or with that of another `question`, such as "minimax".
    """
    options = {"between": between, "alpha": alpha, "at": at, "target": target}
    check_options(kind, {**options, "columns": columns, "sweep": sweep}, question)
    require_matplotlib()
    if kind == "sweep":
        from exactbayes.plots.sweeps import swept

        return swept(problem, () if columns is None else in_any_order(columns, "columns"), sweep, options)
    from exactbayes.plots.choosing import subject_of

    subject = subject_of(problem, command_of(question) if question else None, options)
    if kind == "roc":
        from exactbayes.plots.roc import roc

        return roc(subject, alpha)
    page: Page = resolve_name(f"exactbayes.plots.{_drawer(subject.problem, kind)}")(subject)
    return page


def check_options(kind: str, options: Mapping[str, Any], question: str | None = None) -> None:
    if kind not in KINDS:
        raise InputError(f"the kind of plot is '{kind}'; it must be one of {', '.join(KINDS)}")
    if question and kind != "densities":
        raise InputError(f"--kind {kind} takes no question; that is for --kind densities")
    for name, value in options.items():
        if value is not None and question:
            if name == "at" or name not in QUESTIONS[command_of(question)].options:
                raise InputError(f"a plot of the rule of {question} takes no {name}; leave it out")
        elif value is not None and name not in KINDS[kind]:
            kinds = " or ".join(other for other, taken in KINDS.items() if name in taken)
            raise InputError(f"--kind {kind} takes no {name}; that is for --kind {kinds}")


def _drawer(problem: Problem, kind: str) -> str:
    """Two features that the plane cannot show are drawn as one table, if their outcomes can be listed."""
    dimension = problem.stated_likelihoods[0].dimension
    if problem.statistic and problem.rule:  # the rule is written in the statistic
        return _ON_THE_LINE[kind]
    if dimension == 2 and kind == "densities" and not any(map(_holds_table, problem.stated_likelihoods)):
        return "plane:plane"
    if problem.kind is not Kind.SEVERAL or (dimension == 2 and common_outcomes(problem.likelihoods) is not None):
        return _ON_THE_LINE[kind]
    if dimension != 2:
        raise CannotTell(f"{dimension} features cannot be drawn, only one or two; --kind roc and --kind sweep take any")
    if kind == "densities":
        raise CannotTell("a table beside a feature with endless outcomes cannot be drawn; number its outcomes instead")
    raise CannotTell(f"--kind {kind} needs one feature; for two, --kind densities draws the regions")


def _holds_table(likelihood: Distribution) -> bool:
    parts = getattr(likelihood, "components", ()) or getattr(likelihood, "factors", ())
    return likelihood.kind is Kind.TABLE or any(map(_holds_table, parts))
