"""The normal mixture against mpmath, and two symbolic normals against SymPy."""

from fractions import Fraction

import mpmath
import sympy
from mpmath import mpf, ncdf, npdf
from sympy import stats

import exactbayes as eb
from benchmarks.timing import faster, timed


def mixture(k):
    return eb.Problem(likelihoods=["N(0, 1)", f"0.6 N({Fraction(1000 + k, 1000)}, 1) + 0.4 N(-1, variance=2)"])


def mixture_parts(k):
    """The weight, mean and standard deviation of each component, at mpmath's precision."""
    return (mpf(3) / 5, mpf(1000 + k) / 1000, 1), (mpf(2) / 5, -1, mpmath.sqrt(2))


def mixture_density(k):
    parts = mixture_parts(k)
    return lambda x: sum(weight * npdf(x, mean, sd) for weight, mean, sd in parts)


def by_quadrature(k):
    with mpmath.workdps(50):
        second = mixture_density(k)
        return mpmath.quad(lambda x: min(npdf(x), second(x)), [-mpmath.inf, mpmath.inf]) / 2


def by_roots(k, digits):
    with mpmath.workdps(digits + 10):
        second = mixture_density(k)
        low, high = (mpmath.findroot(lambda x: npdf(x) - second(x), guess, maxsteps=99) for guess in (-1.6, 0.82))
        inside = sum(weight * (ncdf(high, mean, sd) - ncdf(low, mean, sd)) for weight, mean, sd in mixture_parts(k))
        return mpmath.nstr((ncdf(low) + ncdf(-high) + inside) / 2, digits, strip_zeros=False)


def symbolic(k):
    likelihoods = [f"N(a{k}, s{k}^2)", f"N(b{k}, s{k}^2)"]
    return eb.bayes_error(eb.Problem(f"p{k}, 1 - p{k}", likelihoods, assume=f"a{k} < b{k}")).exact


def by_sympy(k):
    a, b, x = sympy.symbols(f"a{k} b{k} x", real=True)
    s, p = sympy.symbols(f"s{k} p{k}", positive=True)
    first, second = stats.Normal(f"X{k}", a, s), stats.Normal(f"Y{k}", b, s)
    (point,) = sympy.solve(p * stats.density(first)(x) - (1 - p) * stats.density(second)(x), x)
    return p * (1 - stats.cdf(first)(point)) + (1 - p) * stats.cdf(second)(point)


def rows():
    ours = timed(lambda k: eb.bayes_error(mixture(k)).decimal(50), 15)[0]
    yield faster("Normal mixture, 50 digits", ours, "`mpmath.quad`", timed(by_quadrature)[0], 10)
    ours, our_digits = timed(lambda k: eb.bayes_error(mixture(20 + k)).decimal(10_000), 2)
    theirs, their_digits = timed(lambda k: by_roots(20 + k, 10_000), 2)
    assert our_digits == their_digits
    yield faster("Normal mixture, 10,000 digits", ours, "mpmath's `findroot` and `ncdf`", theirs, 5)
    yield faster("Symbolic error of two normals", timed(symbolic)[0], "`sympy.solve` and `cdf`", timed(by_sympy)[0], 10)
