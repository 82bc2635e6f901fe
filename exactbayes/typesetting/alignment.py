"""Equations as the rows of a LaTeX alignment, which the LaTeX and Markdown renderers share.

Widths are in ems. `room` is the width of a line, and `margin` that of the column left of the `&`.
An equation is a left side, then *links*, each a relation and the side after it (such as "= 1/2"), and then any note.
"""

from collections.abc import Iterator, Sequence

from exactbayes.typesetting.blocks import RELATIONS, Equation, Link, Prose, parts_of
from exactbayes.typesetting.boxes import width
from exactbayes.typesetting.breaking import lines
from exactbayes.typesetting.escaping import latex_text

_FULL_LINE = 0.75  # the share of the room up to which links are joined on one line
_INDENT = 2.5  # of a line that goes on from the one before


def as_math(prose: Prose) -> str:
    r"""Words and mathematics as LaTeX for math mode, with the words in \text."""
    pieces = []
    for part in parts_of(prose):
        pieces.append(rf"\text{{{latex_text(part)}}}" if isinstance(part, str) else part.latex)
    return " ".join(pieces)


def link_latex(link: Link) -> str:
    """A relation's sign and the side after it, such as "= 1/2"."""
    return f"{RELATIONS[link.relation].latex} {link.side.latex}"


def aligned_rows(equations: Sequence[Equation], room: float) -> list[str]:
    """The equations as rows with one `&` each, together no wider than `room`."""
    if len(equations) == 1 and _is_chain_of_equivalences(equations[0]):
        statements = [as_math(equations[0].left), *(link.side.latex for link in equations[0].links)]
        return _equivalences(statements, room)
    lefts = [as_math(equation.left) for equation in equations]
    rights = [_right_sides(equation) for equation in equations]
    widest_right = max((width(side) for sides in rights for side in sides), default=0)
    widest_margin = max(room / 3, room - widest_right)
    margin = max((size for size in map(width, lefts) if size <= widest_margin), default=0)
    rows: list[str] = []
    for left, sides in zip(lefts, rights, strict=True):
        rows += _rows(left, sides, margin, room)
    return rows


def _is_chain_of_equivalences(equation: Equation) -> bool:
    """Whether it is A ⇔ B ⇔ ..., with no note."""
    return not equation.note and all(link.relation == "<=>" for link in equation.links)


def _equivalences(statements: list[str], room: float) -> list[str]:
    """The rows of A ⇔ B ⇔ ...: one if it fits, and otherwise one for each, with the signs in the margin."""
    sign = rf"\quad{RELATIONS['<=>'].latex}\quad"
    line = f" {sign} ".join(statements)
    if width(line) <= room:
        return [f"& {line}"]
    margin = width(sign)
    first, *others = statements
    rows = list(_rows("", [first], margin, room))
    for statement in others:
        rows += _rows(sign, [statement], margin, room)
    return rows


def _right_sides(equation: Equation) -> list[str]:
    """What follows the left side: each link, and then the note."""
    sides = [link_latex(link) for link in equation.links]
    if equation.note:
        sides.append(rf"\quad {as_math(equation.note)}")
    return sides


def _packed(sides: list[str], room: float) -> list[str]:
    """The sides, with neighbours joined while they fit in the room."""
    packed = sides[:1]
    for side in sides[1:]:
        both = f"{packed[-1]} {side}"
        if width(both) <= room:
            packed[-1] = both
        else:
            packed.append(side)
    return packed


def _rows(left: str, sides: list[str], margin: float, room: float) -> Iterator[str]:
    """The rows of one equation. A left side that is wider than the margin stands above its links."""
    room -= margin
    if width(left) > margin:
        sides = [left, *(rf"\quad {side}" for side in sides)]
        left = ""
    if width(" ".join(sides)) <= room:
        sides = [" ".join(sides)]
    for side in _packed(sides, room * _FULL_LINE):
        pieces = lines(side, room)
        if len(pieces) > 1:
            pieces = lines(side, room - _INDENT)
        yield f"{left} &{pieces[0]}"
        for piece in pieces[1:]:
            yield rf" &\qquad {piece}"
        left = ""
