"""The first case that each check of the long comparison can answer."""

import pytest

from tests.comparison.running import FAULTS, Verdict, checks, run_case


@pytest.mark.parametrize("name", checks())
def test_a_case_agrees(name):
    for seed in range(5):
        outcome = run_case(name, seed)
        assert outcome.verdict not in FAULTS, str(outcome)
        if outcome.verdict is Verdict.AGREES:
            return
    pytest.fail(f"five cases without an answer; the last was {outcome}")
