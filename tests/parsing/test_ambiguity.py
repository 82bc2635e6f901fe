from functools import partial

import pytest

from exactbayes.errors import InputError
from exactbayes.parsing.lists import as_items, as_rows
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.reading import check_symbols_not_called, parse


@pytest.mark.parametrize(
    ("text", "one", "other"),
    [
        (r"d / 2 \sigma", r"(d/2)*\sigma", r"d/(2*\sigma)"),
        (r"d/2\,\sigma", r"(d/2)*\sigma", r"d/(2*\sigma)"),
        ("$a/b c$", "(a/b)*c", "a/(b*c)"),
        (r"x/\sqrt{2} \sigma", r"(x/\sqrt{2})*\sigma", r"x/(\sqrt{2}*\sigma)"),
        (r"1/\Gamma(a) \Gamma(b)", r"(1/\Gamma(a))*\Gamma(b)", r"1/(\Gamma(a)*\Gamma(b))"),
        (r"p e^{a}/(1-p) e^{b}", "(p e^{a}/(1-p))*e^{b}", "p e^{a}/((1-p)*e^{b})"),
        (r"\ln a/b", "ln(a/b)", "ln(a)/b"),
        (r"2 \log_2 a / b", "log2(a/b)", "log2(a)/b"),
        (r"\exp -x/2", "exp(-x/2)", "exp(-x)/2"),
        ("ln p/q", "ln(p/q)", "ln(p)/q"),
        (r"\ln 2 \pi", r"ln(2 \pi)", r"ln(2)*\pi"),
        (r"\ln(a/b)^2", "(ln(a/b))^2", "ln((a/b)^2)"),
        (r"\log\left(x\right)^{2}", "(log(x))^{2}", "log((x)^{2})"),
        (r"\ln (n-r)!", "(ln(n-r))!", "ln((n-r)!)"),
        (r"\ln (1-p)/p", "ln((1-p)/p)", "(ln(1-p))/p"),
        (r"\ln(1-p)(1-q)", "ln((1-p)*(1-q))", "ln(1-p)*(1-q)"),
        ("3.17 × 10−5", "3.17*10^-5", "3.17*10 - 5"),
        (r"\frac{2E}{2E+1}", "2*E + 1", "2*10^1"),
        ("2e^-2x", "e^(-2x)", "(e^-2)*x"),
        ("e^2x", "e^(2x)", "(e^2)*x"),
        ("λe^−λx", "e^(−λx)", "(e^−λ)*x"),
        ("a e^-a x", "e^(-a x)", "(e^-a)*x"),
        (r"e^-\lambda t", r"e^(-\lambda t)", r"(e^-\lambda)*t"),
        ("2^2n", "2^(2n)", "(2^2)*n"),
        ("e^-x^2/2", "e^(-x^2/2)", "(e^-x^2)/2"),
        ("e^-(x-m)^2/(2v)", "e^(-(x-m)^2/(2v))", "(e^-(x-m)^2)/(2v)"),
        ("n^1/2", "n^(1/2)", "(n^1)/2"),
        ("n^-3/2", "n^(-3/2)", "(n^-3)/2"),
        (r"\frac{2e}{2e+1}", "2*e + 1", "2*10^1"),
        (r"\frac{1}{4e-3}", "4*e - 3", "4*10^-3"),
        ("$2e-1$", "2*e - 1", "2*10^-1"),
        ("1/(2e+1)", "2*e + 1", "2*10^1"),
        ("ln(2e-1)", "2*e - 1", "2*10^-1"),
        ("e/(3e-2)", "3*e - 2", "3*10^-2"),
        ("3.17 e-5", "3.17*e - 5", "3.17e-5"),
        (r"3.17\mathrm{e}{-5}", "3.17*e - 5", "3.17e-5"),
    ],
)
def test_both_readings_are_offered_and_can_be_typed(text, one, other):
    with pytest.raises(InputError, match="two ways") as refusal:
        parse(text)
    assert f"write {one} or {other} (" in str(refusal.value) or f"write {other} or {one} (" in str(refusal.value)
    assert parse(one) != parse(other)


@pytest.mark.parametrize(
    "text", ["0.5 x 0.3", "1/3 x 10^-5", "2x 10^-2", "3x10^2", "3.17x10^-5 a", "1/3.17 × 10^-5", "1/(0.7e+0.3)"]
)
def test_what_may_be_scientific_notation_is_refused(text):
    with pytest.raises(InputError, match="two ways"):
        parse(text)


