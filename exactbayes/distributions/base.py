"""What every distribution offers, and the masses that follow from the two tails of one feature."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Any, Self

from sympy import Basic, Expr, S

from exactbayes import limits
from exactbayes.analysis.piecewise import Piece
from exactbayes.caching import cached_property
from exactbayes.distributions.parameters import Requirement
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import floor, log, maximum, minimum
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.ordering import is_less, ranked
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.proved import compare
from exactbayes.symbolic.weighted_sums import weighted_total

if TYPE_CHECKING:
    from exactbayes.distributions.mixture import Mixture


class Kind(Enum):
    """What an observation is. The value completes the sentence "the class has ..."."""

    COUNTS = "discrete counts"
    TABLE = "a discrete table of outcomes"
    CONTINUOUS = "a continuous density"
    SEVERAL = "several features"
    GIVEN = "a likelihood given as one number"
    NOTHING = "no likelihood"


@dataclass(frozen=True)
class Distribution:
    """A family is a frozen dataclass whose fields are its parameters: expressions, distributions or tuples of them."""

    @property
    def kind(self) -> Kind:
        raise NotImplementedError

    @property
    def _field_names(self) -> tuple[str, ...]:
        return self.__match_args__

    def __post_init__(self) -> None:
        """Parameters may be given as numbers, as text or as SymPy expressions."""
        for name in self._field_names:
            object.__setattr__(self, name, self.read_field(name, getattr(self, name)))
        self.check_numbers()

    def read_field(self, name: str, given: Any) -> Any:
        return as_parameter(given)

    def requirements(self) -> Iterator[Requirement]:
        """The ranges of the parameters. Numbers are checked against them, and symbols are assumed to lie in them."""
        yield from ()

    def check_numbers(self) -> None:
        for requirement in self.requirements():
            requirement.check(type(self).__name__)

    def validate(self) -> None:
        """Checks that are costly or that need the problem's assumptions in force."""

    def likelihood(self, observation: Any) -> Expr:
        """The density or probability of an observation, which is 0 outside the support."""
        raise NotImplementedError

    @property
    def dimension(self) -> int:
        """The number of features."""
        return 1

    def log_likelihood(self, variables: tuple[Expr, ...]) -> Expr:
        """For several features, as a formula in them."""
        return log(self.likelihood(variables))

    def paired(self, observation: Any) -> Iterator[tuple["Distribution", Any]]:
        """Each independent part of the distribution, with its share of the observation."""
        yield self, observation

    def outcomes(self) -> Sequence[Any] | None:
        """All observations that may occur, if they are finitely many."""
        return None

    def mapped(self, change: Callable[[Expr], Expr]) -> Self:
        """The same family with `change` applied to every parameter. A problem checks the result."""
        changed = object.__new__(type(self))
        for name in self._field_names:
            object.__setattr__(changed, name, mapped_part(change, getattr(self, name)))
        return changed

    def _leaves(self) -> Iterator[Any]:
        parts = [getattr(self, name) for name in reversed(self._field_names)]
        while parts:
            if isinstance(part := parts.pop(), tuple):
                parts.extend(reversed(part))
            else:
                yield part

    def parameters(self) -> Iterator[Expr]:
        """Every expression among the fields, however deep."""
        for part in self._leaves():
            yield from part.parameters() if isinstance(part, Distribution) else [part] * isinstance(part, Expr)

    def labels(self) -> Iterator[str]:
        """The outcomes that are names."""
        for part in self._leaves():
            yield from part.labels() if isinstance(part, Distribution) else [part] * isinstance(part, str)

    def __mul__(self, weight: Any) -> "Mixture":
        """`0.6 * A + 0.4 * B` is a mixture."""
        from exactbayes.distributions.mixture import Mixture

        return Mixture((weight,), (self,))

    __rmul__ = __mul__

    def __str__(self) -> str:
        """Text that reads back as this distribution."""
        from exactbayes.distributions.formatting import spelt

        return spelt(self).text

    def _repr_latex_(self) -> str:
        from exactbayes.distributions.formatting import spelt

        return rf"$\displaystyle {spelt(self).latex}$"

    @cached_property
    def symbols(self) -> frozenset[Expr]:
        return frozenset().union(*(part.free_symbols for part in self.parameters() if has_symbols(part)))


