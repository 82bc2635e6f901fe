"""Exact Bayes decision theory: every digit and formula is true, or it says that it cannot tell."""
