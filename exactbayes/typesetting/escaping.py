"""Users' text in LaTeX, in the fonts that every TeX has. What they lack is shown by its code point."""

import re
import unicodedata

from exactbayes.symbolic.printing.names import GREEK
from exactbayes.typesetting.text import printable

_LONG_WORD = re.compile(r"[!-~À-ſ]{12}(?=\S{6})|\S(?=[^\x00-\x7fÀ-ſ⁰-₉¹²³’”])")  # what a break may follow
_SIGNS = dict(
    zip(
        "<>|\\{}−×·≈≤≥≠±∞→∈′",
        [
            r"<",
            r">",
            r"|",
            r"\backslash",
            r"\{",
            r"\}",
            r"-",
            r"\times",
            r"\cdot",
            r"\approx",
            r"\le",
            r"\ge",
            r"\ne",
            r"\pm",
            r"\infty",
            r"\to",
            r"\in",
            r"'",
        ],
        strict=True,
    )
)
_SPELLINGS = {
    **{letter: f"\\{letter}" for letter in "%&#_"},
    **{letter: f"{{{letter}}}" for letter in "[]*'"},  # not to be read as an option or a ligature
    **{
        letter: rf"{{\{name}}}"
        for letter, name in zip("ßæÆœŒøØłŁı…", ("ss", "ae", "AE", "oe", "OE", *"oOlLi", "dots"), strict=True)
    },
    **{letter: rf"\ensuremath{{{{{sign}}}}}" for letter, sign in _SIGNS.items()},
    **{letter: rf"\ensuremath{{\{name}}}" for letter, name in GREEK.items()},
    **{letter: rf"\ensuremath{{{{}}_{digit}}}" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{letter: rf"\ensuremath{{{{}}^{digit}}}" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "$": r"{\symbol{36}}",
    '"': r"\texttt{\symbol{34}}",
    "~": r"\~{}",
    "^": r"\^{}",
    "`": r"\`{}",
    "–": r"{\textendash}",
    "—": r"{\textemdash}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)


def latex_text(text: str, *, breakable: bool = False) -> str:
    """If `breakable`, a long word may break across lines."""
    text = unicodedata.normalize("NFC", printable(text))
    pieces = _LONG_WORD.sub("\\g<0>\0", text).split("\0") if breakable else [text]
    return r"\allowbreak{}".join("".join(map(_letter, piece)).replace("--", "-{}-{}") for piece in pieces)


def _letter(letter: str) -> str:
    if letter in _SPELLINGS or letter.isascii():
        return _SPELLINGS.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFKD", letter))
    if not (base.isascii() and all(mark in _ACCENTS for mark in marks)):
        return rf"{{[}}U+{ord(letter):04X}{{]}}"
    spelt = _letter(base)
    for mark in marks:
        spelt = f"\\{_ACCENTS[mark]}{{{spelt}}}"
    return spelt
