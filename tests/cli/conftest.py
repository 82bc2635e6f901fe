from dataclasses import dataclass
from json import loads
from shlex import split

import pytest

from exactbayes.cli.main import run


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(capsys):
    """Runs a command line in this process."""

    def run_line(line):
        return Outcome(run(split(line)), *capsys.readouterr())

    return run_line
