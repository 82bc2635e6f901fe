import pytest

from exactbayes.errors import InputError
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.reading import parse

CALLABLES = ("conditional_error", "evidence", "N")
WORDS = ("error", "kl", "sd_1")


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (
            r"error = \frac{1}{2}\operatorname{erfc}\left(\frac{d}{2\sqrt{2}}\right)",
            "error = (1/2) erfc(d/(2 sqrt(2)))",
        ),
        (r"\dfrac{1}{\pi}\tan^{-1}\left|\frac{a_2-a_1}{2b}\right|", "(1/pi) atan(|(a2-a1)/(2b)|)"),
        (r"$$\text{error} \leq \tfrac12 e^{-np}$$", "error <= (1/2) e^(-n p)"),
        (r"\(\pi_1\,\sigma^2_1 \cdot \theta_{12} \times \mu_{\mathrm{max}}\)", "pi1 sigma1^2 theta12 mu_max"),
        (r"\sum_{r=0}^n \binom{n}{r} p^r(1-p)^{n-r} + 1", "Sum(binomial(n, r) p^r (1-p)^(n-r), (r, 0, n)) + 1"),
        (
            r"\sum\limits_{r=0}^{n} conditional\_error(r)\,\mathrm{evidence}(r)",
            "Sum(conditional_error(r) evidence(r), (r, 0, n))",
        ),
        (r"posterior[1](r) > kl[1,2] sd_1 \ne 22.3\,\%", "posterior[1](r) > kl[1,2] sd1 != 22.3%"),
        (r"\int_0^1 2xdx", "Integral(2x, (x, 0, 1))"),
        (r"\int_{-\infty}^{a} d\sigma + t \,dt + 1", "Integral(d sigma + t, (t, -oo, a)) + 1"),
        (r"\ln 2 \ln\frac{p}{q} + \log{\left(x \right)} + \log_2 n", "ln(2) ln(p/q) + log(x) + log2(n)"),
        (
            r"\exp\left[-x\right] \min\{a, b\} \Bigl\lfloor x \Bigr\rfloor \lceil x \rceil",
            "exp(-x) min(a, b) floor(x) ceiling(x)",
        ),
        (r"\Phi(x) Q\left(x\right) \Gamma(a) \gamma(1-p) n!", "Phi(x) Q(x) gamma(a) gamma*(1-p) factorial(n)"),
        (
            r"\gamma(a, x) \Gamma(a, x) I_{1-x}(a, b)",
            "lowergamma(a, x) uppergamma(a, x) betainc_regularized(a, b, 0, 1-x)",
        ),
        (r"0.6\,\mathcal{N}(\mu, \sigma^{2})", "0.6 N(mu, sigma^2)"),
        (
            r"\begin{cases} a, & \text{if } 0 < a \text{ and } b \ge 1 \\[2ex] b & \text{otherwise} \\ \end{cases}",
            "Piecewise((a, (0 < a) & (b >= 1)), (b, True))",
        ),
    ],
)
def test_latex_gives_the_tree_of_its_text(latex, text):
    assert parse(latex, CALLABLES, WORDS) == parse(text, CALLABLES)


def test_roots():
    assert to_expression(parse(r"\sqrt[3]{27} + \sqrt4")) == 5


@pytest.mark.parametrize(
    ("latex", "says"),
    [
        (r"1 + \coth x", r"\\coth \(column 5"),
        (r"x \approx 1", r"\\approx"),
        (r"\hat{p}", r"\\hat"),
        (r"\left. x \right|", r"\\left"),
        (r"a_{n+1}", "column 2"),
        (r"\operatorname{foo}(x)", "'foo'"),
        (r"\ln 2\pi", "two ways"),
        (r"\Phi^{2}(x)", "no function"),
        (r"x^2/2\sigma^2", "two ways"),
        (r"2\frac{1}{2}", "two ways"),
        (r"\frac{1}23", "braces"),
        (r"\frac{1}", "missing"),
        (r"\sum_{r}^{n} r", "a sum is written"),
        (r"\int_0^1 x", "missing"),
    ],
)
def test_nothing_is_dropped_or_guessed(latex, says):
    with pytest.raises(InputError, match=says):
        parse(latex)
