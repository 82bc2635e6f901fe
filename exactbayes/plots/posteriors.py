"""The figure of the posteriors P(ω_i | x) of one feature."""

from collections.abc import Sequence

import numpy as np

from exactbayes.plots.canvas import Page
from exactbayes.plots.captions import region_sentences
from exactbayes.plots.floats import log_column
from exactbayes.plots.frames import add_axes_row, grey_region_entries
from exactbayes.plots.panels import Panel
from exactbayes.plots.plotted import PlottedProblem


def posteriors_figure(plotted: PlottedProblem, panels: Sequence[Panel]) -> Page:
    """The figure with a curve π_i p(x | ω_i) / Σ_j π_j p(x | ω_j) for each class.

    Each of the `panels` is one unbroken part of the horizontal axis, with the log-likelihoods on it.
    """
    page = Page()
    row = add_axes_row(page, plotted, panels, of_densities=False)
    for axes, panel in zip(row, panels, strict=True):
        log_joint = panel.relative + log_column(plotted.problem.priors)
        with np.errstate(invalid="ignore"):  # an impossible observation leaves a gap
            posteriors = np.exp(log_joint - np.logaddexp.reduce(log_joint))
        lines = []
        for index, heights in enumerate(posteriors):
            style = panel.curve_style(plotted.class_indices[index])
            lines += axes.plot(panel.positions, heights, gid=f"class {index + 1}", **style)
    row[0].set(ylim=(-0.03, 1.04), ylabel=rf"$P(\omega_i \mid {plotted.letter})$")
    entries = [*plotted.class_entries(lines), *grey_region_entries(plotted, row)]
    page.finish(plotted.problem.title, region_sentences(plotted), entries)
    return page
