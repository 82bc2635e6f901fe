"""Exact values and the proofs of their signs and digits. Nothing here knows of probability.

    value, rounding      an exact result, and its correctly rounded digits
    simplify/, cases/    textbook forms; assumptions, and answers that split into cases
    domains              where a formula has a value
    signs/, algebra/     proofs of signs and of identities
    build, substitution  making expressions, and giving their symbols values
    functions/           exp, Φ, Γ and the rest: one class for each, which states all its rules
    printing/            expressions as text and as LaTeX
    enclosure, nodes     the ball that holds an expression's value; the base of our own kinds of expression

Constructors simplify by proved signs, and proofs of signs construct expressions, so those modules import each other in
a cycle. This file enters the cycle at `signs.proved`, whichever module is asked for. The other modules of the cycle
import `proved` as a module, and no names from it.
"""

import exactbayes.symbolic.signs.proved
import exactbayes.symbolic.sympy_hooks  # noqa: F401
