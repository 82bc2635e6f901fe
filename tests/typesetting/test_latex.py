"""These tests run pdflatex and read its log."""

import re
import shutil
import subprocess

import pytest
from sympy import Add, Integer, Mul, Rational, Symbol, pi, symbols

from exactbayes.errors import InputError
from exactbayes.symbolic import build
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.value import Value
from exactbayes.typesetting import latex, pdf
from exactbayes.typesetting.blocks import (
    Document,
    Equation,
    Figure,
    Heading,
    Link,
    Math,
    Paragraph,
    Results,
    Table,
    Title,
    formula,
)
from exactbayes.typesetting.boxes import width
from exactbayes.typesetting.breaking import lines
from exactbayes.typesetting.equations import Detail, value_cell, value_equation

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed (texlive-latex-base)")

x, p, mu, sigma, n, r = symbols("x p mu sigma n r")
ERROR = Math("e_B", "e_B")
NAMES = [
    "50%",
    "a&b",
    "x_1#",
    r"\input{f}",
    "a|b",
    "$5",
    "<b>",
    "Déjà Łódź",
    "a\x00\x1b\nb",
    "[1]*",
    '~^"--`',
    "硬貨",
    "ω₁",
]
DENSITY = build.exp(-((x - mu) ** 2) / (2 * sigma**2)) / (build.sqrt(2 * pi) * sigma)
LONG_SUM = Add(*(Rational(k, 97) * build.phi((mu - k) / sigma) for k in range(1, 14)))
POLYNOMIAL = Add(*(k**7 * p**k for k in range(25)))
HUGE = Value(build.power(Rational(4, 7), 6000))
FORMULAS = [
    DENSITY,
    build.choose(n, r) * build.power(p, r) * build.power(1 - p, n - r),
    LONG_SUM,
    build.log(LONG_SUM / POLYNOMIAL) * x,
    build.sqrt(POLYNOMIAL) + build.power(x, POLYNOMIAL) + build.choose(POLYNOMIAL, r),
    Mul(*(build.power(1 - p / k, n - k) for k in range(2, 20))),
    Cases.of([(DENSITY, (Relation(0, "<", p), Relation(p, "<", 1))), (1 - p, ())]),
    Cases.of([(LONG_SUM, (Relation(POLYNOMIAL, "<", p),)), (DENSITY, ())]),
    Cases.of([(p / k, (Relation(p, "<", k),)) for k in range(1, 60)]),
    Symbol("価格") * Symbol("coût_é") * Symbol("W" * 90),
]


def demanding_document():
    cells = [value_cell(Value(Rational(k, 7)), Detail()) for k in range(1, 7)]
    return Document(
        (
            Title(" ".join(NAMES)),
            Paragraph((*(f"{name}, " for name in NAMES), formula(LONG_SUM), " and ", "W" * 150, " ", "硬a£" * 30)),
            *(Equation(ERROR, (Link("=", formula(expression)),)) for expression in FORMULAS),
            Equation(formula(LONG_SUM), (Link("<=", formula(DENSITY)), Link("<", formula(Integer(1)))), "so " * 60),
            Heading(("Results for ", formula(DENSITY))),
            Results(
                tuple(value_equation(name, Value(Rational(2, 3) ** (20 * k)), Detail()) for k, name in enumerate(NAMES))
            ),
            value_equation(ERROR, Value(build.log(Integer(2))), Detail(digits=1000)),
            value_equation(ERROR, HUGE, Detail(exact=True)),
            Table(("r", *NAMES[:6]), tuple((str(k), *cells) for k in range(60))),
            Table(
                ("name " * 40, ERROR), (("[x]", formula(LONG_SUM)), ("W" * 80, value_cell(HUGE, Detail(digits=500))))
            ),
        )
    )


def log_of(source, folder):
    return pdf.compiled(source, folder).with_suffix(".log").read_text(errors="replace")


def in_plain_article(body):
    packages = r"\usepackage{amsmath,amssymb,longtable}\emergencystretch=\textwidth"
    return rf"\documentclass[11pt]{{article}}{packages}\begin{{document}}{body}\end{{document}}"


@needs_tex
@pytest.mark.parametrize("source_of", [latex.render_whole, lambda document: in_plain_article(latex.render(document))])
def test_nothing_is_overfull_or_missing(source_of, tmp_path):
    log = log_of(source_of(demanding_document()), tmp_path)
    assert re.findall(r"Overfull.*|Missing character.*|\S+\.\d+pk", log) == []


@needs_tex
def test_widths_err_on_the_wide_side_but_not_by_much(tmp_path):
    samples = [line for expression in FORMULAS for line in lines(formula(expression).latex, 40)]
    body = "".join(
        rf"\settowidth{{\dimen0}}{{$\displaystyle {line}$}}\typeout{{is \the\dimen0}}" + "\n" for line in samples
    )
    measured = [
        float(points) / 10.95
        for points in re.findall(r"^is (.*)pt", log_of(in_plain_article(body + "x"), tmp_path), re.M)
    ]
    for line, ems in zip(samples, measured, strict=True):
        assert ems <= width(line) <= 1.6 * ems + 2, line


@needs_tex
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed (poppler-utils)")
def test_text_stays_text_and_figures_may_have_any_name(tmp_path):
    image = tmp_path / "50% #1.pdf"
    image.write_bytes(pdf.render(Document((Paragraph("inner"),))))
    document = Document((Paragraph(r"50% a&b #1 \input{f} $5 <b> 硬"), Figure(image, "caption")))
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf.render(document), capture_output=True).stdout.decode()
    assert "".join(text.split()).startswith(r"50%a&b#1\input{f}$5<b>[U+786C]inner")
    with pytest.raises(InputError, match="file name"):
        latex.render(document)


def test_a_missing_pdflatex_is_explained(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="texlive-latex-base"):
        pdf.render(Document((Paragraph("x"),)))


def test_breaking_keeps_every_digit_in_order():
    broken = lines(formula(Rational(4, 7) ** 300).latex, 30)
    assert "".join(broken).replace(r"\,\big/\,", "/") == f"{4**300}/{7**300}"


def test_a_broken_fraction_stays_inside_its_logarithm():
    assert lines(formula(build.log(POLYNOMIAL / (1 + POLYNOMIAL))).latex, 30)[0].startswith(r"\ln \bigl[")


def test_a_sum_breaks_before_its_signs():
    first, *others = lines(formula(LONG_SUM).latex, 30)
    assert others
    assert all(line.startswith("{}+") for line in others)
    assert "".join([first, *others]).replace("{}+", "+") == formula(LONG_SUM).latex
