"""Bounds on the Bayes error, and distances between the classes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sympy import Expr, S

from exactbayes import limits
from exactbayes.caching import cached_property
from exactbayes.decisions.answers import NOT_NEGATIVE, PROBABILITY, answered
from exactbayes.decisions.bounds import pairwise
from exactbayes.decisions.bounds.chernoff import Optimum, optimum
from exactbayes.decisions.bounds.nearest_neighbor import by_affinity, nearest_neighbor_error
from exactbayes.decisions.bounds.overlaps import Factors
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.error import bayes_error, complement
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Kind
from exactbayes.distributions.independent import Product
from exactbayes.errors import CannotTell, InputError, LimitError
from exactbayes.symbolic.build import divide, sqrt
from exactbayes.symbolic.invariants import check_formulas_ascending
from exactbayes.symbolic.value import Value

_NAMES = """error bhattacharyya_distance bhattacharyya_bound bhattacharyya_lower_bound chernoff_bound chernoff_s
    chernoff_information kl total_variation nearest_neighbor_error lower_bound upper_bound"""
_DISTANCES = ("bhattacharyya_distance", "chernoff_information", "kl")  # all else lies in [0, 1]
# Each chain ascends. Point by point, min(a, b) <= 2ab/(a + b) <= √(ab), and min(a, b) <= a^s b^(1-s).
_CHAINS = (
    ("bhattacharyya_lower_bound", "error", "chernoff_bound", "bhattacharyya_bound"),
    ("error", "nearest_neighbor_error", "bhattacharyya_bound"),
    ("lower_bound", "error", "upper_bound"),
    ("bhattacharyya_distance", "chernoff_information", "kl[1,2]"),
    ("bhattacharyya_distance", "chernoff_information", "kl[2,1]"),
)
_FEW_FEATURES = 10  # the outcomes of so few are listed, which keeps the exact form


class Bounds(Displayed):
    """Each value is worked out when it is first asked for. It is None where it does not apply or cannot be proved.

    `notes` says why, for those that cannot be proved. Like `error`, none takes account of a loss or a user's rule.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.left_out: dict[str, str] = {}  # the reason for each, among the values asked for so far
        self._found_values: dict[str, Value] = {}
        self._found_factors: dict[tuple[int, int], Factors] = {}
        self._found_optima: dict[Expr, Optimum] = {}

    @cached_property
    def error(self) -> Value | None:
        return self._proved("error", partial(bayes_error, self._problem))

    @cached_property
    def bhattacharyya_distance(self) -> Value | None:
        """-log ρ, where ρ = ∫ √(f₁ f₂)."""
        return self._of_two("bhattacharyya_distance", lambda: -self._factors().log_affinity(S.Half))

    @cached_property
    def bhattacharyya_bound(self) -> Value | None:
        """√(π₁ π₂) ρ."""
        return self._of_two("bhattacharyya_bound", self._overlap)

    @cached_property
    def bhattacharyya_lower_bound(self) -> Value | None:
        """(1 - √(1 - 4 π₁ π₂ ρ²)) / 2."""
        return self._of_two("bhattacharyya_lower_bound", lambda: pairwise.bhattacharyya_floor(S.One, self._overlap()))

    @cached_property
    def chernoff_bound(self) -> Value | None:
        """The least ∫ (π₁ f₁)^s (π₂ f₂)^(1-s)."""
        priors = self._problem.priors
        return self._of_two("chernoff_bound", lambda: S.Zero if 0 in priors else priors[1] * self._best().least)

    @cached_property
    def chernoff_s(self) -> Value | None:
        """The exponent of the first class, which some books give to the second."""
        priors = self._problem.priors
        return self._of_two("chernoff_s", lambda: priors[1] if 0 in priors else self._best().s)

    @cached_property
    def chernoff_information(self) -> Value | None:
        """-log of the least ∫ f₁^s f₂^(1-s)."""
        return self._of_two("chernoff_information", lambda: -self._best(S.One).log_least)

    @cached_property
    def kl(self) -> tuple[tuple[Value | None, ...], ...]:
        """`kl[i][j]` is ∫ fᵢ log(fᵢ / fⱼ), in nats. The diagonal is None."""

        def divergence(i: int, j: int) -> Value | None:
            return None if i == j else self._value(f"kl[{i + 1},{j + 1}]", lambda: self._factors(i, j).divergence())

        places = range(len(self._problem.names))
        return tuple(tuple(divergence(i, j) for j in places) for i in places)

    @cached_property
    def total_variation(self) -> Value | None:
        """∫ |f₁ - f₂| / 2, which is 1 less twice the error at equal priors."""
        problem = self._problem
        if len(problem.names) != 2:
            return None
        if problem.priors != (S.Half, S.Half):
            problem = Problem.of(replace(problem.statement, shares=None, are_weights=False))
        return self._proved("total_variation", lambda: complement(bayes_error(problem), times=2))

    @cached_property
    def nearest_neighbor_error(self) -> Value | None:
        """The limit of the error of the one-nearest-neighbour rule, as its sample grows."""
        problem, name = self._problem, "nearest_neighbor_error"
        ways: list[Callable[[], Expr]] = [partial(nearest_neighbor_error, problem)]
        if len(problem.names) == 2 and not problem.symbols and 0 not in problem.priors:
            ways.append(lambda: by_affinity(problem.priors, self._factors()))
            if isinstance(first := problem.likelihoods[0], Product) and first.dimension > _FEW_FEATURES:
                ways.reverse()
        return next((value for way in ways if (value := self._value(name, way)) is not None), None)

    @cached_property
    def lower_bound(self) -> Value | None:
        """From the pairs of classes; for two, from the components of mixtures that have no Bhattacharyya bound."""
        return self._from_pairs("lower_bound", pairwise.lower_bound)

    @cached_property
    def upper_bound(self) -> Value | None:
        return self._from_pairs("upper_bound", pairwise.upper_bound)

    @property
    def notes(self) -> tuple[str, ...]:
        """Why values are left out. It works out all of them."""
        for name in _NAMES.split():
            getattr(self, name)
        names: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            names.setdefault(reason, []).append(name)
        return tuple(f"Left out: {', '.join(each)} ({reason})." for reason, each in names.items())

    def _overlap(self) -> Expr:
        """∫ √(π₁ f₁ π₂ f₂)."""
        first, second = self._problem.priors
        return S.Zero if 0 in (first, second) else sqrt(first * second) * self._factors().affinity(S.Half)

    def _factors(self, first: int = 0, second: int = 1) -> Factors:
        """With symbols, what is found holds only in the case at hand; so it is not used again."""
        if self._problem.symbols or (first, second) not in self._found_factors:
            likelihoods = self._problem.likelihoods
            self._found_factors[first, second] = Factors.of(likelihoods[first], likelihoods[second])
        return self._found_factors[first, second]

    def _best(self, ratio: Expr | None = None) -> Optimum:
        ratio = divide(*self._problem.priors) if ratio is None else ratio
        if self._problem.symbols or ratio not in self._found_optima:
            is_symbolic = bool(ratio.free_symbols) or any(one.symbols for one in self._problem.likelihoods)
            self._found_optima[ratio] = optimum(self._factors(), ratio, is_symbolic)
        return self._found_optima[ratio]

    def _from_pairs(self, name: str, bound: Callable[[Problem], Expr]) -> Value | None:
        return None if self.bhattacharyya_bound is not None else self._value(name, partial(bound, self._problem))

    def _of_two(self, name: str, compute: Callable[[], Expr]) -> Value | None:
        return self._value(name, compute) if len(self._problem.names) == 2 else None

    def _value(self, name: str, compute: Callable[[], Expr]) -> Value | None:
        return self._proved(name, partial(answered, self._problem, compute))

    def _proved(self, name: str, find: Callable[[], Value]) -> Value | None:
        """A number must show that it can give digits."""
        try:
            value = find()
            if value.span is None:
                value = replace(value, span=NOT_NEGATIVE if name.startswith(_DISTANCES) else PROBABILITY)
            if not value.is_symbolic:
                value.decimal()
        except CannotTell as failure:
            self.left_out.setdefault(name, str(failure).partition("; `")[0])  # less the pointer to `bounds`
            return None
        self.left_out.pop(name, None)
        self._check_order(name, value)
        return value

    def _check_order(self, name: str, value: Value) -> None:
        """Against the values that have been asked for so far."""
        self._found_values[name] = value
        for chain in (chain for chain in _CHAINS if name in chain):
            names = [each for each in chain if each in self._found_values]
            if len(names) > 1:
                formulas = [self._found_values[each].expression for each in names]
                check_formulas_ascending(" <= ".join(names), formulas, self._problem.assumptions)


def bounds(problem: Problem) -> Bounds:
    """Bhattacharyya's and Chernoff's bounds, divergences and the nearest-neighbour error, beside the Bayes error."""
    if problem.kind is Kind.GIVEN:
        raise InputError("likelihoods given as numbers describe one observation, which is enough only for `posterior`")
    if len(problem.names) > limits.PAIRED_CLASSES:
        raise LimitError(f"`bounds` takes every pair of classes, and is limited to {limits.PAIRED_CLASSES} classes")
    return Bounds(problem)
