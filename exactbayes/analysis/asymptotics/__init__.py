"""The behaviour of a function at the ends of its interval."""
