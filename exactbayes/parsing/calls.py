"""Whether a name before a bracket is called, indexed or multiplied."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from difflib import get_close_matches

from exactbayes.errors import InputError
from exactbayes.parsing.functions import BUILT_IN, CONSTANTS
from exactbayes.parsing.names import is_letter, symbol_key
from exactbayes.parsing.tokens import Token

Callables = Collection[str] | Callable[[str], bool]

# Functions that exactbayes lacks, which must not pass for symbols.
_LACKING = {
    *(f"{arc}{name}{h}" for arc in ("", "a", "arc") for name in ("sin", "cos", "tan", "cot") for h in ("", "h")),
    *("sec", "csc", "lg", "log1p", "cbrt", "sign", "sgn", "round", "logit", "sigmoid", "det", "mod", "sum", "prod"),
}
# What a Greek letter, as opposed to its spelt name, stands for with one argument and with more.
_GREEK_FUNCTIONS = {
    ("Phi", False): "Phi",
    ("Gamma", False): "gamma",
    ("Gamma", True): "uppergamma",
    ("gamma", True): "lowergamma",
    ("psi", False): "digamma",
}


@dataclass
class Bracket:
    opener: Token
    name: Token | None  # the name just before it
    has_arguments: bool = False  # it holds a comma or a keyword
    has_sum: bool = False


def is_known(name: str, callables: Callables) -> bool:
    """Whether the name has a meaning before any problem is stated."""
    is_built_in = name in BUILT_IN or name in CONSTANTS or name in _LACKING
    return is_built_in or is_letter(name) or _is_callable(name, True, callables)


def is_function_name(key: str) -> bool:
    """Whether a name with this key may be a function of one argument."""
    return key in BUILT_IN or (key, False) in _GREEK_FUNCTIONS


def settle_bare(name: Token) -> None:
    """For a name directly before an operand: `ln 2` is a function and its argument, but `Q x` is a product."""
    if name.text in BUILT_IN and not is_letter(name.text):
        name.type = "PREFIX"
    elif name.text in _LACKING:
        raise _unknown(name, ())


def settle(name: Token, bracket: Bracket, callables: Callables) -> None:
    """Give the name before the bracket its type."""
    key, opener = symbol_key(name.text), bracket.opener
    if function := _function(name, bracket, callables):
        name.type, name.text = "FUNCTION", function
    elif key.lower() in _LACKING:
        raise _unknown(name, ())
    elif opener.text == "[" and name.span.touches(opener.span) and not (is_letter(key) and bracket.has_sum):
        name.type = "INDEXED"
    elif opener.text == "(" and (bracket.has_arguments or _looks_called(name, opener, callables)):
        raise _unknown(name, callables)


def _function(name: Token, bracket: Bracket, callables: Callables) -> str | None:
    key, typed = symbol_key(name.text), name.span.text
    is_greek = is_letter(key) and len(key) > 1 and (len(typed) == 1 or typed == f"\\{key}")
    if bracket.opener.text != "(" and is_letter(key) and key not in ("Phi", "Q"):
        return None
    if key in BUILT_IN and not is_greek:
        return key
    may_be_callable = bracket.opener.text == "(" and (bracket.has_arguments or not is_greek)
    if may_be_callable and _is_callable(key, bracket.has_arguments, callables):
        return key
    is_apart = key == "psi" and not name.span.touches(bracket.opener.span)
    return _GREEK_FUNCTIONS.get((key, bracket.has_arguments)) if is_greek and not is_apart else None


def _is_callable(name: str, has_arguments: bool, callables: Callables) -> bool:
    """In another letter case, a letter needs a comma: n(0, 1) and beta(2, 3) are calls, but n(1-p) is a product."""
    if callable(callables):
        return callables(name)
    if name in callables:
        return True
    return (has_arguments or not is_letter(name)) and name.lower() in map(str.lower, callables)


def _looks_called(name: Token, opener: Token, callables: Callables) -> bool:
    if name.span.text.startswith(r"\operatorname"):
        return True
    if is_letter(name.text) or not name.span.touches(opener.span):
        return False
    return name.text[0].isupper() or name.text[0] == "_" or _nearest(name.text, callables, 0.75) is not None


def _nearest(name: str, callables: Callables, cutoff: float) -> str | None:
    known = {other.lower(): other for other in (*BUILT_IN, *(() if callable(callables) else callables))}
    return next((known[match] for match in get_close_matches(name[:50].lower(), known, 1, cutoff)), None)


def _unknown(name: Token, callables: Callables) -> InputError:
    typed = name.text.lower()
    abbreviated = [] if callable(callables) else [other for other in callables if other.lower().startswith(typed)]
    nearest = None if typed in _LACKING else " or ".join(abbreviated) or _nearest(name.text, callables, 0.6)
    remedy = f"did you mean {nearest}?" if nearest else "for a product, write * after it"
    return name.span.error(f"no function or family is called '{name.text[:50]}'; {remedy}")
