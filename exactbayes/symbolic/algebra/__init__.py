"""Exact algebra on formulas as quotients of polynomials in several variables. Nothing here asks for a sign.

rational_functions  `Ring`, which reads a formula as such a quotient and writes it back; coefficients of a sum
quotients           `PolynomialQuotient`, the arithmetic, with a bound on the size of every result
coprime             `CoprimeBase`, for products of powers of large integers
length              how long a formula is to read, to choose among equal ones
effort              `Budget`, a limit on the algebra done that does not depend on the clock
"""
