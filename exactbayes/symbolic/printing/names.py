"""The names of symbols in LaTeX that pdflatex accepts, whatever script they are in."""

import re
import unicodedata

_SMALL = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi"
    " omega"
)
_CAPITAL = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = dict(zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ", f"{_SMALL} {_CAPITAL}".split(), strict=True))
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030c",
        ("grave", "acute", "hat", "tilde", "bar", "breve", "dot", "ddot", "check"),
        strict=True,
    )
)


def symbol_latex(name: str) -> str:
    """A symbol's name in LaTeX: `theta1`, `theta_1` and `θ₁` are all \\theta_1."""
    parts = re.fullmatch(r"(.+?)(?:_(.+)|(\d+))?", unicodedata.normalize("NFKC", name), re.DOTALL)
    if parts is None:
        return r"\square"
    head, subscript = _word(parts[1], "mathit"), parts[2] or parts[3]
    return f"{head}_{braced(_word(subscript, 'mathrm'))}" if subscript else head


def braced(script: str) -> str:
    """An exponent or a subscript, in braces unless it is one character."""
    return script if len(script) == 1 else f"{{{script}}}"


def _word(word: str, font: str) -> str:
    """A word in LaTeX: the name of a Greek letter becomes that letter; other words of several letters take the font."""
    if word in GREEK.values() or word in ("varepsilon", "vartheta", "varphi", "ell"):
        return f"\\{word}"
    letters = "".join(map(_letter, word)).strip()
    return letters if len(word) == 1 or word.isdigit() else f"\\{font}{{{letters}}}"


def _letter(letter: str) -> str:
    """One character. One that pdflatex has no way to set is shown by its code point."""
    if letter in GREEK:
        return f"\\{GREEK[letter]} "
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not (base.isascii() and base.isalnum() and all(mark in _ACCENTS for mark in marks)):
        return r"\_" if letter == "_" else rf"\langle\mathrm{{{ord(letter):04X}}}\rangle "
    for mark in marks:
        base = f"\\{_ACCENTS[mark]}{{{base}}}"
    return base
