"""Sums of exponential terms, the charts of their signs, and roots."""
