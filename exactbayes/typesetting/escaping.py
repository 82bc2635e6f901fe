"""Users' text in LaTeX, in the fonts that every TeX has. What they lack is shown by its code point."""

import re
import unicodedata

from exactbayes.symbolic.printing.names import GREEK
from exactbayes.typesetting.text import printable

_LONG_WORD = re.compile(r"[!-~À-ſ]{12}(?=\S{6})|\S(?=[^\x00-\x7fÀ-ſ⁰-₉¹²³’”])")  # what a break may follow
_SIGNS = (
    {"<": "<", ">": ">", "|": "|", "\\": r"\backslash", "{": r"\{", "}": r"\}", "−": "-", "′": "'"}
    | {"×": r"\times", "·": r"\cdot", "≈": r"\approx", "≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
    | {"±": r"\pm", "∞": r"\infty", "→": r"\to", "∈": r"\in"}
)
_LETTER_COMMANDS = {
    "ß": "ss",
    "æ": "ae",
    "Æ": "AE",
    "œ": "oe",
    "Œ": "OE",
    "ø": "o",
    "Ø": "O",
    "ł": "l",
    "Ł": "L",
    "ı": "i",
}
_SPELLINGS = {
    **{letter: f"\\{letter}" for letter in "%&#_"},
    **{letter: f"{{{letter}}}" for letter in "[]*'"},  # not to be read as an option or a ligature
    **{letter: rf"{{\{name}}}" for letter, name in _LETTER_COMMANDS.items()},
    **{letter: rf"\ensuremath{{{{{sign}}}}}" for letter, sign in _SIGNS.items()},
    **{letter: rf"\ensuremath{{\{name}}}" for letter, name in GREEK.items()},
    **{letter: rf"\ensuremath{{{{}}_{digit}}}" for digit, letter in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{letter: rf"\ensuremath{{{{}}^{digit}}}" for digit, letter in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    "$": r"{\symbol{36}}",
    '"': r"\texttt{\symbol{34}}",
    "~": r"\~{}",
    "^": r"\^{}",
    "`": r"\`{}",
    "…": r"{\dots}",
    "–": r"{\textendash}",
    "—": r"{\textemdash}",
    "‘": "{`}",
    "’": "{'}",
    "“": "{``}",
    "”": "{''}",
}
# The combining accents, and the command for each.
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327", "`'^~=u.\"rHvdc", strict=True)
)


def latex_text(text: str, *, breakable: bool = False) -> str:
    """The text as LaTeX that prints it and runs none of it. If `breakable`, a long word may break across lines."""
    text = unicodedata.normalize("NFC", printable(text))
    pieces = [text]
    if breakable:
        pieces = _LONG_WORD.sub("\\g<0>\0", text).split("\0")
    return r"\allowbreak{}".join(map(_escaped, pieces))


def _escaped(text: str) -> str:
    """The text letter by letter, with no two hyphens left to become a dash."""
    return "".join(map(_letter, text)).replace("--", "-{}-{}")


def _letter(letter: str) -> str:
    """One character in LaTeX: itself, its command, a Latin letter with accents, or else [U+XXXX]."""
    if letter in _SPELLINGS:
        return _SPELLINGS[letter]
    if letter.isascii():
        return letter
    base, *marks = list(unicodedata.normalize("NFKD", letter))
    if not (base.isascii() and all(mark in _ACCENTS for mark in marks)):
        return rf"{{[}}U+{ord(letter):04X}{{]}}"
    accented = _letter(base)
    for mark in marks:
        accented = f"\\{_ACCENTS[mark]}{{{accented}}}"
    return accented
