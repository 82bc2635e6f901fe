"""What a document is made of. Every `str` is plain text, which each renderer keeps from being read as markup."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from sympy import Basic, Expr

from exactbayes.symbolic.printing.forms import to_latex, to_text


@dataclass(frozen=True)
class Math:
    """Mathematics in two spellings. `expression` is what it stands for, unless it is mere notation."""

    text: str
    latex: str
    expression: Basic | None = None


Prose = str | Math | tuple[str | Math, ...]


def parts_of(prose: Prose) -> tuple[str | Math, ...]:
    return tuple(part for part in (prose if isinstance(prose, tuple) else (prose,)) if part)


def formula(expression: Basic, *, decimals: bool = False, names: Mapping[Expr, Math] | None = None) -> Math:
    """An expression or relation. `decimals` prints 4/5 as 0.8, and `names` stand in for parts of the expression."""
    named = (names or {}).items()
    return Math(
        to_text(expression, decimals=decimals, names={part: name.text for part, name in named}),
        to_latex(expression, decimals=decimals, names={part: name.latex for part, name in named}),
        expression,
    )


def joined(*parts: Math | str) -> Math:
    """Notation made of the parts in a row. A `str` here is spelt alike in text and in LaTeX, such as "P(" or " = "."""
    spelt = [Math(part, part) if isinstance(part, str) else part for part in parts]
    return Math("".join(part.text for part in spelt), " ".join(part.latex for part in spelt))


# How the relation of a link is spelt.
RELATIONS = {
    "=": Math("=", "="),
    "≈": Math("≈", r"\approx"),
    "!=": Math("≠", r"\ne"),
    "<": Math("<", "<"),
    "<=": Math("≤", r"\le"),
    ">": Math(">", ">"),
    ">=": Math("≥", r"\ge"),
    "<=>": Math("⇔", r"\iff"),
}


@dataclass(frozen=True)
class Link:
    relation: str  # a key of RELATIONS
    side: Math


@dataclass(frozen=True)
class Equation:
    """`left`, related by each link to the next side. `note` follows it, as in "for 0 < p < 1"."""

    left: Prose
    links: tuple[Link, ...] = ()
    note: Prose = ()


@dataclass(frozen=True)
class Equations:
    """Equations that are aligned in one display."""

    rows: tuple[Equation, ...]


@dataclass(frozen=True)
class Results:
    """Equations whose left sides are labels, one under another. Plain text leaves out a first `=` or `≈`."""

    rows: tuple[Equation, ...]


@dataclass(frozen=True)
class Title:
    content: Prose


@dataclass(frozen=True)
class Heading:
    content: Prose


@dataclass(frozen=True)
class Paragraph:
    content: Prose


@dataclass(frozen=True)
class Table:
    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]


@dataclass(frozen=True)
class Figure:
    path: Path
    caption: Prose = ()


Block = Title | Heading | Paragraph | Equation | Equations | Results | Table | Figure


@dataclass(frozen=True)
class Document:
    blocks: tuple[Block, ...]

    def __str__(self) -> str:
        from exactbayes.typesetting.text import render

        return render(self)

    def _repr_markdown_(self) -> str:
        from exactbayes.typesetting.markdown import render

        return render(self)
