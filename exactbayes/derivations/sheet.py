"""What the sections of one derivation share: the answers, the notation, and the points that have been named."""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import replace
from typing import Any, cast

from sympy import Add, Basic, Expr, Mul, S, Symbol, Tuple

from exactbayes.analysis.terms import X, features
from exactbayes.caching import cached_property
from exactbayes.decisions.displays import MOST_ROWS, has_own_names, omega
from exactbayes.decisions.observations import Observation, observation_text
from exactbayes.decisions.problem import Problem
from exactbayes.derivations.densities import density_on
from exactbayes.derivations.names import Names
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind
from exactbayes.distributions.counts import Binomial
from exactbayes.questions.asking import Answer, ask
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions import Choose, Power
from exactbayes.symbolic.nodes import Node
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.printing.notation import Named, plus
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Equation, Equations, Link, Math, Prose, joined
from exactbayes.typesetting.boxes import width
from exactbayes.typesetting.equations import Detail, conditions_math, decimal_link, value_cell, value_equation
from exactbayes.typesetting.escaping import latex_text
from exactbayes.typesetting.notation import as_decimal, as_written, in_a_row, in_tenths, named, notation, say, typeset

MOST_WORKED = 6  # classes that each get their own equations
TABLE_DIGITS = 6
_SHORT = 7  # characters of a point that needs no name
_SHORT_FRACTION = 13  # characters of a fraction that is worth showing on the way
_LONG_FORMULA = 70  # characters of an exact form that is not worth showing on the way
_WIDEST_CASES = 30  # ems
_MANY_TOSSES = 1000
_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")


class Likelihood(Node):
    """The meaning of p(x | ω): the arguments are the place of the class, and the observation."""


def in_words(count: int, noun: str = "", plural: str = "") -> str:
    number = _WORDS[count] if count < len(_WORDS) else f"{count:,}"
    return f"{number} {noun if count == 1 else plural or noun + 's'}" if noun else number


def is_short(point: Expr) -> bool:
    return (
        not point.has(Node) and len(to_text(point, decimals=True)) <= _SHORT and (point.is_Atom or not point.is_number)
    )


def _is_needless(links: Sequence[Link]) -> bool:
    """Whether an exact form adds nothing to the decimal that follows it."""
    exact = links[0].side
    if len(links) < 2 or exact.expression is None:
        return False
    if not exact.expression.is_Rational:
        return len(exact.text) > _LONG_FORMULA
    return len(exact.text) > _SHORT_FRACTION or (links[1].relation == "=" and in_tenths(exact.expression))


def are_coins(likelihoods: Sequence[Any]) -> bool:
    return all(isinstance(each, Binomial) and each.n == likelihoods[0].n for each in likelihoods)


def _is_discrete(distribution: Any) -> bool:
    parts = getattr(distribution, "features", None) or getattr(distribution, "components", None)
    parts = [distribution.draw] if hasattr(distribution, "draw") else parts
    return all(map(_is_discrete, parts)) if parts else distribution.kind in (Kind.COUNTS, Kind.TABLE)


