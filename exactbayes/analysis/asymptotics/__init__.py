"""How a function behaves as its variable y tends to infinity, with bounds that are proved on a stated range of y.

One analysis serves the signs at the ends of an interval, the tails of integrals and the tails of sums. From the top:

- `growth`: the integral of a tail, divergence and limits, from a function's leading term.
- `expansions`: `Expansion`, a sum of exact terms and bounded remainders, and its arithmetic; and `Expander`,
  which finds that of an expression.
- `monomial_sums`: the exact terms, and their arithmetic.
- `ranges`: `FarRange`, a range of y, and bounds on sums of monomials over it.
- `scales`: `Monomial`, an order of growth such as y² (log y) exp(-y), and how two compare.
"""
