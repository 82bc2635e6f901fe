"""A problem as typeset tables, which derivations share, and as the call that makes it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sympy import Expr

from exactbayes.decisions.clauses import Clause
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Distribution, Kind
from exactbayes.distributions.formatting import spelt
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.printing.forms import conditions_text, to_text
from exactbayes.symbolic.substitution import holds
from exactbayes.typesetting.blocks import (
    Block,
    Document,
    Math,
    Paragraph,
    Prose,
    Table,
    Title,
)
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import end_soon, listing, notation, say, slashed

MOST_ROWS = 12  # of a table that is shown whole
_MOST_PRUNED = 30  # bounds that are tried against the others
_MOST_COLUMNS = 10
_LONGEST_SPELLING = 300  # characters


def omega(place: int) -> Math:
    return notation(f"ω_{{{place + 1}}}")


def abridged(count: int, row: Callable[[int], tuple[Prose, ...]], kept: Iterable[int] = ()) -> tuple[Any, ...]:
    """The rows of a table. Of many, the first and the last few stay with those `kept`, and dots stand for the rest."""
    places = range(count) if count <= MOST_ROWS else sorted({0, 1, 2, 3, count - 2, count - 1, *kept})
    rows: list[tuple[Prose, ...]] = []
    for previous, place in zip([-1, *places], places, strict=False):
        cells = row(place)
        rows += [(notation("⋮"),) * len(cells)] * (place > previous + 1) + [cells]
    return tuple(rows)


def numbers(values: Sequence[Expr]) -> Callable[[int], Math]:
    """Each value by its place, low enough for a row: as decimals if they all end soon, and otherwise with a slash."""
    decimals = end_soon(values)
    return lambda place: slashed(values[place], decimals=decimals)


def class_table(problem: Problem, columns: dict[Prose, Callable[[int], Prose]], with_priors: bool = True) -> Table:
    """A row for each class: its name if it has one of its own, its prior, and the further columns."""
    every: dict[Prose, Callable[[int], Prose]] = {"class": omega}
    if has_own_names(problem):
        every["name"] = problem.names.__getitem__
    if with_priors:
        every[say("prior $π_i$")] = numbers(problem.priors)
    every |= columns
    return Table(tuple(every), abridged(len(problem.names), lambda place: tuple(f(place) for f in every.values())))


def has_own_names(problem: Problem) -> bool:
    return any(name != f"w{number}" for number, name in enumerate(problem.names, 1))


def likelihood_column(likelihoods: Sequence[Distribution]) -> dict[Prose, Callable[[int], Prose]]:
    def cell(place: int) -> Prose:
        whole = spelt(likelihoods[place])
        return whole if len(whole.text) <= _LONGEST_SPELLING else f"{type(likelihoods[place]).__name__}(…)"

    kind = likelihoods[0].kind
    return {} if kind is Kind.NOTHING else {"likelihood" if kind is Kind.GIVEN else "distribution": cell}


def action_label(problem: Problem, action: int) -> Prose:
    alpha = notation(f"α_{{{action + 1}}}")
    if action < len(problem.names):
        return say("{}: decide {}", alpha, omega(action))
    return alpha, ": reject" * (problem.actions[action] == "reject")


def action_table(problem: Problem, cell: Callable[[int, int], Prose]) -> Table:
    """A row for each action and a column for each true class, which are labelled since books differ on that."""
    classes = range(min(len(problem.names), _MOST_COLUMNS))
    more = (notation("…"),) * (len(problem.names) > _MOST_COLUMNS)
    return Table(
        ("action", *(say("true {}", omega(place)) for place in classes), *more),
        abridged(len(problem.actions), lambda a: (action_label(problem, a), *(cell(a, i) for i in classes), *more)),
    )


def loss_table(problem: Problem) -> Table:
    return action_table(problem, lambda action, place: numbers([problem.loss_of(action, place)])(0))


def rule_table(problem: Problem) -> Table:
    def row(clause: Clause) -> tuple[Prose, ...]:
        action = problem.actions.index(clause.action)
        decision = omega(action) if action < len(problem.names) else clause.action
        return conditions_math(clause.conditions) if all(clause.conditions) else "otherwise", decision

    return Table(("condition", "decision"), tuple(map(row, problem.rule)))


def assumed(problem: Problem) -> Prose:
    """The ranges of the symbols, without the bounds that follow from plainer ones."""
    kept = list(problem.assumptions.relations)
    for relation in sorted(kept, key=lambda each: -each.left.count_ops() - each.right.count_ops())[:_MOST_PRUNED]:
        with assuming(Assumptions.of([other for other in kept if other != relation], problem.assumptions.whole)):
            if holds(relation):
                kept.remove(relation)
    chains = [[relation] for relation in kept]
    for relation in kept:
        own = next(chain for chain in chains if relation in chain)
        before = (chain for chain in chains if chain is not own and chain[-1].right == relation.left)
        if relation is own[0] and relation.left.is_Symbol and (leading := next(before, None)):
            leading += own
            chains.remove(own)
    bounds = [conditions_math((_symbol_first(chain),)) for chain in chains]
    return say("It is assumed that {}.", listing(bounds)) if bounds else ()


def _symbol_first(chain: list[Relation]) -> tuple[Relation, ...]:
    """σ > 0 rather than 0 < σ."""
    first, *others = chain
    if others or not first.left.is_number or first.operator[0] != "<":
        return tuple(chain)
    return (Relation(first.right, first.operator.replace("<", ">"), first.left),)


def problem_document(problem: Problem) -> Document:
    blocks: list[Block] = [Title(problem.title)] if problem.title else []
    blocks.append(class_table(problem, likelihood_column(problem.stated_likelihoods)))
    if sentence := assumed(problem):
        blocks.append(Paragraph(sentence))
    if problem.has_loss:
        blocks += [Paragraph("The loss:"), loss_table(problem)]
    if problem.rule:
        blocks += [Paragraph("The rule:"), rule_table(problem)]
    return Document(tuple(blocks))


def problem_text(problem: Problem) -> str:
    """The call that makes the problem, with dots in place of many classes."""

    def listed(items: Sequence[Any], spell: Callable[[Any], str]) -> str:
        return (
            f"[{', '.join([*(repr(spell(item)) for item in items[:MOST_ROWS]), *['...'] * (len(items) > MOST_ROWS)])}]"
        )

    def number(value: Expr) -> str:
        return to_text(value, decimals=bool(value.is_Rational))

    def clause(each: Clause) -> str:
        return f"{conditions_text(each.conditions) if all(each.conditions) else 'else'}: {each.action}"

    arguments = {
        "priors": listed(problem.priors, number),
        "likelihoods": problem.kind is not Kind.NOTHING and listed(problem.stated_likelihoods, str),
        "names": has_own_names(problem) and listed(problem.names, str),
        "assume": problem.statement.assume
        and listed(problem.statement.substituted(problem.parameters).assume, to_text),
        "loss": problem.loss and repr(";".join(",".join(map(number, row)) for row in problem.loss)),
        "reject": problem.reject is not None and repr(number(problem.reject)),
        "rule": problem.rule and listed(problem.rule, clause),
        "title": problem.title and repr(problem.title),
    }
    return f"Problem({', '.join(f'{name}={text}' for name, text in arguments.items() if text)})"
