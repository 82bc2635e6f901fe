"""Files of format 1 open as they always did, even where the same text in an option has two readings."""

import mpmath
import pytest

import exactbayes as eb
from exactbayes.cli.main import run

FILE = """
{top}
[[class]]
likelihood = '{first}'
[[class]]
likelihood = 'N({mean}, 1)'
"""


def saved(tmp_path, mean="2", first="N(0, 1)", top=""):
    path = tmp_path / "problem.toml"
    path.write_text(FILE.format(mean=mean, first=first, top=top), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("mean", "value"),
    [
        ("1 + 2e-1", 1.2),
        ("ln 8/2", mpmath.log(8) / 2),
        (r"1/2 \pi", mpmath.pi / 2),
        (r"\ln(3)^2", mpmath.log(3) ** 2),
        ("3^1/2", 1.5),
        ("e^-1/2", mpmath.exp(-1) / 2),
    ],
)
def test_a_file_is_read_by_precedence_and_says_so(tmp_path, mean, value):
    with pytest.warns(UserWarning, match="in the file is read as"):
        problem = eb.load(saved(tmp_path, mean))
    assert float(eb.bayes_error(problem)) == pytest.approx(float(mpmath.ncdf(-value / 2)), rel=1e-14)
    with pytest.raises(eb.InputError, match="two ways"):
        eb.Problem(likelihoods=["N(0, 1)", f"N({mean}, 1)"])


def test_an_x_in_a_file_is_the_observation(tmp_path):
    with pytest.warns(UserWarning):
        problem = eb.load(saved(tmp_path, first="Density(2 x 10^-2, low=0, high=10)"))
    assert eb.posterior(problem, 5).likelihoods[0] == 0.1


def test_the_parts_of_a_rule_and_of_a_loss(tmp_path):
    top = "loss = '0, 1 + 2e-1; 1, 0'\nrule = ['x < 8e-1 + 0.2: w1', 'else: w2']"
    with pytest.warns(UserWarning):
        problem = eb.load(saved(tmp_path, top=top))
    assert float(eb.risk(problem).risk) == pytest.approx(float(1.1 * mpmath.ncdf(-1)), rel=1e-14)


def test_the_command_warns_of_the_file_and_refuses_an_option(tmp_path, capsys):
    path = str(saved(tmp_path, "ln 8/2"))
    assert run(["error", path]) == 0
    assert capsys.readouterr().err.count("is read as ln(8)/2") == 1
    assert run(["risk", path, "--reject", "ln 3/4"]) == 2


@pytest.mark.parametrize("mean", ["1/2a", "ln 2a"])
def test_what_no_file_could_hold_is_still_refused(tmp_path, mean):
    with pytest.raises(eb.InputError, match="two ways"):
        eb.load(saved(tmp_path, mean))


@pytest.mark.filterwarnings("ignore:.*in the file is read as")
@pytest.mark.parametrize(
    ("symbol", "mean"),
    [
        *((name, f"{name}(1-a)") for name in ("cost", "cons", "sine", "part", "gumbel")),
        *(("pareto", "pareto (1-a)"), ("Pareto", "Pareto (1-a)")),
        *(("sec", "sec^2/3"), ("cos", "cos^2 (a/6)"), ("tan", "tan^2 a/6"), ("sin", "sin²/3")),
    ],
)
def test_a_newer_function_or_family_leaves_the_symbols_of_a_file_alone(tmp_path, symbol, mean):
    problem = eb.load(saved(tmp_path, mean)).given(**{symbol: 3})
    problem = problem.given(a=2) if problem.symbols else problem
    assert float(eb.bayes_error(problem)) == pytest.approx(float(mpmath.ncdf(-1.5)), rel=1e-14)


def test_a_file_can_use_a_newer_function_or_family(tmp_path):
    problem = eb.load(saved(tmp_path, r"\sin^2 \pi + \cos 0", first="Gumbel(sin(0), 1)"))
    assert float(eb.posterior(problem, 0).likelihood_ratio) == pytest.approx(float(mpmath.exp(-1) / mpmath.npdf(1)))
