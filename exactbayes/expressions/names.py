"""The spellings of one symbol: theta1, theta_1, θ₁ and \\theta_{1}."""

import re
import unicodedata
from collections.abc import Iterable

from sympy import Symbol

from exactbayes.values.printing_names import GREEK


def symbol_key(name: str) -> str:
    """The same text for all spellings of a name."""
    spelt = "".join(GREEK.get(letter, letter) for letter in unicodedata.normalize("NFKC", name) if letter not in "\\{}")
    return re.sub(r"(?<=[^\W\d])_(?=\d)|^var(?=(epsilon|theta|phi|rho)(?![a-z]))", "", spelt)


def is_letter(name: str) -> bool:
    """Whether the name is one Latin or Greek letter, with or without a subscript."""
    stem = re.split(r"[_\d]", symbol_key(name))[0]
    return len(stem) == 1 or stem in GREEK.values()


def unifying(symbols_in_order: Iterable[Symbol]) -> dict[Symbol, Symbol]:
    """The substitution that turns each later spelling into the first."""
    first: dict[str, Symbol] = {}
    chosen = {symbol: first.setdefault(symbol_key(symbol.name), symbol) for symbol in symbols_in_order}
    return {symbol: spelling for symbol, spelling in chosen.items() if symbol != spelling}
