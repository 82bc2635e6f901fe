"""The names that a sheet has defined. A formula that is simplified in one case may be wrong in another, so a name
holds only in the case that defined it, or everywhere if it was defined outside the cases."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, count

from sympy import Expr, Symbol

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.printing.notation import Named
from exactbayes.typesetting.blocks import Equation, formula
from exactbayes.typesetting.notation import notation


@dataclass(frozen=True)
class Scope:
    points: ChainMap[Expr, Named] = field(default_factory=ChainMap)
    spellings: ChainMap[Expr, str] = field(default_factory=ChainMap)  # of the points, some before their definition
    quadratics: ChainMap[Quadratic, str] = field(default_factory=ChainMap)  # the spellings of their names
    chances: ChainMap[Equation, None] = field(default_factory=ChainMap)  # that have been worked out

    def inner(self) -> "Scope":
        """It sees these names, and keeps its own to itself."""
        return Scope(
            self.points.new_child(), self.spellings.new_child(), self.quadratics.new_child(), self.chances.new_child()
        )


def _look(latex: str) -> str:
    """The same for spellings that a reader would not tell apart."""
    return latex.replace(r"\var", "\\").translate(str.maketrans("", "", "{} "))


class Names:
    """`here` is the scope of the case that is being written."""

    def __init__(self, symbols: Iterable[Symbol]) -> None:
        self.here = Scope()
        self._symbols = {_look(formula(symbol).latex) for symbol in symbols}
        self._scopes: MutableMapping[Condition, Scope] = {(): self.here}
        self._excluded: frozenset[Condition] = frozenset()

    @contextmanager
    def in_case(self, condition: Condition, alternatives: Iterable[Condition]) -> Iterator[None]:
        """The `alternatives` exclude each other, so each may give the same spelling its own meaning."""
        outer = self._scopes[()]
        self.here = self._scopes.setdefault(condition, outer.inner())
        self._excluded = frozenset(alternatives) - {condition}
        try:
            yield
        finally:
            self.here, self._excluded = outer, frozenset()

    def _is_symbol(self, spelling: str) -> bool:
        return _look(notation(spelling).latex) in self._symbols

    def letter(self, choices: str) -> str:
        """The first letter that the problem's symbols do not use, bare or with an index; or else the last, primed."""
        for letter in choices:
            look = _look(notation(letter).latex)
            if not any(symbol.partition("_")[0] == look for symbol in self._symbols):
                return letter
        return f"{choices[-1]}'"

    def reserve(self, place: Expr, spelling: str | None, letter: str) -> str:
        """The spelling of a point's name: the one given if it is free, and otherwise the letter with the next index."""
        if place not in self.here.spellings:
            visible = (scope for condition, scope in self._scopes.items() if condition not in self._excluded)
            taken = {each for scope in visible for each in scope.spellings.values()}
            candidates = chain([spelling], (f"{letter}_{{{number}}}" for number in count(1)))
            free = (each for each in candidates if each and each not in taken and not self._is_symbol(each))
            self.here.spellings[place] = next(free)
        return self.here.spellings[place]
