"""The question `bounds`: bounds on the Bayes error, and distances between the classes.

πᵢ is the prior of class i and fᵢ its likelihood. For counts, each integral is a sum.

A `Value` is an exact number or formula, as an answer reports it. A *case* is a condition on the problem's symbols, such
as p < 1/2, within which one formula holds.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from sympy import Expr, S

from exactbayes import limits
from exactbayes.caching import cached_property
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.bounds import pairwise
from exactbayes.decisions.bounds.chernoff import Optimum, optimum
from exactbayes.decisions.bounds.coefficient import ChernoffCoefficient
from exactbayes.decisions.bounds.nearest_neighbor import nearest_neighbor_error, nearest_neighbor_error_by_coefficient
from exactbayes.decisions.case_values import NOT_NEGATIVE, PROBABILITY, value_in_cases
from exactbayes.decisions.error import bayes_error, one_minus
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.refusals import NoExactRule
from exactbayes.distributions.independent import Product
from exactbayes.errors import CannotTell, LimitError
from exactbayes.reports.findings import Entry, indexed_name
from exactbayes.symbolic.build import divide, sqrt
from exactbayes.symbolic.invariants import check_formulas_ascending
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.equations import Detail

_DISTANCES = ("bhattacharyya_distance", "chernoff_information", "kl")  # how their names start; all else is in [0, 1]
# Each chain ascends. Point by point, min(a, b) <= 2ab/(a + b) <= √(ab), and min(a, b) <= a^s b^(1-s).
_CHAINS = (
    ("bhattacharyya_lower_bound", "error", "chernoff_bound", "bhattacharyya_bound"),
    ("error", "nearest_neighbor_error", "bhattacharyya_bound"),
    ("lower_bound", "error", "upper_bound"),
    ("bhattacharyya_distance", "chernoff_information", "kl[1,2]"),
    ("bhattacharyya_distance", "chernoff_information", "kl[2,1]"),
)
_FEW_FEATURES = 10  # the outcomes of so few are listed, which keeps the exact form


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Bounds(Answer):
    """The Bayes error, bounds on it and distances. Like `error`, none takes account of a loss or a user's rule.

    Each value is worked out when it is first asked for. It is None where it does not apply or cannot be proved, and
    `notes` says why for those that cannot be proved.

    `left_out` maps the name of each such value to the reason. The private fields are caches.
    """

    command = "bounds"

    left_out: dict[str, str] = field(default_factory=dict, init=False)  # among the values asked for so far
    _values: dict[str, Value] = field(default_factory=dict, init=False)
    _coefficients: dict[tuple[int, int], ChernoffCoefficient] = field(default_factory=dict, init=False)
    _optima: dict[Expr, Optimum] = field(default_factory=dict, init=False)

    @cached_property
    def error(self) -> Value | None:
        """The Bayes error."""
        return self._proved("error", partial(bayes_error, self.problem))

    @cached_property
    def bhattacharyya_distance(self) -> Value | None:
        """-log ρ, where ρ = ∫ √(f₁ f₂)."""
        return self._of_two("bhattacharyya_distance", lambda: -self._coefficient().log_affinity(S.Half))

    @cached_property
    def bhattacharyya_bound(self) -> Value | None:
        """√(π₁ π₂) ρ, where ρ = ∫ √(f₁ f₂): Bhattacharyya's upper bound on the error."""
        return self._of_two("bhattacharyya_bound", self._overlap)

    @cached_property
    def bhattacharyya_lower_bound(self) -> Value | None:
        """(1 - √(1 - 4 π₁ π₂ ρ²)) / 2, where ρ = ∫ √(f₁ f₂): a lower bound on the error."""
        return self._of_two("bhattacharyya_lower_bound", lambda: pairwise.bhattacharyya_floor(S.One, self._overlap()))

    @cached_property
    def chernoff_bound(self) -> Value | None:
        """The least ∫ (π₁ f₁)^s (π₂ f₂)^(1-s) over s in [0, 1]: Chernoff's upper bound on the error."""
        priors = self.problem.priors
        return self._of_two("chernoff_bound", lambda: S.Zero if 0 in priors else priors[1] * self._optimum().least)

    @cached_property
    def chernoff_s(self) -> Value | None:
        """The s of Chernoff's bound: the exponent of the first class, which some books give to the second."""
        priors = self.problem.priors
        return self._of_two("chernoff_s", lambda: priors[1] if 0 in priors else self._optimum().s)

    @cached_property
    def chernoff_information(self) -> Value | None:
        """-log of the least ∫ f₁^s f₂^(1-s)."""
        return self._of_two("chernoff_information", lambda: -self._optimum(S.One).log_least)

    @cached_property
    def kl(self) -> tuple[tuple[Value | None, ...], ...]:
        """`kl[i][j]` is ∫ fᵢ log(fᵢ / fⱼ), in nats. The diagonal is None."""

        def divergence(i: int, j: int) -> Value | None:
            if i == j:
                return None
            return self._value(indexed_name("kl", (i + 1, j + 1)), lambda: self._coefficient(i, j).divergence())

        classes = range(len(self.problem.names))
        return tuple(tuple(divergence(i, j) for j in classes) for i in classes)

    @cached_property
    def total_variation(self) -> Value | None:
        """∫ |f₁ - f₂| / 2, which is 1 less twice the error at equal priors."""
        problem = self.problem
        if len(problem.names) != 2:
            return None
        if problem.priors != (S.Half, S.Half):
            problem = Problem.of(replace(problem.statement, shares=None, are_weights=False))
        return self._proved("total_variation", lambda: one_minus(bayes_error(problem), times=2))

    @cached_property
    def nearest_neighbor_error(self) -> Value | None:
        """The limit of the error of the one-nearest-neighbour rule, as its sample grows."""
        problem, name = self.problem, "nearest_neighbor_error"
        ways: list[Callable[[], Expr]] = [partial(nearest_neighbor_error, problem)]
        if len(problem.names) == 2 and not problem.symbols and 0 not in problem.priors:
            ways.append(lambda: nearest_neighbor_error_by_coefficient(problem.priors, self._coefficient()))
            first = problem.likelihoods[0]
            if isinstance(first, Product) and first.dimension > _FEW_FEATURES:
                ways.reverse()
        for way in ways:
            value = self._value(name, way)
            if value is not None:
                return value
        return None

    @cached_property
    def lower_bound(self) -> Value | None:
        """A lower bound on the error from the pairs of classes, or from the components of two mixtures."""
        return self._from_pairs("lower_bound", pairwise.lower_bound)

    @cached_property
    def upper_bound(self) -> Value | None:
        """An upper bound on the error from the pairs of classes, or from the components of two mixtures."""
        return self._from_pairs("upper_bound", pairwise.upper_bound)

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The values that exist, in the order in which they are reported."""
        return tuple(entry for entry in super().entries if entry.name not in self.left_out)

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence for each reason why values are left out. It works out all of them."""
        _ = self.entries
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(name)
        return tuple(f"Left out: {', '.join(names)} ({reason})." for reason, names in by_reason.items())

    def leave_out_unprovable(self, detail: Detail) -> None:
        """Drop the values that cannot be proved to the digits that `detail` asks for. Raises CannotTell if all go."""
        for entry in self.entries:
            try:
                if not entry.value.is_symbolic:
                    entry.value.decimal(detail.digits, places=detail.places)
            except CannotTell as failure:
                self.left_out[entry.name] = str(failure)
        if not self.entries:
            raise CannotTell(next(iter(self.left_out.values())))

    def _overlap(self) -> Expr:
        """∫ √(π₁ f₁ π₂ f₂), from which both of Bhattacharyya's bounds are made."""
        first, second = self.problem.priors
        return S.Zero if 0 in (first, second) else sqrt(first * second) * self._coefficient().affinity(S.Half)

    def _coefficient(self, first: int = 0, second: int = 1) -> ChernoffCoefficient:
        """The Chernoff coefficient ∫ f_first^s f_second^(1-s), as a function of s.

        It is reused only if the problem has no symbols, since otherwise it holds only in one case of them.
        """
        if self.problem.symbols or (first, second) not in self._coefficients:
            likelihoods = self.problem.likelihoods
            self._coefficients[first, second] = ChernoffCoefficient.of(likelihoods[first], likelihoods[second])
        return self._coefficients[first, second]

    def _optimum(self, ratio: Expr | None = None) -> Optimum:
        """The least ratio^s ∫ f₁^s f₂^(1-s), and its s. The ratio is π₁ / π₂ by default."""
        if ratio is None:
            ratio = divide(*self.problem.priors)
        if self.problem.symbols or ratio not in self._optima:
            is_symbolic = bool(ratio.free_symbols) or any(likelihood.symbols for likelihood in self.problem.likelihoods)
            self._optima[ratio] = optimum(self._coefficient(), ratio, is_symbolic)
        return self._optima[ratio]

    def _from_pairs(self, name: str, bound: Callable[[Problem], Expr]) -> Value | None:
        """The value of a `bound` from pairs of classes; None where there is a Bhattacharyya bound to report instead."""
        return None if self.bhattacharyya_bound is not None else self._value(name, partial(bound, self.problem))

    def _of_two(self, name: str, compute: Callable[[], Expr]) -> Value | None:
        """A value that exists only for two classes."""
        return self._value(name, compute) if len(self.problem.names) == 2 else None

    def _value(self, name: str, compute: Callable[[], Expr]) -> Value | None:
        """The value whose formula `compute` gives in each case of the symbols, if it can be proved."""
        return self._proved(name, partial(value_in_cases, self.problem, compute))

    def _proved(self, name: str, find: Callable[[], Value]) -> Value | None:
        """The value that `find` gives; or None, with the reason in `left_out`, if it cannot be found.

        A number whose decimal digits cannot be proved is left out too.
        """
        try:
            value = find()
            if value.span is None:
                value = replace(value, span=NOT_NEGATIVE if name.startswith(_DISTANCES) else PROBABILITY)
            if not value.is_symbolic:
                value.decimal()
        except CannotTell as failure:
            reason = failure.reason if isinstance(failure, NoExactRule) else str(failure)
            self.left_out.setdefault(name, reason)
            return None
        self.left_out.pop(name, None)
        self._check_order(name, value)
        return value

    def _check_order(self, name: str, value: Value) -> None:
        """Check the value against those found so far by the inequalities in `_CHAINS`, such as error <= upper bound.

        Raises InternalError if one is broken.
        """
        self._values[name] = value
        for chain in _CHAINS:
            names = [member for member in chain if member in self._values]
            if name in names and len(names) > 1:
                formulas = [self._values[member].expression for member in names]
                check_formulas_ascending(" <= ".join(names), formulas, self.problem.assumptions)


def bounds(problem: Problem) -> Bounds:
    """Bhattacharyya's and Chernoff's bounds, divergences and the nearest-neighbour error, beside the Bayes error."""
    problem.space.check_has_distributions()
    if len(problem.names) > limits.PAIRED_CLASSES:
        raise LimitError(f"`bounds` takes every pair of classes, and is limited to {limits.PAIRED_CLASSES} classes")
    return Bounds(problem=problem)
