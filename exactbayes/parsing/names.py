"""The spellings of one symbol: theta1, theta_1, θ₁ and \\theta_{1}. They share a *key*, which is `theta1`."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from sympy import Symbol

from exactbayes.parsing.containers import in_order
from exactbayes.symbolic.printing.names import GREEK

# What a key leaves out: the underscore of theta_1, and the var of vartheta.
_NO_PART_OF_A_KEY = r"(?<=[^\W\d])_(?=\d)|^var(?=(epsilon|theta|phi|rho)(?![a-z]))"


@lru_cache(maxsize=1024)
def symbol_key(name: str) -> str:
    """The same text for all spellings of a name."""
    letters = (letter for letter in unicodedata.normalize("NFKC", name) if letter not in "\\{}")
    in_latin = "".join(GREEK.get(letter, letter) for letter in letters)
    return re.sub(_NO_PART_OF_A_KEY, "", in_latin)


def name_stem(name: str) -> str:
    """The key of a name without its subscript: `theta` for θ₁ and for theta_max."""
    return re.split(r"[_\d]", symbol_key(name))[0]


def is_letter(name: str) -> bool:
    """Whether the name is one Latin or Greek letter, with or without a subscript."""
    stem = name_stem(name)
    return len(stem) == 1 or stem in GREEK.values()


def as_names(given: str | Iterable[object], what: str = "names") -> list[str]:
    """The names in `a, b`, `["a", "b"]` or any container without labels."""
    if not isinstance(given, str):
        return [str(name).strip() for name in in_order(given, what)]
    unbracketed = re.sub(r"^\s*\[(.*)\]\s*$", r"\1", given)
    names = re.split("[,，、]", unbracketed.strip().rstrip(",，、"))
    return [name.strip().strip("'\"‘’“”") for name in names]


def name_among(typed: str, names: Collection[str]) -> str:
    """The one of `names` that the user means by `typed`, ignoring letter case, full-width forms and spelling.

    So W1 and ω₁ are both w1. If no name matches, or several do, the result is `typed` itself.
    """
    if typed in names:
        return typed
    alike = [name for name in names if _loose_key(name) == _loose_key(typed)]
    return alike[0] if len(alike) == 1 else typed


def _loose_key(name: str) -> str:
    """The key in small letters, with ω taken for the w that it looks like."""
    return symbol_key(name.casefold()).replace("omega", "w")


def unifying(symbols_in_order: Iterable[Symbol]) -> dict[Symbol, Symbol]:
    """The substitution that turns each later spelling of a symbol into the first."""
    first_by_key: dict[str, Symbol] = {}
    substitution = {}
    for symbol in symbols_in_order:
        first = first_by_key.setdefault(symbol_key(symbol.name), symbol)
        if symbol != first:
            substitution[symbol] = first
    return substitution
