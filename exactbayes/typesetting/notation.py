"""Notation and sentences that are written once, for text and for LaTeX."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sympy import Basic, Expr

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
_SHORT_DECIMAL = 10**12


def notation(spelling: str) -> Math:
    """LaTeX with Unicode for its commands, as in "P(ω_{1} | x)". ⟨ and ⟩ are a set's braces, and ~ is a thin space."""
    text = re.sub(r"∑_\{(\w)=1\}\^\{\d+\}", r"∑_\1", spelling)
    text = re.sub(r"_(\d|\{\d+\})", lambda found: found[1].translate(_SUBSCRIPTS), text)
    text = re.sub(r"([_^])\{([^{}]*[ +,-][^{}]*)\}", r"\1(\2)", text)
    latex = re.sub(r"(?<![A-Za-z])(ln|min|max|det)(?![A-Za-z])", r"\\\1", spelling)
    latex = re.sub(r"(?<![A-Za-z\\])[A-Za-z]{3,}", r"\\text{\g<0>}", latex).translate(_LATEX)
    return Math(text.translate(_TEXT).replace("^*", "*"), re.sub(r" +(?=[ _^),]|$)", "", latex))


def named(spelling: str | Math, meaning: Expr | None = None) -> Named:
    spelt = notation(spelling) if isinstance(spelling, str) else spelling
    return Named(spelt.text, spelt.latex, meaning)


def in_tenths(*expressions: Basic) -> bool:
    """Whether the numbers read better as decimals: 0.8 does, but 1/2, 3/8 and the 1/5 of √5/5 do not."""

    def has_tenths(part: Basic) -> bool:
        if part.is_Rational:
            return bool(part.q % 5 == 0 and _SHORT_DECIMAL % part.q == 0)
        is_surd = part.is_Mul and any(is_square_root(factor) and factor.args[0].is_Integer for factor in part.args)
        return any(map(has_tenths, part.args[is_surd and part.args[0].is_Rational :]))

    return any(map(has_tenths, expressions))


def end_soon(numbers: Iterable[Expr]) -> bool:
    """Whether those that are fractions all have short decimals."""
    return all(_SHORT_DECIMAL % number.q == 0 for number in numbers if number.is_Rational)


def as_decimal(number: Expr) -> Expr:
    """A positive number that is written as its decimal, if that ends soon, whatever formula it stands in."""
    text = decimal_text(number) if number.is_Rational and number.p > 0 and end_soon([number]) else None
    return Named(text, text, number) if text else number


def as_written(weights: Sequence[Expr]) -> tuple[Expr, ...]:
    """Weights that are decimals or fractions by their own looks."""
    return tuple(map(as_decimal, weights) if in_tenths(*weights) and end_soon(weights) else weights)


def slashed(value: Expr, *, decimals: bool = True) -> Math:
    """Low enough for a row: a fraction has a slash in LaTeX too, or with `decimals` is a decimal if that ends."""
    whole = formula(value, decimals=decimals and bool(value.is_Rational))
    return replace(whole, latex=whole.text) if value.is_Rational else whole


def typeset(part: Basic | Math) -> Math:
    return part if isinstance(part, Math) else formula(part, decimals=in_tenths(part))


def say(template: str, *parts: Prose | Basic) -> tuple[str | Math, ...]:
    """The parts fill the template's {} in turn, and what stands between two $ is `notation`."""
    filling = iter(parts)
    said: list[str | Math] = []
    for piece in re.split(r"(\$.*?\$|\{\})", template):
        part = next(filling) if piece == "{}" else notation(piece[1:-1]) if piece.startswith("$") else piece
        said += parts_of(typeset(part) if isinstance(part, Basic) else part)
    return tuple(said)


def listing(parts: Sequence[Prose | Basic], word: str = "and") -> tuple[str | Math, ...]:
    """a, b and c."""
    return say(f" {word} ".join(filter(None, [", ".join(["{}"] * (len(parts) - 1)), "{}"])), *parts)


def in_a_row(parts: list[Math], separator: Math | str) -> Math:
    between = notation(separator) if isinstance(separator, str) else separator
    return Math(between.text.join(part.text for part in parts), f" {between.latex} ".join(part.latex for part in parts))
