"""Verdicts on claims about a problem."""
