"""Where results go, and in what format."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from exactbayes.cli.status import complain
from exactbayes.cli.stopping import UntilStopped
from exactbayes.errors import InputError
from exactbayes.typesetting.blocks import Document, Prose, Table
from exactbayes.typesetting.output_file import OutputFile

_Row = TypeVar("_Row")

_FORMAT_OF_SUFFIX = {
    ".tex": "latex",
    ".pdf": "latex",
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".jsonl": "json",
    ".csv": "csv",
}
_PLAIN_SUFFIXES = (".txt", ".text", ".log", ".out", ".dat", ".tmp")
_BINARY_SUFFIX = re.compile(r"\.(png|svg|jpe?g|gif|e?ps|xlsx?|docx?|od[st]|webp|tiff?|bmp|pptx?|parquet|gz|zip)")
_TYPE_SUFFIX = re.compile(r"\.[a-z][a-z0-9]{0,4}")  # unlike the ends of d=0.5 and tmp.Xq3kPz81Lm


class _Renderer(Protocol):
    """A module of `typesetting` that writes one format."""

    def render(self, document: Document) -> str:
        """The whole document."""

    def table_lines(
        self, table: Table, more_rows: Iterable[Sequence[Prose]], least_widths: Sequence[int]
    ) -> Iterator[str]:
        """The table, and then each further row as it comes."""


class Destination:
    """Standard output, or a file that is replaced only once the run has ended well.

    Making one checks the file and its suffix, so a command makes it before any work.
    """

    def __init__(
        self, output: str | None, format_name: str | None, formats: Mapping[str, str] = _FORMAT_OF_SUFFIX
    ) -> None:
        self.path = None if output in (None, "-") else Path(str(output))
        self.file = None if self.path is None else OutputFile(str(output))
        self.suffix = "" if self.path is None else self.path.suffix.lower()
        self.format = _format_of(self.suffix, format_name, formats)
        self.is_incomplete = False  # set while writing, if a row failed
        self._rows: UntilStopped[object] = UntilStopped(())
        if self.suffix == ".pdf" and self.format == "latex":
            from exactbayes.typesetting.pdf import find_pdflatex

            find_pdflatex()

    @property
    def is_whole_document(self) -> bool:
        """Whether the output is a LaTeX document with its preamble, rather than a fragment."""
        return self.format == "latex" and self.suffix in (".tex", ".pdf")

    @property
    def is_terminal(self) -> bool:
        """Whether the output appears on a terminal."""
        return self.path is None and sys.stdout is not None and sys.stdout.isatty()

    @property
    def renderer(self) -> _Renderer:
        """The module that writes this format, which is text, LaTeX or Markdown. Only that one is imported."""
        if self.format == "latex":
            from exactbayes.typesetting import latex

            return latex
        if self.format == "markdown":
            from exactbayes.typesetting import markdown

            return markdown
        from exactbayes.typesetting import text

        return text

    def until_stopped(self, rows: Iterable[_Row]) -> UntilStopped[_Row]:
        """Wrap the rows so that Ctrl-C or SIGTERM ends them early, and those that are finished can still be written.

        It is for output that is laid out only once all rows are there. Use the result in a `with` block, and write the
        output inside that block.
        """
        finished = UntilStopped(rows)
        self._rows = finished
        return finished

    def write_document(self, document: Document) -> None:
        """Write one document in this format."""
        if self.suffix == ".pdf":
            from exactbayes.typesetting import pdf

            self.write([pdf.render(document)])
        elif self.is_whole_document:
            from exactbayes.typesetting import latex

            self.write([latex.render_whole(document)])
        else:
            self.write([self.renderer.render(document)])

    def write(self, parts: Iterable[str | bytes]) -> None:
        """Write the whole output. Each part is flushed as it comes, so that Ctrl-C loses none."""
        if self.file is None:
            for part in parts:
                _print(part)
            return
        self.file.write(part if isinstance(part, bytes) else part.encode(errors="replace") for part in parts)
        if self._rows.cause is not None:
            complain(f"the sweep ended early; the finished rows are in {self.file.partial}")
        elif self.is_incomplete and self.file.partial != self.file.target and self.file.target.is_file():
            complain(f"some rows failed, so {self.path} is left as it was; the rows are in {self.file.partial.name}")
        else:
            self.file.put_in_place()


def _format_of(suffix: str, format_name: str | None, formats: Mapping[str, str]) -> str:
    """The format to write. `--format` overrides the file's suffix, except one such as .pdf or .png that is not text."""
    if suffix == ".pdf" and format_name not in (None, "latex"):
        raise InputError(f"a PDF is made from LaTeX, not from {format_name}; leave out --format")
    if suffix in formats:
        return format_name or formats[suffix]
    remedy = f"end its name in one of {', '.join(formats)}, .txt"
    if _BINARY_SUFFIX.fullmatch(suffix):
        raise InputError(f"this command cannot write a {suffix} file; {remedy}")
    if format_name is None and _TYPE_SUFFIX.fullmatch(suffix) and suffix not in _PLAIN_SUFFIXES:
        raise InputError(f"cannot tell the format of a {suffix} file; {remedy}, or give --format")
    return format_name or "text"


def _print(part: str | bytes) -> None:
    """Print a part on standard output. A failure raises InputError, but a closed pipe ends the command quietly."""
    try:
        print(part, end="", flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write the output: {error.strerror}; name a file with -o") from None
