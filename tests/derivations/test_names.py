"""A name means what the sheet last said of it, in the case that holds."""

from contextlib import nullcontext

import mpmath
import pytest

import exactbayes as eb
from exactbayes.derivations.glossary import Glossary
from tests.derivations.reader import at_symbols, read


def sheet():
    return eb.derive(eb.Problem(likelihoods=["N(0, 1)", "N(1, s^2)"]))


def names_at(derivation, s):
    reader = at_symbols([mpmath.npdf, lambda x: mpmath.npdf(x, 1, s)], s=s)
    assert sum(count for _, _, count in read(derivation, reader, [mpmath.mpf(-3), mpmath.mpf(0.3)])) > 5
    return reader.names


@pytest.mark.parametrize("s", [0.5, 2])
def test_each_case_defines_its_own_roots(s):
    low, high = sorted(mpmath.polyroots([1 - s**2, -2, 1 + 2 * s**2 * mpmath.log(s)]))  # where the densities are equal
    between = mpmath.ncdf(high) - mpmath.ncdf(low)
    names = names_at(sheet(), s)
    assert [names["x₁"], names["x₂"], names["ε₁"]] == pytest.approx([low, high, between if s < 1 else 1 - between])


def test_a_name_from_another_case_is_caught(monkeypatch):
    monkeypatch.setattr(Glossary, "in_case", lambda *_: nullcontext())
    with pytest.raises(AssertionError, match="no definition in this case"):
        names_at(sheet(), 2)


@pytest.mark.parametrize(
    ("likelihoods", "question", "shown", "avoided"),
    [
        (["N(0, 1)", "N(s, 1)"], "bounds", "a^u b^(1-u)", "a^s"),
        (["N(0, 1)", "N(delta, 1)"], "bounds", " V = ", " δ = "),
        (["N(0, 1)", "N(eta, 1)"], "minimax", " τ = 1", " η = "),
        (["N(0, 1)", "N(R, 1)"], "risk", " J = ", " R = ∑"),
        (["Binomial(2 n, 0.2)", "Binomial(2 n, 0.6)"], "posterior", "N = 2*n", "n = 2*n"),
    ],
)
def test_no_name_is_a_symbol_of_the_problem(likelihoods, question, shown, avoided):
    text = " ".join(eb.derive(eb.Problem(likelihoods=likelihoods), question).text().split())
    assert shown in text and avoided not in text


def test_minimax_states_its_threshold_in_each_case():
    """Left of both centres the ratio is e^(a - b), and a test that is balanced only at random has that threshold."""
    problem = eb.Problem(likelihoods=["Laplace(a, 1)", "Laplace(b, 1)"], loss="0,4;1,0")
    densities = [lambda x, m=m: mpmath.exp(-abs(x - m)) / 2 for m in (0, 0.25)]
    reader = at_symbols(densities, (0, 0.25), a=0, b=0.25)
    list(read(eb.derive(problem, "minimax"), reader, [mpmath.mpf(1)]))
    assert reader.names["η"] == pytest.approx(mpmath.exp(-0.25))


def test_a_cut_on_either_side_of_a_symbolic_edge():
    problem = eb.Problem(likelihoods=["Uniform(0, a)", "Uniform(0, 3)"], rule=["x < c: w1", "else: w2"])
    reader = at_symbols([lambda x, a=a: mpmath.mpf(0 < x < a) / a for a in (2, 3)], (0, 2, 3), a=2, c=1)
    list(read(eb.derive(problem, "risk"), reader, [mpmath.mpf(0.5)]))
    assert reader.names["R"] == pytest.approx((1 / 2 + 1 / 3) / 2)


def text_of(likelihoods, *questions, **options):
    return " ".join(eb.derive(eb.Problem(likelihoods=likelihoods), *questions, **options).text().split())


def test_the_draws_share_no_name_with_a_boundary_or_with_their_statistic():
    waiting = text_of([f"Repeated(Exponential(rate={rate}), 2)" for rate in (1, 2)], "error", "minimax")
    assert "x = x1 + x2" in waiting and "t₁ ≈" in waiting and "x₁ ≈" not in waiting
    observed = text_of([f"Repeated(N({mean}, 1), 3)" for mean in (0, 1)], "posterior", at="1,2,3")
    assert "At x₁, x₂, … = (1, 2, 3)" in observed and "p(x₁, x₂, … | ω₁)" in observed


def test_a_starred_name_times_a_factor_is_no_power():
    text = text_of(["Beta(2, 1)", "Beta(2, 3)"], "error")
    assert "(x*)*" in text and "**" not in text


def test_no_logarithm_is_taken_of_a_negative_factor():
    text = text_of(["Density(-2*x, -1, 0)", "Uniform(-1, 0)"], "error")
    assert "ln(-2*x)" in text and "ln(x)" not in text


def test_the_end_of_a_support_is_no_change_of_decision():
    text = text_of(["Density(sin(x), 0, pi/2)", "Density(cos(x), 0, pi/2)"], "boundary")
    assert "The regions have their ends at" in text and "decision changes" not in text
