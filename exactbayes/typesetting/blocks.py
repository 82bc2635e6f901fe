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


Prose = str | Math | tuple[str | Math, ...]  # words and mathematics in a row


def parts_of(prose: Prose) -> tuple[str | Math, ...]:
    """The words and the mathematics in turn, without empty words."""
    parts = prose if isinstance(prose, tuple) else (prose,)
    return tuple(part for part in parts if part)


def formula(expression: Basic, *, decimals: bool = False, names: Mapping[Expr, Math] | None = None) -> Math:
    """An expression or relation, typeset. `decimals` prints 4/5 as 0.8, and `names` stand in for parts of it."""
    named = (names or {}).items()
    return Math(
        to_text(expression, decimals=decimals, names={part: name.text for part, name in named}),
        to_latex(expression, decimals=decimals, names={part: name.latex for part, name in named}),
        expression,
    )


def joined(*parts: Math | str) -> Math:
    """Notation made of the parts in a row. A `str` here is the same in text and in LaTeX, such as "P(" or " = "."""
    written = [Math(part, part) if isinstance(part, str) else part for part in parts]
    return Math("".join(part.text for part in written), " ".join(part.latex for part in written))


# How the relation of a link is written.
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
    """One step of an equation: a relation, and the side after it."""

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
    """The title of a document."""

    content: Prose


@dataclass(frozen=True)
class Heading:
    """The heading of a section."""

    content: Prose


@dataclass(frozen=True)
class Paragraph:
    """A paragraph of words and mathematics."""

    content: Prose


@dataclass(frozen=True)
class Table:
    """A header, and rows with a cell for each of its columns."""

    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]


@dataclass(frozen=True)
class Figure:
    """An image file, with its caption."""

    path: Path
    caption: Prose = ()


Block = Title | Heading | Paragraph | Equation | Equations | Results | Table | Figure


@dataclass(frozen=True)
class Document:
    """Blocks, one after another."""

    blocks: tuple[Block, ...]
