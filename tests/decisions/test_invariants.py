"""A fault is planted in one step of a calculation, and no number may come out."""

import pytest
from sympy import Rational, S, Symbol

import exactbayes as eb
from exactbayes.cli.main import run
from exactbayes.decisions.bounds.coefficient import ChernoffCoefficient
from exactbayes.decisions.ratio_tests import equations
from exactbayes.decisions.rules import Interval
from exactbayes.distributions.tables import Categorical
from exactbayes.symbolic.conditions import Cases, Relation

NORMALS = ["N(0, 1)", "N(2, variance=2)"]


def plant(monkeypatch, owner, name, change):
    sound = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments: change(sound(*arguments)))


@pytest.mark.parametrize(
    "show",
    [str, float, eb.Value.decimal, eb.Value.mpf, eb.Value.latex, lambda value: value.exact, lambda value: value < 1],
)
@pytest.mark.parametrize("change", [lambda mass: -mass, lambda mass: 1 - mass])
def test_an_error_outside_its_range_is_never_shown(monkeypatch, show, change):
    plant(monkeypatch, Interval, "mass", change)
    error = eb.bayes_error(eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"]))
    with pytest.raises(eb.InternalError):
        show(error)


def test_a_formula_outside_its_range_is_never_shown(monkeypatch):
    plant(monkeypatch, Interval, "mass", lambda mass: 1 - mass)
    error = eb.bayes_error(eb.Problem(likelihoods=["N(0, 1)", "N(d, 1)"], assume="d > 0"))
    for show in (str, lambda value: value.subs(d=7).decimal()):
        with pytest.raises(eb.InternalError):
            show(error)


@pytest.mark.parametrize("arguments", [["error"], ["error", "--format", "json"], ["check", "--claim", "error < 1"]])
def test_the_command_ends_with_status_4_and_no_number(monkeypatch, capsys, arguments):
    plant(monkeypatch, Interval, "mass", lambda mass: -mass)
    assert run([*arguments, "-l", NORMALS[0], "-l", NORMALS[1]]) == 4
    printed = capsys.readouterr()
    assert printed.out == "" and printed.err.count("\n") == 1


def test_masses_that_do_not_sum_to_one(monkeypatch):
    plant(monkeypatch, Interval, "mass", lambda mass: mass * Rational(999, 1000))
    with pytest.raises(eb.InternalError, match="sum to 1"):
        eb.confusion(eb.Problem(likelihoods=NORMALS))


def test_a_table_that_loses_an_outcome(monkeypatch):
    problem = eb.Problem(likelihoods=["Categorical({a: 1/4, b: 3/4})", "Categorical({a: 1/2, b: 1/2})"])
    plant(monkeypatch, Categorical, "outcomes", lambda outcomes: outcomes[:1])
    with pytest.raises(eb.InternalError, match="sum to 1"):
        eb.bayes_error(problem)


@pytest.mark.parametrize("second", ["N(2, 1)", "N(d, 1)"])
def test_an_upper_bound_below_the_error(monkeypatch, second):
    plant(monkeypatch, ChernoffCoefficient, "affinity", lambda affinity: affinity / 4)
    found = eb.bounds(eb.Problem(likelihoods=["N(0, 1)", second]))
    with pytest.raises(eb.InternalError, match="error <= bhattacharyya_bound"):
        str((found.error, found.bhattacharyya_bound))


def test_a_test_that_misses_its_size(monkeypatch):
    plant(monkeypatch, equations, "closed_root", lambda root: root + Rational(1, 100))
    with pytest.raises(eb.InternalError, match="balance"):
        eb.neyman_pearson(eb.Problem(likelihoods=["N(0, 1)", "N(2, 1)"]), 0.05)


@pytest.mark.parametrize("expression", [S.NaN, Cases.of([(S.NaN, (Relation(Symbol("d"), "=", 0),))])])
def test_no_value_is_undefined(expression):
    with pytest.raises(eb.InternalError):
        str(eb.Value(expression))
