"""What a derivation has told its reader so far: the case that is supposed, and the names that are defined.

A *case* is a condition on the problem's symbols, such as a < b, under which some steps are written. A formula that is
simplified in one case may be wrong in another. So a name holds only in the case that defined it, or everywhere if it
was defined outside the cases. A *spelling* is a name as `notation` takes it, such as "x_{1}".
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
    """What has been named or worked out in one case.

    `points` maps a point's formula to its name, such as x*, and `point_spellings` to the spelling of that name.
    `quadratic_spellings` names the functions q(x) whose zeros are boundaries. The keys of `worked_probabilities` are
    the equations that have been shown, so that none is shown twice.
    """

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
        """Enter the case `condition` for a `with` block: use these assumptions, and keep new names to that case.

        The `alternatives` are the conditions of all the rule's cases. They exclude each other, so each may give the
        same spelling its own meaning.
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
        """A letter for a new name: the first of `choices` that no symbol of the problem uses, bare or with an index.

        If all are used, it is the last of them with a prime.
        """
        used = {look.partition("_")[0] for look in self._symbol_looks}
        for letter in choices:
            if _look(notation(letter).latex) not in used:
                return letter
        return f"{choices[-1]}'"

    def reserve(self, point: Expr, preferred: str | None, letter: str) -> str:
        """Choose and record a point's spelling: `preferred` if it is free, or else `letter` with the next index."""
        spellings = self.here.point_spellings
        if point not in spellings:
            if preferred and self._is_free(preferred):
                spellings[point] = preferred
            else:
                indexed = (f"{letter}_{{{number}}}" for number in count(1))
                spellings[point] = next(filter(self._is_free, indexed))
        return spellings[point]

    def _is_free(self, spelling: str) -> bool:
        """Whether no symbol has this spelling, nor any point in a case that may hold together with the present one."""
        for condition, names in self._cases.items():
            if condition not in self._excluded_cases and spelling in names.point_spellings.values():
                return False
        return _look(notation(spelling).latex) not in self._symbol_looks


def _look(latex: str) -> str:
    """A key for comparing names by appearance: the LaTeX without braces, spaces or variant forms of Greek letters."""
    return latex.replace(r"\var", "\\").translate(str.maketrans("", "", "{} "))
