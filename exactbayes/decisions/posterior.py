"""Bayes' formula at one observation, and the decision there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from sympy import Add, Expr, Mul, S

from exactbayes.decisions.answers import NOT_NEGATIVE, PROBABILITY, cases_of, each_held_to, values_of
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.error import least_remainder
from exactbayes.decisions.observations import (
    Observation,
    assumptions_at,
    observation_text,
    read_observation,
    symbols_in,
)
from exactbayes.decisions.partition import error_gains, risk_gains, score
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.risk import span_of_loss
from exactbayes.decisions.rules import Gains, advantage
from exactbayes.distributions.base import Kind, common_outcomes
from exactbayes.errors import InputError
from exactbayes.symbolic.build import log
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.merging import without_redundancy
from exactbayes.symbolic.cases.splitting import Case
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import exact_size_bits
from exactbayes.symbolic.functions import Choose
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.ordering import largest
from exactbayes.symbolic.shared_sums import shared
from exactbayes.symbolic.signs.facts import current_scope
from exactbayes.symbolic.signs.proved import compare, is_positive, known_sign, possible_signs, sign
from exactbayes.symbolic.value import Value

_LONG_BITS = 1 << 14  # past this, a posterior is slow to tell from 1 by writing it out
_CONSTANTS = ("priors", "ratio_threshold")  # they do not depend on the observation
_SPANS = {
    "likelihoods": NOT_NEGATIVE,
    "posteriors": PROBABILITY,
    "log_posteriors": (S.NegativeInfinity, S.Zero),
    "evidence": NOT_NEGATIVE,
    "conditional_error": PROBABILITY,
    "likelihood_ratio": NOT_NEGATIVE,
}


@dataclass(frozen=True)
class Posterior(Displayed):
    """Tuples are in the order of the classes, but `conditional_risks` is in that of the actions.

    `decide` holds all that tie for best, and is None where that depends on the symbols.
    """

    at: Observation
    decide: tuple[str, ...] | None
    priors: tuple[Value, ...]
    likelihoods: tuple[Value, ...]
    posteriors: tuple[Value, ...]
    log_posteriors: tuple[Value, ...]
    evidence: Value
    conditional_error: Value
    likelihood_ratio: Value | None = None
    ratio_threshold: Value | None = None
    conditional_risks: tuple[Value, ...] = ()


class Impossible(InputError):
    """The observation has probability zero."""


def posterior(problem: Problem, at: Any = None, *, between: str | Iterable[str | int] | None = None) -> Posterior:
    """The posteriors given the observation `at`. With `between`, the ratio and the decision are those of that pair."""
    observation = read_observation(problem, at)
    pair = None if between is None else problem.pair(between)
    assumptions = assumptions_at(problem, observation)
    cases = cases_of(problem, lambda: _at(problem, observation, pair), assumptions)
    found = [case.result for case in cases if case.result]
    if not found:
        where = f"the observation {observation_text(observation)}" if observation != () else "the observation"
        raise Impossible(f"{where} has probability zero in every class that can occur, so it has no posterior")
    decisions = {decide for decide, _ in found}
    numbers = [Case(case.condition, case.result and case.result[1], case.substitution) for case in cases]
    if assumptions is None:
        values = values_of(numbers, problem.assumptions)
    else:
        values = _formulas(problem, numbers, assumptions)
    spans = _SPANS | {"conditional_risks": span_of_loss(problem)} if problem.has_loss else _SPANS
    return Posterior(observation, decisions.pop() if len(decisions) == 1 else None, **each_held_to(spans, values))


def _formulas(problem: Problem, cases: Sequence[Case[Any]], inside: Assumptions) -> dict[str, Any]:
    """The Values at a symbolic observation. Each that depends on it states the support among its conditions."""
    known = replace(inside, relations=problem.assumptions.relations)
    support = tuple(relation for relation in inside.relations if relation not in known.relations)
    results = [case.result for case in cases if case.result]
    constants = {
        name: results[0][name]
        for name in _CONSTANTS
        if name in results[0] and all(result.get(name) == results[0][name] for result in results)
    }
    varying: list[Case[Any]] = []
    for case in cases:
        others = {name: part for name, part in (case.result or {}).items() if name not in constants}
        varying.append(Case(without_redundancy((*support, *case.condition), known), others, case.substitution))
    if support:
        varying.append(Case((), None))  # outside it
    values: dict[str, Any] = values_of([Case((), constants)], problem.assumptions) | values_of(varying, known)
    return values


def posterior_table(problem: Problem, *, between: str | Iterable[str | int] | None = None) -> Iterable[Posterior]:
    """The posteriors at each outcome of a finite problem that can occur."""
    for outcome in finite_outcomes(problem):
        try:
            yield posterior(problem, outcome, between=between)
        except Impossible:
            if outcome == ():
                raise


def finite_outcomes(problem: Problem) -> Sequence[Observation]:
    outcomes = [()] if problem.kind is Kind.GIVEN else common_outcomes(problem.likelihoods)
    return outcomes if outcomes is not None else [read_observation(problem, None)]


def _at(
    problem: Problem, observation: Observation, pair: tuple[int, int] | None
) -> tuple[tuple[str, ...] | None, dict[str, Any]] | None:
    likelihoods = tuple(likelihood.likelihood(observation) for likelihood in problem.likelihoods_for(observation))
    if S.Infinity in likelihoods:
        if (
            symbols_in(observation) or current_scope().condition
        ):  # a formula has no value in the case that falls on the pole
            return None
        name = problem.names[likelihoods.index(S.Infinity)]
        raise InputError(
            f"the density of {name} is infinite at {observation_text(observation)}; take a point beside it"
        )
    joint = [prior * likelihood for prior, likelihood in zip(problem.priors, likelihoods, strict=True)]
    evidence = shared(Add(*joint))
    if known_sign(evidence) == 0:
        return None
    posteriors = [part / evidence for part in joint]
    logarithms = [log(each) for each in posteriors]
    likeliest = _decision(error_gains(problem), likelihoods, range(len(joint)))
    if likeliest is None:
        conditional_error = least_remainder(joint, evidence)
    else:  # these forms keep their digits when the largest posterior is all but 1
        best = likeliest[0]
        others = Add(*joint[:best], *joint[best + 1 :])
        conditional_error, logarithms[best] = others / evidence, -log(1 + others / joint[best])
        if exact_size_bits(others) > _LONG_BITS and not has_symbols(conditional_error):
            posteriors[best] = 1 - conditional_error if ball_at(conditional_error, 64) < 0.5 else posteriors[best]
    values = {
        "priors": problem.priors,
        "likelihoods": likelihoods,
        "posteriors": tuple(posteriors),
        "log_posteriors": tuple(logarithms),
        "evidence": evidence,
        "conditional_error": conditional_error,
    }
    only_rejects = problem.loss is None and not pair and len(joint) > 2
    if only_rejects and likeliest and problem.reject is not None and not has_symbols(problem.reject + evidence):
        # Each class risks 1 less its posterior, which spares a sum over all the others.
        risks = [conditional_error if place in likeliest else 1 - each for place, each in enumerate(posteriors)]
        side = compare(conditional_error, problem.reject)
        chosen = likeliest * (side <= 0) + (len(joint),) * (side >= 0)
        return _named(problem, chosen), values | {"conditional_risks": (*risks, problem.reject)}
    gains = risk_gains(problem)
    if pair or len(joint) == 2:
        first, second = pair or (0, 1)
        weights = advantage(gains, first, second)
        values["likelihood_ratio"] = _ratio(likelihoods[first], likelihoods[second])
        if weights.keys() <= {first, second}:
            values["ratio_threshold"] = _ratio(-weights.get(second, S.Zero), weights.get(first, S.Zero))
    if problem.has_loss:
        values["conditional_risks"] = tuple(-score(weights, likelihoods) / evidence for weights in gains)
    candidates = sorted(pair) if pair else range(len(gains))
    decision = _decision(gains, likelihoods, candidates) if pair or problem.has_loss else likeliest
    return None if decision is None else _named(problem, decision), values


def _named(problem: Problem, actions: Iterable[int]) -> tuple[str, ...]:
    return tuple(problem.actions[action] for action in actions)


def _decision(gains: Gains, likelihoods: Sequence[Expr], candidates: Sequence[int]) -> tuple[int, ...] | None:
    """The best of the candidates, or None where that depends on the symbols."""
    scores = [score(gains[action], likelihoods) for action in candidates]
    if not any(each.free_symbols for each in scores):
        return tuple(candidates[place] for place in largest(scores))
    for leader in scores:
        signs = list(takewhile(lambda found: found in (0, 1), (known_sign(leader - other) for other in scores)))
        if len(signs) == len(scores):
            return tuple(action for action, found in zip(candidates, signs, strict=True) if found == 0)
    return None


def _ratio(numerator: Expr, denominator: Expr) -> Expr | None:
    """A denominator that may be zero opens a case."""
    doubtful = _without_coefficients(denominator)
    if 0 not in possible_signs(doubtful) or sign(doubtful):
        return numerator / denominator
    return S.Infinity if is_positive(_without_coefficients(numerator)) else None


def _without_coefficients(likelihood: Expr) -> Expr:
    """A binomial coefficient is positive within a class's support, and the likelihood is plainly 0 outside it."""
    return Mul(*(factor for factor in Mul.make_args(likelihood) if not factor.has(Choose)))
