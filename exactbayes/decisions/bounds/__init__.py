"""Bounds on the error, and distances between the classes."""
