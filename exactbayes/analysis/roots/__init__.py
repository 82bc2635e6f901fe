"""Where a function of one variable changes sign: in closed form if there is one, and otherwise as a proved root.

A term is weight * exp(constant + Σ coefficient * statistic), where a statistic is a function of the variable X.
Each line imports only from the lines below it.

- `closed_forms`: `closed_root`, a formula for the one root that an equation is known to have.
- `formula_pieces`: `signed_pieces`, any formula as sums of terms, split where its sign changes.
- `count_charts`, `between_counts`: the signs of a sum of terms over integers, and its crossing between two of them.
- `line_charts`: `line_chart`, the signs of a sum of terms over an interval, by one of the next two.
- `closed_charts`: by solving a polynomial in one statistic. `isolation`: by proved bisection.
- `end_signs`: the sign near an end of the interval. `newton`: more digits of an isolated root.
- `taylor_models`: bounds on the sum over one cell of the bisection.
- `polynomial_roots`; `inversion`, which undoes f(x) = c; `monotone` and `minima`, for costly monotone functions.
- `isolated`: `Root`, a root without a closed form.
- `secants`: how its bracket is narrowed. `charts`: `SignChart`, the result of all the above.
"""
