"""The base of the questions' results."""


class Displayed:
    """Jupyter typesets it. What that takes is imported only then."""

    def _repr_markdown_(self) -> str:
        from exactbayes.decisions.result_display import result_document

        return result_document(self)._repr_markdown_()
