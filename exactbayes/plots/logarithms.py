"""A vertical axis for positive numbers, which are given by their logarithms and may be far beyond floats."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, NullLocator

from exactbayes.plots.sampling import Floats

_MOST_DECADES = 200  # that matplotlib's own logarithmic axis is trusted with


@dataclass(frozen=True)
class LogAxis:
    """From 10^low to 10^high. It is linear if they are close, and holds the exponents if floats cannot hold them."""

    low: float
    high: float

    @property
    def holds_exponents(self) -> bool:
        return max(-self.low, self.high) > _MOST_DECADES

    @property
    def is_linear(self) -> bool:
        return self.high - self.low < 1.2 and not self.holds_exponents

    def heights(self, logs: Floats) -> Floats:
        """Infinite logarithms leave gaps."""
        logs = np.where(np.isfinite(logs), logs, np.nan)
        return logs if self.holds_exponents else 10 ** np.clip(logs, -300, 300)

    def apply(self, axes: Axes) -> None:
        if self.is_linear:
            low, high = 10**self.low, 10**self.high
            pad = 0.07 * (high - low) if high - low > 1e-12 * high else high / 2
            axes.set_ylim(0 if low < high / 3 else low - pad, high + pad)
            axes.ticklabel_format(axis="y", useOffset=False, style="plain")
            if not -4 < self.high < 6:  # each label carries its own power of ten
                axes.yaxis.set_major_formatter(lambda tick, _: f"${_scientific(tick)}$")
            return
        pad = 0.05 * (self.high - self.low)
        pad = max(pad, 1, 1e-12 * abs(self.high)) if self.holds_exponents else pad
        low, high = self.low - pad, self.high + pad
        exponents: Any = MaxNLocator(8, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]).tick_values(low, high)
        exponents = np.unique(np.r_[math.floor(low), exponents].round()) if high - low < 7 else exponents
        ticks = {exponent: _power_of_ten(exponent) for exponent in exponents}
        if high - low < 4 and low > -4 and high < 4:  # few decades, near 1
            numbers = [
                step * 10.0**exponent for exponent in exponents for step in (1, 2, 5)[: 3 if high - low < 2.6 else 1]
            ]
            ticks = {math.log10(number): f"{number:g}" for number in numbers}
        axes.set_ylim(*self.heights(np.array([low, high])))
        if not self.holds_exponents:
            axes.set_yscale("log")
            axes.yaxis.set_minor_locator(LogLocator(subs="auto") if high - low < 7 else NullLocator())
            axes.yaxis.set_minor_formatter(NullFormatter())
        shown = {exponent: label for exponent, label in ticks.items() if low <= exponent <= high}
        axes.set_yticks(self.heights(np.array(list(shown))), list(shown.values()))


def _power_of_ten(exponent: float) -> str:
    if abs(exponent) < 1e15:
        return f"$10^{{{round(exponent)}}}$" if exponent else "1"
    return f"$10^{{{_scientific(exponent)}}}$"


def _scientific(tick: float) -> str:
    figures, _, zeros = f"{tick:.13e}".partition("e")
    return rf"{figures.rstrip('0').rstrip('.')} \times 10^{{{int(zeros)}}}" if tick else "0"
