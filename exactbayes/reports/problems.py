"""Displaying a problem: as typeset tables, which worked derivations use too, and as the Python call that makes it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from sympy import Expr, Symbol

from exactbayes.distributions.base import Distribution
from exactbayes.distributions.tables import Given, Unobserved
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.printing.forms import conditions_text, to_text
from exactbayes.symbolic.substitution import holds
from exactbayes.typesetting.blocks import Block, Document, Math, Paragraph, Prose, Table, Title
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import have_short_decimals, listing, notation, say, slashed

MOST_ROWS = 12  # of a table that is shown whole
_MOST_COLUMNS = 10  # of true classes
_MOST_PRUNED = 30  # assumptions that are tested for following from the others
_LONGEST_DISTRIBUTION = 300  # characters

Columns = dict[Prose, Callable[[int], Prose]]  # by its heading, the function from a class's index to a column's cell


class ShownClause(Protocol):
    """A clause of the user's rule: take the action where one of the conditions holds."""

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """The conditions, one of which must hold. `else` is one without relations."""

    @property
    def action(self) -> str:
        """The name of the action that the clause takes."""


class ShownProblem(Protocol):
    """The members of a `Problem` that are needed to display it, with the same meanings as in `Problem`.

    `names` are those of the classes, and `actions` adds any further ones, such as "reject". `rule` is the user's.
    """

    @property
    def title(self) -> str | None:
        """The problem's title."""

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the classes."""

    @property
    def actions(self) -> tuple[str, ...]:
        """The names of the actions."""

    @property
    def priors(self) -> tuple[Expr, ...]:
        """The prior of each class."""

    @property
    def stated_likelihoods(self) -> tuple[Distribution, ...]:
        """The likelihoods as given, before any reduction to a statistic."""

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        """The parameters that have no value."""

    @property
    def assumptions(self) -> Assumptions:
        """What is assumed of the symbols."""

    @property
    def loss(self) -> Sequence[Sequence[Expr]] | None:
        """The loss matrix, with a row for each action, if one was given."""

    @property
    def reject(self) -> Expr | None:
        """The cost of rejecting, if that is an action."""

    @property
    def has_loss(self) -> bool:
        """Whether there is a loss matrix or a reject option."""

    @property
    def rule(self) -> Sequence[ShownClause]:
        """The clauses of the user's own rule."""

    def loss_of(self, action: int, true_class: int) -> Expr:
        """The loss of the action when the class is true."""


def problem_document(problem: ShownProblem) -> Document:
    """The title, the classes, the ranges of the symbols, the loss and the rule."""
    blocks: list[Block] = [Title(problem.title)] if problem.title else []
    blocks.append(class_table(problem, likelihood_column(problem.stated_likelihoods)))
    if sentence := assumptions_sentence(problem):
        blocks.append(Paragraph(sentence))
    if problem.has_loss:
        blocks += [Paragraph("The loss:"), loss_table(problem)]
    if problem.rule:
        blocks += [Paragraph("The rule:"), rule_table(problem)]
    return Document(tuple(blocks))


def omega(true_class: int) -> Math:
    """The letter of a class: ω₁ for the index 0."""
    return notation(f"ω_{{{true_class + 1}}}")


def abridged_rows(
    count: int, row: Callable[[int], tuple[Prose, ...]], kept: Iterable[int] = ()
) -> tuple[tuple[Prose, ...], ...]:
    """The rows row(0), ..., row(count - 1) of a table, shortened if there are more than `MOST_ROWS`.

    Then only the first four, the last two and those whose indices are in `kept` stay, and dots stand for the rest.
    """
    indices = range(count) if count <= MOST_ROWS else sorted({0, 1, 2, 3, count - 2, count - 1, *kept})
    rows: list[tuple[Prose, ...]] = []
    previous = -1
    for index in indices:
        cells = row(index)
        if index > previous + 1:
            rows.append((notation("⋮"),) * len(cells))
        rows.append(cells)
        previous = index
    return tuple(rows)


def number_column(values: Sequence[Expr]) -> Callable[[int], Math]:
    """A function from an index to the cell of that value: decimals if all are short, and otherwise fractions as 1/3."""
    decimals = have_short_decimals(values)
    return lambda index: slashed(values[index], decimals=decimals)


def class_table(problem: ShownProblem, columns: Columns, with_priors: bool = True) -> Table:
    """A row for each class: its letter, its name if the user gave one, its prior, and the further columns."""
    every: Columns = {"class": omega}
    if has_given_names(problem):
        every["name"] = problem.names.__getitem__
    if with_priors:
        every[say("prior $π_i$")] = number_column(problem.priors)
    every |= columns

    def row(index: int) -> tuple[Prose, ...]:
        return tuple(cell(index) for cell in every.values())

    return Table(tuple(every), abridged_rows(len(problem.names), row))


def has_given_names(problem: ShownProblem) -> bool:
    """Whether the classes have other names than w1, w2, ..."""
    return any(name != f"w{number}" for number, name in enumerate(problem.names, 1))


def likelihood_column(likelihoods: Sequence[Distribution]) -> Columns:
    """The column of the classes' distributions, or of their likelihoods if those are given as numbers.

    There is no column if nothing is observed.
    """

    def cell(index: int) -> Prose:
        whole = likelihoods[index].formatted()
        return whole if len(whole.text) <= _LONGEST_DISTRIBUTION else f"{type(likelihoods[index]).__name__}(…)"

    if isinstance(likelihoods[0], Unobserved):
        return {}
    return {"likelihood" if isinstance(likelihoods[0], Given) else "distribution": cell}


