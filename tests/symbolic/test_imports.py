"""Constructors and signs import each other, so the order in which modules load must not matter."""

import subprocess
import sys

# Each module is imported first in turn: exactbayes is forgotten in between, but not the libraries, which are slow.
SCRIPT = """
import importlib, pkgutil, sys
import exactbayes.symbolic
for name in [module.name for module in pkgutil.walk_packages(exactbayes.symbolic.__path__, "exactbayes.symbolic.")]:
    for loaded in [loaded for loaded in sys.modules if loaded.startswith("exactbayes")]:
        del sys.modules[loaded]
    importlib.import_module(name)
    assert "Phi" in sys.modules["exactbayes.symbolic.functions.registry"].CONSTRUCTORS, name
"""


def test_any_module_can_be_imported_first_and_finds_the_functions_registered():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
