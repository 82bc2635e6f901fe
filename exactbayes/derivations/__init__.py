"""Worked derivations, as documents."""
