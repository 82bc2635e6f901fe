"""What the sheets say, and that they compile."""

import json
import re
import shutil
from pathlib import Path
from statistics import NormalDist

import pytest

import exactbayes as eb
from exactbayes.cli.main import run
from exactbayes.typesetting import latex, pdf
from exactbayes.typesetting.blocks import Document, Table
from exactbayes.typesetting.text import plain
from tests.derivations.problems import AWKWARD, coins, derived

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").rglob("*.toml"))
COINS = ["--prior", "0.1,0.4,0.5", "--theta", "0.8,0.6,0.3", "-n", "10"]
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed (texlive-latex-base)")


def faults(derivations, folder):
    """One run of pdflatex takes them all."""
    blocks = tuple(block for derivation in derivations for block in derivation.document.blocks)
    log = pdf.compiled(latex.render_whole(Document(blocks)), folder).with_suffix(".log").read_text(errors="replace")
    return re.findall(r"Overfull.*|Missing character.*", log)


def said(derivation):
    return " ".join(derivation.text().split())


@needs_tex
def test_every_example_compiles(tmp_path):
    problems = list(map(eb.load, EXAMPLES))
    assert problems
    assert (
        faults((eb.derive(each, "risk" if each.has_loss else "error", digits=12) for each in problems), tmp_path) == []
    )


@needs_tex
def test_awkward_problems_compile(tmp_path):
    assert faults(map(derived, AWKWARD), tmp_path) == []


def test_the_table_of_coins():
    tables = [step.display for step in eb.derive(eb.Problem(**coins(10))).steps if isinstance(step.display, Table)]
    header, *rows = ([plain(cell) for cell in row] for row in (tables[-1].header, *tables[-1].rows))
    joint = [prior * 120 * theta**7 * (1 - theta) ** 3 for prior, theta in [(0.1, 0.8), (0.4, 0.6), (0.5, 0.3)]]
    posteriors = [part / sum(joint) for part in joint]
    assert header == ["r", "P_n(r)", "P(ω₁ | r)", "P(ω₂ | r)", "P(ω₃ | r)", "decision", "e_B(r)"]
    assert rows[7] == ["7", *(f"{each:.6f}" for each in (sum(joint), *posteriors)), "ω₂", f"{1 - posteriors[1]:.6f}"]


def test_the_length_grows_with_neither_n_nor_the_classes():
    lengths = [len(eb.derive(eb.Problem(**coins(n))).text()) for n in (100, 10**4, 10**12)]
    assert max(lengths) < 1.15 * lengths[0]
    many = coins(2000, [f"{step}/301" for step in range(1, 301)], None)
    assert len(eb.derive(eb.Problem(**many)).text()) < lengths[0]


@pytest.mark.parametrize(
    ("mean", "effect", "condition"), [(2, "turns the inequality", "x < 1"), (-2, "keeps the direction", "x > -1")]
)
def test_it_says_why_an_inequality_turns(mean, effect, condition):
    text = said(eb.derive(eb.Problem(likelihoods=["N(0, 1)", eb.Normal(mean, 1)]), "boundary"))
    assert effect in text
    assert f"the condition is {condition}." in text


def test_several_questions_share_their_sections():
    derivation = eb.derive(eb.Problem(**coins(10)), "boundary", "error", "posterior", at=7)
    assert [each.title for each in derivation.sections] == [
        "The model",
        "The posteriors",
        "The decision rule",
        "The Bayes error",
    ]
    assert said(derivation).count("Bayes’ formula") == 1


def test_a_long_fraction_is_abridged_unless_exact():
    problem = eb.Problem(**coins(200))
    whole = str(eb.bayes_error(problem).exact.p)
    assert f"({len(whole)} digits)" in eb.derive(problem).text()
    assert whole in eb.derive(problem, exact=True).text()


def test_saving(tmp_path):
    derivation = eb.derive(eb.Problem(**coins(2)))
    for name, content in {
        "a.tex": derivation.latex(whole=True),
        "a.md": derivation._repr_markdown_(),
        "a.txt": str(derivation),
    }.items():
        derivation.save(tmp_path / name)
        assert (tmp_path / name).read_text(encoding="utf-8") == content
    assert r"\documentclass" not in derivation.latex()
    with pytest.raises(eb.InputError, match=r"\.tex, \.pdf"):
        derivation.save(tmp_path / "a.doc")


def test_json_has_the_steps_and_the_values(capsys):
    assert run(["derive", *COINS, "--question", "error", "--question", "boundary", "--format", "json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["values"]["error"]["decimal"] == "0.22259161014"  # the manual's first example
    assert {"boundary[2]", "accuracy"} <= record["values"].keys()
    assert any(r"\frac{11129580507}{50000000000}" in step["latex"] for step in record["steps"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--question", "eror"], "not a question"),
        (["--question", "posterior", "--at", "0..3"], "sweep"),
        (["--figure"], "-o"),
        (["-o", "sheet.csv"], "CSV"),
    ],
)
def test_wrong_requests(arguments, message, capsys):
    assert run(["derive", *COINS, *arguments]) == 2
    assert message in capsys.readouterr().err


@needs_tex
def test_a_figure_lies_beside_a_source_but_not_beside_a_pdf(tmp_path):
    pytest.importorskip("matplotlib")
    for name in ("my sheet.tex", "other.pdf"):
        assert run(["derive", *COINS, "--figure", "-o", str(tmp_path / name)]) == 0
    assert sorted(file.name for file in tmp_path.iterdir()) == ["my sheet.tex", "my-sheet-figure.pdf", "other.pdf"]
    assert "{my-sheet-figure.pdf}" in (tmp_path / "my sheet.tex").read_text()


def test_a_given_rule_on_a_mixture_of_normal_vectors():
    normals = [eb.MultivariateNormal(mean, [[1, 0], [0, 1]]) for mean in ([0, 0], [1, 1], [2, 1])]
    problem = eb.Problem(likelihoods=[0.5 * normals[0] + 0.5 * normals[1], normals[2]], rule=["x1 < 1: w1", "else: w2"])
    tail = NormalDist().cdf(-1)
    assert said(eb.derive(problem, "risk", digits=5)).endswith(f"≈ {((tail + 0.5) / 2 + tail) / 2:.5f}")


def test_the_priors_are_shown_if_any_question_uses_them():
    problem = eb.Problem([0.2, 0.8], ["N(0, 1)", "N(1, 1)"])
    assert "prior π_i" not in said(eb.derive(problem, "neyman-pearson", alpha=0.1))
    assert "prior π_i" in said(eb.derive(problem, "neyman-pearson", "posterior", alpha=0.1))


@pytest.mark.parametrize(
    ("likelihoods", "sentence"),
    [
        (["Gumbel(0, 1)", "Gumbel(1, 1)"], "exp(-x) falls as x rises"),
        (["Beta(1, 3)", "Beta(1, 2)"], "ln(1 - x) falls as x rises"),
        (["Beta(3, 1)", "Beta(2, 1)"], "ln(x) rises as x rises"),
    ],
)
def test_it_says_which_way_the_statistic_runs(likelihoods, sentence):
    assert sentence in said(eb.derive(eb.Problem(likelihoods=likelihoods), "boundary"))
