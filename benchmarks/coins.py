"""The three coins, against direct sums on GMP integers and in floating point."""

import shutil
import subprocess

import gmpy2
import numpy as np
from scipy.special import gammaln, logsumexp

import exactbayes as eb
from benchmarks.timing import costs, faster, timed

PRIORS, THETAS = (1, 4, 5), (8, 6, 3)  # in tenths


def coins(n, priors="0.1, 0.4, 0.5", thetas=("0.8", "0.6", "0.3")):
    return eb.Problem(priors, [eb.Binomial(n, theta) for theta in thetas])


def direct_sum(n):
    """The error times 10^(n+1), with each class's term found from the one before."""
    a, b, c = (prior * gmpy2.mpz(10 - theta) ** n for prior, theta in zip(PRIORS, THETAS, strict=True))
    right = gmpy2.mpz(0)
    for r in range(1, n + 2):
        right += max(a, b, c)
        left = n + 1 - r
        a, b, c = (
            gmpy2.divexact(a * (4 * left), r),
            gmpy2.divexact(b * (3 * left), 2 * r),
            gmpy2.divexact(c * (3 * left), 7 * r),
        )
    return gmpy2.mpz(10) ** (n + 1) - right


def pari_sum(n):
    script = (
        f"n={n}; a=2^n; b=4*4^n; c=5*7^n; s=0; "
        r"for(r=1,n+1, s+=max(a,max(b,c)); m=n+1-r; a=a*(4*m)\r; b=b*(3*m)\(2*r); c=c*(3*m)\(7*r)); print(s%1000)"
    )
    subprocess.run(["gp", "-q", "-s", "200M"], input=script, text=True, check=True, capture_output=True)


def floating_sum(n):
    """The logarithm of the error: at each outcome, the two smaller of the three terms."""
    r = np.arange(n + 1)
    ways = gammaln(n + 1) - gammaln(r + 1) - gammaln(n - r + 1)
    lines = [
        np.log(p / 10) + r * np.log(t / 10) + (n - r) * np.log1p(-t / 10) for p, t in zip(PRIORS, THETAS, strict=True)
    ]
    return logsumexp(np.sort(lines, axis=0)[:2] + ways)


def rows():
    ours, exact = timed(lambda k: eb.bayes_error(coins(100_000 + k)).exact, 3)
    direct, total = timed(lambda k: direct_sum(100_002 + k if k else 10), 1)
    assert gmpy2.mpq(total, gmpy2.mpz(10) ** 100_004) == gmpy2.mpq(exact.p, exact.q)
    times = {"gmpy2": direct}
    if shutil.which("gp"):
        times["PARI/GP"] = timed(lambda k: pari_sum(100_002 + k if k else 10), 1)[0]
    best = min(times, key=times.get)
    yield faster("Exact error, n = 100,000", ours, f"direct sum in {best}", times[best], 25)

    def digits(n, *box):
        return timed(lambda k: eb.bayes_error(coins(n + 7 * k, *box)).decimal(50), 51)[0]

    million = digits(10**6)
    yield faster("50 digits, n = 10⁶", million, "SciPy, in log space", timed(lambda k: floating_sum(10**6 + k))[0], 50)
    yield costs("50 digits, n = 10¹²", digits(10**12), "n = 10⁶", million, 2)
    close = "0.4, 0.6", ("0.5", "0.500001")
    yield costs("The same, θ = 0.5 and 0.500001", digits(10**12, *close), "n = 10⁶", digits(10**6, *close), 2)
