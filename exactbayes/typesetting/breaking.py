"""Breaking LaTeX mathematics into lines. What is too wide to be one box is rewritten so that it can break."""

from collections.abc import Iterator

from exactbayes.typesetting.boxes import FONTS, OPERATORS, PRODUCTS, RELATIONS, Box, boxes, row_width, split

_NEW_LINE = Box("", 0, "new line")
_SPACE = Box(r"\ ", 0.45, " ")
_OPENERS = frozenset(("(", "[", r"\bigl"))
_CLOSERS = frozenset((")", "]", r"\bigr"))
_GAPS = frozenset((r"\quad", r"\qquad", r"\text", " "))
_MOST_ROWS = 8  # a brace or a matrix cannot break across pages
_FIGURES = 5  # a long number breaks between such groups
_TIMES = Box(r"\times ", 1.23, r"\times")
_NEVER = 1000


def lines(latex: str, room: float) -> list[str]:
    """Balanced pieces, none wider than `room` ems, that say in turn what the whole says."""
    whole = boxes(latex)
    if row_width(whole) <= room and not any(map(_is_tall, whole)):
        return [latex]
    row = list(_opened(whole, room - _TIMES.width))
    costs = list(_costs(row))
    found: list[str] = []
    start, lead = 0, ""
    while start < len(row):
        end = _line_end(row, costs, start, room - _TIMES.width * (lead == _TIMES.latex))
        found.append(lead + "".join(box.latex for box in row[start:end]))
        lead = _lead(row[end - 1], row[end]) if end < len(row) else ""
        start = end
    return found


def _lead(before: Box, after: Box) -> str:
    """What starts a line that goes on: a product gets its sign, and a sign gets the space of a binary one."""
    return _TIMES.latex if _is_product(before, after) else "{}" * (after.head in OPERATORS | PRODUCTS)


def _is_tall(box: Box) -> bool:
    return box.head.startswith(r"\begin") and len(split(box.parts[0], "\\\\")) > _MOST_ROWS


def _is_product(before: Box, after: Box) -> bool:
    ends_factor = before.head in (r"\frac", r"\binom", ")", r"\bigr") or before.head.startswith(r"\left")
    return ends_factor and after.head not in RELATIONS | OPERATORS | PRODUCTS | _GAPS | _CLOSERS | {
        *",;:./!|",
        _NEW_LINE.head,
    }


def _line_end(row: list[Box], costs: list[int], start: int, room: float) -> int:
    """The last of the cheapest breaks; but one that leaves the line mostly empty costs more."""
    used, best, least = row[start].width, start + 1, 2 * _NEVER
    for end in range(start + 1, len(row)):
        if row[end] is _NEW_LINE:
            return end
        cost = costs[end] + 15 * (used < room / 3)
        if cost <= least:
            best, least = end, cost
        used += row[end].width
        if used > room:
            return best
    return len(row)


def _costs(row: list[Box]) -> Iterator[int]:
    """The cost of a break before each box: least at a relation, then at a sum, and more inside brackets."""
    depth, before = 0, _NEW_LINE
    for box in row:
        if box.head in _CLOSERS | {*",;.!"} or before.head in RELATIONS | OPERATORS | PRODUCTS | _OPENERS:
            yield _NEVER
        elif box.head in RELATIONS | {r"\quad", r"\qquad", " "} or (box.head == r"\text" and box.parts):
            yield 4 * depth
        elif box.head in OPERATORS | {"/"} or before.head in ",;":
            yield 4 * depth + 2
        elif box.head in PRODUCTS or _is_product(before, box):
            yield 4 * depth + 5
        else:
            yield 4 * depth + (60 if box.head in _OPENERS or box.head.startswith(r"\left") else 30)
        depth = max(0, depth + (box.head in _OPENERS) - (box.head in _CLOSERS))
        before = box


