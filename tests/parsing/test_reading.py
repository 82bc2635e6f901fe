import subprocess
import sys
import time

import pytest
from sympy import Integer, Rational, Symbol, oo, pi, sqrt, symbols

from exactbayes.errors import InputError, LimitError
from exactbayes.parsing import grammar
from exactbayes.parsing.meaning import to_conditions, to_expression, to_relations
from exactbayes.parsing.names import symbol_key, unifying
from exactbayes.parsing.reading import parse, parse_list
from exactbayes.parsing.syntax import Call, Indexed, ListOf, MappingOf, Name, walk
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.normal import Phi
from exactbayes.symbolic.functions.piecewise import Abs

a, b, n, p, r, x = symbols("a b n p r x")
FAMILIES = ("N", "Normal", "Binomial", "Poisson", "Beta", "Categorical")


def read(text, resolve=None, callables=()):
    return to_expression(parse(text, callables), resolve)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.1", Rational(1, 10)),
        ("-.5e-2", Rational(-1, 200)),
        ("25 %", Rational(1, 4)),
        ("-oo", -oo),
        ("-2^2", -4),
        ("(-2)**2", 4),
        ("2^3^2", 512),
        ("2^-1 x", x / 2),
        ("1 - 2 - 3", -4),
        ("12/3/2", 2),
        ("1/2 x", x / 2),
        ("2x^2", 2 * x**2),
        ("2e", 2 * Exp(Integer(1))),
        ("e^-x", Exp(-x)),
        ("p(1-p)", p * (1 - p)),
        ("p[1-p]", p * (1 - p)),
        ("rate(1-p)", Symbol("rate") * (1 - p)),
        ("2|a| |b|", 2 * Abs(a) * Abs(b)),
        ("||-3| - 5|", 2),
        ("Q(x) Q", Phi(-x) * Symbol("Q")),
        (
            "lambda E N gamma beta pi1",
            Symbol("lambda") * symbols("E") * Symbol("N") * Symbol("gamma") * Symbol("beta") * Symbol("pi1"),
        ),
        ("Symbol('pi') + pi", Symbol("pi") + pi),
        ("gamma(5) + 3! + binomial(5, 2)", 40),
        ("ln 2 + log(x, 3)", Log(Integer(2)) + Log(x) / Log(Integer(3))),
        ("sqrt(-ln(1/2))^2", -Log(Rational(1, 2))),
        ("double(0.1)", Rational(3602879701896397, 2**55)),
        ("Sum(r^2, (r, 1, 10))", 385),
        ("Sum(r n, (r, 1, n), (n, 1, 3))", 1 + 3 * 2 + 6 * 3),
        ("Piecewise((1, 2 < 1), (x, Ne(1, 2) & (0 <= 1)), (3, True))", x),
        ("betainc_regularized(2, 1, 0, 1/2)", Rational(1, 4)),
        ("lowergamma(3, x) + uppergamma(3, x)", 2),
        ("θ₁ + theta_1 + theta1", 3 * Symbol("θ₁")),
        ("2² − ３×ｘ⁻¹", 4 - 3 / x),
        ("½·√2 ÷ π", sqrt(2) / (2 * pi)),
        ("2πσ²", 2 * pi * Symbol("σ") ** 2),
        ("γ(1−p)", Symbol("γ") * (1 - p)),
        ("\ufeffmax（１，２、3）\u00a0+\u200b１．５", Rational(9, 2)),
    ],
)
def test_meaning(text, expected):
    assert read(text).expand() == (Integer(0) + expected).expand()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        ("1/2x", r"\(1/2\)\*x or 1/\(2\*x\)"),
        ("x^2/2σ²", "two ways"),
        ("0,5", "decimal point.*column 2 of '0,5'"),
        ("a, b", "not a list"),
        ("1 000", "missing"),
        ("1..10", "missing"),
        ("1½", "mixed number"),
        ("½ + ２ @", "column 7"),
        ("(1 + 2", "never closed"),
        ("[1)", "no matching"),
        ("1 + * 2", "column 5"),
        ("2 +", "missing after"),
        ("sinh(x)", "'sinh'"),
        ("cot x", "'cot'"),
        ("sqr(2)", "did you mean sqrt"),
        ("Binomal(10, 0.5)", "did you mean Binomial"),
        ("Poison(3)", "did you mean Poisson"),
        ("f(rate=3)", "'f'"),
        ("Phi^2(x)", "no function"),
        ("mu[1]", "no value"),
        ("sqrt(1, 2)", "arguments"),
        ("N(0, 1)", "not N"),
        ("N(sd=1, 0)", "without a name"),
        ("N(0, sd=1, sd=2)", "twice"),
        ("__import__('os').system('ls')", "__import__"),
        ("1/(x - x)", "division by zero"),
        ("oo - oo", "no value"),
        ("0 oo", "no value"),
        ("double(1e400)", "too large"),
        ("a < b", "a number or a formula"),
        ("\frac{1}{2}", "lost its backslash"),
    ],
)
def test_wrong_input_is_named(text, says):
    with pytest.raises(InputError, match=says):
        read(text, callables=FAMILIES)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12", (12, 0, "whole")),
        ("-0.250", (-250, -3, "decimal")),
        ("22.3%", (223, -3, "percentage")),
        ("6.15e-3", (615, -5, "scientific")),
        ("6.15 × 10⁻³", (615, -5, "scientific")),
        (r"-6.15\cdot 10^{-3}", (-615, -5, "scientific")),
    ],
)
def test_a_number_keeps_its_last_place(text, expected):
    number = parse(text)
    assert (number.mantissa, number.exponent, number.form) == expected


