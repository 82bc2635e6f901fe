"""What a derivation has told its reader so far: the case that is supposed, and the names that are defined.

A formula that is simplified in one case of the symbols may be wrong in another. So a name holds only in the case that
defined it, or everywhere if it was defined outside the cases. A *spelling* is a name as `notation` takes it, such as
"x_{1}".
"""

from collections import ChainMap
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from sympy import Expr

from exactbayes.analysis.gaussian.quadratics import Quadratic
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.printing.notation import Named
from exactbayes.typesetting.blocks import Equation, formula
from exactbayes.typesetting.notation import notation


@dataclass(frozen=True)
class CaseNames:
    """What has been named or worked out in one case."""

    points: ChainMap[Expr, Named] = field(default_factory=ChainMap)
    point_spellings: ChainMap[Expr, str] = field(default_factory=ChainMap)  # some are reserved before their definition
    quadratic_spellings: ChainMap[Quadratic, str] = field(default_factory=ChainMap)
    worked_probabilities: ChainMap[Equation, None] = field(default_factory=ChainMap)

    def inner(self) -> "CaseNames":
        """The names of a case within this one, which sees these and keeps its own to itself."""
        return CaseNames(
            self.points.new_child(),
            self.point_spellings.new_child(),
            self.quadratic_spellings.new_child(),
            self.worked_probabilities.new_child(),
        )


class Glossary:
    """The names of one derivation, none of which looks like one of the problem's symbols.

    `here` has the names of the case that is being written, and `assumptions` is what may be assumed in it.
    `letters` has those that are explained once for all cases, such as Φ, each with its value if it has one.
    """

    def __init__(self, symbols: Iterable[Expr], assumptions: Assumptions) -> None:
        self.here = CaseNames()
        self.assumptions = assumptions
        self.letters: dict[str, Expr | None] = {}
        self._symbol_looks = {_look(formula(symbol).latex) for symbol in symbols}
        self._cases: dict[Condition, CaseNames] = {(): self.here}
        self._excluded_cases: frozenset[Condition] = frozenset()
        self._rule_numbers: dict[Hashable, int] = {}

    @contextmanager
    def in_case(
        self, condition: Condition, alternatives: Iterable[Condition], assumptions: Assumptions
    ) -> Iterator[None]:
        """A block that is written under the condition, with these assumptions.

        The `alternatives` exclude each other, so each may give the same spelling its own meaning.
        """
        outer, outer_assumptions = self._cases[()], self.assumptions
        self.here = self._cases.setdefault(condition, outer.inner())
        self.assumptions = assumptions
        self._excluded_cases = frozenset(alternatives) - {condition}
        try:
            yield
        finally:
            self.here, self.assumptions, self._excluded_cases = outer, outer_assumptions, frozenset()

    def primes(self, rule: Hashable) -> str:
        """A prime for each rule that was mentioned before this one, to tell their regions apart: R, R', R''."""
        number = self._rule_numbers.setdefault(rule, len(self._rule_numbers))
        return "'" * number

    def free_letter(self, choices: str) -> str:
        """The first letter that the problem's symbols do not use, bare or with an index; or else the last, primed."""
        used = {look.partition("_")[0] for look in self._symbol_looks}
        for letter in choices:
            if _look(notation(letter).latex) not in used:
                return letter
        return f"{choices[-1]}'"

    def reserve(self, point: Expr, preferred: str | None, letter: str) -> str:
        """The spelling of a point's name: the preferred one if it is free, or else the letter with the next index."""
        spellings = self.here.point_spellings
        if point not in spellings:
            if preferred and self._is_free(preferred):
                spellings[point] = preferred
            else:
                indexed = (f"{letter}_{{{number}}}" for number in count(1))
                spellings[point] = next(filter(self._is_free, indexed))
        return spellings[point]

    def _is_free(self, spelling: str) -> bool:
        """Whether it is neither a symbol nor the name of a point in a case that may hold together with this one."""
        for condition, names in self._cases.items():
            if condition not in self._excluded_cases and spelling in names.point_spellings.values():
                return False
        return _look(notation(spelling).latex) not in self._symbol_looks


def _look(latex: str) -> str:
    """The LaTeX without what a reader cannot see, so that two names that look alike give the same."""
    return latex.replace(r"\var", "\\").translate(str.maketrans("", "", "{} "))
