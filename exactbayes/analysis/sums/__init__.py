"""Sums, tails of counts, and the incomplete beta and gamma functions."""
