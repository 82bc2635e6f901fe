"""Roots, limits, integrals and sums of functions of one variable."""
