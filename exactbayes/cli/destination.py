"""Where results go, and in what format."""

import sys
from collections.abc import Iterable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from exactbayes.cli.status import complain
from exactbayes.documents.blocks import Document
from exactbayes.errors import InputError

_FORMAT_OF_SUFFIX = {
    ".tex": "latex",
    ".pdf": "latex",
    ".md": "markdown",
    ".json": "json",
    ".jsonl": "json",
    ".csv": "csv",
}


class Destination:
    """Standard output, or a file that is replaced only once the run has ended well."""

    def __init__(self, output: str | None, format_name: str | None) -> None:
        self.path = None if output in (None, "-") else Path(str(output))
        self.suffix = "" if self.path is None else self.path.suffix.lower()
        self.format = format_name or _FORMAT_OF_SUFFIX.get(self.suffix, "text")
        self.is_incomplete = False  # set while writing, if a row failed
        if self.suffix == ".pdf" and self.format != "latex":
            raise InputError(f"a PDF is made from LaTeX, not from {self.format}; leave out --format")

    @property
    def is_whole_document(self) -> bool:
        return self.format == "latex" and self.suffix in (".tex", ".pdf")

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    @property
    def renderer(self) -> Any:
        """The module of `documents` for this format."""
        return resolve_name(f"exactbayes.documents.{self.format}")

    def write_document(self, document: Document) -> None:
        if self.suffix == ".pdf":
            self.write([resolve_name("exactbayes.documents.pdf:render")(document)])
        else:
            self.write([(self.renderer.render_whole if self.is_whole_document else self.renderer.render)(document)])

    def write(self, parts: Iterable[str | bytes]) -> None:
        """Each part is flushed as it comes, so that Ctrl-C loses none."""
        try:
            if self.path is None:
                for part in parts:
                    print(part, end="", flush=True)
                return
            is_special = self.path.exists() and not self.path.is_file()
            target = self.path if is_special else self.path.resolve()
            partial = target if is_special else target.with_name(f"{target.name}.partial")
            with partial.open("wb") as file:
                for part in parts:
                    file.write(part if isinstance(part, bytes) else part.encode(errors="replace"))
                    file.flush()
            if self.is_incomplete and target.is_file():
                complain(f"some rows failed, so {self.path} is left as it was; the rows are in {partial.name}")
            elif not is_special:
                partial.replace(target)
        except OSError as error:
            raise InputError(
                f"cannot write {self.path or 'the output'}: {error.strerror}; name another file with -o"
            ) from None
