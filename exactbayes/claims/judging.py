"""The verdict on one claim."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from exactbayes.analysis.terms import X
from exactbayes.claims.common_mistakes import slip_behind
from exactbayes.claims.formulas import (
    absent_at,
    judge_formulas,
    judge_without_formulas,
    observed_symbols,
    open_symbols,
)
from exactbayes.claims.numbers import finding_on_numbers, verdict_on_numbers
from exactbayes.claims.points import point_prose
from exactbayes.claims.relations import Link, links_of
from exactbayes.claims.trials import INFINITE_QUOTIENT, divides_to_infinity, without_value
from exactbayes.claims.unseen import unseen_term
from exactbayes.claims.verdicts import Finding, Verdict, weakest
from exactbayes.decisions.posterior import Impossible
from exactbayes.distributions.base import Kind, common_outcomes
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing import syntax
from exactbayes.parsing.names import name_among, symbol_key
from exactbayes.parsing.scientific import check_x_is_not_times
from exactbayes.questions.catalogue import QUESTIONS
from exactbayes.questions.lookup import Absent, Lookup
from exactbayes.symbolic.conditions import Relation
from exactbayes.typesetting.equations import Detail

_OUTCOMES = 300  # that are judged one by one in a problem of numbers
_SYMBOLIC_OUTCOMES = 16


def judge(lookup: Lookup, tree: syntax.Syntax, detail: Detail) -> Finding:
    """A chain is as strong as its weakest link. All links are read, so that a mistake in any is reported."""
    links = links_of(tree)
    findings = [_at_all_outcomes(lookup, link, detail) for link in links]
    found = weakest(findings)
    if len(links) == 1 or found.verdict.holds:
        return found
    link = links[findings.index(found)]
    return Finding(
        found.verdict, (f"in {link.left.place.text} {link.operator} {link.right.place.text}", *found.remarks)
    )


def _at_all_outcomes(lookup: Lookup, link: Link, detail: Detail) -> Finding:
    """Finitely many outcomes are judged one by one, which is a proof for all of them."""
    if link.needs_observation and lookup.options.get("at") is None and lookup.observation:
        raise link.left.place.error("this depends on the observation; give one with --at, or as in posterior[1](7)")
    if X in observed_symbols(lookup, link):
        for side in link.sides:
            check_x_is_not_times(side)
    outcomes = _outcomes(lookup, link)
    if outcomes is None:
        return _judged(lookup, link, detail)
    return _at_each(lookup, link, outcomes, detail)


def _at_each(lookup: Lookup, link: Link, outcomes: Sequence[tuple[Any, ...]], detail: Detail) -> Finding:
    """A formula without a value at any outcome is a mistake in the input; one without a value at some is false."""
    findings, absences, gaps = [], [], []
    errors: list[InputError] = []
    for outcome in outcomes:
        point = dict(zip(lookup.observation, outcome, strict=True))
        try:
            found = _judged(lookup.given(point), link, detail)
        except (Absent, Impossible) as error:
            absences.append(point)
            errors.append(error)
        except InputError as error:
            is_conventional = divides_to_infinity(lookup.given(point), link, error)
            gap = Finding(Verdict.UNDECIDED, (INFINITE_QUOTIENT,)) if is_conventional else without_value(str(error))
            gaps.append(gap.at(point_prose(point)))
            errors.insert(0, error)
        else:
            findings.append(replace(found, remarks=()) if found.verdict.holds else found.at(point_prose(point)))
            if found.verdict is Verdict.REFUTED:
                break
    if not findings:
        raise errors[0]
    return weakest([*gaps, *findings]).provided(absent_at(absences))


def _outcomes(lookup: Lookup, link: Link) -> Sequence[tuple[Any, ...]] | None:
    problem, observation = lookup.problem, lookup.observation
    is_free = all(getattr(part, "is_Symbol", False) and part not in problem.symbols for part in observation)
    if not (is_free and 0 < len(set(observation)) == len(observation) and observed_symbols(lookup, link)):
        return None
    with suppress(CannotTell):
        outcomes = common_outcomes(problem.likelihoods_for(observation))
        most = _SYMBOLIC_OUTCOMES if problem.symbols else _OUTCOMES
        if outcomes is not None and (len(outcomes) <= most or problem.kind is Kind.TABLE):
            vectors = (outcome if isinstance(outcome, tuple) else (outcome,) for outcome in outcomes)
            return [tuple(part if isinstance(part, str) else problem.read(part) for part in each) for each in vectors]
    return None


def _judged(lookup: Lookup, link: Link, detail: Detail) -> Finding:
    try:
        return _decision(lookup, link, detail) if link.is_decision else _comparison(lookup, link, detail)
    except CannotTell as error:
        return Finding(Verdict.UNDECIDED, (str(error),))


def _comparison(lookup: Lookup, link: Link, detail: Detail) -> Finding:
    try:
        values, assumptions = lookup.values(link.sides)
    except CannotTell:
        if not open_symbols(lookup, link):
            raise
        return judge_without_formulas(lookup, link, detail)
    left, right = (value.expression for value in values)
    ranges = [assumptions.given(condition) for condition in values[0].conditions or [()]]
    if not (ranges := [each for each in ranges if each.is_possible]):
        raise Absent(f"the values in this claim exist nowhere together ({link.left.place})")
    if left.free_symbols or right.free_symbols or values[0].conditions:
        return judge_formulas(lookup, link, Relation(left, link.operator, right), ranges, detail)
    found = finding_on_numbers(link, left, right, verdict_on_numbers(link, left, right), detail)
    if found.verdict is Verdict.AGREES and (reason := unseen_term(lookup, link, [{}])):
        return Finding(Verdict.UNDECIDED, (reason,))
    return found.adding(slip_behind(lookup, link, left, right)) if found.verdict is Verdict.REFUTED else found


def _decision(lookup: Lookup, link: Link, detail: Detail) -> Finding:
    """One action is right if it is among the best. Several are right if they all are."""
    place, actions = link.left.place, lookup.problem.actions
    if link.operator != "=" or not isinstance(link.left, syntax.Name | syntax.Call):
        raise place.error("a decision is claimed as decide = w2")
    named = link.right.items if isinstance(link.right, syntax.ListOf | syntax.TupleOf) else (link.right,)
    claimed = [_action(tree, actions) for tree in named]
    posterior = lookup.answer_at(QUESTIONS["posterior"], link.left).result
    if (best := posterior.decide) and not posterior.evidence.conditions:
        remark = f"it is {best[0]}" if len(best) == 1 else f"{', '.join(best[:-1])} and {best[-1]} tie"
        if set(claimed) <= set(best):
            return Finding(Verdict.PROVED, (remark,) if len(best) > len(set(claimed)) else ())
        return Finding(Verdict.REFUTED, (remark,))
    name, operator = ("conditional_risk", "<=") if lookup.problem.has_loss else ("posterior", ">=")
    arguments = getattr(link.left, "arguments", ())
    scores = {
        action: syntax.Indexed(place, name, (syntax.Number(place, number),), arguments)
        for number, action in enumerate(actions, 1)
    }

    def against(action: str, other: str) -> Finding:
        found = _comparison(lookup, Link(scores[action], operator, scores[other]), detail)
        is_refuted = found.verdict is Verdict.REFUTED
        return Finding(found.verdict, (f"{other} can be better", *found.remarks[:1])) if is_refuted else found

    return weakest(against(action, other) for action in claimed for other in actions if other != action)


def _action(tree: syntax.Syntax, actions: Sequence[str]) -> str:
    """By its name, in any spelling; or else by its position, as 2 or ω₂, unless the names count otherwise."""
    text = tree.text if isinstance(tree, syntax.Quoted) else tree.place.text
    for typed in (text, getattr(tree, "name", text)):
        if (name := name_among(typed, actions)) in actions:
            return name
    position = re.fullmatch(r"(omega)?([1-9]\d{0,5})", symbol_key(typed))
    if not position or int(position[2]) > len(actions):
        raise tree.place.error(f"'{text}' is not one of the actions {', '.join(actions)}")
    action = actions[int(position[2]) - 1]
    if position[1] and re.fullmatch(r"(w|omega)\d+", symbol_key(action.casefold())):
        raise tree.place.error(f"'{text}' is not one of the actions {', '.join(actions)}")
    for name in actions:
        if name != action and re.fullmatch(rf"\D*{position[2]}", symbol_key(name)):
            raise tree.place.error(f"'{text}' has two readings, {name} by its number and {action} by its position")
    return action
