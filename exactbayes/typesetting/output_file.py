"""A file that is written as FILE.partial, and only then replaces FILE, whose permissions it takes."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from exactbayes.errors import InputError

_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")  # the shell may have pointed them at a file to append to


class OutputFile:
    """A file to write. Making one checks that it can be written.

    A link is followed, and a device or a pipe is written directly.
    If the file is new, it takes the permissions of the file that it `belongs_to`, where that exists.
    """

    def __init__(self, name: str, belongs_to: "OutputFile | None" = None) -> None:
        self.name = name
        self._belongs_to = belongs_to
        with self._explaining():
            if os.path.basename(name) in ("", ".", "..") or os.path.isdir(name):
                raise InputError(f"'{name}' names a folder; give the name of a file in it")
            is_stream = os.path.abspath(name).startswith(_STREAMS)
            self.is_special = os.path.exists(name) and (is_stream or not os.path.isfile(name))
            self.target = Path(name if self.is_special else os.path.realpath(name))
            self.partial = self.target if self.is_special else Path(f"{self.target}.partial")
            self._check()

    def _check(self) -> None:
        """Refuse, before any work is done, a file that could not be written."""
        if not self.target.parent.is_dir():
            raise InputError(f"cannot write {self.name}: there is no folder {self.target.parent}; make it first")
        if self.target.exists() and not os.access(self.target, os.W_OK):
            raise InputError(f"{self.name} is read-only; make it writable, or name another file")
        if self.is_special:
            return
        with suppress(FileNotFoundError):
            self.target.stat()  # it fails on a loop of links
        if self.partial.is_dir():
            raise InputError(f"cannot write {self.name}: the folder {self.partial.name} is in the way; rename it")
        tempfile.TemporaryFile(dir=self.target.parent).close()

    def write(self, parts: Iterable[bytes]) -> None:
        """Write the partial file. Each part is flushed as it comes, so that Ctrl-C loses none."""
        parts = iter(parts)
        first = next(parts, b"")  # an earlier partial file stays until there is something to put in its place
        with self._explaining():
            descriptor = os.open(self.target, os.O_WRONLY | os.O_APPEND) if self.is_special else self._create_partial()
        with open(descriptor, "wb", buffering=0) as file:
            for part in chain([first], parts):  # an error in making a part is no fault of the file
                with self._explaining():
                    while part:
                        part = part[file.write(part) :]

    def save(self, content: bytes) -> None:
        """Write the whole file, and put it in place."""
        self.write([content])
        self.put_in_place()

    def put_in_place(self) -> None:
        """Let the finished partial file replace the target."""
        if not self.is_special:
            with self._explaining():
                self.partial.replace(self.target)

    def _create_partial(self) -> int:
        """Create FILE.partial anew, and return its descriptor.

        A leftover one is removed rather than reused, since it may be a link, or be open to other users.
        """
        self.partial.unlink(missing_ok=True)
        model = self._model_of_permissions()
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
        descriptor = os.open(self.partial, flags, 0o666 if model is None else 0o600)
        if model is not None:
            _copy_permissions(model, self.partial)
        return descriptor

    def _model_of_permissions(self) -> Path | None:
        """The existing file whose permissions the new one takes: the target, or else the file that it belongs to."""
        for file in (self, self._belongs_to):
            if file is not None and file.target.is_file():
                return file.target
        return None

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """A block in which an error of the operating system becomes a message that names the file."""
        try:
            yield
        except BrokenPipeError:
            raise
        except OSError as error:
            raise InputError(f"cannot write {self.name}: {error.strerror}; name another file") from None


def _copy_permissions(model: Path, file: Path) -> None:
    """Give the file the model's owner, group, mode and access list, as far as the user may."""
    wanted = model.stat()
    with suppress(OSError):  # a file that cannot be given them stays private
        if file.stat().st_gid != wanted.st_gid:
            os.chown(file, -1, wanted.st_gid)
        shutil.copystat(model, file)
        if file.stat().st_uid != wanted.st_uid:
            os.chown(file, wanted.st_uid, -1)
