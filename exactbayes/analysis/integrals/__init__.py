"""Antiderivatives and proved quadrature."""
