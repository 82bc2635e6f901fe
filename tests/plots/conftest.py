import pytest

pytest.importorskip("matplotlib", reason="plots need the `plot` extra")
