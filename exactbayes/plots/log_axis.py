"""A vertical axis for positive numbers, which are given by their decimal logarithms and may be far beyond floats."""

import math
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, NullLocator

from exactbayes.plots.canvas import TICK_STEPS
from exactbayes.plots.floats import Floats

_MOST_DECADES = 200  # that matplotlib's own logarithmic axis is trusted with
_FEW_DECADES = 7  # an axis with fewer has minor ticks


@dataclass(frozen=True)
class LogAxis:
    """The axis from 10^low to 10^high, which is usually logarithmic.

    It is linear if the two ends are close. If floats cannot hold the numbers, their logarithms are plotted instead.
    """

    low: float
    high: float

    @property
    def holds_exponents(self) -> bool:
        """Whether a number is drawn at its logarithm, on an axis that matplotlib takes for linear."""
        return max(-self.low, self.high) > _MOST_DECADES

    def heights(self, logs: Floats) -> Floats:
        """Where to draw the numbers with these logarithms. An infinite logarithm leaves a gap."""
        logs = np.where(np.isfinite(logs), logs, np.nan)
        return logs if self.holds_exponents else 10 ** np.clip(logs, -300, 300)

    def apply(self, axes: Axes) -> None:
        """Set the scale, the limits and the ticks."""
        if self.high - self.low < 1.2 and not self.holds_exponents:
            self._apply_linear(axes)
        else:
            self._apply_logarithmic(axes)

    def _apply_linear(self, axes: Axes) -> None:
        """Set up a linear axis, which starts at 0 unless that would squeeze the numbers."""
        low, high = 10**self.low, 10**self.high
        pad = 0.07 * (high - low) if high - low > 1e-12 * high else high / 2
        axes.set_ylim(0 if low < high / 3 else low - pad, high + pad)
        axes.ticklabel_format(axis="y", useOffset=False, style="plain")
        if not -4 < self.high < 6:  # each label carries its own power of ten
            axes.yaxis.set_major_formatter(lambda tick, _: f"${_scientific_latex(tick)}$")

    def _apply_logarithmic(self, axes: Axes) -> None:
        """Set up an axis that is evenly spaced in the logarithm."""
        pad = 0.05 * (self.high - self.low)
        if self.holds_exponents:
            pad = max(pad, 1, 1e-12 * abs(self.high))
        low, high = self.low - pad, self.high + pad
        axes.set_ylim(*self.heights(np.array([low, high])))
        if not self.holds_exponents:
            axes.set_yscale("log")
            axes.yaxis.set_minor_locator(LogLocator(subs="auto") if high - low < _FEW_DECADES else NullLocator())
            axes.yaxis.set_minor_formatter(NullFormatter())
        ticks = {exponent: label for exponent, label in _tick_labels(low, high).items() if low <= exponent <= high}
        axes.set_yticks(self.heights(np.array(list(ticks))), list(ticks.values()))


def _tick_labels(low: float, high: float) -> dict[float, str]:
    """The label of each tick by its logarithm: powers of ten, or plain numbers for a few decades near 1."""
    exponents = np.asarray(MaxNLocator(8, integer=True, min_n_ticks=1, steps=TICK_STEPS).tick_values(low, high))
    if high - low < _FEW_DECADES:
        exponents = np.unique(np.r_[math.floor(low), exponents].round())
    if high - low < 4 and low > -4 and high < 4:
        steps = (1, 2, 5) if high - low < 2.6 else (1,)
        numbers = [step * 10.0**exponent for exponent in exponents for step in steps]
        return {math.log10(number): f"{number:g}" for number in numbers}
    return {exponent: _power_of_ten_label(exponent) for exponent in exponents}


def _power_of_ten_label(exponent: float) -> str:
    """10^exponent, with a huge exponent itself in scientific notation."""
    if abs(exponent) < 1e15:
        return f"$10^{{{round(exponent)}}}$" if exponent else "1"
    return f"$10^{{{_scientific_latex(exponent)}}}$"


def _scientific_latex(tick: float) -> str:
    """The number as m × 10^k."""
    if not tick:
        return "0"
    mantissa, _, exponent = f"{tick:.13e}".partition("e")
    return rf"{mantissa.rstrip('0').rstrip('.')} \times 10^{{{int(exponent)}}}"
