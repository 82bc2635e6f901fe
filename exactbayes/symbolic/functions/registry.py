"""The functions by the names that users type, and that exact results are written with.

Defining a subclass of `Function` with a constructor fills these tables. The readers of text, LaTeX and SymPy use them.

A constructor is a Python function that builds the checked and simplified expression f(t) from the argument t.
"""

from collections.abc import Callable
from typing import TypeVar

from sympy import Expr

Constructor = Callable[..., Expr]
_Constructor = TypeVar("_Constructor", bound=Constructor)

CONSTRUCTORS: dict[str, Constructor] = {}  # such as "ln", "Phi" and "Q"
LATEX_COMMANDS: dict[str, str] = {}  # from a command without its backslash, such as "arctan", to a name above
LATEX_NAMES: dict[str, str] = {}  # from a name above to its LaTeX, where that is not the name set upright
NEW_FACTOR_NAMES: set[str] = set()  # the names for which 1/(a) f(t) means f(t)/a


def typed_as(name: str, *, latex: str = "", starts_new_factor: bool = True) -> Callable[[_Constructor], _Constructor]:
    """A decorator that lets users call a constructor by this name.

    Use it directly for a function that is only a short way to write others, as Q(t) is for Φ(-t).
    """

    def register(constructor: _Constructor) -> _Constructor:
        CONSTRUCTORS[name] = constructor
        if latex:
            LATEX_NAMES[name] = latex
        if starts_new_factor:
            NEW_FACTOR_NAMES.add(name)
        return constructor

    return register
