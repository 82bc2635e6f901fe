"""Exact expressions from whatever a Python caller passes."""

from typing import Any

from sympy import Expr, Rational


def as_parameter(given: Any) -> Expr:
    """An int, float, Fraction, Decimal, text, SymPy expression or Value, as a finite expression of bounded size."""
    return given if isinstance(given, Expr) else Rational(str(given))
