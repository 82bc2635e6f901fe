"""A derivation as data, and its renderings."""

from dataclasses import dataclass, replace
from os import PathLike, fspath
from pathlib import Path

from sympy import Basic

from exactbayes.errors import InputError
from exactbayes.questions.asking import Answer
from exactbayes.symbolic.conditions import Condition
from exactbayes.typesetting import latex, markdown, pdf, text
from exactbayes.typesetting.blocks import Block, Document, Heading, Paragraph, Prose, Title, parts_of
from exactbayes.typesetting.output_file import OutputFile


@dataclass(frozen=True)
class Step:
    """A sentence, and the equation, table or figure that it leads to.

    Its equations hold where `given` does. Each inequality in it is one more way to write the condition `restates`.
    """

    sentence: Prose
    display: Block | None = None
    given: Condition = ()
    restates: Basic | None = None
    opens_paragraph: bool = False  # otherwise it runs on from a sentence that has no display

    @property
    def document(self) -> Document:
        return Document(tuple(filter(None, [Paragraph(self.sentence) if self.sentence else None, self.display])))


@dataclass(frozen=True)
class Section:
    title: str
    steps: tuple[Step, ...]


@dataclass(frozen=True, repr=False)
class Derivation:
    """Worked steps, and the `answers` to the questions that they lead to."""

    title: str
    sections: tuple[Section, ...]
    answers: tuple[Answer, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for section in self.sections for step in section.steps)

    @property
    def document(self) -> Document:
        blocks: list[Block] = [Title(self.title)]
        for section in self.sections:
            blocks.append(Heading(section.title))
            for step in section.steps:
                if step.sentence and not step.opens_paragraph and isinstance(before := blocks[-1], Paragraph):
                    step = replace(step, sentence=(*parts_of(before.content), " ", *parts_of(step.sentence)))
                    blocks.pop()
                blocks += step.document.blocks
        return Document(tuple(blocks))

    def text(self) -> str:
        return text.render(self.document)

    def markdown(self) -> str:
        return markdown.render(self.document)

    def latex(self, *, whole: bool = False) -> str:
        """A fragment to paste, which needs amsmath, amssymb, graphicx and longtable; or a `whole` file."""
        return (latex.render_whole if whole else latex.render)(self.document)

    def save(self, path: str | PathLike[str]) -> None:
        """The suffix chooses the format: .tex for a whole file, .pdf, .md or .txt."""
        file, name = OutputFile(fspath(path)), Path(path)
        renderers = {".tex": latex.render_whole, ".pdf": pdf.render, ".md": markdown.render, ".txt": text.render}
        if (render := renderers.get(name.suffix.lower())) is None:
            raise InputError(f"cannot tell the format of '{name.name}'; end its name in one of {', '.join(renderers)}")
        content = render(self.document)
        file.save(content if isinstance(content, bytes) else str(content).encode(errors="replace"))

    __str__ = text
    _repr_markdown_ = markdown

    def __repr__(self) -> str:
        return f"<Derivation: {self.title}, in {len(self.steps)} steps>"
