"""The text, Jupyter and JSON views of an answer."""
