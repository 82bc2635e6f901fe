"""Text with two readings in a problem file. A file must always open, so there the format fixes the reading."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from exactbayes.parsing.syntax import TextSpan


@dataclass(frozen=True)
class _Stored:
    texts: Collection[str] = ()
    notes: list[str] = field(default_factory=list)


_NOTHING_STORED = _Stored()
_STORED: ContextVar[_Stored] = ContextVar("stored", default=_NOTHING_STORED)


@contextmanager
def reading_stored(texts: Collection[str]) -> Iterator[list[str]]:
    """Within this block these texts come from a file. The list gets a note for each reading that was fixed."""
    token = _STORED.set(stored := _Stored(texts))
    try:
        yield stored.notes
    finally:
        _STORED.reset(token)


def is_stored(span: TextSpan) -> bool:
    """A row of a loss and a condition of a rule are read as parts of their text."""
    source = span.source.replace(";", ",")
    return any(source in text.replace(";", ",") for text in _STORED.get().texts)


def doubt(span: TextSpan, written: str, usual: str, other: str) -> None:
    """Refuse text with two readings. In a file it has the `usual` one, by the precedence of operators, with a note."""
    if not is_stored(span):
        raise span.two_ways(written, usual, other)
    note = f"{written} in the file is read as {usual.rstrip(',')}; if you mean the other reading, write {other}"
    if note not in _STORED.get().notes:
        _STORED.get().notes.append(note)
