"""The base classes of the class-conditional distributions, and P(low <= X < high) from the two tails of one feature.

A parameter is an exact number, or a formula in symbols. A problem is the decision problem that a distribution is in.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

from sympy import Basic, Expr, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.caching import cached_property
from exactbayes.distributions.formatting import format_call, format_keyword
from exactbayes.distributions.kinds import Kind
from exactbayes.distributions.outcomes import common_outcomes
from exactbayes.distributions.parameters import Requirement
from exactbayes.errors import InputError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import log
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.caches import cached_property_by_facts
from exactbayes.symbolic.weighted_sums import weighted_total
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.notation import slashed


@dataclass(frozen=True)
class Distribution:
    """The distribution of the observation in one class.

    A family is a frozen dataclass whose fields are its parameters: expressions, distributions or tuples of them.
    """

    keyword_parameters: ClassVar[tuple[str, ...]] = ()  # printed by name, since books differ on them: rate=3
    takes_distributions: ClassVar[bool] = False  # whether its text has other distributions as arguments

    def __post_init__(self) -> None:
        for name, given in self._fields():
            object.__setattr__(self, name, self.read_field(name, given))
        self.check_numbers()

    # What the observation is

    @property
    def kind(self) -> Kind:
        """What an observation is: a count, a real number, a vector and so on."""
        raise NotImplementedError

    @property
    def dimension(self) -> int:
        """The number of features."""
        return 1

    @property
    def is_count(self) -> bool:
        """Whether it is of one feature, on the whole numbers."""
        return self.kind is Kind.COUNTS

    @property
    def is_continuous(self) -> bool:
        """Whether it is of one feature, with a density on the real line."""
        return self.kind is Kind.CONTINUOUS

    @property
    def has_several_features(self) -> bool:
        """Whether an observation is a vector."""
        return self.kind is Kind.SEVERAL

    @property
    def is_discrete(self) -> bool:
        """Whether every feature is a count or has a table of outcomes."""
        if self.constituents:
            return all(part.is_discrete for part in self.constituents)
        return self.kind in (Kind.COUNTS, Kind.TABLE)

    @property
    def has_table(self) -> bool:
        """Whether some feature has a table of outcomes that are not all whole numbers."""
        if self.constituents:
            return any(part.has_table for part in self.constituents)
        return self.kind is Kind.TABLE

    def outcomes(self) -> Sequence[Any] | None:
        """All observations that may occur, if they are finitely many."""
        return None

    def labels(self) -> Iterator[str]:
        """The outcomes that are names, such as "red", and not numbers."""
        for part in self.constituents:
            yield from part.labels()

    # The likelihood

    def likelihood(self, observation: Any) -> Expr:
        """p(x | class): the density or probability of an observation, which is 0 outside the support."""
        raise NotImplementedError

    def log_likelihood(self, variables: tuple[Expr, ...]) -> Expr:
        """ln p(x1, x2, ... | class), as a formula in the variables."""
        return log(self.likelihood(variables))

    def paired(self, observation: Any) -> Iterator[tuple["Distribution", Any]]:
        """Pairs (an independent factor of the distribution, the entries of the observation that belong to it)."""
        yield self, observation

    # The parameters

    def read_field(self, name: str, given: Any) -> Any:
        """The exact value of one parameter, from the number, text or SymPy expression that a caller gave."""
        return as_parameter(given)

    def requirements(self) -> Iterator[Requirement]:
        """The ranges of the parameters. Numbers are checked against them, and symbols are assumed to lie in them."""
        yield from ()

    def check_numbers(self) -> None:
        """Refuse a parameter that is a number outside its range."""
        for requirement in self.requirements():
            requirement.check(type(self).__name__)

    def validate(self) -> None:
        """Make the checks that are costly, or that need the problem's assumptions in force."""

    def parameters(self) -> Iterator[Expr]:
        """Every expression among the fields, however deep."""
        for _, value in self._fields():
            yield from _expressions_in(value)

    @cached_property
    def symbols(self) -> frozenset[Expr]:
        """The symbols in the parameters."""
        return frozenset().union(*(part.free_symbols for part in self.parameters() if has_symbols(part)))

    @property
    def constituents(self) -> tuple["Distribution", ...]:
        """The distributions that it is made of: a mixture's components, or a product's features."""
        return ()

    def mapped(self, change: Callable[[Expr], Expr]) -> Self:
        """A copy with `change` applied to every parameter. It is not checked here, but by the problem that uses it."""
        return self._with_fields(lambda value: mapped_part(change, value))

    def with_constituents(self, change: Callable[["Distribution"], "Distribution"]) -> Self:
        """A copy with `change` applied to each of its `constituents`. The problem that uses it checks it."""

        def changed(value: Any) -> Any:
            """A field, with the distributions in it changed."""
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            return change(value) if isinstance(value, Distribution) else value

        return self._with_fields(changed)

    def _fields(self) -> list[tuple[str, Any]]:
        """The name and value of each field. `dataclasses.fields` is several times slower in a parameter sweep."""
        values = vars(self)
        return [(name, values[name]) for name in self.__match_args__]  # type: ignore[var-annotated]

    def _with_fields(self, change: Callable[[Any], Any]) -> Self:
        """A copy with `change` applied to each field, which is neither read nor checked again."""
        changed = object.__new__(type(self))
        for name, value in self._fields():
            object.__setattr__(changed, name, change(value))
        return changed

    # Display

    def formatted(self) -> Math:
        """Text that reads back as this distribution, such as Gamma(2, rate=3), with its LaTeX."""
        arguments = []
        for name, value in self._fields():
            if name in self.keyword_parameters:
                arguments.append(format_keyword(name, value))
            else:
                arguments.append(slashed(value))
        return format_call(type(self).__name__, arguments)

    def __str__(self) -> str:
        return self.formatted().text

    def _repr_latex_(self) -> str:
        """The LaTeX that Jupyter typesets."""
        return rf"$\displaystyle {self.formatted().latex}$"


