"""Special functions and tail probabilities, with proved digits. Each module imports only from those after it.

Expressions, which are exact until digits are asked for:

- `incomplete`: the regularised incomplete gamma and beta functions.
- `urns`: tails of the hypergeometric and beta-binomial distributions.
- `tails`: tails of the binomial and Poisson distributions, and the base class of all such probabilities.
- `sum_notation`: the sum that a tail is written as.

Balls (intervals that are proved to hold a value), computed from numbers:

- `quadratic_forms`: P(q > 0), for a quadratic q in normal variables.
- `regularized`, `pearson`: the incomplete functions, and the continued fraction behind them.
- `series`: hypergeometric series, by binary splitting.
- `gauss_legendre`: quadrature rules.
"""
