"""What all figures share: the page, the palette, and users' words as plain text."""

import io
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

WIDTH = 7.0  # inches
AXES_WIDTH = 440  # points, roughly
SMALL = 9  # points
INK, GREY = "#222222", "#777777"
MOST_IN_LEGEND = 24

_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")  # Okabe and Ito's
_DASHES = ("-", (0, (5, 1.6)), (0, (5, 1.4, 1, 1.4)), (0, (1, 1.2)))
_MARKERS = "os^Dv"
_LONGEST_NAME = 28
_LINE = 0.21  # inches, of the legend or the caption
_CAPTION = {"ha": "center", "va": "top", "size": SMALL, "color": INK, "linespacing": 1.4}
_LEGEND: dict[str, Any] = {
    "loc": "lower center",
    "frameon": False,
    "fontsize": SMALL,
    "handlelength": 2.6,
    "columnspacing": 1.4,
    "borderaxespad": 0,
}


class Page(Figure):
    """A figure that shows itself in Jupyter without pyplot."""

    def __init__(self, height: float = 4.0, width: float = WIDTH, **options: Any) -> None:
        super().__init__(**{"figsize": (width, height), "layout": "constrained", **options})

    def rendered(self, file_format: str, dpi: int = 150) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format=file_format, dpi=dpi)
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.rendered("png", dpi=100)

    def finish(self, title: str | None, caption: Iterable[str], entries: Sequence[tuple[Artist, str]]) -> None:
        """Put the title above, and the legend and the caption below, and make room for them."""
        letters = int(self.get_figwidth() * 10)
        if heading := textwrap.wrap(" ".join((title or "").split()), letters, max_lines=2, placeholder="…"):
            self.suptitle("\n".join(plain(line, "", letters) for line in heading) * _has_glyphs("".join(heading)))
        rows = self._add_legend(entries) if 0 < len(entries) <= MOST_IN_LEGEND else 0
        lines = _filled(caption, self.get_figwidth() * 74)
        self.set_figheight(height := self.get_figheight() + _LINE * (rows + len(lines)))
        under_legend, under_axes = (_LINE * count / height for count in (len(lines) + 0.3, len(lines) + rows + 0.5))
        self.text(0.5, under_legend, "\n".join(lines), _CAPTION, gid="caption")
        for legend in self.legends:
            legend.set_bbox_to_anchor((0.5, under_legend))
        self.set_layout_engine("constrained", rect=(0, under_axes, 1, 1 - under_axes), w_pad=0.07, h_pad=0.07)
        for text in self.findobj(Text):  # whatever the user's settings, no name reaches TeX
            text.set(usetex=False, parse_math=True)

    def _add_legend(self, entries: Sequence[tuple[Artist, str]]) -> int:
        """Returns the number of its rows."""
        handles, labels = zip(*entries, strict=True)
        most_columns = max(1, int(self.get_figwidth() * 66 // (max(map(text_width, labels)) + 40)))
        rows = -(-len(labels) // most_columns)
        # Each is named afterwards, since matplotlib hides labels that start with an underscore.
        legend = self.legend(handles, [" "] * len(labels), ncols=-(-len(labels) // rows), **_LEGEND)
        for text, label in zip(legend.get_texts(), labels, strict=True):
            text.set_text(label)
        return rows


def _filled(sentences: Iterable[str], width: float) -> list[str]:
    lines: list[str] = []
    for sentence in filter(None, sentences):
        if lines and text_width(f"{lines[-1]} {sentence}") < width:
            lines[-1] += f" {sentence}"
        else:
            lines.append(sentence)
    return lines


def tidy_axes(axes: Axes) -> Axes:
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=SMALL)
    return axes


def colour(place: int) -> str:
    return _COLOURS[place % len(_COLOURS)]


def tint(hue: Any, strength: float) -> Any:
    return tuple(1 - strength * (1 - part) for part in to_rgb(hue))


def stroke(place: int) -> dict[str, Any]:
    """A colour and a line style, so that either tells neighbours apart."""
    return {"color": colour(place), "linestyle": _DASHES[place % len(_DASHES)], "linewidth": 1.6}


def marker(place: int) -> dict[str, Any]:
    return {"marker": _MARKERS[place % len(_MARKERS)], "markersize": 4}


def _has_glyphs(text: str) -> bool:
    font = get_font(findfont(FontProperties()))
    return all(font.get_char_index(ord(letter)) for letter in text)


def plain(text: str, fallback: str, longest: int = _LONGEST_NAME) -> str:
    """A user's words, which matplotlib must not read as mathematics; the fallback if the font lacks a letter."""
    text = " ".join(text.split())
    text = text if len(text) <= longest else text[: longest - 1].rstrip() + "…"
    return text.replace("$", r"\$") if _has_glyphs(text) else fallback


def text_width(label: str) -> float:
    """Roughly, in points at the small size."""
    return 0.62 * SMALL * len(re.sub(r"[${}^_]|\\[, ]", "", re.sub(r"\\[a-z]+", "w", label)))


def number(value: Value, digits: int = 4) -> str:
    """A proved decimal, for use between dollar signs."""
    return decimal_latex(value.decimal(digits))


def equals(value: Value, digits: int = 4) -> str:
    """The same after its sign: = if that is the value itself, and otherwise ≈."""
    decimal, is_exact = value.rounded(digits)
    return ("= " if is_exact else r"\approx ") + decimal_latex(decimal)
