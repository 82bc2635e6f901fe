"""The lists that have an entry for each class, brought into one order."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.containers import Entries, entries_of, is_container
from exactbayes.parsing.labels import Order, counts_up
from exactbayes.parsing.lists import as_entries, as_rows
from exactbayes.parsing.names import as_names


@dataclass(frozen=True)
class Classes:
    """The entries are as they were given. `loss` has a row for each action."""

    names: tuple[str, ...]
    shares: list[Any] | None
    likelihoods: list[Any] | None
    loss: list[list[Any]] | None


def read_classes(names: Any, likelihoods: Any, shares: Any, loss: Any, *, are_weights: bool) -> Classes:
    """`shares` are the priors or the weights. Labels, such as the keys of a dict, are matched to the classes."""
    if likelihoods is not None and not is_container(likelihoods):
        raise InputError("likelihoods must be a list, with one distribution for each class")
    kind = "weights" if are_weights else "priors"
    lists: dict[str, Entries] = {}  # the first one leads
    if names is not None:
        lists["names"] = _names(names)
    if likelihoods is not None and (entries := entries_of(likelihoods, "likelihoods")).values:
        lists["likelihoods"] = entries
    if shares is not None:
        lists[kind] = as_entries(shares, kind)
    count = _class_count({what: lists[what] for what in ("likelihoods", kind, "names") if what in lists})
    order = _order(lists, kind, count)
    arranged = {what: order.arranged(entries, what) for what, entries in lists.items() if what != "names"}
    rows = None if loss is None else _loss_matrix(loss, order)
    return Classes(order.names, arranged.get(kind), arranged.get("likelihoods"), rows)


def _names(given: Any) -> Entries:
    """A column of a DataFrame keeps its index, which the other columns share."""
    if isinstance(given, str):
        return Entries(as_names(given))
    entries = entries_of(given, "names")
    is_text = all(isinstance(name, str) for name in entries.values)
    if entries.labels is not None and (isinstance(given, Mapping) or not is_text):
        raise InputError("names could be the labels or the values of this table; pass a list of those you mean")
    return entries


def _order(lists: dict[str, Entries], kind: str, count: int) -> Order:
    """The names give it, or else the likelihoods.

    Labelled priors cannot name unlabelled likelihoods: those of `value_counts` come in an order that nobody chose.
    """
    leader = next(iter(lists.values()))
    if "names" not in lists and leader.labels is None and kind in lists and counts_up(lists[kind]):
        leader = lists[kind]
    order = Order.of(leader, [f"w{number}" for number in range(1, count + 1)])
    if "names" in lists:
        names = as_names(order.arranged(leader, "names"))
        order = replace(order, names=tuple(names), aliases=() if leader.labels is None else order.names)
    for name, uses in Counter(order.names).items():
        if not name or uses > 1:
            raise InputError(
                f"the class name '{name}' is {'used twice' if name else 'empty'}; each class needs its own"
            )
    return order


def _class_count(lists: dict[str, Entries]) -> int:
    counts = {name: len(entries.values) for name, entries in lists.items()}
    if not any(counts.values()):
        raise InputError("the problem has no classes; give a file, likelihoods (-l), coins (--theta) or priors")
    if len(set(counts.values())) > 1:
        listed = " but ".join(f"{count} {name if count != 1 else name[:-1]}" for name, count in counts.items())
        raise InputError(f"there are {listed}; give one for each class, and write a decimal point, not a comma")
    (count,) = set(counts.values())
    if count > limits.CLASSES:
        raise LimitError(f"{count} classes is past the limit of {limits.CLASSES}; merge some into mixtures")
    return count


def _loss_matrix(given: Any, order: Order) -> list[list[Any]]:
    rows, classes = as_rows(given, "the loss"), len(order.names)
    if len(rows.values) < classes or any(len(row.values) != classes for row in rows.values):
        shape = ", ".join(str(len(row.values)) for row in rows.values)
        raise InputError(
            f"the loss has rows of {shape} entries; it needs a column for each of the {classes} classes "
            f"and a row for each action, {classes} or more, as in '0,6;1,0'"
        )
    further = further_actions(classes, len(rows.values))
    actions = replace(order, names=(*order.names, *further), aliases=(*order.aliases, *further))
    columns = [order.arranged(row, "the columns of the loss") for row in rows.values]
    matrix = actions.arranged(replace(rows, values=columns), "the rows of the loss")
    axes = [(rows, actions), *((row, order) for row in rows.values)]
    if any(axis.labels is None for axis, _ in axes) and any(own.moves(axis) for axis, own in axes):
        raise InputError(
            "the loss has labels in another order than the classes, so its unlabelled side is read in two ways; "
            "label both its rows and its columns"
        )
    return matrix


def further_actions(classes: int, rows: int) -> tuple[str, ...]:
    """The names of the loss's rows that decide for no class."""
    return tuple(f"a{row}" for row in range(classes + 1, rows + 1))
