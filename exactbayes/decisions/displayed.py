"""The base of the questions' results."""


class Displayed:
    """Jupyter typesets it. What that takes is imported only then."""

    def _repr_markdown_(self) -> str:
        from exactbayes.decisions.displays import result_document

        return result_document(self)._repr_markdown_()