@dataclass(frozen=True)
class OneFeature(Distribution):
    """A distribution on the line or on the integers. A family gives `pieces`, `density`, `below` and `above`."""

    def pieces(self) -> tuple[Piece, ...]:
        """The density in exponential-family form, from which decision boundaries are solved.

        Each `Piece` is an interval between kinks of the density, with terms exp(constant + Σ coefficient * statistic),
        where a statistic is a function of x. The pieces ascend, and the density is positive inside each.
        """
        raise NotImplementedError

    def density(self, x: Expr) -> Expr:
        """The textbook's formula for p(x), for x in the support, its ends included; `oo` at a pole."""
        raise NotImplementedError

    def below(self, t: Expr) -> Expr:
        """P(X < t) for t strictly between the ends of the support, computed directly and not as 1 - above."""
        raise NotImplementedError

    def above(self, t: Expr) -> Expr:
        """P(X >= t) for t strictly between the ends of the support, computed directly and not as 1 - below."""
        raise NotImplementedError

    @property
    def centre(self) -> Expr | None:
        """The point about which the family is symmetric, if it is a family with a mean or a location."""
        return None

    @property
    def support(self) -> tuple[Expr, Expr]:
        """The ends of the support. For counts, the second is the first count past it."""
        return self._ends_of_pieces

    @cached_property_by_facts
    def _ends_of_pieces(self) -> tuple[Expr, Expr]:
        """Where the first piece starts and the last one stops."""
        pieces = self.pieces()
        return pieces[0].low, pieces[-1].high

    def likelihood(self, observation: Any) -> Expr:
        """p(x), which is 0 outside the support, and for an observation that is a name such as "red"."""
        if isinstance(observation, str):
            return S.Zero
        x = S(observation)
        low, high = self.support
        if is_less(x, low) or is_less(high, x):
            return S.Zero
        return self.density(x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high), for low <= high. For counts both are whole."""
        start, stop = self.support
        if self._is_at_most(high, start) or self._is_at_most(stop, low):
            return S.Zero
        from_start = self._is_at_most(low, start)
        to_stop = self._is_at_most(stop, high)
        if from_start and to_stop:
            return S.One
        if from_start:
            return self.below(high)
        if to_stop:
            return self.above(low)
        return self.between(low, high)

    def _is_at_most(self, left: Expr, right: Expr) -> bool:
        """Whether left <= right. If that depends on the symbols, the result is worked out for each answer in turn."""
        return not is_less(right, left)

    def between(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high) for two points inside the support, as a difference of the two smaller tails.

        Both differences are exact. A rough value of P(X >= low) only chooses the one whose digits do not cancel.
        """
        above_low = self.above(low)
        is_number = not (has_symbols(above_low) or has_symbols(high))
        if is_number and ball_at(above_low, 64) < 0.5:
            return weighted_total([(S.One, above_low), (S.NegativeOne, self.above(high))])
        return weighted_total([(S.One, self.below(high)), (S.NegativeOne, self.below(low))])


def mapped_part(change: Callable[[Any], Any], part: Any) -> Any:
    """`change` applied to every SymPy object in a part, which may be a distribution or a tuple of parts."""
    if isinstance(part, Basic):
        return change(part)
    if isinstance(part, tuple):
        return tuple([mapped_part(change, item) for item in part])
    if isinstance(part, Distribution):
        return part.mapped(change)
    return part


def _expressions_in(part: object) -> Iterator[Expr]:
    """The expressions in a part, which may be a distribution or a tuple of parts."""
    if isinstance(part, Expr):
        yield part
    elif isinstance(part, Distribution):
        yield from part.parameters()
    elif isinstance(part, tuple):
        for item in part:
            yield from _expressions_in(item)


def common_kind(distributions: Mapping[str, Distribution]) -> Kind:
    """The kind of observation that the named distributions share. Raises InputError if they share none."""
    first_of_kind: dict[Kind, str] = {}
    for name, distribution in distributions.items():
        first_of_kind.setdefault(distribution.kind, name)
    if first_of_kind.keys() == {Kind.COUNTS, Kind.TABLE} and common_outcomes(list(distributions.values())) is not None:
        return Kind.TABLE
    (kind, name), *others = first_of_kind.items()
    if others:
        other_kind, other_name = others[0]
        raise InputError(
            f"{name} has {kind.value} but {other_name} has {other_kind.value}; they must describe the same observation"
        )
    if kind is Kind.SEVERAL:
        _check_dimensions(distributions)
    return kind


def _check_dimensions(distributions: Mapping[str, Distribution]) -> None:
    """Refuse distributions with different numbers of features."""
    (first_name, first), *others = distributions.items()
    for name, other in others:
        if other.dimension != first.dimension:
            sizes = f"{first_name} has {first.dimension} features but {name} has {other.dimension}"
            raise InputError(f"{sizes}; their dimensions must be the same")
