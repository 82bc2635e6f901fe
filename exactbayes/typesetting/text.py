"""Documents as plain text for a terminal. Numbers are never broken, so that they can be copied."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from rich.cells import cell_len

from exactbayes.typesetting.blocks import (
    RELATIONS,
    Block,
    Document,
    Equation,
    Equations,
    Figure,
    Heading,
    Link,
    Paragraph,
    Prose,
    Results,
    Table,
    Title,
)

WIDTH = 100
_INDENT = "    "
_GLUE = "\0"  # stands for a space at which no line may break; `printable` leaves none in the text


def render(document: Document) -> str:
    """The document as plain text."""
    return "\n\n".join(map(_block, document.blocks)) + "\n"


def printable(text: str) -> str:
    """The text on one line, without the characters that would steer a terminal or reorder what it shows."""
    if text.isprintable():
        return text
    return "".join(map(_printable_letter, text))


def _printable_letter(letter: str) -> str:
    """The character, or a space for any white space, or U+FFFD for a control, a format mark or a lone surrogate."""
    if letter.isspace():
        return " "
    if unicodedata.category(letter) in ("Cc", "Cf", "Cs"):
        return "\ufffd"
    return letter


def plain(prose: Prose, math_space: str = " ") -> str:
    """Words and mathematics as one line of text. `math_space` replaces the spaces within the mathematics."""
    if isinstance(prose, tuple):
        return "".join(plain(part, math_space) for part in prose)
    if isinstance(prose, str):
        return printable(prose)
    return printable(prose.text).replace(" ", math_space)


def table_lines(
    table: Table, more_rows: Iterable[Sequence[Prose]] = (), least_widths: Sequence[int] = ()
) -> Iterator[str]:
    """The table, and then each of `more_rows` as it comes. The table's own rows and `least_widths` fix the widths."""
    header, *rows = ([plain(cell) for cell in row] for row in (table.header, *table.rows))
    widths = [max(map(cell_len, column)) for column in zip(header, *rows, strict=True)]
    if least_widths:
        widths = [max(pair) for pair in zip(widths, least_widths, strict=True)]
    for row in (header, ["-" * width for width in widths], *rows):
        yield _row(row, widths)
    for later in more_rows:
        yield _row(map(plain, later), widths)


def _row(cells: Iterable[str], widths: Sequence[int]) -> str:
    """One line of a table."""
    return "  ".join(_padded(cell, width) for cell, width in zip(cells, widths, strict=True)).rstrip()


def _padded(text: str, width: int) -> str:
    """The text, with spaces up to so many columns of a terminal."""
    return text + " " * (width - cell_len(text))


def _block(block: Block) -> str:
    """One block as text."""
    match block:
        case Title():
            return _underlined(plain(block.content), "=")
        case Heading():
            return _underlined(plain(block.content), "-")
        case Paragraph():
            text = plain(block.content, _GLUE)
            return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False).replace(_GLUE, " ")
        case Equation():
            links = [_link(link) for link in block.links]
            return textwrap.indent(_chain(plain(block.left) + " ", links, block.note), _INDENT)
        case Equations():
            return "\n".join(map(_block, block.rows))
        case Results():
            width = max((cell_len(plain(row.left)) for row in block.rows), default=0) + 2
            return "\n".join(_result(row, width) for row in block.rows)
        case Table():
            return "\n".join(table_lines(block))
        case Figure():
            return f"Figure ({printable(str(block.path))}): {plain(block.caption)}".rstrip(": ")


def _underlined(text: str, rule: str) -> str:
    """The text, over a line of this character."""
    return text + "\n" + rule * min(cell_len(text), WIDTH)


def _link(link: Link, signed: bool = True) -> str:
    """A relation's sign and the side after it. A side that has several lines, as cases do, keeps them."""
    sign = f"{RELATIONS[link.relation].text} " if signed else ""
    new_line = "\n" + " " * len(sign)
    return sign + new_line.join(map(printable, link.side.text.split("\n")))


def _result(row: Equation, label_width: int) -> str:
    """A label and its value, without an `=` or `≈` between them."""
    links = []
    for index, link in enumerate(row.links):
        follows_label = index == 0 and link.relation in ("=", "≈")
        links.append(_link(link, signed=not follows_label))
    return _chain(_padded(plain(row.left), label_width), links, row.note)


def _chain(start: str, links: list[str], note: Prose) -> str:
    """A left side, its links and a note: on one line if they fit, and otherwise with a line for each link."""
    gap = "   " if links else ""
    line = start + " ".join(links) + gap + plain(note)
    if len(line.rstrip()) <= WIDTH and "\n" not in line:
        return line.rstrip()
    lines = "\n".join([*links, plain(note)]).strip()
    indent = " " * min(cell_len(start), WIDTH // 2)
    return start + lines.replace("\n", "\n" + indent)
