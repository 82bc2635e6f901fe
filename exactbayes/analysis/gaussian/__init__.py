"""Exact matrices, and the distribution of a quadratic in normal variables."""
