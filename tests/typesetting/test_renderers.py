import pytest
from markdown_it import MarkdownIt
from sympy import Rational, S, Symbol

from exactbayes.symbolic import build
from exactbayes.symbolic.conditions import Cases, Relation
from exactbayes.symbolic.value import Value
from exactbayes.symbolic.value_domain import Domain
from exactbayes.typesetting import latex, markdown, text
from exactbayes.typesetting.blocks import Document, Equation, Link, Math, Paragraph, Results, Table, formula, joined
from exactbayes.typesetting.equations import Detail, value_equation

p = Symbol("p")


def result(value, **detail):
    return text.render(Document((Results((value_equation("error", value, Detail(**detail)),)),))).rstrip()


def test_results_in_text():
    assert result(Value(Rational(11129580507, 50000000000))) == "error  11129580507/50000000000 = 0.22259161014"
    assert result(Value(Rational(2, 3)), places=3) == "error  2/3 ≈ 0.667"
    assert result(Value(S(5))) == "error  5"
    assert result(Value(S.Infinity)) == "error  oo"
    assert result(Value(1 - p, Domain(conditions=((Relation(p, "<", 1),),)))) == "error  1 - p   for p < 1"


def test_cases_get_a_line_each():
    cases = Cases.of([(p, (Relation(p, "<", S.Half),)), (1 - p, ())])
    assert result(Value(cases)).splitlines() == ["error  p   if p < 1/2", "       1 - p   otherwise"]


def test_a_huge_fraction_is_abridged_unless_exact():
    value, figures = Value(Rational(1, 7**300)), str(7**300)
    assert f"1/{figures[:6]}...{figures[-6:]} ({len(figures)} digits)" in result(value)
    assert f"1/{figures}" in result(value, exact=True)


def test_links_keep_their_expressions():
    exact, decimal = value_equation("", Value(build.log(S(2))), Detail(digits=3)).links
    assert (exact.relation, exact.side.expression) == ("=", build.log(S(2)))
    assert (decimal.relation, decimal.side.text) == ("≈", "0.693")
    assert Value(decimal.side.expression) == Rational(693, 1000)


@pytest.mark.parametrize("renderer", [text, markdown, latex])
def test_rows_stream(renderer):
    def rows():
        yield ("2", "second")
        raise AssertionError("a row was asked for before the last was written")

    assert any("second" in line for line in renderer.table_lines(Table(("n", "name"), (("1", "a"),)), rows(), (3, 9)))


def test_columns_line_up_around_wide_characters():
    table = Table(("name", "n"), (("硬貨a", "1"), ("\x1b[0m", "2")))
    assert list(text.table_lines(table)) == ["name   n", "-----  -", "硬貨a  1", "\ufffd[0m   2"]


@pytest.mark.parametrize(
    "name", ["a|b", "*a*", "_a_", "`a`", "[a](b)", "<b>", "&amp;", r"\input{f}", "# a", "1. a", "- a", "~~a~~"]
)
def test_text_stays_text_in_markdown(name):
    source = markdown.render(Document((Paragraph(name), Table(("h",), ((name,),)))))
    tokens = [token for token in MarkdownIt("js-default").parse(source) if token.type == "inline"]
    assert [[(part.type, part.content) for part in token.children] for token in tokens] == [
        [("text", content)] for content in (name, "h", name)
    ]


def test_markdown_leaves_mathematics_alone():
    left = joined("P(", Math("w1", r"\omega_{1}"), "|", Math("x", r"\mathbf{x}_{1}"), ")")
    cases = formula(Cases.of([(p * build.phi(p), (Relation(p, "<", 1),)), (p, ())]))
    source = markdown.render(Document((Equation(left, (Link("=", cases),)),)))
    (inline,) = (token for token in MarkdownIt().parse(source) if token.type == "inline")
    assert "".join(part.content or "\n" for part in inline.children) == source.strip()