@dataclass(frozen=True)
class OneFeature(Distribution):
    """A distribution on the line or on the integers. A family gives `pieces`, `density`, `below` and `above`."""

    def pieces(self) -> tuple[Piece, ...]:
        """The support in ascending order, split at kinks. The density is positive inside each piece."""
        raise NotImplementedError

    def density(self, x: Expr) -> Expr:
        """The textbook's formula, for x in the support, its ends included; `oo` at a pole."""
        raise NotImplementedError

    def below(self, t: Expr) -> Expr:
        """P(X < t) for t strictly between the ends of the support, computed directly and not as 1 - above."""
        raise NotImplementedError

    def above(self, t: Expr) -> Expr:
        """P(X >= t), likewise."""
        raise NotImplementedError

    @cached_property
    def support(self) -> tuple[Expr, Expr]:
        """The ends, in the manner of a `Piece`."""
        pieces = self.pieces()
        return pieces[0].low, pieces[-1].high

    def outcomes(self) -> Sequence[Any] | None:
        low, high = self.support
        return range(low.p, high.p) if self.kind is Kind.COUNTS and low.is_Integer and high.is_Integer else None

    def likelihood(self, observation: Any) -> Expr:
        if isinstance(observation, str):
            return S.Zero
        x, (low, high) = S(observation), self.support
        if self.kind is Kind.COUNTS:
            whole = x if x.free_symbols else floor(x)
            if compare(x, whole) != 0:
                return S.Zero
            x = whole
            high -= 1
        return S.Zero if is_less(x, low) or is_less(high, x) else self.density(x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        """P(low <= X < high), for low <= high. For counts both are whole."""
        start, stop = self.support
        if self.kind is Kind.COUNTS and any(map(has_symbols, (low, high, start, stop))):
            low, high = (minimum(stop, maximum(start, end)) for end in (low, high))  # a tail's formula holds only there
        at_most = _whole_at_most if self.kind is Kind.COUNTS else _at_most
        if at_most(high, start) or at_most(stop, low):
            return S.Zero
        if at_most(low, start):
            return S.One if at_most(stop, high) else self.below(high)
        return self.above(low) if at_most(stop, high) else self.between(low, high)

    def between(self, low: Expr, high: Expr) -> Expr:
        """The mass between two inner points. The balls only choose the form that does not cancel."""
        above_low = self.above(low)
        if not (has_symbols(above_low) or has_symbols(high)) and ball_at(above_low, 64) < 0.5:
            return weighted_total([(S.One, above_low), (S.NegativeOne, self.above(high))])
        return weighted_total([(S.One, self.below(high)), (S.NegativeOne, self.below(low))])


def _at_most(left: Expr, right: Expr) -> bool:
    return not is_less(right, left)


def _whole_at_most(left: Expr, right: Expr) -> bool:
    """A formula for a count has been kept in the support, so it opens no case."""
    if left.is_Integer and right.is_Integer:
        return bool(left.p <= right.p)
    return bool(left is S.NegativeInfinity or right is S.Infinity or left == right)


def mapped_part(change: Callable[[Any], Any], part: Any) -> Any:
    """`change` applied to every SymPy object in a part, which may be a distribution or a tuple of parts."""
    if isinstance(part, Basic):
        return change(part)
    if isinstance(part, tuple):
        return tuple([mapped_part(change, item) for item in part])
    return part.mapped(change) if isinstance(part, Distribution) else part


def common_kind(distributions: Mapping[str, Distribution]) -> Kind:
    """The kind of observation that the named distributions share."""
    names = {distribution.kind: name for name, distribution in reversed(list(distributions.items()))}
    if names.keys() == {Kind.COUNTS, Kind.TABLE} and common_outcomes(list(distributions.values())) is not None:
        return Kind.TABLE
    if len(names) > 1:
        (kind, name), (other_kind, other_name), *_ = reversed(names.items())
        raise InputError(
            f"{name} has {kind.value} but {other_name} has {other_kind.value}; they must describe the same observation"
        )
    if Kind.SEVERAL in names:
        first = names[Kind.SEVERAL]
        for name, other in distributions.items():
            if other.dimension != distributions[first].dimension:
                sizes = f"{first} has {distributions[first].dimension} features but {name} has {other.dimension}"
                raise InputError(f"{sizes}; their dimensions must be the same")
    return next(iter(names))


def labels_of(distributions: Sequence[Distribution]) -> dict[str, None]:
    """The outcomes of any of them that are names, in order."""
    return dict.fromkeys(label for distribution in distributions for label in distribution.labels())


def common_outcomes(distributions: Sequence[Distribution]) -> Sequence[Any] | None:
    """The outcomes of any of the distributions, if they are finitely many; numbers in ascending order."""
    each = [outcomes for distribution in distributions if (outcomes := distribution.outcomes()) is not None]
    if len(each) < len(distributions):
        return None
    if all(outcomes == each[0] and isinstance(outcomes, range) for outcomes in each):
        return each[0]
    if sum(map(len, each)) > limits.ROWS:
        raise LimitError(f"there are more than {limits.ROWS} outcomes to list, the limit")
    return distinct_outcomes(S(one) if isinstance(one, int) else one for outcomes in each for one in outcomes)


def distinct_outcomes(outcomes: Iterable[Any]) -> list[Any]:
    """Each outcome once, however its numbers are spelt. Plain numbers are in ascending order."""
    listed = dict.fromkeys(outcomes)
    if all(isinstance(one, Expr) for one in listed):
        return ranked(listed)[0]
    features = list(zip(*(one if isinstance(one, tuple) else [one] for one in listed), strict=False))
    for entries in features:
        _check_names_are_no_numbers(list(dict.fromkeys(entries)))
    numbers = [entry for entries in features for entry in dict.fromkeys(entries) if isinstance(entry, Expr)]
    if all(number.is_Rational for number in numbers):
        return list(listed)
    distinct, rank = ranked(numbers)
    respelt = (mapped_part(lambda number: distinct[rank[number]], one) for one in listed)
    return list(dict.fromkeys(respelt))


def _check_names_are_no_numbers(entries: Sequence[Any]) -> None:
    names = {entry.strip() for entry in entries if isinstance(entry, str)}
    for number in (S(entry) for entry in entries if names and not isinstance(entry, str)):
        if same := names & {to_text(number), to_text(number, decimals=True)}:
            raise InputError(
                f"the outcome {min(same)} is a name in one place and a number in another; use one of the two"
            )
