import ast
from pathlib import Path

import exactbayes as eb
from exactbayes.distributions.families import FAMILIES


def test_type_checkers_see_the_names_that_the_package_exports():
    stub = ast.parse(Path(eb.__file__).with_suffix(".pyi").read_text())
    typed = {alias.name: statement.module for statement in stub.body for alias in statement.names}
    assert typed == {name: getattr(eb, name).__module__ for name in eb.__all__}


def test_every_family_is_exported():
    assert {name: getattr(eb, name) for name in FAMILIES} == FAMILIES
