"""Equations as the rows of an alignment, which LaTeX and Markdown share."""

from collections.abc import Iterator, Sequence

from exactbayes.typesetting.blocks import RELATIONS, Equation, Link, Prose, parts_of
from exactbayes.typesetting.boxes import width
from exactbayes.typesetting.breaking import lines
from exactbayes.typesetting.escaping import latex_text

_FULL_LINE = 0.75  # of the room
_INDENT = 2.5  # ems, of a line that goes on from the one before


def as_math(prose: Prose) -> str:
    return " ".join(
        rf"\text{{{latex_text(part)}}}" if isinstance(part, str) else part.latex for part in parts_of(prose)
    )


def link_latex(link: Link) -> str:
    return f"{RELATIONS[link.relation].latex} {link.side.latex}"


def aligned_rows(equations: Sequence[Equation], room: float) -> list[str]:
    """Rows with one `&` each, together no wider than `room` ems."""
    if len(equations) == 1 and all(link.relation == "<=>" for link in equations[0].links) and not equations[0].note:
        return _equivalences([as_math(equations[0].left), *(link.side.latex for link in equations[0].links)], room)
    lefts = [as_math(equation.left) for equation in equations]
    rights = [_sides(equation) for equation in equations]
    widest_side = max((width(side) for sides in rights for side in sides), default=0)
    margin = max((size for size in map(width, lefts) if size <= max(room / 3, room - widest_side)), default=0)
    return [row for left, sides in zip(lefts, rights, strict=True) for row in _rows(left, sides, margin, room)]


def _equivalences(statements: list[str], room: float) -> list[str]:
    """On one line if they fit, and otherwise one under another with the signs in the margin."""
    sign = rf"\quad{RELATIONS['<=>'].latex}\quad"
    if width(line := f" {sign} ".join(statements)) <= room:
        return [f"& {line}"]
    margin = width(sign)
    return [row for index, each in enumerate(statements) for row in _rows(sign * bool(index), [each], margin, room)]


def _sides(equation: Equation) -> list[str]:
    sides = list(map(link_latex, equation.links))
    return [*sides, rf"\quad {as_math(equation.note)}"] if equation.note else sides


def _packed(sides: list[str], room: float) -> list[str]:
    """Short sides share a line."""
    packed = sides[:1]
    for side in sides[1:]:
        both = f"{packed[-1]} {side}"
        packed[-1:] = [both] if width(both) <= room else [packed[-1], side]
    return packed


def _rows(left: str, sides: list[str], margin: float, room: float) -> Iterator[str]:
    room -= margin
    if width(left) > margin:  # it stands above the links, to the right of the margin
        sides, left = [left, *(rf"\quad {side}" for side in sides)], ""
    if width(" ".join(sides)) <= room:
        sides = [" ".join(sides)]
    for side in _packed(sides, room * _FULL_LINE):
        whole = lines(side, room)
        for index, line in enumerate(whole if len(whole) == 1 else lines(side, room - _INDENT)):
            yield left + " &" + r"\qquad " * bool(index) + line
            left = ""
