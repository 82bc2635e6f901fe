"""Risks, the Chernoff bound and sample sizes."""

import mpmath

import exactbayes as eb
from benchmarks.one_feature import mixture, mixture_density
from benchmarks.timing import costs, faster, timed


def chernoff_by_mpmath(k):
    with mpmath.workdps(50):
        second = mixture_density(k)

        def integral(s, order):
            def integrand(x):
                f, g = mpmath.npdf(x), second(x)
                return f**s * g ** (1 - s) * mpmath.log(f / g) ** order

            return mpmath.quad(integrand, [-mpmath.inf, 0, mpmath.inf])

        return integral(mpmath.findroot(lambda s: integral(s, 1), 0.5), 0) / 2


def rows():
    for name, second in (("two normals", "N({}, variance=2)"), ("the mixture", "0.6 N({}, 1) + 0.4 N(-1, variance=2)")):

        def problem(k, second=second, **more):
            return eb.Problem("0.6, 0.4", ["N(0, 1)", second.format(f"{1000 + k}/1000")], **more)

        risk = timed(lambda k, make=problem: eb.risk(make(k, loss=[[0, 2], [1, 0]])).risk.decimal(50), 21)[0]
        error = timed(lambda k, make=problem: eb.bayes_error(make(50 + k)).decimal(50), 21)[0]
        yield costs(f"Risk of {name}", risk, "its error", error, 2)

    ours, bound = timed(lambda k: eb.bounds(mixture(40 + k)).chernoff_bound.mpf(50), 2)
    theirs, estimate = timed(lambda k: chernoff_by_mpmath(40 + k), 2)
    assert abs(bound - estimate) < 1e-45
    yield faster("Chernoff bound of the mixture, 50 digits", ours, "mpmath's `findroot` over `quad`", theirs, 5)

    def close_coins(k, n):
        return eb.Problem(likelihoods=[eb.Binomial(n, "0.5"), eb.Binomial(n, f"0.5 + {1000 + k}e-7")])

    search = timed(lambda k: eb.sample_size(close_coins(k, "n"), "0.001").error.decimal())[0]
    single = timed(lambda k: eb.bayes_error(close_coins(k, 10**9 + k)).decimal(), 21)[0]
    yield costs("`sample-size` near 10⁹", search, "one error", single, 100)
