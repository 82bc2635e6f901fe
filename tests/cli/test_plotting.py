import sys

import pytest

pytest.importorskip("matplotlib", reason="plots need the `plot` extra")

PAIR = "plot -l 'N(0, 1)' -l 'N(2, sd=s)'"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("options", "name", "start"),
    [
        ("--set s=1", "a.png", b"\x89PNG"),
        ("--set s=1 --kind roc --alpha 0.05", "a.SVG", b"<?xml"),
        ("--set s=1..3 --kind sweep --column accuracy", "a.pdf", b"%PDF"),
    ],
)
def test_the_suffix_chooses_the_format(command, tmp_path, options, name, start):
    outcome = command(f"{PAIR} {options} -o {name}")
    assert (outcome.status, outcome.out, outcome.err) == (0, "", "")
    assert [path.read_bytes()[: len(start)] for path in tmp_path.iterdir()] == [start]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o old.png", "give a value to s"),
        ("--set s=1", ".png, .svg or .pdf"),
        ("--set s=1,2 -o old.png", "--kind sweep"),
        ("--set s=1 --column error -o old.png", "--kind sweep"),
        ("--set s=0..2 --kind sweep -o old.png", "at s = 0"),
    ],
)
def test_a_failed_run_says_why_and_destroys_nothing(command, tmp_path, options, message):
    (old := tmp_path / "old.png").write_text("kept")
    outcome = command(f"{PAIR} {options}")
    assert outcome.status == 2 and message in outcome.err
    assert old.read_text() == "kept"


def test_a_sweep_with_gaps_is_still_drawn(command, tmp_path):
    assert command(f"{PAIR} --set s=0..2 --kind sweep -o new.png").status == 2
    assert (tmp_path / "new.png").read_bytes().startswith(b"\x89PNG")


def test_without_matplotlib_the_message_gives_the_install_command(command, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    outcome = command(f"{PAIR} --set s=1 -o a.png")
    assert outcome.status == 2 and "pip install matplotlib" in outcome.err


@pytest.mark.parametrize("kind", ["densities", "posteriors"])
def test_many_classes_with_the_last_far_away(command, kind):
    classes = " ".join(f"-l 'N({mean}, 1)'" for mean in (*range(21), 1000))
    assert command(f"plot {classes} --kind {kind} -o a.png").status == 0
