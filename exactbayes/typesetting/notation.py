"""Notation and sentences that are written once, for text and for LaTeX. A `Math` holds both spellings."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sympy import Basic, Expr, Rational

from exactbayes.symbolic.printing.base import decimal_text
from exactbayes.symbolic.printing.names import GREEK
from exactbayes.symbolic.printing.notation import Named
from exactbayes.symbolic.printing.order import is_square_root
from exactbayes.typesetting.blocks import Math, Prose, formula, parts_of

_LATEX = str.maketrans(
    {letter: f"\\{name} " for letter, name in GREEK.items()}
    | {"ε": r"\varepsilon ", "ℛ": r"\mathcal{R}", "𝐱": r"\mathbf{x}", "𝐰": r"\mathbf{w}", "𝛍": r"\boldsymbol{\mu}"}
    | {"|": r"\mid ", "‖": r"\,\|\,", "≤": r"\le ", "≥": r"\ge ", "≠": r"\ne ", "∈": r"\in ", "∉": r"\notin "}
    | {"∑": r"\sum", "∏": r"\prod", "∫": r"\int", "∪": r"\cup ", "∅": r"\varnothing ", "…": r"\dots ", "⋮": r"\vdots "}
    | {"⟨": r"\{", "⟩": r"\}", "ᵀ": r"^{\mathsf{T}}", "~": r"\,", "∞": r"\infty "}
)
_TEXT = str.maketrans({"ℛ": "R", "𝐱": "x", "𝐰": "w", "𝛍": "μ", "⟨": "{", "⟩": "}", "~": " ", "{": "", "}": ""})
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SHORT_DECIMAL = 10**12  # a fraction has a short decimal if its denominator divides this


def notation(spelling: str) -> Math:
    """Text and LaTeX from one spelling, which is LaTeX with Unicode in place of commands, as in "P(ω_{1} | x)".

    ⟨ and ⟩ are a set's braces, and ~ is a thin space.
    """
    return Math(_notation_text(spelling), _notation_latex(spelling))


def _notation_text(spelling: str) -> str:
    """The notation for a terminal: P(ω₁ | x)."""
    text = re.sub(r"∑_\{(\w)=1\}\^\{\d+\}", r"∑_\1", spelling)  # a sum loses its limits
    text = re.sub(r"_(\d|\{\d+\})", lambda match: match[1].translate(_SUBSCRIPTS), text)
    text = re.sub(r"([_^])\{([^{}]*[ +,-][^{}]*)\}", r"\1(\2)", text)  # a compound script gets brackets
    return text.translate(_TEXT).replace("^*", "*")


def _notation_latex(spelling: str) -> str:
    r"""The notation for TeX: P(\omega_{1} \mid x)."""
    latex = re.sub(r"(?<![A-Za-z])(ln|min|max|det)(?![A-Za-z])", r"\\\1", spelling)
    latex = re.sub(r"(?<![A-Za-z\\])[A-Za-z]{3,}", r"\\text{\g<0>}", latex)  # any other word is upright
    latex = latex.translate(_LATEX)
    return re.sub(r" +(?=[ _^),]|$)", "", latex)


def named(spelling: str | Math, meaning: Expr | None = None) -> Named:
    """An expression that prints as this notation, and stands for `meaning`."""
    written = notation(spelling) if isinstance(spelling, str) else spelling
    return Named(written.text, written.latex, meaning)


def prefers_decimals(*expressions: Basic) -> bool:
    """Whether the numbers read better as decimals: 0.8 does, but 1/2, 3/8 and the 1/5 of √5/5 do not."""
    return any(map(_has_tenths, expressions))


def _has_tenths(expression: Basic) -> bool:
    """Whether the expression holds a fraction such as 4/5, with a short decimal and a denominator divisible by 5.

    The coefficient of a square root of an integer, such as the 1/5 of √5/5, does not count.
    """
    if isinstance(expression, Rational):
        return expression.q % 5 == 0 and _SHORT_DECIMAL % expression.q == 0
    parts = expression.args
    is_surd = expression.is_Mul and any(is_square_root(factor) and factor.args[0].is_Integer for factor in parts)
    if is_surd and parts[0].is_Rational:
        parts = parts[1:]
    return any(map(_has_tenths, parts))


def have_short_decimals(numbers: Iterable[Expr]) -> bool:
    """Whether each of the numbers that is a fraction has an exact decimal of at most 12 places."""
    return all(_SHORT_DECIMAL % number.q == 0 for number in numbers if number.is_Rational)


def as_decimal(number: Expr) -> Expr:
    """The number, made to print as its decimal in any formula if it is positive and that decimal is short."""
    if not (number.is_Rational and number.p > 0 and have_short_decimals([number])):
        return number
    text = decimal_text(number)
    return Named(text, text, number) if text else number


def as_written_weights(weights: Sequence[Expr]) -> tuple[Expr, ...]:
    """Weights such as priors, made to print alike: all as decimals (0.6, 0.4), or else all as they are (1/3, 2/3)."""
    if prefers_decimals(*weights) and have_short_decimals(weights):
        return tuple(map(as_decimal, weights))
    return tuple(weights)


def slashed(value: Expr, *, decimals: bool = True) -> Math:
    """A value for a line of text: a fraction is 1/3 in LaTeX too, not stacked, or with `decimals` may be 0.25."""
    if not value.is_Rational:
        return formula(value)
    fraction = formula(value, decimals=decimals)
    return replace(fraction, latex=fraction.text)


def typeset(part: Basic | Math) -> Math:
    """An expression as `Math`, in decimals if it reads better so."""
    if isinstance(part, Math):
        return part
    return formula(part, decimals=prefers_decimals(part))


def say(template: str, *parts: Prose | Basic) -> tuple[str | Math, ...]:
    """A sentence. The parts fill the template's {} in turn, and what stands between two $ is `notation`."""
    filling = iter(parts)
    sentence: list[str | Math] = []
    for piece in re.split(r"(\$.*?\$|\{\})", template):
        if piece == "{}":
            part = next(filling)
            sentence += parts_of(typeset(part) if isinstance(part, Basic) else part)
        elif piece.startswith("$"):
            sentence.append(notation(piece[1:-1]))
        elif piece:
            sentence.append(piece)
    return tuple(sentence)


def listing(parts: Sequence[Prose | Basic], word: str = "and") -> tuple[str | Math, ...]:
    """The parts as a list in words: a, b and c."""
    if len(parts) <= 1:
        return say("{}", *parts)
    all_but_last = ", ".join(["{}"] * (len(parts) - 1))
    return say(f"{all_but_last} {word} {{}}", *parts)


def in_a_row(parts: Sequence[Math], separator: Math | str) -> Math:
    """The parts as one piece of mathematics, with the separator between them."""
    between = notation(separator) if isinstance(separator, str) else separator
    text = between.text.join(part.text for part in parts)
    latex = f" {between.latex} ".join(part.latex for part in parts)
    return Math(text, latex)
