"""The library leaves the host program's settings alone, and works whatever they are, in threads and after a fork."""

import os
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import mpmath
import pytest
from flint import ctx

import exactbayes as eb
from exactbayes.caching import cached_property
from exactbayes.symbolic.precision import working_precision


def settings():
    return ctx.prec, ctx.cap, mpmath.mp.prec, sys.get_int_max_str_digits()


@pytest.fixture
def coarse_host():
    """Gives the host's settings, all of which are too low for the library's work."""
    precision, cap, _, text_limit = settings()
    ctx.prec, ctx.cap = 10, 1
    sys.set_int_max_str_digits(640)
    with mpmath.workdps(5):
        yield settings()
    ctx.prec, ctx.cap = precision, cap
    sys.set_int_max_str_digits(text_limit)


def problems_with_errors(k):
    """A root, a quadratic mass and a tail, each with its error to 30 digits from mpmath. Each k gives new ones."""
    mp = mpmath.mp.clone()
    mp.dps = 50
    scale = 1 + mp.mpf(k) / 10
    cut = mp.findroot(lambda x: mp.npdf(x) - scale / mp.pi / (scale**2 + x**2), 2)
    cauchy = mp.ncdf(-cut) + mp.atan(cut / scale) / mp.pi
    # The first of the two normal vectors wins where 3 x² / 8 + y² / 4 < log(8) / 2.
    reach = mp.log(8) / 2

    def inside(wide, high):
        def slice_at(angle):
            x, y = mp.sqrt(8 * reach / 3) * mp.sin(angle), mp.sqrt(4 * reach) * mp.cos(angle)
            return mp.npdf(x, 0, wide) * mp.erf(y / high / mp.sqrt(2)) * mp.sqrt(8 * reach / 3) * mp.cos(angle)

        return mp.quad(slice_at, [-mp.pi / 2, mp.pi / 2], method="gauss-legendre")

    normals = (1 - inside(1, 1) + inside(2, mp.sqrt(2))) / 2
    n = 1000 + k
    coins = mp.mpf(sum(mp.binomial(n, r) * min(2**r, 2 ** (n - r)) for r in range(n + 1))) / 3**n / 2
    pairs = [
        ["N(0, 1)", f"Cauchy(0, 1 + {k}/10)"],
        [f"MultivariateNormal([{k}, 0], diag({variances}))" for variances in ("1, 1", "4, 2")],
        [f"Binomial({n}, 1/3)", f"Binomial({n}, 2/3)"],
    ]
    return [
        (pair, mp.nstr(error, 30, strip_zeros=False))
        for pair, error in zip(pairs, (cauchy, normals, coins), strict=True)
    ]


def error_of(likelihoods):
    error = eb.bayes_error(eb.Problem(likelihoods=likelihoods))
    with suppress(eb.NoClosedForm):
        _ = error.latex(), float(error), error.mpf(40), error.exact
    return error.decimal(30)


def test_answers_do_not_depend_on_the_hosts_settings_and_leave_them(coarse_host):
    for likelihoods, expected in problems_with_errors(0):
        assert error_of(likelihoods) == expected
        assert settings() == coarse_host


def test_long_integers_are_read_and_printed_under_the_hosts_text_limit(coarse_host):
    error = eb.prior_error(eb.Problem(priors=f"0.{'3' * 5000}, 0.{'6' * 4999}7"))
    assert error.decimal(6000) == "0." + "3" * 5000
    assert "3" * 30 in error.latex(exact=True)
    assert settings() == coarse_host


@pytest.mark.parametrize(
    "likelihoods",
    [
        ["N(0, sd=log(1/2))", "N(0, 1)"],
        ["Beta(1e-6, 1e-6)", "Beta(0.5, 2e-6)"],
        ["BetaBinomial(1e9, 0.5, 0.5)", "Binomial(1e9, 0.5)"],
    ],
)
def test_an_error_leaves_the_settings_and_frees_other_threads(coarse_host, likelihoods):
    with pytest.raises(eb.ExactBayesError):
        error_of(likelihoods)
    assert settings() == coarse_host
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(error_of, ["Bernoulli(0.1)", "Bernoulli(0.9)"]).result(timeout=30) == "0.1"


def test_threads_get_right_answers(coarse_host):
    likelihoods, expected = zip(*(row for k in range(1, 5) for row in problems_with_errors(k) * 2), strict=True)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert tuple(pool.map(error_of, likelihoods, timeout=60)) == expected
    finally:
        sys.setswitchinterval(interval)
    assert settings() == coarse_host


def test_a_cached_property_does_not_wait_for_another_instance():
    class Slow:
        def __init__(self, work):
            self.work = work

        @cached_property
        def result(self):
            return self.work()

    pool = ThreadPoolExecutor(1)
    assert Slow(lambda: pool.submit(lambda: Slow(int).result).result(timeout=10)).result == 0
    pool.shutdown()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_fork_while_another_thread_works(coarse_host):
    (likelihoods, expected), *_ = problems_with_errors(5)
    entered, finished = threading.Event(), threading.Event()

    def work():
        with working_precision(500, 7):
            entered.set()
            finished.wait(60)

    thread = threading.Thread(target=work)
    thread.start()
    entered.wait()
    if not (child := os.fork()):
        is_right = False
        try:
            signal.alarm(30)
            is_right = settings() == coarse_host and error_of(likelihoods) == expected
        finally:
            os._exit(not is_right)
    finished.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0
