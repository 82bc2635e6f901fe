"""The regions of the user's rule for a vector of features.

Each relation of the rule is known by the *difference* of its sides, a formula in x1, x2, ... There are three methods:
bands of one quadratic for normals, a list of finitely many outcomes, and one independent feature at a time.

A *band* is a set a < q(x) < b for a linear or quadratic q. A *mass* is a probability. A *marginal* is the distribution
of one feature in one class.
"""

from collections.abc import Iterator, Mapping, Sequence
from operator import add, mul
from typing import TypeVar

from sympy import Expr, S, Symbol

from exactbayes import limits
from exactbayes.analysis.gaussian.quadratics import Quadratic, read_quadratic
from exactbayes.analysis.piecewise import merge_equal_steps
from exactbayes.analysis.terms import X, features
from exactbayes.decisions.clauses import outcome_symbol
from exactbayes.decisions.rules import Actions, Outcomes, Region
from exactbayes.decisions.spaces.counts import CountSpace
from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet, band_regions, depends_on_features
from exactbayes.decisions.spaces.line import LineSpace
from exactbayes.decisions.spaces.ordered import OrderedSpace
from exactbayes.decisions.spaces.product_rules import Tallied
from exactbayes.decisions.spaces.rule_reading import (
    Differences,
    RuleReading,
    labelled_steps,
    listed_regions,
    required_sign,
    undecided,
)
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.independent import factors_of
from exactbayes.distributions.mixture import components_of
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.outcomes import common_outcomes
from exactbayes.errors import CannotTell, LimitError
from exactbayes.symbolic.domains import domain_of
from exactbayes.symbolic.signs.proved import sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_MOST_LISTED_FEATURES = 6  # the outcomes of more independent features are not listed
_VARIABLES_PER_STEP = 50  # with so many more variables in the rule, a step counts once more against the limit
_NO_METHOD = (
    "this rule cannot be judged: for normals its conditions must all bound one linear or quadratic form, "
    "and for independent features each condition may hold only one that has infinitely many outcomes"
)

_Key = TypeVar("_Key")
ClassMasses = tuple[Expr, ...]  # the probability of one event in each class


def regions_on_features(rule: RuleReading, likelihoods: Sequence[Distribution]) -> tuple[Region, ...]:
    """The regions of the rule, which must decide everywhere except on a set of probability zero."""
    regions = _normal_bands(rule, likelihoods)
    if regions is None:
        regions = _regions_of_other_features(rule, likelihoods)
    for region in regions:
        if not region.actions and any(region.outcomes.mass(likelihood) != 0 for likelihood in likelihoods):
            raise undecided("some observations")
    return tuple(region for region in regions if region.actions)


def ordered_space(marginals: Sequence[Distribution]) -> OrderedSpace:
    """The space of one numeric feature of a vector, from its distribution in each class."""
    return LineSpace(marginals) if marginals[0].is_continuous else CountSpace(marginals)


def _regions_of_other_features(rule: RuleReading, likelihoods: Sequence[Distribution]) -> tuple[Region, ...]:
    """The regions where bands do not apply: lists of outcomes or, for independent features, just their masses."""
    dimension = likelihoods[0].dimension
    by_class = [_independent_features(likelihood) for likelihood in likelihoods]
    are_independent = all(len(marginals) == dimension for marginals in by_class)
    if not are_independent or dimension <= _MOST_LISTED_FEATURES:
        outcomes = common_outcomes(likelihoods)
        if outcomes is not None:
            return listed_regions(rule, outcomes)
    if not are_independent:
        raise CannotTell(_NO_METHOD)
    by_feature = zip(*by_class, strict=True)
    return _feature_by_feature(rule, likelihoods, dict(zip(features(dimension), by_feature, strict=True)))


def _independent_features(likelihood: Distribution) -> list[Distribution]:
    """The distributions of those features that are independent of all the others."""
    marginals: list[Distribution] = []
    for factor in factors_of(likelihood):
        if not factor.has_several_features:
            marginals.append(factor)
        elif isinstance(factor, MultivariateNormal):
            for index, row in enumerate(factor.covariance):
                if row.count(S.Zero) == len(row) - 1:
                    marginals.append(Normal(factor.mean[index], variance=row[index]))
    return marginals


