"""The verdict on a claim that an action is the best one, such as `decide = w2` or `decide(7) = [w1, w2]`."""

import re
from collections.abc import Sequence

from exactbayes.catalogue import QUESTIONS
from exactbayes.claims.comparisons import judge_comparison
from exactbayes.claims.relations import ClaimRelation
from exactbayes.claims.verdicts import Finding, Verdict, weakest
from exactbayes.decisions.posterior import Posterior
from exactbayes.parsing import syntax
from exactbayes.parsing.names import name_among, symbol_key
from exactbayes.questions.lookup import Lookup
from exactbayes.typesetting.equations import Detail

_POSITION = r"(?P<omega>omega)?(?P<number>[1-9]\d{0,5})"  # as in 2 and ω₂


def judge_decision(lookup: Lookup, stated: ClaimRelation, detail: Detail) -> Finding:
    """The verdict on a claimed decision, with remarks. It is right if each action that it names is among the best."""
    actions = lookup.problem.actions
    if stated.operator != "=" or not isinstance(stated.left, syntax.Name | syntax.Call):
        raise stated.left.span.error("a decision is claimed as decide = w2")
    named = stated.right.items if isinstance(stated.right, syntax.ListOf | syntax.TupleOf) else (stated.right,)
    claimed = [_read_action(tree, actions) for tree in named]
    posterior = lookup.answer_at(QUESTIONS["posterior"], stated.left)
    assert isinstance(posterior, Posterior)
    if posterior.decide and not posterior.evidence.conditions:
        return _judge_against_best(claimed, posterior.decide)
    pairs = [(action, other) for action in claimed for other in actions if other != action]
    return weakest(_judge_no_worse(lookup, stated.left, action, other, detail) for action, other in pairs)


def _judge_against_best(claimed: Sequence[str], best: Sequence[str]) -> Finding:
    """The finding where the best actions are known. A tie that the claim leaves out gets a remark."""
    remark = f"it is {best[0]}" if len(best) == 1 else f"{', '.join(best[:-1])} and {best[-1]} tie"
    if not set(claimed) <= set(best):
        return Finding(Verdict.REFUTED, (remark,))
    if len(best) > len(set(claimed)):
        return Finding(Verdict.PROVED, (remark,))
    return Finding(Verdict.PROVED)


def _judge_no_worse(lookup: Lookup, decide: syntax.Syntax, action: str, other: str, detail: Detail) -> Finding:
    """The finding on R(action | x) <= R(other | x), or without a loss on P(action | x) >= P(other | x)."""
    name, operator = ("conditional_risk", "<=") if lookup.problem.has_loss else ("posterior", ">=")

    def score(of_action: str) -> syntax.Syntax:
        """The value `name[i]`, at the observation of `decide`."""
        position = syntax.Number(decide.span, lookup.problem.actions.index(of_action) + 1)
        return syntax.Indexed(decide.span, name, (position,), decide.call_arguments)

    finding = judge_comparison(lookup, ClaimRelation(score(action), operator, score(other)), detail)
    if finding.verdict is Verdict.REFUTED:
        return Finding(Verdict.REFUTED, (f"{other} can be better", *finding.remarks[:1]))
    return finding


def _read_action(tree: syntax.Syntax, actions: Sequence[str]) -> str:
    """The action that is meant: by its name, in any spelling, or else by its position."""
    text = tree.text if isinstance(tree, syntax.Quoted) else tree.span.text
    without_latex = tree.head or text
    for typed in (text, without_latex):
        name = name_among(typed, actions)
        if name in actions:
            return name
    return _action_by_position(tree, text, symbol_key(without_latex), actions)


def _action_by_position(tree: syntax.Syntax, text: str, key: str, actions: Sequence[str]) -> str:
    """The action that a number stands for: 2 and ω₂ mean the second. `key` is the typed `text` in standard spelling.

    It raises InputError if the names of the actions are numbered in another way, as when the first is called w2.
    """
    no_such_action = tree.span.error(f"'{text}' is not one of the actions {', '.join(actions)}")
    position = re.fullmatch(_POSITION, key)
    if not position or int(position["number"]) > len(actions):
        raise no_such_action
    action = actions[int(position["number"]) - 1]
    if position["omega"] and re.fullmatch(r"(w|omega)\d+", symbol_key(action.casefold())):  # ω₂ is not w5
        raise no_such_action
    for name in actions:
        if name != action and re.fullmatch(rf"\D*{position['number']}", symbol_key(name)):
            raise tree.span.error(f"'{text}' has two readings, {name} by its number and {action} by its position")
    return action
