"""A derivation as data: sections of steps, which render as text, Markdown, LaTeX or PDF."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path

from sympy import Basic

from exactbayes.decisions.answer import Answer
from exactbayes.errors import InputError
from exactbayes.symbolic.conditions import Condition
from exactbayes.typesetting import latex, markdown, pdf, text
from exactbayes.typesetting.blocks import Block, Document, Heading, Paragraph, Prose, Title, parts_of
from exactbayes.typesetting.output_file import OutputFile

_RENDERERS: dict[str, Callable[[Document], str | bytes]] = {
    ".tex": latex.render_whole,
    ".pdf": pdf.render,
    ".md": markdown.render,
    ".txt": text.render,
}


@dataclass(frozen=True)
class Step:
    """A sentence, and the equation, table or figure that it leads to, which is its `display`.

    Its equations hold under `given`, a condition on the symbols or the observation. Each inequality that it shows is
    equivalent to the condition `restates`, if there is one.
    """

    sentence: Prose
    display: Block | None = None
    given: Condition = ()
    restates: Basic | None = None
    opens_paragraph: bool = False  # otherwise it runs on from a sentence that has no display

    def under(self, condition: Condition) -> "Step":
        """The same step, claimed only where the condition holds too."""
        return replace(self, given=(*condition, *self.given))

    @property
    def document(self) -> Document:
        """The step alone as a document: its sentence as a paragraph, and then its display."""
        blocks: list[Block] = []
        if self.sentence:
            blocks.append(Paragraph(self.sentence))
        if self.display is not None:
            blocks.append(self.display)
        return Document(tuple(blocks))


@dataclass(frozen=True)
class Section:
    """The steps under one heading."""

    title: str
    steps: tuple[Step, ...]

    @property
    def blocks(self) -> list[Block]:
        """The heading and the steps, with each sentence that runs on joined to the paragraph before it."""
        blocks: list[Block] = [Heading(self.title)]
        for step in self.steps:
            before = blocks[-1]
            if step.sentence and not step.opens_paragraph and isinstance(before, Paragraph):
                step = replace(step, sentence=(*parts_of(before.content), " ", *parts_of(step.sentence)))
                blocks.pop()
            blocks += step.document.blocks
        return blocks


@dataclass(frozen=True, repr=False)
class Derivation:
    """Worked steps, and the `answers` to the questions that they lead to."""

    title: str
    sections: tuple[Section, ...]
    answers: tuple[Answer, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps of all the sections, in order."""
        return tuple(step for section in self.sections for step in section.steps)

    @property
    def document(self) -> Document:
        """The title and the sections, ready for any renderer."""
        return Document((Title(self.title), *(block for section in self.sections for block in section.blocks)))

    def text(self) -> str:
        """The derivation as plain text."""
        return text.render(self.document)

    def markdown(self) -> str:
        """The derivation as Markdown, with its formulas in LaTeX."""
        return markdown.render(self.document)

    def latex(self, *, whole: bool = False) -> str:
        """A LaTeX fragment to paste, which needs amsmath, amssymb, graphicx and longtable; or a `whole` file."""
        return latex.render_whole(self.document) if whole else latex.render(self.document)

    def save(self, path: str | PathLike[str]) -> None:
        """Write it to a file, whose suffix chooses the format: .tex for a whole file, .pdf, .md or .txt."""
        file, name = OutputFile(fspath(path)), Path(path)
        render = _RENDERERS.get(name.suffix.lower())
        if render is None:
            raise InputError(f"cannot tell the format of '{name.name}'; end its name in one of {', '.join(_RENDERERS)}")
        content = render(self.document)
        file.save(content if isinstance(content, bytes) else content.encode(errors="replace"))

    __str__ = text
    _repr_markdown_ = markdown

    def __repr__(self) -> str:
        return f"<Derivation: {self.title}, in {len(self.steps)} steps>"
