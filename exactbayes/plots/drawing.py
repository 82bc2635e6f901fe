"""Which figure draws a problem. This is the one place where that depends on the sample space.

A figure of one feature is drawn from *panels*: each is one unbroken part of the horizontal axis, with the likelihoods
and regions on it. A *table* is a panel whose outcomes stand side by side under their names.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.decisions.spaces.table import TableSpace
from exactbayes.decisions.spaces.unobserved import GivenSpace, UnobservedSpace
from exactbayes.decisions.spaces.vectors import VectorSpace
from exactbayes.errors import CannotTell
from exactbayes.parsing.containers import in_any_order
from exactbayes.plots.canvas import Page
from exactbayes.plots.choosing import plotted_for
from exactbayes.plots.densities import densities_figure
from exactbayes.plots.line_panels import line_panels
from exactbayes.plots.panels import Panel
from exactbayes.plots.plane import plane_figure
from exactbayes.plots.plotted import PlottedProblem
from exactbayes.plots.posteriors import posteriors_figure
from exactbayes.plots.ratios import ratio_figure
from exactbayes.plots.roc import roc_figure
from exactbayes.plots.sweeps import sweep_figure
from exactbayes.plots.table_panels import table_panel

_FIGURES_OF_PANELS = {"densities": densities_figure, "ratio": ratio_figure, "posteriors": posteriors_figure}
_MOST_SCATTERED = 40  # counts that may be drawn as a table


def draw(
    problem: Problem,
    kind: str,
    command: str | None,
    columns: str | Iterable[str] | None,
    ranges: Mapping[str, Any] | None,
    options: Mapping[str, Any],
) -> Page:
    """The figure of this kind, for arguments of `plot` that have been checked."""
    if kind == "sweep":
        return sweep_figure(problem, () if columns is None else in_any_order(columns, "columns"), ranges, options)
    plotted = plotted_for(problem, command, options)
    if kind == "roc":
        return roc_figure(plotted, options["alpha"])
    if kind == "densities" and _fits_the_plane(plotted.problem):
        return plane_figure(plotted)
    for space_class, panels_of in _PANELS.items():
        if isinstance(plotted.problem.space, space_class):
            return _FIGURES_OF_PANELS[kind](plotted, panels_of(plotted, kind))
    raise CannotTell(f"--kind {kind} cannot draw {plotted.problem.space.noun}; --kind roc and --kind sweep take any")


def _is_rule_in_statistic(problem: Problem) -> bool:
    """Whether the user's rule is written in the sufficient statistic of a sample, and so must be drawn against it."""
    return bool(problem.statistic and problem.rule)


def _fits_the_plane(problem: Problem) -> bool:
    """Whether the observation, as the user stated it, is a pair of numbers."""
    if problem.stated_space.dimension != 2 or _is_rule_in_statistic(problem):
        return False
    return not any(likelihood.has_table for likelihood in problem.stated_likelihoods)


def _ordered_panels(plotted: PlottedProblem, kind: str) -> list[Panel]:
    """For a real number or a count, a panel for each interval worth showing; a table if a few counts lie far apart."""
    space = plotted.problem.space
    outcomes = space.outcomes() if space.has_few_outcomes(_MOST_SCATTERED) else None
    if outcomes is not None:
        first, last = outcomes[0], outcomes[-1]
        assert not isinstance(first, str | tuple) and not isinstance(last, str | tuple)
        if int(last) - int(first) > max(30, 4 * len(outcomes)):
            return [table_panel(plotted)]
    return line_panels(plotted, of_densities=kind == "densities")


def _listed_panels(plotted: PlottedProblem, _kind: str) -> list[Panel]:
    """One table of the outcomes."""
    return [table_panel(plotted)]


def _unobserved_panels(plotted: PlottedProblem, _kind: str) -> list[Panel]:
    """A table whose only outcome stands for no observation."""
    return [replace(table_panel(plotted), names=["nothing is observed"])]


def _vector_panels(plotted: PlottedProblem, kind: str) -> list[Panel]:
    """One table, for a rule in a sufficient statistic, or for two features whose outcomes can be listed.

    It serves the vectors that are not drawn in the plane, and refuses any others.
    """
    problem = plotted.problem
    dimension = problem.stated_space.dimension
    if _is_rule_in_statistic(problem) or (dimension == 2 and problem.space.outcomes() is not None):
        return [table_panel(plotted)]
    if dimension != 2:
        raise CannotTell(f"{dimension} features cannot be drawn, only one or two; --kind roc and --kind sweep take any")
    if kind == "densities":
        raise CannotTell("a table beside a feature with endless outcomes cannot be drawn; number its outcomes instead")
    raise CannotTell(f"--kind {kind} needs one feature; for two, --kind densities draws the regions")


# A space that is not listed is refused, unless its densities can be drawn in the plane of two features.
_PANELS: dict[type, Callable[[PlottedProblem, str], list[Panel]]] = {
    OrderedSpace: _ordered_panels,
    TableSpace: _listed_panels,
    VectorSpace: _vector_panels,
    UnobservedSpace: _unobserved_panels,
    GivenSpace: _listed_panels,  # the likelihoods of one observation give no regions, so this raises an error
}
