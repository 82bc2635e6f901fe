"""The spellings of one symbol: theta1, theta_1, θ₁ and \\theta_{1}."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from sympy import Symbol

from exactbayes.parsing.containers import in_order
from exactbayes.symbolic.printing.names import GREEK


@lru_cache(maxsize=1024)
def symbol_key(name: str) -> str:
    """The same text for all spellings of a name."""
    spelt = "".join(GREEK.get(letter, letter) for letter in unicodedata.normalize("NFKC", name) if letter not in "\\{}")
    return re.sub(r"(?<=[^\W\d])_(?=\d)|^var(?=(epsilon|theta|phi|rho)(?![a-z]))", "", spelt)


def is_letter(name: str) -> bool:
    """Whether the name is one Latin or Greek letter, with or without a subscript."""
    stem = re.split(r"[_\d]", symbol_key(name))[0]
    return len(stem) == 1 or stem in GREEK.values()


def as_names(given: str | Iterable[object], what: str = "names") -> list[str]:
    """The names in `a, b`, `["a", "b"]` or any container without labels."""
    if not isinstance(given, str):
        return [str(name).strip() for name in in_order(given, what)]
    listed = re.sub(r"^\s*\[(.*)\]\s*$", r"\1", given)
    return [name.strip().strip("'\"‘’“”") for name in re.split("[,，、]", listed.strip().rstrip(",，、"))]


def name_among(typed: str, names: Collection[str]) -> str:
    """The one name that this is, but for letter case, width and spelling (W1 and ω₁ are w1); or else itself."""

    def key(name: str) -> str:
        return symbol_key(name.casefold()).replace("omega", "w")

    alike = [] if typed in names else [name for name in names if key(name) == key(typed)]
    return alike[0] if len(alike) == 1 else typed


def unifying(symbols_in_order: Iterable[Symbol]) -> dict[Symbol, Symbol]:
    """The substitution that turns each later spelling into the first."""
    first: dict[str, Symbol] = {}
    chosen = {symbol: first.setdefault(symbol_key(symbol.name), symbol) for symbol in symbols_in_order}
    return {symbol: spelling for symbol, spelling in chosen.items() if symbol != spelling}
