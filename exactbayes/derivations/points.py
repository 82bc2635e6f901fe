"""Names for the points of the line whose formulas are too long to repeat, such as x* for a boundary."""

from collections.abc import MutableMapping
from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.derivations.bayes_notation import BayesNotation
from exactbayes.derivations.coins import Coins
from exactbayes.derivations.equation_writer import EquationWriter
from exactbayes.derivations.glossary import Glossary
from exactbayes.reports.observations import Observation
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.printing.notation import Named, plus
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.blocks import Equation, Math
from exactbayes.typesetting.notation import named

_SHORT = 7  # characters of a point that needs no name


def is_short_point(point: Expr) -> bool:
    """Whether a point's formula is short enough to be written each time without a name, as 0.25 and a + b are."""
    if point.has(Node) or len(to_text(point, decimals=True)) > _SHORT:
        return False
    return bool(point.is_Atom or not point.is_number)


@dataclass(frozen=True)
class PointNames:
    """Gives points their names, which start with `letter`, and writes them. Regions are written as sets through it.

    `glossary` records the names, `writer` writes the equations that define them, and `notation` typesets outcomes.
    `coins` is None unless all the classes are binomial with the same number of tosses.
    """

    letter: str
    glossary: Glossary
    writer: EquationWriter
    notation: BayesNotation
    coins: Coins | None

    @property
    def names(self) -> MutableMapping[Expr, Named]:
        """The name of each point that has one, under the condition on the symbols that is being supposed."""
        return self.glossary.here.points

    def point(self, point: Expr) -> Expr:
        """The point's name if it has one and needs one, and otherwise its simplest form."""
        simplest = point if point.is_Atom else tidy(point)
        if is_short_point(simplest):
            return simplest
        return self.names.get(point) or self.names.get(simplest) or simplest

    def last_before(self, stop: Expr) -> Expr:
        """stop - 1: the last count of a run that ends before `stop`, which may be a name."""
        if self.coins and isinstance(self.coins.tosses, Named) and stop - 1 == self.coins.n:
            return self.coins.tosses
        return plus(stop, S.NegativeOne) if isinstance(stop, Named) else stop - 1

    def observed(self, outcome: Observation) -> Math:
        """The outcome typeset, without brackets."""
        return self.notation.observed(outcome)

    def reserve(self, point: Expr) -> None:
        """Reserve the next numbered name, such as x_2, for a point that will be defined later, unless it has a name."""
        if point not in self.names:
            self.glossary.reserve(point, None, self.letter)

    def define(
        self, point: Expr, preferred: str | None = None, form: Expr | None = None, *, shows_simplest: bool = True
    ) -> list[Equation]:
        """Name a point, and return the equation name = form = value; or no equation, if it has a name already.

        The name is `preferred` if that is free. `form` is the formula as it was found, before simplifying. The
        simplified formula follows it if `shows_simplest`, and otherwise only the decimal does.
        """
        if point in self.names:
            return []
        name = self._add_name(point, preferred, self.letter)
        if form is None:
            return [self.writer.equation(name, value=tidy(point))]
        return [self.writer.equation(name, form, value=tidy(point), omits_exact=not shows_simplest)]

    def define_count(self, count: Expr, preferred: str | None) -> list[Equation]:
        """Name a whole-number point, by default k_1, k_2, ..., and return its definition, such as k = ⌈r*⌉.

        The definition uses the names of the real points. There is none if the point has a name already.
        """
        if count in self.names:
            return []
        form = count.xreplace(self.names)
        return [self.writer.equation(self._add_name(count, preferred, "k"), form)]

    def _add_name(self, point: Expr, preferred: str | None, letter: str) -> Named:
        """A new name, recorded for the point and for its simplest form."""
        name = named(self.glossary.reserve(point, preferred, letter), point)
        self.names[point] = self.names[tidy(point)] = name
        return name
