"""Matching the labels of a caller's lists to classes and to features."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from exactbayes.errors import InputError
from exactbayes.parsing.containers import Entries, entries_of, listed
from exactbayes.parsing.names import name_among, symbol_key

_TRUTH_VALUES = {"False": "0", "True": "1"}


@dataclass(frozen=True)
class Order:
    """The order of the classes, or of a mixture's parts. A label may be one of the `names` or one of the `aliases`."""

    names: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    is_rearranged: bool = False  # its labels were numbers out of order

    @classmethod
    def of(cls, entries: Entries, default_names: Sequence[str]) -> "Order":
        """That of the list which leads. Labels that number the entries give their order."""
        if entries.labels is None:
            return cls(tuple(default_names))
        labels = _texts(entries.labels)
        if len(set(labels)) < len(labels):
            raise InputError(f"the labels {listed(labels)} are not all different; each entry needs its own")
        if set(labels) == set(default_names):
            ordered = list(default_names)
        else:
            ordered = sorted(labels, key=lambda label: (len(_figures(label)), _figures(label)))
            ordered = ordered if _is_numbering(ordered) else labels
        return cls(tuple(ordered), is_rearranged=ordered != labels)

    def arranged(self, entries: Entries, what: str) -> list[Any]:
        """The values in this order. Whoever calls checks their count."""
        if entries.labels is None:
            index = list(map(str, range(len(self.names))))
            if entries.is_pandas and list(self.names) != index and set(self.names) == set(index):
                raise InputError(
                    f"{what}: beside the names {listed(self.names)}, the index {listed(index)} is read in two ways; "
                    "pass its .to_dict() to go by the index, or its .to_numpy() to go by the order"
                )
            if self.is_rearranged:
                raise InputError(
                    f"{what} without labels, beside labels that are out of order, can be read in two ways; "
                    f"label every list, or put the labels in the order {listed(self.aliases or self.names)}"
                )
            return entries.values
        labels = _texts(entries.labels)
        for names in (self.names, self.aliases):
            if (values := _matched(entries.values, labels, names)) is not None:
                return values
        # Numbers go by position, unless the names are numbered in another order, as H1, H0 and True, False are.
        numbers = [_number_in(name) for name in self.names]
        pairs = zip(map(_figures, labels), numbers, strict=False)
        is_elsewhere = any(label != number and label in numbers for label, number in pairs)
        is_elsewhere = is_elsewhere and (bool(set(labels) & set(self.names)) or not _is_numbering(numbers))
        if _is_numbering(labels) and not is_elsewhere and not self.is_rearranged:
            return entries.values
        raise InputError(
            f"{what}: the labels {listed(labels)} do not match {listed(self.names)}; "
            "give every list the same labels, or pass plain lists in one order"
        )

    def moves(self, entries: Entries) -> bool:
        """Whether these entries, which can be arranged, are in another order."""
        places = list(range(len(entries.values)))
        return self.arranged(replace(entries, values=places), "a list") != places


def counts_up(entries: Entries) -> bool:
    """Whether its labels are 0, 1, ... or 1, 2, ..., in that order."""
    return entries.labels is not None and _is_numbering(_texts(entries.labels))


def by_feature(given: Any, what: str) -> list[Any]:
    """The entries in the order of the features, whose only names are x1, x2, ..."""
    entries = entries_of(given, what)
    if entries.labels is None or (entries.is_pandas and len(entries.values) == 1):
        return entries.values
    labels = _feature_keys(entries.labels)
    if (values := _matched(entries.values, labels, _features(labels))) is None:
        raise _no_features(entries, what)
    return values


def in_feature_order(entries: Entries, what: str) -> list[Any]:
    """For an axis that must not move, since others without labels may be in its order."""
    if entries.labels is not None and (labels := _feature_keys(entries.labels)) != _features(labels):
        raise _no_features(entries, what)
    return entries.values


def _feature_keys(labels: Sequence[Any]) -> list[str]:
    return [symbol_key(label).lower() for label in _texts(labels)]


def _features(labels: list[str]) -> list[str]:
    return labels if labels == ["x"] else [f"x{number}" for number in range(1, len(labels) + 1)]


def _no_features(entries: Entries, what: str) -> InputError:
    return InputError(
        f"{what} has the labels {listed(entries.labels or ())}, but the features are x1, x2, ..., in that order; "
        f"label it so, or pass {entries.unlabelled} in the order of the features"
    )


def _matched(values: Sequence[Any], labels: Sequence[str], names: Sequence[str]) -> list[Any] | None:
    """The values in the order of the names, if those are just the labels."""
    known = dict.fromkeys(names)
    table = {}
    for label, value in zip(labels, values, strict=True):
        name = name_among(label, known)
        if name not in known or name in table:
            return None
        table[name] = value
    return [table[name] for name in names] if len(table) == len(names) else None


def _texts(labels: Sequence[Any]) -> list[str]:
    """The labels 1, 1.0 and "1" are one."""
    return [str(label).removesuffix(".0") if isinstance(label, Real) else str(label).strip() for label in labels]


def _figures(label: str) -> str:
    return _TRUTH_VALUES.get(label, label)


def _number_in(name: str) -> str:
    """The 1 of H1, of class_1 and of True. A name without a number stays as it is."""
    found = re.fullmatch(r"[^\d+-]*(\d+)\D*", symbol_key(_figures(name)))
    return found[1] if found else name


def _is_numbering(labels: Sequence[str]) -> bool:
    figures = list(map(_figures, labels))
    return any(figures == [str(first + place) for place in range(len(labels))] for first in (0, 1))