def test_calls_hold_keywords_lists_and_tables():
    call = parse("categorical({red: 0.2, 1: 0.8}, [[1], [2, 3]], Start=1)", FAMILIES)
    table, rows = call.arguments
    assert isinstance(table, MappingOf) and [key.span.text for key, _ in table.pairs] == ["red", "1"]
    assert isinstance(rows, ListOf) and [len(row.items) for row in rows.items] == [1, 2]
    assert call.keywords == (("Start", parse("1")),)


def test_a_letter_in_another_case_is_called_only_with_a_comma():
    assert isinstance(parse("n(0, 1)", FAMILIES), Call)
    assert read("n(1-p) beta(1-p)", callables=FAMILIES) == n * Symbol("beta") * (1 - p) ** 2
    assert isinstance(parse("f(1)", lambda name: name == "f"), Call)


def test_the_caller_resolves_all_but_bound_names():
    def resolve(node):
        if isinstance(node, Indexed):
            return to_expression(node.indices[0]) * to_expression(node.arguments[0])
        return Integer(100) if isinstance(node, Name) else None

    assert read("r + Sum(r + posterior[2](r), (r, 1, 3))", resolve) == 100 + 6 + 12


def test_conditions():
    assert to_relations(parse("0 < a ≤ b == 1")) == (Relation(0, "<", a), Relation(a, "<=", b), Relation(b, "=", 1))
    low, high, apart = Relation(x, "<", 0), Relation(x, ">=", 1), Relation(a, "!=", b)
    assert to_conditions(parse("x < 0 or x ≥ 1 and a ≠ b")) == ((low,), (high, apart))
    assert to_conditions(parse("(x < 0 or x >= 1) and a != b")) == ((low, apart), (high, apart))
    with pytest.raises(InputError, match="'or'"):
        to_relations(parse("x < 0 or x > 1"))


def test_lists():
    assert [to_expression(item) for item in parse_list("10%, max(1, 2)，1-p")] == [Rational(1, 10), 2, 1 - p]
    for text, says in [("1,,2", "missing"), (",1", "missing"), ("0,1, 0,9", "decimal point")]:
        with pytest.raises(InputError, match=says):
            parse_list(text)


def test_spellings_of_a_name():
    assert {symbol_key(name) for name in ("theta1", "theta_1", "θ₁", r"\theta_{1}", r"\vartheta_1")} == {"theta1"}
    first, other, later = symbols("θ₁ Theta1 theta_1")
    assert unifying([first, other, later, first]) == {later: first}


def test_long_numbers():
    assert read("1" + "0" * 6000 + "/1" + "0" * 5999) == 10
    with pytest.raises(InputError, match="column 1"):
        read(f"sqrt(-{'7' * 6000})")
    assert read("1.86e-10712364704") == 186 * Power(Integer(10), Integer(-10712364706))


def test_long_flat_input():
    assert read(" + ".join(f"{k} x" for k in range(3000))) == 3000 * 2999 // 2 * x
    assert len(list(walk(parse(str([[1] * 50] * 50))))) == 1 + 50 + 2500


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9",
        "Sum(r^s, (r, 1, 4000), (s, 1, 4000))",
        "Sum(r" + ", (r, 1, 4)" * 5000 + ")",
        "(" * 5000 + "1" + ")" * 5000,
        "2^" * 5000 + "2",
        "-" * 5000 + "x",
        "√" * 5000 + "2",
        "3" + "! " * 5000,
    ],
    ids=lambda text: text[:7],
)
def test_limits_refuse_quickly(text):
    start = time.process_time()
    with pytest.raises(LimitError, match="limit"):
        read(text)
    assert time.process_time() - start < 2


@pytest.mark.parametrize(
    "text", ["N(0, 1)", "Binomial(n, -2/5)", "ln(2)", r"\sin^2(x)", "max(1, a) + ln(2)", "exp[-1]"]
)
def test_a_simple_call_has_the_tree_that_lark_gives(text, monkeypatch):
    short_cut = parse(text, FAMILIES)
    monkeypatch.setattr(grammar, "_simple_tree", lambda tokens: None)
    by_lark = parse(text, FAMILIES)
    assert short_cut == by_lark and short_cut.span == by_lark.span


def test_plain_numbers_and_calls_do_not_load_lark():
    read = "r.parse_list('0.1, -2/5, p, max(p, 1)')"
    script = f"import sys, exactbayes.parsing.reading as r; {read}; print('lark' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_every_node_tells_its_name_and_its_parts():
    entry, total = parse("posterior[1](r)"), parse("a - 2")
    assert (entry.head, entry.call_arguments, entry.index_arguments) == ("posterior", (parse("r"),), (parse("1"),))
    assert (total.head, total.call_arguments, total.index_arguments) == ("", (), ())
    assert total.summands == (Name(total.span, "a"), parse("-2")) and entry.summands == (entry,)