def _feature_by_feature(
    rule: RuleReading, likelihoods: Sequence[Distribution], marginals: Mapping[Expr, Sequence[Distribution]]
) -> tuple[Region, ...]:
    """The rule's regions, known by their mass in each class, from observing one independent feature at a time.

    `marginals` maps each feature to its distribution in each class; those with finitely many outcomes are taken first.
    A *state* is the tuple of differences, with the values of the features seen so far put in. Outcomes that lead to the
    same state are merged, so the work grows with the states and not with the outcomes.
    """
    work, work_per_step = 0, len(rule.variables) // _VARIABLES_PER_STEP + 1
    states: dict[Differences, ClassMasses] = {rule.given(rule.differences, {}): (S.One,) * len(likelihoods)}
    for variable in sorted(rule.variables, key=lambda variable: common_outcomes(marginals[variable]) is None):
        earlier, states = states, {}
        for differences, masses in earlier.items():
            for state, chances in _next_states(rule, differences, variable, marginals[variable]):
                work += work_per_step
                if work > limits.FORMULA_GROUPS:
                    raise LimitError(f"the rule takes more than {limits.FORMULA_GROUPS:,} steps to judge, the limit")
                _add_masses(states, state, tuple(map(mul, masses, chances)))
    totals: dict[Actions, ClassMasses] = {}
    for signs, masses in states.items():
        _add_masses(totals, rule.decision_given(signs), masses)
    return tuple(Region(Tallied(likelihoods, totals[actions]), actions) for actions in sorted(totals))


def _add_masses(totals: dict[_Key, ClassMasses], key: _Key, masses: ClassMasses) -> None:
    """totals[key] += masses, class by class. An event that no class can produce gets no entry."""
    if any(masses):
        totals[key] = tuple(map(add, totals[key], masses)) if key in totals else masses


def _next_states(
    rule: RuleReading, differences: Differences, variable: Expr, marginals: Sequence[Distribution]
) -> Iterator[tuple[Differences, list[Expr]]]:
    """Each state that observing the feature `variable` can lead to, with its probability in each class.

    A state is the tuple of differences, with the values of the features seen so far put in.
    """
    outcomes = common_outcomes(marginals)
    if outcomes is not None:
        for outcome in outcomes:
            state = rule.given(differences, {variable: outcome})
            yield state, [marginal.likelihood(outcome) for marginal in marginals]
        return
    # Intervals serve only counts and real numbers, so the classes in which the feature is a table are listed apart.
    tables = [marginal for marginal in marginals if marginal.has_table]
    if tables:
        for state, chances in _next_states(rule, differences, variable, tables):
            chance_of = dict(zip(tables, chances, strict=True))
            yield state, [chance_of.get(marginal, S.Zero) for marginal in marginals]
    numeric = [marginal for marginal in marginals if not marginal.has_table]
    for state, interval in _states_on_intervals(rule, differences, variable, ordered_space(numeric)):
        yield state, [S.Zero if marginal.has_table else interval.mass(marginal) for marginal in marginals]


def _states_on_intervals(
    rule: RuleReading, differences: Differences, variable: Expr, feature: OrderedSpace
) -> Iterator[tuple[Differences, Outcomes]]:
    """The intervals of one feature on which the differences that involve it keep their signs, each with its state.

    The state is the tuple of differences, with each of those replaced by its sign on the interval.
    """
    involved = [difference for difference in dict.fromkeys(differences) if difference.has(variable)]
    functions = [substitute(difference, {variable: X}) for difference in involved]
    symbols = {symbol for function in functions for symbol in function.free_symbols}
    if not symbols.isdisjoint(map(outcome_symbol, rule.labels)):
        raise CannotTell("a named outcome cannot be compared with a feature that is a number in another class")
    if not symbols.isdisjoint(rule.variables):
        raise CannotTell(_NO_METHOD)
    # Each interval is labelled with the signs of the functions on it, in the field that otherwise holds actions.
    for region in feature.regions_by_signs(functions, lambda signs: tuple(map(required_sign, signs))):
        sign_of = dict(zip(involved, map(S, region.actions), strict=True))
        yield tuple(sign_of.get(difference, difference) for difference in differences), region.outcomes


