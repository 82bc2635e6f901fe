import pytest

import exactbayes as eb
from tests import long_comparison
from tests.comparison import running


def agrees(chance):
    assert 0 <= chance.random() < 1


def is_false(chance):
    raise AssertionError(chance.random())


def refuses(chance):
    raise eb.CannotTell("no proof")


def blames_the_input(chance):
    raise eb.InputError("sound input")


def never_ends(chance):
    while True:
        chance.random()


@pytest.fixture(autouse=True)
def made_up_checks(monkeypatch):
    made_up = {
        f"made.{check.__name__}": (check, 2) for check in (agrees, is_false, refuses, blames_the_input, never_ends)
    }
    monkeypatch.setattr(running, "checks", lambda: made_up)
    monkeypatch.setattr(long_comparison, "checks", lambda: made_up)


@pytest.mark.parametrize(
    ("name", "verdict"),
    [("is_false", "false"), ("refuses", "cannot tell"), ("blames_the_input", "crashed"), ("never_ends", "timed out")],
)
def test_a_check_that_does_not_agree_fails_the_run(name, verdict, capsys):
    assert long_comparison.main(["--only", "made.agrees", "--only", f"made.{name}", "--seconds", "0.1"]) == 1
    printed = capsys.readouterr().out
    assert f"made.{name}, seed 1: {verdict}" in printed
    assert printed.endswith(f"failed: made.{name}\n")


def test_a_check_that_agrees_passes():
    assert long_comparison.main(["--only", "made.agrees"]) == 0


def test_the_seed_fixes_the_case():
    first, again, other = (running.run_case("made.is_false", seed).remark for seed in (3, 3, 4))
    assert first == again != other


def test_cases_are_shared_out_in_proportion():
    assert long_comparison.plan({"a": 20, "b": 10, "c": 1}, 3, 7) == [("a", 7), ("a", 8), ("b", 7), ("c", 7)]
