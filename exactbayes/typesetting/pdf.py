"""Documents as PDF, by pdflatex."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from exactbayes import limits
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.typesetting.blocks import Block, Document, Figure
from exactbayes.typesetting.latex import render_whole


def render(document: Document) -> bytes:
    """The bytes of the document as a PDF."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        blocks = tuple(_in_folder(block, folder / f"figure-{index}") for index, block in enumerate(document.blocks))
        return compiled(render_whole(Document(blocks)), folder).read_bytes()


def find_pdflatex() -> str:
    """The path of pdflatex, or a refusal that says how to install it."""
    program = shutil.which("pdflatex")
    if program is None:
        raise InputError(
            "a PDF needs pdflatex: install TeX Live (on Debian, apt install texlive-latex-base), or write a .tex file"
        )
    return program


def compiled(source: str, folder: Path) -> Path:
    """The PDF of a whole LaTeX file, made in `folder` with its log beside it."""
    program = find_pdflatex()
    file = folder / "document.tex"
    file.write_text(source, encoding="utf-8")
    for _ in range(2):  # a long table learns its widths from the first run
        log = _run([program, "-no-shell-escape", "-halt-on-error", file.name], folder)
        if "Table widths have changed" not in log:
            break
    return file.with_suffix(".pdf")


def _run(command: list[str], folder: Path) -> str:
    """What pdflatex prints. Its failure, or its running too long, is a refusal."""
    try:
        run = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=limits.PDF_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise LimitError(
            f"pdflatex took over {limits.PDF_SECONDS} seconds, the limit; write a .tex file instead"
        ) from None
    log = run.stdout.decode(errors="replace")
    if run.returncode:
        complaint = next((line for line in log.splitlines() if line.startswith("!")), "no message")
        raise CannotTell(f"pdflatex failed ({complaint.lstrip('! ')}); write a .tex file to look into it")
    return log


def _in_folder(block: Block, stem: Path) -> Block:
    """The block, with the image of a figure copied beside the source under a plain name."""
    if not isinstance(block, Figure):
        return block
    copy = shutil.copyfile(block.path, stem.with_suffix(block.path.suffix))
    return replace(block, path=Path(copy.name))