def _normal_bands(rule: RuleReading, likelihoods: Sequence[Distribution]) -> tuple[Region, ...] | None:
    """The regions as bands a < q(x) < b of one linear or quadratic q, for normals and their mixtures.

    None for other likelihoods, and unless all the rule's conditions depend on x through one such q.
    """
    components = [component for likelihood in likelihoods for _, component in components_of(likelihood)]
    if not all(isinstance(component, MultivariateNormal) for component in components):
        return None
    normal = components[0]
    variables = features(normal.dimension)
    forms: dict[Expr, Quadratic] = {}
    for difference in rule.differences:
        forms.update(_quadratic_parts(difference, variables))
    varying = {part: form for part, form in forms.items() if depends_on_features(form)}
    if not varying:
        origin: dict[Expr, Expr] = dict.fromkeys(variables, S.Zero)
        signs = (sign(substitute(difference, origin)) for difference in rule.differences)
        return (Region(QuadraticSet(), rule.decision(signs)),)

    statistic = next(iter(varying.values()))
    parts_in_x = {part: form.constant for part, form in forms.items()}  # x stands for the statistic
    for part, form in varying.items():
        multiple = _multiple_of(statistic, form)
        if multiple.has(*variables):
            return None
        parts_in_x[part] += multiple * (X - statistic.constant)
    return _bands_of(statistic, _with_parts_replaced(rule.differences, parts_in_x), rule, normal)


def _bands_of(
    statistic: Quadratic, functions: Differences, rule: RuleReading, normal: MultivariateNormal
) -> tuple[Region, ...]:
    """The bands of a rule that depends on the features only through the quadratic `statistic`.

    `functions` are the rule's differences, written with x for the value of the statistic. `normal`, any one of the
    distributions, serves to test whether the statistic can be negative.
    """
    low = S.NegativeInfinity
    if any(map(_has_restricted_domain, functions)) and normal.mass_where_positive(-statistic) == 0:
        low = S.Zero  # so that a square root of a statistic that is never negative has a value
    steps = merge_equal_steps(labelled_steps(functions, low, S.Infinity, rule.decision))
    return band_regions([statistic - point for point, _ in steps[1:]], [actions for _, actions in steps])


def _quadratic_parts(expression: Expr, variables: Sequence[Expr]) -> Iterator[tuple[Expr, Quadratic]]:
    """The largest parts that are linear or quadratic in the variables, such as x1 - x2 in |x1 - x2| - 1."""
    if not expression.has(*variables):
        return
    quadratic = read_quadratic(expression, variables)
    if quadratic is not None:
        yield expression, quadratic
        return
    for part in expression.args:
        yield from _quadratic_parts(part, variables)


def _multiple_of(statistic: Quadratic, form: Quadratic) -> Expr:
    """form / statistic, both without their constants. It is free of the features if `form` is linear in `statistic`."""
    if form is statistic:
        return S.One
    return tidy((form - form.constant).expression() / (statistic - statistic.constant).expression())


def _with_parts_replaced(differences: Differences, values: Mapping[Expr, Expr]) -> Differences:
    """The differences with the values put for whole subformulas, which `substitute` does only for symbols."""
    stand_ins = {part: Symbol(f"part {index}") for index, part in enumerate(values)}
    by_symbol: dict[Expr, Expr] = {stand_ins[part]: value for part, value in values.items()}
    return tuple(substitute(difference.xreplace(stand_ins), by_symbol) for difference in differences)


def _has_restricted_domain(function: Expr) -> bool:
    """Whether the function is defined only where an inequality in x holds, as a root or a logarithm is."""
    return any(relation.has(X) and relation.operator != "!=" for relation in domain_of(function))