def _opened(row: tuple[Box, ...], room: float) -> Iterator[Box]:
    """The row in boxes that fit, with each script and space joined to what it follows."""
    groups: list[list[Box]] = []
    for box in row:
        if groups and (
            box.head in ("^", "_", "'", r"\,") or box.head.isspace() or groups[-1][-1].head.lower().startswith(r"\big")
        ):
            groups[-1].append(box)
        else:
            groups.append([box])
    for index, group in enumerate(groups):
        base, *scripts = group
        is_tall = _is_tall(base)
        if row_width(group) <= room and not is_tall:
            yield _merged(group, base.head)
            continue
        neighbours = [other[0].head for other in groups[max(index - 1, 0) : index + 2] if other is not group]
        stands_alone = set(neighbours) <= RELATIONS | OPERATORS | _GAPS | {r"\displaystyle"} and not any(
            script.parts for script in scripts
        )
        pieces = [base] if base.width <= room / 2 and not is_tall else list(_unfolded(base, room, stands_alone))
        for script in scripts:
            if pieces[-1].width + script.width <= room:
                pieces[-1] = _merged([pieces[-1], script], pieces[-1].head)
            else:
                sign = Box(r"\mathbin{\hat{}}" if script.head == "^" else r"\_", 1.0, "/")
                pieces += [sign, *_bracketed(script.parts[0], room)] if script.parts else [script]
        yield from pieces


def _merged(group: list[Box], head: str) -> Box:
    return Box("".join(box.latex for box in group), row_width(group), head, group[0].parts)


def _fence(side: str, delimiter: str) -> Box:
    return Box(f"{side}{delimiter} ", 0.7, side)


def _bracketed(row: tuple[Box, ...], room: float) -> list[Box]:
    inside = list(_opened(row, room))
    return (
        inside if len(row) == 1 and row[0].head.isdigit() else [_fence(r"\bigl", "("), *inside, _fence(r"\bigr", ")")]
    )


def _unfolded(box: Box, room: float, stands_alone: bool) -> Iterator[Box]:
    """The same mathematics without the one box: a fraction gets a slash, and a root an exponent."""
    if box.head.isdigit():
        yield from (boxes(box.head[start : start + _FIGURES])[0] for start in range(0, len(box.head), _FIGURES))
    elif box.head in FONTS:
        for inner in _opened_text(box.parts[0], room):
            yield _SPACE if inner.head.isspace() else Box(f"{box.head}{{{inner.latex}}}", inner.width, "letter")
    elif len(box.parts) == 2 and box.head != r"\binom":
        quotient = [*_bracketed(box.parts[0], room), Box(r"\,\big/\,", 1.0, "/"), *_bracketed(box.parts[1], room)]
        yield from quotient if stands_alone else [_fence(r"\bigl", "["), *quotient, _fence(r"\bigr", "]")]
    elif box.head == r"\binom":
        yield Box("C", 0.92, "C")
        yield from _bracketed((*box.parts[0], *boxes(","), *box.parts[1]), room)
    elif box.head == r"\sqrt":
        yield from [_fence(r"\bigl", "("), *_opened(box.parts[0], room)]
        yield Box(r"{\bigr)^{1/2}}", 2.0, r"\bigr")
    elif box.head.startswith(r"\left"):
        yield _fence(r"\bigl", box.head.removeprefix(r"\left"))
        yield from _opened(box.parts[0], room)
        yield _fence(r"\bigr", box.tail.removeprefix(r"\right"))
    elif box.head.startswith(r"\begin"):
        yield from _unfolded_rows(box, room)
    else:
        yield from _opened(box.parts[0], room) if box.parts else [box]


def _opened_text(row: tuple[Box, ...], room: float) -> Iterator[Box]:
    for box in row:
        yield from _unfolded(box, room, stands_alone=True) if box.head.isdigit() else [box]


def _unfolded_rows(box: Box, room: float) -> Iterator[Box]:
    """Cases get a line each, and a matrix is listed by rows."""
    is_cases = "cases" in box.head
    between_cells = boxes(r"\quad " if is_cases else ", ")
    rows = split(box.parts[0], "\\\\")
    yield from [] if is_cases else [_fence(r"\bigl", "[")]
    for index, row in enumerate(rows):
        first, *others = split(row, "&")
        yield from _opened(first + tuple(part for cell in others for part in between_cells + cell), room)
        if index + 1 < len(rows):
            yield from (*boxes(";"), _NEW_LINE)
    yield from [] if is_cases else [_fence(r"\bigr", "]")]
