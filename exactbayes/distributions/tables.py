"""Likelihoods that are listed rather than given by a formula."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cmp_to_key
from typing import Any

from sympy import Add, Expr, S

from exactbayes.analysis.piecewise import Piece
from exactbayes.analysis.terms import Term
from exactbayes.caching import cached_property
from exactbayes.distributions.base import Distribution, OneFeature
from exactbayes.distributions.formatting import format_call, format_table
from exactbayes.distributions.kinds import Kind
from exactbayes.distributions.mixture import Mixable
from exactbayes.distributions.outcomes import distinct_outcomes
from exactbayes.distributions.parameters import Requirement, probability, sum_of_one
from exactbayes.errors import InputError
from exactbayes.parsing.containers import entries_of, is_container
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.ordering import ranked
from exactbayes.symbolic.signs.caches import cached_property_by_facts
from exactbayes.symbolic.signs.proved import compare
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.notation import slashed


@dataclass(frozen=True, init=False)
class Categorical(OneFeature, Mixable):
    """A table of outcomes and their probabilities.

    A list gives the probabilities of 0, 1, ...; a dict or a Series those of its labels, which are names or numbers.
    """

    keys: tuple[Expr | str, ...]  # the outcomes, in the order of their probabilities
    probabilities: tuple[Expr, ...]

    def __init__(self, probabilities: Sequence[Any] | Mapping[Any, Any]) -> None:
        if not is_container(probabilities):
            raise InputError("Categorical needs a table, such as [0.2, 0.8] or {red: 0.2, blue: 0.8}")
        entries = entries_of(probabilities, "the table of a Categorical")
        table = dict(zip(entries.labels or range(len(entries.values)), entries.values, strict=True))
        keys = tuple(key if isinstance(key, str) else as_parameter(key) for key in table)
        object.__setattr__(self, "keys", keys)
        object.__setattr__(self, "probabilities", tuple(map(as_parameter, table.values())))
        self.check_numbers()

    @cached_property
    def kind(self) -> Kind:
        """Counts if every outcome is a whole number, and otherwise a table."""
        if all(isinstance(key, Expr) and key.is_Integer for key in self.keys):
            return Kind.COUNTS
        return Kind.TABLE

    @cached_property
    def table(self) -> dict[Any, Expr]:
        """The probability of each outcome. Keys that are equal numbers in the same spelling share one entry."""
        table: dict[Any, Expr] = {}
        for key, chance in zip(self.keys, self.probabilities, strict=True):
            table[key] = table[key] + chance if key in table else chance
        return table

    @cached_property
    def _has_plain_keys(self) -> bool:
        """Whether all keys are names or rationals, so that those which are written differently are different."""
        return all(isinstance(key, str) or key.is_Rational for key in self.keys)

    def labels(self) -> Iterator[str]:
        """The outcomes that are names."""
        return (key for key in self.keys if isinstance(key, str))

    def requirements(self) -> Iterator[Requirement]:
        """The ranges that the parameters must lie in."""
        for key, chance in zip(self.keys, self.probabilities, strict=True):
            yield probability(f"the probability of {key}", chance)
        yield sum_of_one("probabilities", self.probabilities)

    def outcomes(self) -> Sequence[Any]:
        """The outcomes whose probability is not 0, each once."""
        keys = [key for key, chance in self.table.items() if chance != 0]
        return keys if self._has_plain_keys else distinct_outcomes(keys)

    def pieces(self) -> tuple[Piece, ...]:
        """The probabilities as a step function, to solve decision boundaries: P(X = k) on each [k, k + 1)."""
        return tuple(Piece(key, key + 1, (Term(self.table[key], S.Zero, {}),)) for key in self._ascending)

    @cached_property_by_facts
    def _ascending(self) -> list[Expr]:
        """The outcomes, which must be numbers, in ascending order."""
        ascending, _ = ranked(self.outcomes())
        return ascending

    def likelihood(self, observation: Any) -> Expr:
        """P(X = x): by look-up for a name, or for a rational among rationals, and otherwise by comparing values."""
        if isinstance(observation, str) or (self._has_plain_keys and S(observation).is_Rational):
            return self.table.get(observation, S.Zero)
        numbered = ((key, chance) for key, chance in self.table.items() if not isinstance(key, str))
        return Add(*(chance for key, chance in numbered if compare(S(observation), key) == 0))

    def density(self, x: Expr) -> Expr:
        """p(x)."""
        return self.likelihood(x)

    def mass(self, low: Expr, high: Expr) -> Expr:
        """Σ P(X = x) over low <= x < high."""
        by_value = cmp_to_key(compare)
        ascending = self._ascending
        start = bisect_left(ascending, by_value(low), key=by_value)
        stop = bisect_left(ascending, by_value(high), key=by_value)
        return Add(*(self.table[key] for key in ascending[start:stop]))

    def formatted(self) -> Math:
        """Text that reads back as this distribution, with its LaTeX."""
        return format_call("Categorical", [format_table(self.table)])


@dataclass(frozen=True)
class Given(Distribution):
    """A likelihood given as one number: `value` is p(x | class) at the one observation x that was made."""

    value: Expr
    kind = Kind.GIVEN

    def requirements(self) -> Iterator[Requirement]:
        """The ranges that the parameters must lie in."""
        yield Requirement("the likelihood", self.value, "0 or more", low=S.Zero, closed=True)

    def likelihood(self, observation: Any) -> Expr:
        """p(observation | class)."""
        return self.value

    def formatted(self) -> Math:
        """Text that reads back as this distribution, with its LaTeX."""
        return slashed(self.value)


@dataclass(frozen=True)
class Unobserved(Distribution):
    """Nothing is observed, so the priors decide alone."""

    kind = Kind.NOTHING

    def outcomes(self) -> Sequence[Any]:
        """The one outcome: the empty observation."""
        return [()]

    def likelihood(self, observation: Any) -> Expr:
        """p(observation | class)."""
        return S.One

    def formatted(self) -> Math:
        """Text that reads back as this distribution, with its LaTeX."""
        return Math("", "")
