"""What the sample spaces of several features share: an outcome is a tuple, whose entries are called x1, x2, ..."""

from collections.abc import Collection, Iterator, Sequence

from sympy import Expr, Symbol

from exactbayes.analysis.terms import X, features
from exactbayes.decisions.clauses import Clause, symbols_of_rule
from exactbayes.decisions.outcomes import symbols_in
from exactbayes.decisions.rules import Region
from exactbayes.decisions.spaces.base import FEW_OUTCOMES, NumberReader, NumericFeature, SampleSpace
from exactbayes.decisions.spaces.feature_rules import ordered_space, regions_on_features
from exactbayes.decisions.spaces.rule_reading import RuleReading
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.ratios import is_finite
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing.lists import as_entries
from exactbayes.parsing.names import as_names, name_among
from exactbayes.reports.observations import Observation, feature_number


class VectorSpace(SampleSpace):
    """Vectors of features. A subclass narrows `holds` to the likelihoods for which it can find the best rule."""

    noun = "a vector of features"
    is_vector = True

    @classmethod
    def holds(cls, likelihoods: Sequence[Distribution]) -> bool:
        """Whether the observation is a vector."""
        return any(likelihood.has_several_features for likelihood in likelihoods)

    @property
    def is_discrete(self) -> bool:
        """Whether every feature is discrete."""
        return self.likelihoods[0].is_discrete

    @property
    def letter(self) -> str:
        """The letter of the observation in a sentence."""
        return "𝐱"

    @property
    def variables(self) -> tuple[Expr, ...]:
        """x1, x2, ..., or just x while their number is a formula."""
        return features(self.dimension) if isinstance(self.dimension, int) else (X,)

    @property
    def normals(self) -> tuple[MultivariateNormal, ...]:
        """The likelihoods if they are all multivariate normals, and otherwise none."""
        normals = tuple(likelihood for likelihood in self.likelihoods if isinstance(likelihood, MultivariateNormal))
        return normals if len(normals) == len(self.likelihoods) else ()

    @property
    def is_finite(self) -> bool:
        """Whether the outcomes are finitely many."""
        return is_finite(self.likelihoods)

    def has_few_outcomes(self, most: int = FEW_OUTCOMES) -> bool:
        """False, since this test is for one feature. Other limits decide whether vectors are listed."""
        return False

    def read_observation(self, at: object, read_number: NumberReader) -> Observation:
        """A value for each feature. A lone x stands for x1, x2, ..."""
        values = read_features(at, self.labels, read_number)
        if values == (X,) and isinstance(self.dimension, int):
            return self.variables
        if len(values) != self.dimension:
            raise wrong_dimension(self.dimension, len(values))
        return values

    def symbolic_features(self, observation: Observation) -> Iterator[tuple[Expr, NumericFeature]]:
        """Each value in the observation that holds symbols, with the space of its feature alone.

        The caller uses these to assume that such a value lies within the supports. Only counts and real numbers that
        are independent of the other features are given.
        """
        marginals: dict[Expr, list[Distribution]] = {}
        for likelihood in self.likelihoods:
            for marginal, value in likelihood.paired(observation):
                if symbols_in(value) and (marginal.is_count or marginal.is_continuous):
                    marginals.setdefault(value, []).append(marginal)
        for value, distributions in marginals.items():
            yield value, ordered_space(distributions)

    def read_rule(self, clauses: Sequence[Clause], actions: Sequence[str]) -> RuleReading:
        """The user's clauses, as functions of x1, x2, ..."""
        spellings = self._feature_spellings(symbols_of_rule(clauses))
        return RuleReading.of(clauses, actions, self.labels, spellings, "x1, x2, ...")

    def _feature_spellings(self, symbols: set[Expr]) -> dict[Expr, Expr]:
        """Those of a rule's symbols that name features, each with its usual spelling: x2 for x_2."""
        dimension = self.dimension
        if not isinstance(dimension, int):
            raise CannotTell("a rule on the draws themselves needs their count; give it a value with --set")
        numbers: dict[Expr, int] = {}
        for symbol in symbols:
            number = feature_number(symbol)
            if number is not None:
                numbers[symbol] = number
        if dimension == 1:
            numbers[X] = 1
        if X in symbols - numbers.keys() or any(not 1 <= number <= dimension for number in numbers.values()):
            raise InputError(f"the rule must name the features as x1 to x{dimension}")
        return {symbol: Symbol(f"x{number}") for symbol, number in numbers.items()}

    def _user_regions(self, rule: RuleReading) -> tuple[Region, ...]:
        """The regions of the user's rule, which must decide almost everywhere."""
        return regions_on_features(rule, self.likelihoods)


def read_features(at: object, labels: Collection[str], read_number: NumberReader) -> tuple[Observation, ...]:
    """The values that `at` lists, however many. Each is a number, a formula, or one of the named outcomes `labels`."""
    if labels and isinstance(at, str):
        at = [name_among(name, labels) for name in as_names(at.strip().strip("()"))]
    values: list[Observation] = []
    for given in as_entries(at, "the observation").values:
        if isinstance(given, str) and given in labels:
            values.append(given)
        elif isinstance(given, str) and labels and not any(map(str.isdigit, given)):
            raise InputError(f"'{given}' is not an outcome; the named outcomes are {', '.join(labels)}")
        else:
            values.append(read_number(given))
    return tuple(values)


def wrong_dimension(dimension: int | Expr, count: int, remedy: str = "") -> InputError:
    """The complaint that an observation has `count` values, where the problem has `dimension` features."""
    if not isinstance(dimension, int):
        remedy = "; give the count of draws a value with --set"
    return InputError(f"the problem has {dimension} features, but the observation has {count} values{remedy}")
