"""The question `posterior`: Bayes' formula at one observation, and the decision there.

πᵢ is the prior of class i, and fᵢ its likelihood. A *case* is a condition on the problem's symbols, such as p < 1/2,
within which one formula holds. A `Value` is an exact number or formula, as an answer reports it. The best action a has
the largest Σᵢ gains[a][i] fᵢ, where the *gains* are the priors for the least error, and -loss * prior for the least
risk.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.splitting import Case
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.case_values import (
    NOT_NEGATIVE,
    PROBABILITY,
    Formulas,
    NamedFormulas,
    NamedValues,
    cases_of,
    values_of,
    with_spans,
)
from exactbayes.decisions.error import least_remainder
from exactbayes.decisions.observations import assumptions_at, read_observation
from exactbayes.decisions.outcomes import symbols_in
from exactbayes.decisions.partition import error_gains, risk_gains
from exactbayes.decisions.problem import Problem
from exactbayes.decisions.risk import span_of_loss
from exactbayes.decisions.rules import Gains, advantage, score
from exactbayes.errors import InputError
from exactbayes.reports.findings import Entry
from exactbayes.reports.observations import Observation, observation_text
from exactbayes.symbolic.build import log
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.cases.merging import without_redundancy
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.exact_evaluation import exact_size_bits
from exactbayes.symbolic.functions.gamma import Choose
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.ordering import indices_of_largest
from exactbayes.symbolic.shared_sums import shared
from exactbayes.symbolic.signs.facts import current_scope
from exactbayes.symbolic.signs.proved import compare, is_positive, known_sign, possible_signs, sign
from exactbayes.symbolic.value import Value

_LONG_BITS = 1 << 14  # past this, a posterior is slow to tell from 1 by exact arithmetic
_CONSTANTS = ("priors", "ratio_threshold")  # they do not depend on the observation
_ONE_WITHOUT_LIKELIHOODS = ("likelihood", "likelihood_ratio", "evidence")
_SPANS = {
    "likelihoods": NOT_NEGATIVE,
    "posteriors": PROBABILITY,
    "log_posteriors": (S.NegativeInfinity, S.Zero),
    "evidence": NOT_NEGATIVE,
    "conditional_error": PROBABILITY,
    "likelihood_ratio": NOT_NEGATIVE,
}

_Actions = tuple[int, ...]  # those that tie for best


@dataclass(frozen=True, kw_only=True)
class Posterior(Answer):
    """Bayes' formula at the observation `at`.

    Tuples are in the order of the classes, but `conditional_risks` is in that of the actions. `decide` names all the
    actions that tie for best, and is None where that depends on the symbols.

    `evidence` is Σᵢ πᵢ fᵢ, and `conditional_error` is 1 - the largest posterior. For two classes, or a chosen pair,
    `likelihood_ratio` is f₁ / f₂, and `ratio_threshold` is the ratio at which their two actions tie.
    """

    command = "posterior"
    gives_decision = True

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

    def is_trivial(self, entry: Entry) -> bool:
        """Whether a report for people leaves the entry out: with nothing observed, likelihoods and evidence are 1."""
        if self.problem.space.is_observed:
            return False
        return entry.reported is not None and entry.reported.name in _ONE_WITHOUT_LIKELIHOODS


class Impossible(InputError):
    """The observation has probability zero."""


@dataclass(frozen=True)
class _InOneCase:
    """The result in one case of the symbols.

    `decision` has the indices of the best actions, or is None where they depend on the symbols. `formulas` are keyed by
    the names of the attributes of `Posterior`.
    """

    decision: _Actions | None
    formulas: NamedFormulas


def posterior(problem: Problem, at: object = None, *, between: str | Iterable[str | int] | None = None) -> Posterior:
    """πᵢ fᵢ(at) / Σⱼ πⱼ fⱼ(at) for each class i. With `between`, the ratio and the decision are those of that pair."""
    observation = read_observation(problem, at)
    pair = None if between is None else problem.pair(between)
    inside = assumptions_at(problem, observation)
    cases = cases_of(problem, lambda: _in_one_case(problem, observation, pair), inside)
    decisions = {case.result.decision for case in cases if case.result}
    if not decisions:
        where = f"the observation {observation_text(observation)}" if observation != () else "the observation"
        raise Impossible(f"{where} has probability zero in every class that can occur, so it has no posterior")
    decision = decisions.pop() if len(decisions) == 1 else None
    decide = None if decision is None else tuple(problem.actions[action] for action in decision)

    formulas = [
        Case(case.condition, case.result.formulas if case.result else None, case.substitution) for case in cases
    ]
    if inside is None:
        values = values_of(formulas, problem.assumptions)
    else:
        values = _at_symbolic_observation(problem, formulas, inside)
    spans = _SPANS | {"conditional_risks": span_of_loss(problem)} if problem.has_loss else _SPANS
    return Posterior(problem=problem, at=observation, decide=decide, **with_spans(spans, values))


def posterior_table(problem: Problem, *, between: str | Iterable[str | int] | None = None) -> Iterator[Posterior]:
    """The posteriors at each outcome of a finite problem that can occur."""
    outcomes = problem.space.outcomes()
    if outcomes is None:
        outcomes = [read_observation(problem, None)]  # this raises an error if an observation is needed
    for outcome in outcomes:
        try:
            yield posterior(problem, outcome, between=between)
        except Impossible:
            if outcome == ():
                raise


def priors_of(problem: Problem) -> tuple[Expr, ...]:
    """πᵢ for each class. The catalogue names it, so that a claim can use prior[i] without an observation."""
    return problem.priors


def likelihoods_at(problem: Problem, observation: Observation) -> tuple[Expr, ...]:
    """fᵢ(observation) for each class."""
    return problem.space_for(observation).likelihoods_at(observation)


def zero_evidence(_problem: Problem, _observation: Observation) -> Expr:
    """The evidence Σᵢ πᵢ fᵢ = 0 at an impossible observation. The catalogue names it, as `posterior` refuses there."""
    return S.Zero


def support_condition(problem: Problem, inside: Assumptions) -> Condition:
    """The condition that a symbolic observation lies within the classes' supports.

    `inside` has the assumptions on the problem and the observation together; the condition is what they add to the
    problem's own.
    """
    return tuple(relation for relation in inside.relations if relation not in problem.assumptions.relations)


def _at_symbolic_observation(
    problem: Problem, cases: Sequence[Case[NamedFormulas | None]], inside: Assumptions
) -> NamedValues:
    """The Values of the answer, where the observation holds symbols.

    Each that depends on the observation carries the condition that this lies within the supports. The priors and the
    threshold do not depend on it, and so carry no such condition if they are the same in every case.
    """
    known = replace(inside, relations=problem.assumptions.relations)
    support = support_condition(problem, inside)
    first, *others = (case.result for case in cases if case.result)
    constants = {
        name: first[name]
        for name in _CONSTANTS
        if name in first and all(other.get(name) == first[name] for other in others)
    }
    varying: list[Case[NamedFormulas | None]] = []
    for case in cases:
        formulas = {name: part for name, part in (case.result or {}).items() if name not in constants}
        varying.append(Case(without_redundancy((*support, *case.condition), known), formulas, case.substitution))
    if support:
        varying.append(Case((), None))  # outside it
    return values_of([Case((), constants)], problem.assumptions) | values_of(varying, known)


def _in_one_case(problem: Problem, observation: Observation, pair: tuple[int, int] | None) -> _InOneCase | None:
    """The decision and the formulas in the case of the symbols that is in force. None if there is no posterior."""
    likelihoods = likelihoods_at(problem, observation)
    if S.Infinity in likelihoods:
        if symbols_in(observation) or current_scope().condition:
            return None  # a formula has no value in the case that falls on the pole
        name = problem.names[likelihoods.index(S.Infinity)]
        raise InputError(
            f"the density of {name} is infinite at {observation_text(observation)}; take a point beside it"
        )
    joint = [prior * likelihood for prior, likelihood in zip(problem.priors, likelihoods, strict=True)]
    evidence = shared(Add(*joint))
    if known_sign(evidence) == 0:
        return None
    likeliest = _best_actions(error_gains(problem), likelihoods, range(len(joint)))
    posteriors, logarithms, conditional_error = _bayes_formula(joint, evidence, likeliest)
    formulas: dict[str, Formulas] = {
        "priors": problem.priors,
        "likelihoods": likelihoods,
        "posteriors": posteriors,
        "log_posteriors": logarithms,
        "evidence": evidence,
        "conditional_error": conditional_error,
    }

    reject = problem.reject
    is_zero_one_among_many = problem.loss is None and not pair and len(joint) > 2
    if is_zero_one_among_many and likeliest and reject is not None and not has_symbols(reject + evidence):
        decision, formulas["conditional_risks"] = _chow_rule(posteriors, conditional_error, likeliest, reject)
        return _InOneCase(decision, formulas)
    under_loss = _under_the_loss(problem, likelihoods, evidence, pair, likeliest)
    return _InOneCase(under_loss.decision, {**formulas, **under_loss.formulas})


def _under_the_loss(
    problem: Problem,
    likelihoods: Sequence[Expr],
    evidence: Expr,
    pair: tuple[int, int] | None,
    likeliest: _Actions | None,
) -> _InOneCase:
    """The actions of least conditional risk, those risks and, for a pair, the likelihood ratio and its threshold."""
    gains = risk_gains(problem)
    formulas: dict[str, Formulas] = {}
    if pair or len(likelihoods) == 2:
        formulas |= _ratio_and_threshold(gains, likelihoods, *(pair or (0, 1)))
    if problem.has_loss:
        formulas["conditional_risks"] = tuple(-score(weights, likelihoods) / evidence for weights in gains)
    if not (pair or problem.has_loss):
        return _InOneCase(likeliest, formulas)
    candidates = sorted(pair) if pair else range(len(gains))
    return _InOneCase(_best_actions(gains, likelihoods, candidates), formulas)


def _bayes_formula(
    joint: Sequence[Expr], evidence: Expr, likeliest: _Actions | None
) -> tuple[tuple[Expr, ...], tuple[Expr, ...], Expr]:
    """The posteriors jointᵢ / evidence, their logarithms, and the conditional error 1 - maxᵢ posteriorᵢ."""
    posteriors = [part / evidence for part in joint]
    logarithms = list(map(log, posteriors))
    if likeliest is None:
        return tuple(posteriors), tuple(logarithms), least_remainder(joint, evidence)
    # These forms keep their digits when the largest posterior is all but 1.
    best = likeliest[0]
    others = Add(*joint[:best], *joint[best + 1 :])
    error = others / evidence
    logarithms[best] = -log(1 + others / joint[best])
    if exact_size_bits(others) > _LONG_BITS and not has_symbols(error) and ball_at(error, 64) < 0.5:
        posteriors[best] = 1 - error
    return tuple(posteriors), tuple(logarithms), error


def _chow_rule(
    posteriors: Sequence[Expr], conditional_error: Expr, likeliest: _Actions, reject: Expr
) -> tuple[_Actions, tuple[Expr, ...]]:
    """The decision and the conditional risks for the 0-1 loss with rejection: reject if that costs less than the error.

    Each class risks 1 less its posterior, which spares a sum over all the others.
    """
    risks = [conditional_error if index in likeliest else 1 - part for index, part in enumerate(posteriors)]
    side = compare(conditional_error, reject)
    decision = likeliest if side <= 0 else ()
    if side >= 0:
        decision = (*decision, len(posteriors))
    return decision, (*risks, reject)


def _best_actions(gains: Gains, likelihoods: Sequence[Expr], candidates: Sequence[int]) -> _Actions | None:
    """The candidates with the largest Σ gain * likelihood, or None where that depends on the symbols."""
    scores = [score(gains[action], likelihoods) for action in candidates]
    if not any(formula.free_symbols for formula in scores):
        return tuple(candidates[index] for index in indices_of_largest(scores))
    for leader in scores:
        tied = []
        for action, other in zip(candidates, scores, strict=True):
            margin = known_sign(leader - other)
            if margin not in (0, 1):
                break
            if margin == 0:
                tied.append(action)
        else:
            return tuple(tied)
    return None


def _ratio_and_threshold(gains: Gains, likelihoods: Sequence[Expr], first: int, second: int) -> dict[str, Formulas]:
    """f_first / f_second, and the ratio at which the two actions tie, if no other class bears on that."""
    weights = advantage(gains, first, second)
    formulas: dict[str, Formulas] = {"likelihood_ratio": _ratio(likelihoods[first], likelihoods[second])}
    if weights.keys() <= {first, second}:
        formulas["ratio_threshold"] = _ratio(-weights.get(second, S.Zero), weights.get(first, S.Zero))
    return formulas


def _ratio(numerator: Expr, denominator: Expr) -> Expr | None:
    """A likelihood ratio or its threshold. Where the denominator is 0, it is ∞ for a positive numerator, else None.

    If a symbolic denominator may be 0, that is treated as a separate case of the symbols.
    """
    doubtful = _without_binomial_coefficients(denominator)
    if 0 not in possible_signs(doubtful) or sign(doubtful):
        return numerator / denominator
    return S.Infinity if is_positive(_without_binomial_coefficients(numerator)) else None


def _without_binomial_coefficients(likelihood: Expr) -> Expr:
    """The likelihood without its binomial coefficients: a simpler formula of the same sign, for testing that sign.

    A binomial coefficient is positive within a class's support, and the likelihood is plainly 0 outside it.
    """
    return Mul(*(factor for factor in Mul.make_args(likelihood) if not factor.has(Choose)))
