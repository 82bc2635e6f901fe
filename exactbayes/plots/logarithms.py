"""A vertical axis for positive numbers, which are given by their logarithms and may be far beyond floats."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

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
        return self.high - self.low < 1.3 and not self.holds_exponents

    def heights(self, logs: Floats) -> Floats:
        """Infinite logarithms leave gaps."""
        logs = np.where(np.isfinite(logs), logs, np.nan)
        return logs if self.holds_exponents else 10 ** np.clip(logs, -300, 300)

    def apply(self, axes: Axes) -> None:
        if self.is_linear:
            low, high = 10**self.low, 10**self.high
            pad = 0.07 * (high - low) if high - low > 1e-12 * high else high / 2
            axes.set_ylim(0 if low < high / 3 else low - pad, high + pad)
            return
        pad = 0.05 * (self.high - self.low)
        if self.holds_exponents:
            pad = max(pad, 1, 1e-12 * abs(self.high))
            axes.set_ylim(self.low - pad, self.high + pad)
            axes.yaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
            axes.yaxis.set_major_formatter(FuncFormatter(lambda exponent, _: _power_of_ten(exponent)))
        else:
            axes.set_ylim(10 ** (self.low - pad), 10 ** (self.high + pad))
            axes.set_yscale("log")
            axes.yaxis.set_minor_formatter(NullFormatter())


def _power_of_ten(exponent: float) -> str:
    figures, _, zeros = f"{exponent:.12e}".partition("e")
    if int(zeros) < 12:
        return f"$10^{{{round(exponent)}}}$"
    return rf"$10^{{{figures.rstrip('0').rstrip('.')} \times 10^{{{int(zeros)}}}}}$"
