"""Definite integrals, in closed form or with proved digits. Each module imports only from those after it.

- `definite`: `integral`, the one way to make an integral, and the unevaluated `Integral` that it may give.
- `antiderivatives`, `waves`, `standard`: the table of closed forms, its rule for sines and cosines, and the standard
  integrals that it reduces to.
- `quadrature`, `transforms`, `adaptive`: Gauss-Legendre rules with proved errors, the changes of variable at infinite
  and singular limits, and the scheme that chooses where to work.
- `real_bodies`: the check that what is summed or integrated is real on all of its range.
- `normalisers`: the logarithms of the normalising constants of exponential families, as formulas in their parameters.
- `mellin`: the integral of the harmonic mean of two weighted densities a and b, from that of a^s b^(1-s).
"""
