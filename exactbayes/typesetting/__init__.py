"""Paragraphs, equations and tables, rendered as text, LaTeX or Markdown."""
