"""Pasted and full-width characters, turned into what they look like."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from exactbayes.parsing.syntax import TextSpan

_LOOK_ALIKES = {
    **dict.fromkeys("−‐‒–—", "-"),
    **dict.fromkeys("·⋅∙•∗・", "*"),
    **dict.fromkeys("÷⁄∕", "/"),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”", '"'),
    **dict.fromkeys("≤≦⩽", "<="),
    **dict.fromkeys("≥≧⩾", ">="),
    "≠": "!=",
    "∧": "&",
    "∣": "|",
    "、": ",",
    "。": ".",
    "【": "[",
    "】": "]",
    "ˆ": "^",
    "∆": "Δ",
}
SUBSCRIPT_DIGITS = "₀₁₂₃₄₅₆₇₈₉"


@dataclass(frozen=True)
class Normalised:
    """`text[i]` came from `source[origins[i]]`."""

    source: str
    text: str
    origins: Sequence[int]
    is_latex: bool = False

    def span(self, start: int, end: int) -> TextSpan:
        return TextSpan(self.source, self.origins[start], self.origins[end - 1] + 1, self.is_latex)


def normalised(source: str) -> Normalised:
    """NFKC, except that it keeps apart what NFKC runs together: 2² is not 22, and 1½ is not 11/2."""
    if source.isascii():
        return Normalised(source, source, range(len(source)))
    if raised := re.search(r"(?<![\w.)^])0[·・]\d", source):
        raise TextSpan(source, *raised.span()).error("a raised dot multiplies; write a decimal point, as in 0.5")
    # The minus key of a Japanese keyboard types the mark that lengthens a kana.
    with_minus = re.sub(r"(?<![ぁ-ヿｦ-ﾟ])[ーｰ]", "-", source)
    pieces: list[tuple[str, int]] = []
    for kind, run in groupby(enumerate(with_minus), lambda item: _kind(item[1])):
        plain = [(_plain(character), index) for index, character in run]
        first, last = plain[0][1], plain[-1][1]
        if kind == "<super>":
            plain = [("^(", first), *plain, (")", last)]
        elif kind == "<sub>":
            plain = [("_", first), *plain]
        elif kind == "<fraction>":
            if source[first - 1 : first].isdecimal():
                raise TextSpan(source, first, first + 1).error("write a mixed number as a sum, such as 1 + 1/2")
            plain = [(f"({fraction})", index) for fraction, index in plain]
        pieces += plain
    return Normalised(source, "".join(text for text, _ in pieces), [index for text, index in pieces for _ in text])


def _kind(character: str) -> str:
    return "" if character in SUBSCRIPT_DIGITS else unicodedata.decomposition(character).partition(" ")[0]


def _plain(character: str) -> str:
    if character in SUBSCRIPT_DIGITS:  # they stay in a name, which is printed as it was typed
        return character
    if character.isdecimal():  # of any script
        return str(int(character))
    if unicodedata.category(character) == "Cf":  # zero-width
        return ""
    return "".join(_LOOK_ALIKES.get(part, part) for part in unicodedata.normalize("NFKC", character))
