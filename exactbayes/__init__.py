"""Exact Bayes decision theory: every digit and formula is true, or exactbayes says that it cannot tell.

The public names are listed once, in __init__.pyi, where type checkers see them. Each is imported on first use, so that
the command starts without SymPy.
"""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

_LISTING = Path(__file__).with_suffix(".pyi").read_text(encoding="utf-8")
_MODULE_OF = {name: module for module, name in re.findall(r"^from (\S+) import (\w+) as \2$", _LISTING, re.MULTILINE)}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'exactbayes' has no attribute '{name}'")
    globals()[name] = getattr(import_module(_MODULE_OF[name]), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
