"""Where results go, and in what format."""

import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from exactbayes.cli.status import complain
from exactbayes.cli.stopping import Row, UntilStopped
from exactbayes.errors import InputError
from exactbayes.typesetting.blocks import Document
from exactbayes.typesetting.output_file import OutputFile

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
        self._rows: UntilStopped[Any] = UntilStopped(())
        if self.suffix == ".pdf" and self.format == "latex":
            resolve_name("exactbayes.typesetting.pdf:find_pdflatex")()

    @property
    def is_whole_document(self) -> bool:
        return self.format == "latex" and self.suffix in (".tex", ".pdf")

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout is not None and sys.stdout.isatty()

    @property
    def renderer(self) -> Any:
        """The module of `documents` for this format."""
        return resolve_name(f"exactbayes.typesetting.{self.format}")

    def until_stopped(self, rows: Iterable[Row]) -> UntilStopped[Row]:
        """For output that is laid out only when all rows are there. Write them inside the `with` block."""
        self._rows = UntilStopped(rows)
        return self._rows

    def write_document(self, document: Document) -> None:
        if self.suffix == ".pdf":
            self.write([resolve_name("exactbayes.typesetting.pdf:render")(document)])
        else:
            self.write([(self.renderer.render_whole if self.is_whole_document else self.renderer.render)(document)])

    def write(self, parts: Iterable[str | bytes]) -> None:
        """Each part is flushed as it comes, so that Ctrl-C loses none."""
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
    """`--format` comes before the suffix, unless that names a file which cannot be text."""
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
    try:
        print(part, end="", flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write the output: {error.strerror}; name a file with -o") from None
