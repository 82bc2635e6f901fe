"""Matching the labels of a caller's lists, such as the keys of a dict of priors, to classes and to features.

`Entries` are the values of a list with their labels, if it has any.
Labels are a *numbering* if they are 0, 1, ... or 1, 2, ..., in that order. `what` names a list in a message.
"""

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
    """The order of the classes, or of a mixture's components, into which each of the caller's lists is put.

    A label may be one of the `names` or one of the `aliases`. The aliases are a second set of names in the same order,
    such as the keys of a dict that gave the names.
    """

    names: tuple[str, ...]
    aliases: tuple[str, ...] = ()
    is_rearranged: bool = False  # the labels that fixed the order had to be sorted, as 2, 1 or w2, w1 are

    @classmethod
    def of(cls, entries: Entries, default_names: Sequence[str]) -> "Order":
        """The order that is fixed by one list, `entries`, for all the others to follow.

        It is the order of that list's labels, sorted if they are the `default_names` or a numbering in another order. A
        list without labels gives the default names.
        """
        if entries.labels is None:
            return cls(tuple(default_names))
        labels = _texts(entries.labels)
        if len(set(labels)) < len(labels):
            raise InputError(f"the labels {listed(labels)} are not all different; each entry needs its own")
        by_number = sorted(labels, key=lambda label: (len(_figures(label)), _figures(label)))
        if set(labels) == set(default_names):
            ordered = list(default_names)
        elif _is_numbering(by_number):
            ordered = by_number
        else:
            ordered = labels
        return cls(tuple(ordered), is_rearranged=ordered != labels)

    def arranged(self, entries: Entries, what: str) -> list[Any]:
        """The values of another list in this order. The caller checks their count."""
        if entries.labels is None:
            self._check_needs_no_labels(entries, what)
            return entries.values
        labels = _texts(entries.labels)
        for names in (self.names, self.aliases):
            values = _matched(entries.values, labels, names)
            if values is not None:
                return values
        if _is_numbering(labels) and not self.is_rearranged and not self._numbers_otherwise(labels):
            return entries.values
        raise InputError(
            f"{what}: the labels {listed(labels)} do not match {listed(self.names)}; "
            "give every list the same labels, or pass plain lists in one order"
        )

    def _check_needs_no_labels(self, entries: Entries, what: str) -> None:
        """Raise an InputError if a list without labels can be matched to the names in two ways."""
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

    def _numbers_otherwise(self, labels: Sequence[str]) -> bool:
        """Whether matching the labels 0, 1, ... or 1, 2, ... by position would contradict the numbers in the names.

        So it would for the labels 0, 1 with the names H1, H0, or with the names True, False.
        """
        numbers = [_number_in(name) for name in self.names]
        pairs = zip(map(_figures, labels), numbers, strict=False)
        if not any(label != number and label in numbers for label, number in pairs):
            return False
        return bool(set(labels) & set(self.names)) or not _is_numbering(numbers)

    def moves(self, entries: Entries) -> bool:
        """Whether `arranged` would change the order of these entries. They must be entries that it accepts."""
        indices = list(range(len(entries.values)))
        return self.arranged(replace(entries, values=indices), "a list") != indices


def counts_up(entries: Entries) -> bool:
    """Whether its labels are 0, 1, ... or 1, 2, ..., in that order."""
    return entries.labels is not None and _is_numbering(_texts(entries.labels))


def by_feature(given: Any, what: str) -> list[Any]:
    """The values of a list with one entry for each feature, in the order x1, x2, ... Labels must be those names."""
    entries = entries_of(given, what)
    if entries.labels is None or (entries.is_pandas and len(entries.values) == 1):
        return entries.values
    labels = _feature_keys(entries.labels)
    values = _matched(entries.values, labels, _features(labels))
    if values is None:
        raise _no_features(entries, what)
    return values


def in_feature_order(entries: Entries, what: str) -> list[Any]:
    """The values of a list whose labels, if it has any, are x1, x2, ... in that order; other labels are refused.

    The values are never reordered, since another axis of the same matrix may have no labels to reorder it by.
    """
    if entries.labels is None:
        return entries.values
    labels = _feature_keys(entries.labels)
    if labels != _features(labels):
        raise _no_features(entries, what)
    return entries.values


def _feature_keys(labels: Sequence[Any]) -> list[str]:
    """The labels in one spelling, so that X_1 and x₁ are both x1."""
    return [symbol_key(label).lower() for label in _texts(labels)]


def _features(labels: list[str]) -> list[str]:
    """The names of as many features as there are labels: x alone, or x1, x2, ..."""
    return labels if labels == ["x"] else [f"x{number}" for number in range(1, len(labels) + 1)]


def _no_features(entries: Entries, what: str) -> InputError:
    """The refusal of labels that are not those of the features."""
    return InputError(
        f"{what} has the labels {listed(entries.labels or ())}, but the features are x1, x2, ..., in that order; "
        f"label it so, or pass {entries.unlabelled} in the order of the features"
    )


def _matched(values: Sequence[Any], labels: Sequence[str], names: Sequence[str]) -> list[Any] | None:
    """The values in the order of the names; None unless the labels are just those names."""
    known = dict.fromkeys(names)
    table = {}
    for label, value in zip(labels, values, strict=True):
        name = name_among(label, known)
        if name not in known or name in table:
            return None
        table[name] = value
    return [table[name] for name in names] if len(table) == len(names) else None


def _texts(labels: Sequence[Any]) -> list[str]:
    """The labels as text, so that 1, 1.0 and "1" are one."""
    return [str(label).removesuffix(".0") if isinstance(label, Real) else str(label).strip() for label in labels]


def _figures(label: str) -> str:
    """The label, with 0 and 1 for False and True."""
    return _TRUTH_VALUES.get(label, label)


def _number_in(name: str) -> str:
    """The number that a name carries, as text: "1" for H1, class_1 and True. A name without one stays as it is."""
    numbered = re.fullmatch(r"[^\d+-]*(\d+)\D*", symbol_key(_figures(name)))
    return numbered[1] if numbered else name


def _is_numbering(labels: Sequence[str]) -> bool:
    """Whether the labels are 0, 1, ... or 1, 2, ..., in that order."""
    figures = list(map(_figures, labels))
    return any(figures == [str(first + index) for index in range(len(labels))] for first in (0, 1))