@pytest.mark.parametrize("text", ["ln2/2", "1/sqrt2", "n!=n (n-1)!", "3!= 6", "2e-2x"])
def test_what_is_run_together_is_refused(text):
    with pytest.raises(InputError, match="two ways"):
        parse(text)


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("a/b c", "(a/b)*c"),
        ("log(x)^2", "(log(x))^2"),
        ("ln 2 / 3", "ln(2)/3"),
        (r"\ln a/\ln b", "ln(a)/ln(b)"),
        (r"\ln\frac{a}{b}/c", "ln(a/b)/c"),
        (r"(\ln a)^2 + \ln a^2 + \ln(a)/b", "ln(a)^2 + ln(a^2) + ln(a)/b"),
        (r"\Phi(x)^2 \sqrt{a}^3", "Phi(x)^2 * sqrt(a)^3"),
        (r"\sqrt 2/2", "sqrt(2)/2"),
        (r"1/\sqrt{2\pi} e^{-x^2/2}", "exp(-x^2/2)/sqrt(2*pi)"),
        (r"\sigma^2/(a - b) \ln(p/q)", "sigma^2*ln(p/q)/(a - b)"),
        (r"a/b \cdot c", "a*c/b"),
        (r"e^2 \pi", "exp(2)*pi"),
        ("x^2y + p^r(1-p) + x^2/2 + e^x/2", "y*x^2 + (1-p)*p^r + (x^2)/2 + exp(x)/2"),
        ("e^-a a^r / r!", "exp(-a)*a^r/r!"),
        ("e^-x/(1 + e^-x)", "exp(-x)/(1 + exp(-x))"),
        ("x⁻¹y + e⁻²/2", "y/x + exp(-2)/2"),
        ("x₁x₂", "x₁*x₂"),
        (r"\ln(1-p)/2 + \ln(a/b)/(a-b) + \ln(1-p)/\ln p", "ln(1-p)/2 + ln(a/b)/(a-b) + ln(1-p)/ln(p)"),
        ("2*10-5", "15"),
        ("2e + 1", "1 + 2*exp(1)"),
        ("2e+1", "20"),
        ("a + 2e-3 + (5e-2)^2 + 2e+01", "a + 0.002 + 0.0025 + 20"),
        (r"\pi + 1e-5 + 2.5e-3", "pi + 0.00251"),
        ("$5e-3$", "0.005"),
        ("2 x 3^x", "2*x*3^x"),
        ("3 x_10^-2 + 3*x10^2", "3/x_10^2 + 3*(x10)^2"),
    ],
)
def test_what_has_one_reading_keeps_it(text, plainly):
    assert to_expression(parse(text)) == to_expression(parse(plainly))


@pytest.mark.parametrize("times", [" x ", "x", " X ", " x", "*", " × ", r" \cdot ", r"\times", r"\,", " "])
@pytest.mark.parametrize("scale", ["10^-5", "10^{-5}", "10⁻⁵"])
@pytest.mark.parametrize(("figures", "mantissa", "exponent"), [("3", 3, -5), ("-3.17", -317, -7)])
def test_a_power_of_ten_makes_one_printed_number(times, scale, figures, mantissa, exponent):
    number = parse(figures + times + scale)
    assert (number.mantissa, number.exponent, number.form) == (mantissa, exponent, "scientific")


@pytest.mark.parametrize("row", ["[3 -1]", "3 −1", "(3 +1)", "[a -b]", "1, 3 -1", "[a b]", "[1 pi]", "[p 1-p]"])
def test_a_space_in_a_row_may_be_a_comma(row):
    for read, text in [(as_items, row), (partial(as_rows, what="the loss"), f"0, 1; {row}; 0, 1")]:
        with pytest.raises(InputError, match=r"two ways.*comma"):
            read(text)


def test_a_row_with_commas_keeps_its_sums_and_products():
    assert as_items("[3 - 1]") == as_items("3-1") == as_items("[(3 -1)/1]") == [2]
    assert as_items("[2 p, 1 -2 p]") == as_items("2*p, 1-2*p")
    assert as_items("2 sigma") == as_items("[2sigma]")


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        ("Q(1-P)", "Q"),
        (r"PQ\left(1-P\right)", "Q"),
        ("0, Q[1-P]; 1, 0", "Q"),
        ("Bernoulli(Q^-1(1-P))", "Q"),
        ("gamma(1-p)", "γ"),
        (r"\Phi(1-p)", "Phi"),
        ("ψ(1-p)", "psi"),
    ],
)
def test_a_symbol_is_not_taken_for_its_function(text, symbol):
    check_symbols_not_called(text, ["P", "p"])
    with pytest.raises(InputError, match="two ways"):
        check_symbols_not_called([[text]], [symbol])


def test_a_symbol_and_its_function_can_both_be_written():
    texts = ["Q*(1-P)", r"\operatorname{Q}(Q)", r"\Gamma(\gamma) \gamma(1-p)", "gamma(2, rate=gamma)", "it's"]
    assert check_symbols_not_called(texts, ["Q", "gamma"]) is None
