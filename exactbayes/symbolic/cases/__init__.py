"""Assumptions, and formulas that split into cases."""
