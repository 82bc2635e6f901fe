"""Textbook forms of an expression."""
