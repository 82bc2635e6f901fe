"""What all figures share: the page with its title, legend and caption, the palette, and the text of labels."""

import io
import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.text import Text

from exactbayes.symbolic.printing.forms import decimal_latex
from exactbayes.symbolic.value import Value

Style = dict[str, Any]  # keyword arguments for matplotlib
LegendEntry = tuple[Artist, str]

PAGE_WIDTH = 7.0  # inches
AXES_WIDTH = 440  # points, roughly
SMALL_FONT = 9  # points
INK, GREY = "#222222", "#777777"
MOST_IN_LEGEND = 24
TICK_STEPS = (1, 2, 5, 10)

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe and Ito's
_DASHES = ("-", (0, (5, 1.6)), (0, (5, 1.4, 1, 1.4)), (0, (1, 1.2)))
_MARKERS = "os^Dv"
_LONGEST_NAME = 28  # characters
_LINE_HEIGHT = 0.21  # inches, of the legend or the caption
_CAPTION: Style = {"ha": "center", "va": "top", "size": SMALL_FONT, "color": INK, "linespacing": 1.4}
_LEGEND: Style = {
    "loc": "lower center",
    "frameon": False,
    "fontsize": SMALL_FONT,
    "handlelength": 2.6,
    "columnspacing": 1.4,
    "borderaxespad": 0,
}


class Page(Figure):
    """A matplotlib figure that shows itself in Jupyter without pyplot. Its sizes are in inches."""

    def __init__(self, height: float = 4.0, width: float = PAGE_WIDTH, **options: Any) -> None:
        super().__init__(**{"figsize": (width, height), "layout": "constrained", **options})

    def rendered(self, file_format: str, dpi: int = 150) -> bytes:
        """The bytes of an image file, in a format such as "png"."""
        file = io.BytesIO()
        self.savefig(file, format=file_format, dpi=dpi)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        """The image that Jupyter shows."""
        return self.rendered("png", dpi=100)

    def finish(self, title: str | None, caption: Iterable[str], entries: Sequence[LegendEntry]) -> None:
        """Put the title above, and the legend and the caption's sentences below, and make room for them."""
        self._add_title(title or "")
        legend_rows = self._add_legend(entries)
        lines = _caption_lines(caption, self.get_figwidth() * 74)
        height = self.get_figheight() + _LINE_HEIGHT * (legend_rows + len(lines))
        self.set_figheight(height)
        under_legend = _LINE_HEIGHT * (len(lines) + 0.3) / height
        under_axes = _LINE_HEIGHT * (len(lines) + legend_rows + 0.5) / height
        self.text(0.5, under_legend, "\n".join(lines), _CAPTION, gid="caption")
        for legend in self.legends:
            legend.set_bbox_to_anchor((0.5, under_legend))
        self.set_layout_engine("constrained", rect=(0, under_axes, 1, 1 - under_axes), w_pad=0.07, h_pad=0.07)
        for text in self.findobj(Text):  # whatever the user's settings, no name reaches TeX
            text.set(usetex=False, parse_math=True)

    def _add_title(self, title: str) -> None:
        """Add the title in at most two lines. It is blank if the font lacks one of its letters."""
        letters = int(self.get_figwidth() * 10)
        lines = textwrap.wrap(" ".join(title.split()), letters, max_lines=2, placeholder="…")
        if lines:
            heading = "\n".join(literal_label(line, "", letters) for line in lines)
            self.suptitle(heading if _has_glyphs("".join(lines)) else "")

    def _add_legend(self, entries: Sequence[LegendEntry]) -> int:
        """Add a legend, unless it would be empty or crowded, and return the number of its rows."""
        if not 0 < len(entries) <= MOST_IN_LEGEND:
            return 0
        handles, labels = zip(*entries, strict=True)
        column_width = max(map(text_width, labels)) + 40
        most_columns = max(1, int(self.get_figwidth() * 66 // column_width))
        rows = math.ceil(len(labels) / most_columns)
        # Each is named afterwards, since matplotlib hides labels that start with an underscore.
        legend = self.legend(handles, [" "] * len(labels), ncols=math.ceil(len(labels) / rows), **_LEGEND)
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
        return rows


def _caption_lines(sentences: Iterable[str], width: float) -> list[str]:
    """The sentences, as many to a line as fit in the width."""
    lines: list[str] = []
    for sentence in filter(None, sentences):
        if lines and text_width(f"{lines[-1]} {sentence}") < width:
            lines[-1] += f" {sentence}"
        else:
            lines.append(sentence)
    return lines


def tidy_axes(axes: Axes) -> Axes:
    """The same axes, with small tick labels and no frame at the top or the right."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=SMALL_FONT)
    return axes


def palette_colour(index: int) -> str:
    """The colour of the class or curve with this index."""
    return _COLOURS[index % len(_COLOURS)]


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    """Red, green and blue of strength * colour + (1 - strength) * white."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


def line_style(index: int) -> Style:
    """The colour and the dashes of the curve with this index. Neighbouring indices differ in both."""
    return {"color": palette_colour(index), "linestyle": _DASHES[index % len(_DASHES)], "linewidth": 1.6}


def marker_style(index: int) -> Style:
    """The shape and size of the dots on the curve with this index."""
    return {"marker": _MARKERS[index % len(_MARKERS)], "markersize": 4}


def _has_glyphs(text: str) -> bool:
    """Whether the default font can draw every character of the text."""
    font = get_font(findfont(FontProperties()))
    return all(font.get_char_index(ord(letter)) for letter in text)


def literal_label(text: str, fallback: str, longest: int = _LONGEST_NAME) -> str:
    """A user's words as a label: shortened, and escaped so as not to be read as mathematics.

    It is `fallback` if the font cannot draw one of the characters.
    """
    text = " ".join(text.split())
    if len(text) > longest:
        text = text[: longest - 1].rstrip() + "…"
    return text.replace("$", r"\$") if _has_glyphs(text) else fallback


def text_width(label: str) -> float:
    """The width of a label in the small font, roughly, in points. A LaTeX command counts as one letter."""
    one_letter_commands = re.sub(r"\\[a-z]+", "w", label)
    visible = re.sub(r"[${}^_]|\\[, ]", "", one_letter_commands)
    return 0.62 * SMALL_FONT * len(visible)


def proved_decimal(value: Value, digits: int = 4) -> str:
    """The correctly rounded decimal, for use between dollar signs."""
    return decimal_latex(value.decimal(digits))


def equals_decimal(value: Value, digits: int = 4) -> str:
    """The correctly rounded decimal after its relation: = if it is the value itself, and otherwise ≈."""
    decimal, is_exact = value.rounded(digits)
    relation = "=" if is_exact else r"\approx"
    return f"{relation} {decimal_latex(decimal)}"
