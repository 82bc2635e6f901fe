"""Normal vectors, and the distribution of a quadratic in one. Each module imports only from those after it.

- `normal_vectors`: `Gaussian`, and the Chernoff coefficient and the Kullback-Leibler divergence of two.
- `quadratic_laws`: P(q > 0), for a quadratic q in normal variables.
- `quadratics`: `Quadratic`, a quadratic function of the features.
- `pencils`: the determinant and the inverse of U + sV, as polynomials in s.
- `matrices`: `Matrix`, with exact entries that may be irrational or hold symbols.
"""
