"""Rewriting LaTeX that is too wide to be one box, so that it can break: a long fraction becomes (a)/(b).

A *box* is a piece of LaTeX that is set as one. Widths are in ems, and `room` is the width of a line.
"""

from collections.abc import Iterator

from exactbayes.typesetting.boxes import FONTS, OPERATORS, RELATIONS, Box, boxes, row_latex, row_width, split

NEW_LINE = Box("", 0, "new line")  # a break that must be taken
GAPS = frozenset((r"\quad", r"\qquad", r"\text", " "))
_SPACE = Box(r"\ ", 0.45, " ")
_SLASH = Box(r"\,\big/\,", 1.0, "/")
_LOOSE_NEIGHBOURS = RELATIONS | OPERATORS | GAPS | {r"\displaystyle"}  # a/b needs no brackets between these
_MOST_ROWS = 8  # a brace or a matrix cannot break across pages
_FIGURES = 5  # a long number breaks between such groups


def is_tall(box: Box) -> bool:
    """Whether it is a matrix or cases with too many rows to keep on one page."""
    return box.head.startswith(r"\begin") and len(split(box.parts[0], "\\\\")) > _MOST_ROWS


def fitting_boxes(row: tuple[Box, ...], room: float) -> Iterator[Box]:
    """The same mathematics in boxes that each fit the room, with each script and space joined to what it follows."""
    groups = _with_scripts(row)
    for index, group in enumerate(groups):
        base, *scripts = group
        if row_width(group) <= room and not is_tall(base):
            yield _merged(group)
            continue
        if base.width <= room / 2 and not is_tall(base):
            pieces = [base]
        else:
            pieces = list(_unfolded(base, room, _stands_alone(groups, index)))
        yield from _attach_scripts(pieces, scripts, room)


def _with_scripts(row: tuple[Box, ...]) -> list[list[Box]]:
    r"""The row in groups that no break may part: a box with its scripts and spaces, or \big with its bracket."""
    groups: list[list[Box]] = []
    for box in row:
        is_script = box.head in ("^", "_", "'", r"\,") or box.head.isspace()
        if groups and (is_script or groups[-1][-1].head.lower().startswith(r"\big")):
            groups[-1].append(box)
        else:
            groups.append([box])
    return groups


def _stands_alone(groups: list[list[Box]], index: int) -> bool:
    """Whether the group at the index is a whole term with no sub- or superscript.

    A fraction there can be rewritten as (a)/(b) without further brackets round it.
    """
    _, *scripts = groups[index]
    if any(script.parts for script in scripts):
        return False
    neighbours = [groups[other][0] for other in (index - 1, index + 1) if 0 <= other < len(groups)]
    return all(neighbour.head in _LOOSE_NEIGHBOURS for neighbour in neighbours)


def _attach_scripts(pieces: list[Box], scripts: list[Box], room: float) -> list[Box]:
    """The pieces with the scripts on the last. A script that does not fit is written on the line, as ^(...)."""
    for script in scripts:
        if pieces[-1].width + script.width <= room:
            pieces[-1] = _merged([pieces[-1], script])
        elif script.parts:
            sign = r"\mathbin{\hat{}}" if script.head == "^" else r"\_"
            pieces += [Box(sign, 1.0, "/"), *_bracketed(script.parts[0], room)]
        else:
            pieces.append(script)
    return pieces


def _merged(group: list[Box]) -> Box:
    """Boxes side by side as one box, which keeps the `head` (the first token) and the `parts` of the first."""
    return Box(row_latex(group), row_width(group), group[0].head, group[0].parts)


def _opening(delimiter: str) -> Box:
    """A left bracket that needs no partner on its line."""
    return Box(rf"\bigl{delimiter} ", 0.7, r"\bigl")


def _closing(delimiter: str) -> Box:
    """A right bracket that needs no partner on its line."""
    return Box(rf"\bigr{delimiter} ", 0.7, r"\bigr")


def _bracketed(row: tuple[Box, ...], room: float) -> list[Box]:
    """The row in boxes that fit, within brackets unless it is one number."""
    inside = list(fitting_boxes(row, room))
    if len(row) == 1 and row[0].head.isdigit():
        return inside
    return [_opening("("), *inside, _closing(")")]


def _unfolded(box: Box, room: float, stands_alone: bool) -> Iterator[Box]:
    """A box that is too wide or too tall, rewritten as smaller boxes with the same meaning, between which lines break.

    A fraction becomes (a)/(b), in square brackets unless it `stands_alone` as a term. A root becomes (a)^{1/2}, and a
    binomial coefficient C(n, k).
    """
    if box.head.isdigit():
        yield from _unfolded_number(box)
    elif box.head in FONTS:
        yield from _unfolded_words(box)
    elif box.head == r"\binom":
        top, bottom = box.parts
        yield Box("C", 0.92, "C")
        yield from _bracketed((*top, *boxes(","), *bottom), room)
    elif len(box.parts) == 2:
        numerator, denominator = box.parts
        quotient = [*_bracketed(numerator, room), _SLASH, *_bracketed(denominator, room)]
        yield from quotient if stands_alone else [_opening("["), *quotient, _closing("]")]
    elif box.head == r"\sqrt":
        yield _opening("(")
        yield from fitting_boxes(box.parts[0], room)
        yield Box(r"{\bigr)^{1/2}}", 2.0, r"\bigr")
    elif box.head.startswith(r"\left"):
        yield _opening(box.head.removeprefix(r"\left"))
        yield from fitting_boxes(box.parts[0], room)
        yield _closing(box.tail.removeprefix(r"\right"))
    elif box.head.startswith(r"\begin"):
        yield from _unfolded_array(box, room)
    elif box.parts:
        yield from fitting_boxes(box.parts[0], room)
    else:
        yield box


def _unfolded_number(box: Box) -> Iterator[Box]:
    """A long number, a few figures to a box."""
    for start in range(0, len(box.head), _FIGURES):
        yield from boxes(box.head[start : start + _FIGURES])


def _unfolded_words(box: Box) -> Iterator[Box]:
    r"""\text{...} or another font's content, a letter to a box."""
    for inner in box.parts[0]:
        if inner.head.isspace():
            yield _SPACE
            continue
        letters = _unfolded_number(inner) if inner.head.isdigit() else [inner]
        for letter in letters:
            yield Box(f"{box.head}{{{letter.latex}}}", letter.width, "letter")


def _unfolded_array(box: Box, room: float) -> Iterator[Box]:
    """Cases with a line for each, or a matrix listed by rows within square brackets."""
    if "cases" in box.head:
        yield from _listed_rows(box, boxes(r"\quad "), room)
    else:
        yield _opening("[")
        yield from _listed_rows(box, boxes(", "), room)
        yield _closing("]")


def _listed_rows(array: Box, between_cells: tuple[Box, ...], room: float) -> Iterator[Box]:
    """The rows of an array, each on a new line after a semicolon."""
    for index, row in enumerate(split(array.parts[0], "\\\\")):
        if index > 0:
            yield from boxes(";")
            yield NEW_LINE
        listed, *other_cells = split(row, "&")
        for cell in other_cells:
            listed += between_cells + cell
        yield from fitting_boxes(listed, room)
