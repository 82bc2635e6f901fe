"""Reading an observation, and what may be assumed of one that is a symbol."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, cast

from sympy import Expr, S

from exactbayes.analysis.terms import X, features
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Distribution, Kind, OneFeature
from exactbayes.errors import InputError
from exactbayes.parsing.containers import is_container
from exactbayes.parsing.labels import by_feature
from exactbayes.parsing.lists import as_entries
from exactbayes.parsing.names import as_names, name_among
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import INFINITIES, maximum, minimum
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.domains import domain_of, wholeness
from exactbayes.symbolic.printing.forms import to_text

Observation = Any  # an expression, the name of an outcome, or a tuple of those


def unpacked(at: Any) -> Any:
    """Any container as a tuple in the order of the features, which can be read more than once."""
    return tuple(by_feature(at, "the observation")) if is_container(at) else at


def read_observation(problem: Problem, at: Any) -> Observation:
    at = unpacked(at)
    if problem.kind in (Kind.GIVEN, Kind.NOTHING):
        if at is not None and at != ():
            raise InputError(f"the classes have {problem.kind.value}, so there is no observation to give with --at")
        return ()
    if at is None:
        raise InputError("give the observation with --at: a number, a symbol such as x, or a range such as -3..3:0.5")
    problem.statement.check_not_called(at)
    if problem.kind is Kind.TABLE and isinstance(at, tuple) and len(at) == 1:
        (at,) = at
    if problem.kind is Kind.TABLE and isinstance(at, str):
        names = problem.labels
        if (name := name_among(at.strip(), names)) in names:
            return name
        if names and not any(letter.isdigit() for letter in at):
            raise InputError(f"'{at}' is not an outcome; the outcomes are {', '.join(names)}")
    if problem.kind is Kind.SEVERAL or problem.statistic:
        return _read_features(problem, at)
    items = as_entries(at, "the observation").values
    if len(items) != 1:
        raise InputError(
            f"the problem has one feature, but {len(items)} values were observed; "
            "write a decimal point, not a comma, or for several rows a range such as 0..5"
        )
    return as_parameter(problem.read(items[0]))


def _read_features(problem: Problem, at: Any) -> Observation:
    """The values of all the features, or else that of their statistic."""
    labels = problem.labels
    if labels and isinstance(at, str):
        at = [name_among(name, labels) for name in as_names(at.strip().strip("()"))]

    def value(item: Any) -> Observation:
        if labels and isinstance(item, str) and (item in labels or not any(map(str.isdigit, item))):
            if item not in labels:
                raise InputError(f"'{item}' is not an outcome; the named outcomes are {', '.join(labels)}")
            return item
        return as_parameter(problem.read(item))

    values = tuple(map(value, as_entries(at, "the observation").values))
    dimension = problem.stated_likelihoods[0].dimension
    if values == (X,) and problem.kind is Kind.SEVERAL and not problem.statistic and isinstance(dimension, int):
        return features(dimension)
    if len(values) == dimension:
        return values
    if problem.statistic and len(values) == problem.likelihoods[0].dimension and labels.keys().isdisjoint(values):
        return values if problem.kind is Kind.SEVERAL else values[0]
    remedy = "" if isinstance(dimension, int) else "; give the count of draws a value with --set"
    if problem.statistic:
        remedy = remedy or f"; give them all, or just their {problem.statistic.name}"
    raise InputError(f"the problem has {dimension} features, but the observation has {len(values)} values{remedy}")


def observation_text(observation: Observation) -> str:
    if isinstance(observation, tuple):
        return ",".join(map(observation_text, observation))
    return observation if isinstance(observation, str) else to_text(S(observation), decimals=True)


def symbols_in(observation: Observation) -> set[Expr]:
    if isinstance(observation, tuple):
        return set().union(*map(symbols_in, observation))
    return set(getattr(observation, "free_symbols", ()))


def assumptions_at(problem: Problem, observation: Observation) -> Assumptions | None:
    """A symbolic observation lies between the ends of the classes' supports, and a count is whole."""
    if not symbols_in(observation):
        return None
    known, likelihoods = problem.assumptions, problem.likelihoods_for(observation)
    sources: dict[Expr, list[Distribution]] = {}
    for likelihood in likelihoods:
        for source, value in likelihood.paired(observation):
            if symbols_in(value) and source.kind in (Kind.COUNTS, Kind.CONTINUOUS) and problem.kind is not Kind.TABLE:
                sources.setdefault(value, []).append(source)
    parts = observation if isinstance(observation, tuple) else (observation,)
    known = known.extended(relation for part in parts if symbols_in(part) for relation in domain_of(part))
    for value, own in sources.items():
        known = _inside_supports(known, cast(Sequence[OneFeature], own), value)
        if own[0].kind is Kind.COUNTS and not is_plainly_whole(problem, value):
            known = replace(known, caveats=(*known.caveats, wholeness(value)))
    return known


def is_plainly_whole(problem: Problem, count: Expr) -> bool:
    """As r, n - r or 2k + 1 is. A symbol that the observation itself brings stands for a count."""
    whole = (count.free_symbols - set(problem.symbols)) | problem.assumptions.whole
    terms = count.as_coefficients_dict().items()
    return all(multiple.is_Integer and (unit is S.One or unit in whole) for unit, multiple in terms)


def _inside_supports(known: Assumptions, likelihoods: Sequence[OneFeature], observation: Expr) -> Assumptions:
    counts = likelihoods[0].kind is Kind.COUNTS
    with assuming(known):
        supports = [likelihood.support for likelihood in likelihoods]
        low, high = minimum(*(low for low, _ in supports)), maximum(*(high - int(counts) for _, high in supports))
    bounds = [(">=", low), ("<=", high)] if counts else [(">", low), ("<", high)]
    inside = [Relation(observation, operator, end) for operator, end in bounds if end not in INFINITIES]
    return known.extended(inside, [observation] if counts else [])
