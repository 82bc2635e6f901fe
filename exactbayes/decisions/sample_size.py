"""The least count of independent draws at which the Bayes error reaches a target.

A draw may be thrown away, so the error never rises with their count. That is what makes bisection a proof.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from sympy import Add, Expr, S, Symbol

from exactbayes import limits
from exactbayes.decisions.displayed import Displayed
from exactbayes.decisions.error import bayes_error
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Distribution, Kind, OneFeature
from exactbayes.distributions.counts import Binomial
from exactbayes.distributions.independent import Independent, Repeated
from exactbayes.distributions.mixture import components_of
from exactbayes.distributions.parameters import probability
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.numbers import as_parameter
from exactbayes.symbolic.build import maximum
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.proved import compare, known_sign
from exactbayes.symbolic.value import Value

_COUNTS_OF_DRAWS = "--theta, Binomial(n, p) or Repeated(A, n)"
_REMEDY = f"use it only as in {_COUNTS_OF_DRAWS}"


@dataclass(frozen=True)
class SampleSize(Displayed):
    sample_size: Value
    error: Value  # at that size
    error_before: Value | None  # with one draw less


def sample_size(problem: Problem, target: Any = None) -> SampleSize:
    """The least `n` with a Bayes error of at most `target`. A value that the problem gives to `n` is ignored."""
    if target is None:
        raise InputError("give the error to reach with --target, such as 0.01")
    n, wanted = problem.statement.symbol("n"), as_parameter(problem.read(target))
    assume = tuple(relation for relation in problem.statement.assume if not relation.has(n))
    statement = replace(problem.statement.without_parameter("n"), assume=assume, loss=None, reject=None, rule=())
    general = Problem.of(statement)
    least_error = _error_in_the_limit(general, n)
    if others := sorted(({*general.symbols} - {n} | wanted.free_symbols), key=str):
        raise InputError(f"a sample size needs numbers; give values to {', '.join(map(str, others))} with --set")
    probability("the target", wanted).check("sample-size")

    @cache
    def error_at(count: int) -> Value:
        return bayes_error(Problem.of(statement.with_parameters({n: count})))

    def reaches(count: int) -> bool:
        return compare(error_at(count).expression, wanted) <= 0

    def falls_short(count: int) -> bool:
        """Whether a bound, which is within reach where the error is not, proves that this count fails."""
        from exactbayes.decisions.bounds.answer import bounds

        found = bounds(Problem.of(statement.with_parameters({n: count})))
        least = found.bhattacharyya_lower_bound if len(general.names) == 2 else found.lower_bound
        return least is not None and known_sign(least.expression - wanted) == 1

    # The limit is met only if no observation leaves a doubt that matters, and one that does at n = 1 can recur.
    if (side := compare(wanted, least_error)) < 0 or (side == 0 and not reaches(1)):
        raise InputError(
            f"no n can reach the target {to_text(wanted, decimals=True)}: however many the draws, the error "
            f"{'never falls below' if side else 'stays above'} {to_text(least_error, decimals=True)}"
        )
    count = _least_count(reaches, falls_short)
    return SampleSize(Value(S(count)), error_at(count), error_at(count - 1) if count else None)


def _least_count(reaches: Callable[[int], bool], falls_short: Callable[[int], bool]) -> int:
    """By bracketing and bisection. A count past a limit ends the bracket too, since a lesser one may do."""
    low, high = -1, limits.COUNT + 1  # `low` fails; `high` succeeds unless there is an obstacle
    obstacle: LimitError | None = LimitError(
        f"no n up to 10^{len(str(limits.COUNT)) - 1}, the limit, reaches the target"
    )
    while high - low > 1:
        count = min((low + high) // 2, max(low + 1, 4 * low))
        try:
            if reaches(count):
                high, obstacle = count, None
            else:
                low = count
        except LimitError as error:
            low = count if falls_short(count) else low
            high, obstacle = count, LimitError(f"no n up to {low} reaches the target, and at {count}: {error}")
            if 8 * (high - low) < high:  # each try this near to a limit is slow
                break
    if obstacle:
        raise obstacle
    return high


def _error_in_the_limit(problem: Problem, n: Symbol) -> Expr:
    """Endless draws reveal their own distribution, and no more. The error is never below this."""
    if n not in problem.symbols:
        raise InputError(f"the problem has no count of draws n; write it as in {_COUNTS_OF_DRAWS}")
    if any(prior.has(n) for prior in problem.priors):
        raise InputError(f"the priors depend on n, so the error may rise with it; {_REMEDY}")
    joint: dict[Hashable, dict[str, Expr]] = {}
    schemes = set()
    for name, prior, likelihood in zip(problem.names, problem.priors, problem.stated_likelihoods, strict=True):
        for weight, part in components_of(likelihood):
            found = None if weight.has(n) else _sampling(part, n)
            if found is None:
                raise InputError(
                    f"in {name}, n is not just a count of independent draws, so the error may rise with it; {_REMEDY}"
                )
            schemes.add(found[0])
            if len(schemes) > 1:
                raise InputError(
                    f"{name} has another count of draws than {problem.names[0]}; n must count the same draws in all"
                )
            shares = joint.setdefault(found[1], {})
            shares[name] = shares.get(name, S.Zero) + prior * weight
    return 1 - Add(*(maximum(*shares.values()) for shares in joint.values()))


def _sampling(likelihood: Distribution, n: Symbol) -> tuple[Hashable, Hashable] | None:
    """How many draws are made, and from what. None unless n is in that count alone, and makes it grow."""
    if isinstance(likelihood, Independent):
        each = [_sampling(feature, n) for feature in likelihood.features]
        return None if None in each else tuple(zip(*filter(None, each), strict=True))  # type: ignore[return-value]
    if not isinstance(likelihood, Binomial | Repeated):
        return None
    draw = Binomial(S.One, likelihood.p) if isinstance(likelihood, Binomial) else likelihood.draw
    extra, growing = likelihood.n.as_coeff_Add()
    multiple, unit = growing.as_coeff_Mul()
    if n in draw.symbols or unit != n or not all(part.is_Integer and part.p >= 0 for part in (multiple, extra)):
        return None
    return likelihood.n, _fingerprint(draw)


def _fingerprint(draw: Distribution) -> Hashable:
    """Equal only for equal distributions, and for most of the ways to write one."""
    if isinstance(draw, Independent):
        return tuple(map(_fingerprint, draw.features))
    outcomes = draw.outcomes() if draw.kind is not Kind.SEVERAL else None
    if outcomes is not None and len(outcomes) <= 100:
        return frozenset((outcome, chance) for outcome in outcomes if (chance := draw.likelihood(outcome)) != 0)
    if isinstance(draw, OneFeature) and draw.kind in (Kind.COUNTS, Kind.CONTINUOUS) and not draw.symbols:
        return tuple(
            (piece.low, piece.high, Add(*(term.expression for term in piece.terms))) for piece in draw.pieces()
        )
    return draw