class Sheet:
    def __init__(self, problem: Problem, detail: Detail, options: Mapping[str, Any]) -> None:
        self.problem, self.detail, self.options = problem, detail, options
        self.classes = range(len(problem.names))
        self.is_counted = problem.kind is Kind.COUNTS
        self.has_few_classes = len(self.classes) <= MOST_WORKED
        self.answers: dict[str, Answer] = {}
        rate = problem.read(options["alpha"]).free_symbols if options.get("alpha") is not None else ()
        self.names = Names((*problem.symbols, *rate))
        self.mahalanobis_square: Expr | None = None  # once it has been named
        self.rules_described = 0
        self.has_explained_phi = False
        self.priors = as_written(problem.priors) if len(self.classes) <= MOST_ROWS else problem.priors
        letter = "r" if self.is_counted else "t" if problem.statistic and problem.kind is Kind.CONTINUOUS else "x"
        self.x = X if Symbol(letter) in problem.symbols else Symbol(letter)
        self.letter = "𝐱" if problem.kind is Kind.SEVERAL else self.x.name
        self.are_coins = are_coins(problem.likelihoods)
        is_discrete = _is_discrete(problem.likelihoods[0])
        self.p = "P_n" if self.are_coins else "P" if is_discrete else "p"

    @property
    def points(self) -> MutableMapping[Expr, Named]:
        """Those that have a name in the case that is being written."""
        return self.names.here.points

    @property
    def uses_priors(self) -> bool:
        return not self.answers or any(getattr(answer.result, "uses_priors", True) for answer in self.answers.values())

    def result(self, command: str) -> Any:
        if command not in self.answers:
            self.answers[command] = ask(QUESTIONS[command], self.problem, **self.options)
        return self.answers[command].result

    def spelling(self, template: str) -> str:
        """In the template, @ is the observation and ℓ the letter of its density or probability."""
        return template.replace("@", self.letter).replace("ℓ", self.p)

    def say(self, template: str, *parts: Prose | Basic) -> Prose:
        return say(self.spelling(template), *parts)

    def name(self, template: str, meaning: Expr | None = None) -> Named:
        return named(self.spelling(template), meaning)

    def class_name(self, place: int) -> Prose:
        """For a sentence."""
        return (omega(place), f" ({self.problem.names[place]})") if has_own_names(self.problem) else omega(place)

    def prior(self, place: int) -> Expr:
        return named(f"π_{{{place + 1}}}", self.problem.priors[place])

    def observed(self, at: Observation) -> Math:
        if at is None or (at == () and self.problem.kind is Kind.GIVEN):
            return notation(self.letter)
        if isinstance(at, tuple):
            return in_a_row(list(map(self.observed, at)), ", ")
        return Math(at, rf"\text{{{latex_text(at)}}}") if isinstance(at, str) else typeset(S(at))

    def _argument(self, at: Observation) -> Math:
        """A long observation goes by its letter."""
        is_long = at is not None and (isinstance(at, tuple) or len(observation_text(at)) > 2 * _SHORT)
        return notation("𝐱" if at and isinstance(at, tuple) else self.letter) if is_long else self.observed(at)

    @cached_property
    def _anywhere(self) -> Basic:
        dimension = self.problem.likelihoods[0].dimension
        return Tuple(*features(dimension)) if self.problem.kind is Kind.SEVERAL and S(dimension) <= 100 else self.x

    def _likelihood_at(self, place: int, at: Observation) -> Expr:
        def term(part: Any) -> Basic:
            return (
                Tuple(*map(term, part))
                if isinstance(part, tuple)
                else Symbol(part)
                if isinstance(part, str)
                else S(part)
            )

        return Likelihood(S(place), self._anywhere if at is None else term(at))

    def _letter_of_likelihood(self, at: Observation) -> Math:
        """All the draws have another distribution than their statistic has."""
        return notation(self.p[0] if isinstance(at, tuple) else self.p)

    def likelihood(self, place: int, at: Observation = None) -> Expr:
        spelt = joined(self._letter_of_likelihood(at), "(", self._argument(at), notation(f" | ω_{{{place + 1}}})"))
        return named(spelt, self._likelihood_at(place, at))

    def evidence(self, at: Observation = None) -> Named:
        joint = (prior * self._likelihood_at(place, at) for place, prior in enumerate(self.problem.priors))
        return named(joined(self._letter_of_likelihood(at), "(", self._argument(at), ")"), Add(*joint))

    def posterior(self, place: int, at: Observation = None) -> Expr:
        meaning = self.problem.priors[place] * self._likelihood_at(place, at) / self.evidence(at)
        return named(joined(notation(f"P(ω_{{{place + 1}}} | "), self._argument(at), ")"), meaning)

    def conditional(self, letter: str, at: Observation, meaning: Expr) -> Expr:
        """A function of the observation, such as e_B(x)."""
        if self.problem.kind is Kind.NOTHING:
            return named(letter.removesuffix("(").replace(" | ", ")"), meaning)
        return named(joined(notation(letter), self._argument(at), ")"), meaning)

    def conditional_risk(self, action: int, at: Observation = None) -> Expr:
        weights = (self.problem.loss_of(action, place) * self.problem.priors[place] for place in self.classes)
        total = Add(*(weight * self._likelihood_at(place, at) for place, weight in enumerate(weights)))
        return self.conditional(f"R(α_{{{action + 1}}} | ", at, total / self.evidence(at))

    @cached_property
    def tosses_letter(self) -> str:
        is_n = cast(Binomial, self.problem.likelihoods[0]).n == Symbol("n")
        return "n" if is_n else self.names.letter("nNM")

    @cached_property
    def tosses(self) -> Expr:
        """Of coins. A long number goes by its letter."""
        n = cast(Binomial, self.problem.likelihoods[0]).n
        return (
            named(self.tosses_letter, n) if n.is_Integer and n.p >= _MANY_TOSSES and not self.problem.statistic else n
        )

    def density(self, place: int, low: Expr, high: Expr) -> Expr:
        """A class's formula on an interval that none of its edges divides."""
        distribution: Any = self.problem.likelihoods[place]
        if not (self.are_coins and distribution.n != 0 and distribution.p not in (0, 1)):
            return density_on(distribution, self.x, low, high)
        heads, tails, n = as_decimal(distribution.p), as_decimal(1 - distribution.p), self.tosses
        return Mul(Choose(n, self.x), Power(heads, self.x), Power(tails, n - self.x))

    def last_before(self, stop: Expr) -> Expr:
        """The last count of a run."""
        if self.are_coins and isinstance(self.tosses, Named) and stop - 1 == self.tosses.meaning:
            return self.tosses
        return plus(stop, S.NegativeOne) if isinstance(stop, Named) else stop - 1

    def point(self, place: Expr) -> Expr:
        """Its name, if it has one and needs one."""
        simplest = place if place.is_Atom else tidy(place)
        return simplest if is_short(simplest) else self.points.get(place) or self.points.get(simplest) or simplest

    def define(
        self, place: Expr, spelling: str | None, form: Expr | None = None, is_simplified: bool = True
    ) -> list[Equation]:
        """Name a point, unless it has a name. `form` is how it was found."""
        if place in self.points:
            return []
        simplest = tidy(place)
        self.points[place] = self.points[simplest] = name = named(
            self.names.reserve(place, spelling, self.x.name), place
        )
        if form is None:
            return [self.equation(name, value=simplest)]
        return [self.equation(name, form, value=simplest, is_bare=not is_simplified)]

    def equation(
        self,
        left: Expr,
        *sides: Expr | Math,
        value: Value | Expr | None = None,
        is_result: bool = False,
        is_bare: bool = False,
    ) -> Equation:
        """left = side = ... = value, with no side twice.

        Only a result shows a long fraction beside its decimal, and a value that `is_bare` shows no exact form at all.
        """
        links: list[Link] = [Link("=", typeset(side)) for side in sides]
        note: Prose = ()
        if value is not None:
            value = value if isinstance(value, Value) else Value(value)
            is_sprawling = value.is_symbolic and len(to_text(value.expression)) > 5 * _LONG_FORMULA
            if (is_bare or (sides and is_sprawling and not is_result)) and not self.detail.exact:
                links += [] if value.is_symbolic else [decimal_link(value, self.detail)]
            else:
                found = value_equation("", value, self.detail, abridge=is_result)
                is_dropped = not (is_result or self.detail.exact) and _is_needless(found.links)
                links, note = [*links, *found.links[is_dropped:]], found.note
        distinct = {link.side.latex: link for link in links if link.side.latex != typeset(left).latex}
        return Equation(typeset(left), tuple(distinct.values()), note)

    def result_steps(self, lead: str, name: Expr, value: Value, *sides: Expr) -> Iterator[Step]:
        """Cases that are too wide for one brace come one after another."""
        whole = value.shown()
        if not isinstance(whole, Cases) or width(typeset(whole).latex) < _WIDEST_CASES:
            yield Step(lead, self.equation(name, *sides, value=value, is_result=True))
            return
        if sides:
            yield Step(lead, self.equation(name, *sides))
        for index, (formula, condition) in enumerate(whole.rows):
            opening = "Otherwise" if index else "That is" if sides else lead.rstrip(",:")
            sentence = say("{}, if {},", opening, conditions_math((condition,))) if condition else f"{opening},"
            yield Step(sentence, self.equation(name, formula), condition)

    def cell(self, value: Value | Expr, *, in_places: bool = False) -> Math:
        """A short entry of a table."""
        detail = replace(self.detail, digits=min(self.detail.digits, TABLE_DIGITS), exact=False)
        if in_places or detail.places is not None:
            detail = replace(detail, places=min(TABLE_DIGITS, TABLE_DIGITS if detail.places is None else detail.places))
        return value_cell(value if isinstance(value, Value) else Value(value), detail)


def together(rows: Iterable[Equation]) -> Equations | None:
    kept = tuple(row for row in rows if row.links)
    return Equations(kept) if kept else None


def chain(statements: Sequence[Basic]) -> Equation:
    """Statements that are each equivalent to the next."""
    first, *others = {(spelt := typeset(statement)).latex: spelt for statement in statements}.values()
    return Equation(first, tuple(Link("<=>", other) for other in others))