def action_label(problem: ShownProblem, action: int) -> Prose:
    """The letter of an action and what it does, such as "α₁: decide ω₁"."""
    alpha = notation(f"α_{{{action + 1}}}")
    if action < len(problem.names):
        return say("{}: decide {}", alpha, omega(action))
    return (alpha, ": reject") if problem.actions[action] == "reject" else (alpha,)


def action_table(problem: ShownProblem, cell: Callable[[int, int], Prose]) -> Table:
    """A row for each action and a column for each true class, which are labelled since books differ on that."""
    classes = range(min(len(problem.names), _MOST_COLUMNS))
    dots = [notation("…")] if len(problem.names) > _MOST_COLUMNS else []

    def row(action: int) -> tuple[Prose, ...]:
        return action_label(problem, action), *(cell(action, true_class) for true_class in classes), *dots

    header: tuple[Prose, ...] = ("action", *(say("true {}", omega(true_class)) for true_class in classes), *dots)
    return Table(header, abridged_rows(len(problem.actions), row))


def loss_table(problem: ShownProblem) -> Table:
    """The loss of each action given each true class."""

    def cell(action: int, true_class: int) -> Math:
        loss = problem.loss_of(action, true_class)
        return slashed(loss, decimals=have_short_decimals([loss]))

    return action_table(problem, cell)


def rule_table(problem: ShownProblem) -> Table:
    """A row for each clause of the user's rule."""

    def row(clause: ShownClause) -> tuple[Prose, ...]:
        action = problem.actions.index(clause.action)
        condition = conditions_math(clause.conditions) if all(clause.conditions) else "otherwise"
        decision = omega(action) if action < len(problem.names) else clause.action
        return condition, decision

    return Table(("condition", "decision"), tuple(map(row, problem.rule)))


def assumptions_sentence(problem: ShownProblem) -> Prose:
    """The ranges of the symbols, such as "It is assumed that 0 < a < b < 1."; or nothing if there are none."""
    chains = _chained(_without_implied(problem.assumptions))
    bounds = [conditions_math((_symbol_first(chain),)) for chain in chains]
    return say("It is assumed that {}.", listing(bounds)) if bounds else ()


def _without_implied(assumptions: Assumptions) -> list[Relation]:
    """The assumed relations, without those that follow from the others. The longest are tried for removal first."""
    kept = list(assumptions.relations)
    longest_first = sorted(kept, key=lambda relation: -relation.left.count_ops() - relation.right.count_ops())
    for relation in longest_first[:_MOST_PRUNED]:
        others = [other for other in kept if other != relation]
        with assuming(Assumptions.of(others, assumptions.whole)):
            if holds(relation):
                kept.remove(relation)
    return kept


def _chained(relations: Sequence[Relation]) -> list[list[Relation]]:
    """The relations joined at their shared symbols, as 0 < a and a < b are in 0 < a < b."""
    chains = [[relation] for relation in relations]
    for relation in relations:
        chain = next(chain for chain in chains if relation in chain)
        if relation is not chain[0] or not relation.left.is_Symbol:
            continue
        leading = next((other for other in chains if other is not chain and other[-1].right == relation.left), None)
        if leading:
            leading += chain
            chains.remove(chain)
    return chains


def _symbol_first(chain: list[Relation]) -> tuple[Relation, ...]:
    """The chain of inequalities for printing: a single one is turned to σ > 0 from 0 < σ, and a longer one stays."""
    first, *others = chain
    if others or not first.left.is_number or first.operator[0] != "<":
        return tuple(chain)
    return (Relation(first.right, first.operator.replace("<", ">"), first.left),)


def problem_call(problem: ShownProblem, assume: Sequence[Relation]) -> str:
    """The call of `Problem` that makes the problem, given the relations that the user assumed."""
    arguments = {"priors": _list_text(list(map(_number_text, problem.priors[: MOST_ROWS + 1])))}
    if not isinstance(problem.stated_likelihoods[0], Unobserved):
        arguments["likelihoods"] = _list_text(problem.stated_likelihoods)
    if has_given_names(problem):
        arguments["names"] = _list_text(problem.names)
    if assume:
        arguments["assume"] = _list_text(list(map(to_text, assume)))
    if problem.loss:
        arguments["loss"] = repr(";".join(",".join(map(_number_text, row)) for row in problem.loss))
    if problem.reject is not None:
        arguments["reject"] = repr(_number_text(problem.reject))
    if problem.rule:
        arguments["rule"] = _list_text(list(map(_clause_text, problem.rule)))
    if problem.title:
        arguments["title"] = repr(problem.title)
    return f"Problem({', '.join(f'{name}={text}' for name, text in arguments.items())})"


def _list_text(items: Sequence[object]) -> str:
    """A Python list of the items' texts, with dots in place of all but the first few."""
    texts = [repr(str(item)) for item in items[:MOST_ROWS]]
    if len(items) > MOST_ROWS:
        texts.append("...")
    return f"[{', '.join(texts)}]"


def _number_text(value: Expr) -> str:
    """A formula as one would type it; a fraction as its decimal, if that ends."""
    return to_text(value, decimals=bool(value.is_Rational))


def _clause_text(clause: ShownClause) -> str:
    """A clause as one would type it, such as "x < 1: w1"."""
    condition = conditions_text(clause.conditions) if all(clause.conditions) else "else"
    return f"{condition}: {clause.action}"
