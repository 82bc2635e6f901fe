import ast
from pathlib import Path

import exactbayes as eb


def test_type_checkers_see_the_names_that_the_package_exports():
    stub = ast.parse(Path(eb.__file__).with_suffix(".pyi").read_text())
    typed = {alias.name: statement.module for statement in stub.body for alias in statement.names}
    assert typed == {name: getattr(eb, name).__module__ for name in eb.__all__}
