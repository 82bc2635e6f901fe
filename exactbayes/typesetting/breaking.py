"""Breaking LaTeX mathematics into lines, at the cheapest places: relations first, then sums, then products.

Widths are in ems, and `room` is the width of a line. A *box* is a piece of LaTeX that is set as one.
The *cost* of a break is a penalty for how badly it reads.
"""

from exactbayes.typesetting.boxes import OPERATORS, PRODUCTS, RELATIONS, Box, boxes, row_latex, row_width
from exactbayes.typesetting.unfolding import GAPS, NEW_LINE, fitting_boxes, is_tall

_OPENERS = frozenset(("(", "[", r"\bigl"))
_CLOSERS = frozenset((")", "]", r"\bigr"))
_SIGNS = RELATIONS | OPERATORS | PRODUCTS
_NO_BREAK_BEFORE = _CLOSERS | set(",;.!")
_NO_BREAK_AFTER = _SIGNS | _OPENERS
_NO_FACTOR = _SIGNS | GAPS | _CLOSERS | set(",;:./!|") | {NEW_LINE.head}
_TIMES = Box(r"\times ", 1.23, r"\times")

# The costs of a break.
_AT_RELATION = 0
_AT_SUM = 2
_AT_PRODUCT = 5
_ELSEWHERE = 30
_BEFORE_BRACKET = 60  # which may part a function from its argument
_NEVER = 1000
_PER_BRACKET = 4
_SHORT_LINE = 15


def lines(latex: str, room: float) -> list[str]:
    """The mathematics broken into lines no wider than `room`. Each is valid LaTeX by itself, with balanced groups."""
    whole = boxes(latex)
    if row_width(whole) <= room and not any(map(is_tall, whole)):
        return [latex]
    row = list(fitting_boxes(whole, room - _TIMES.width))
    costs = _break_costs(row)
    broken = []
    start = 0
    while start < len(row):
        lead = _lead(row[start - 1], row[start]) if start > 0 else ""
        line_room = room - _TIMES.width if lead == _TIMES.latex else room
        end = _line_end(row, costs, start, line_room)
        broken.append(lead + row_latex(row[start:end]))
        start = end
    return broken


def _lead(before: Box, after: Box) -> str:
    """The LaTeX that starts the new line after a break between these two boxes.

    It is × if they are factors with no sign between them, and {} before a sign such as +, so that TeX spaces it as a
    binary operator. Otherwise it is empty.
    """
    if _is_product(before, after):
        return _TIMES.latex
    if after.head in OPERATORS or after.head in PRODUCTS:
        return "{}"
    return ""


def _is_product(before: Box, after: Box) -> bool:
    """Whether two neighbours are factors with no sign between them, as in (a + b)(c + d)."""
    ends_factor = before.head in (r"\frac", r"\binom", ")", r"\bigr") or before.head.startswith(r"\left")
    return ends_factor and after.head not in _NO_FACTOR


def _line_end(row: list[Box], costs: list[int], start: int, room: float) -> int:
    """Where the line that begins at `start` ends: at the last of the cheapest breaks that fit."""
    used = row[start].width
    best_end = start + 1
    least_cost = 2 * _NEVER
    for end in range(start + 1, len(row)):
        if row[end] is NEW_LINE:
            return end
        cost = costs[end]
        if used < room / 3:
            cost += _SHORT_LINE
        if cost <= least_cost:
            best_end = end
            least_cost = cost
        used += row[end].width
        if used > room:
            return best_end
    return len(row)


def _break_costs(row: list[Box]) -> list[int]:
    """The cost of a break before each box, which grows with the depth of brackets."""
    costs = []
    depth = 0
    before = NEW_LINE
    for box in row:
        if box.head in _NO_BREAK_BEFORE or before.head in _NO_BREAK_AFTER:
            costs.append(_NEVER)
        else:
            costs.append(_PER_BRACKET * depth + _break_cost(before, box))
        if box.head in _OPENERS:
            depth += 1
        elif box.head in _CLOSERS:
            depth = max(0, depth - 1)
        before = box
    return costs


def _break_cost(before: Box, box: Box) -> int:
    """The cost of a break between two boxes, outside all brackets."""
    is_words = box.head == r"\text" and bool(box.parts)
    if box.head in RELATIONS or box.head in (r"\quad", r"\qquad", " ") or is_words:
        return _AT_RELATION
    if box.head in OPERATORS or box.head == "/" or before.head in (",", ";"):
        return _AT_SUM
    if box.head in PRODUCTS or _is_product(before, box):
        return _AT_PRODUCT
    if box.head in _OPENERS or box.head.startswith(r"\left"):
        return _BEFORE_BRACKET
    return _ELSEWHERE
