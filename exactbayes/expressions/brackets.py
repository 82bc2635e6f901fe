"""What a grammar cannot see: which bars open, and which names before a bracket are called."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.expressions.functions import BUILT_IN
from exactbayes.expressions.names import is_letter, symbol_key
from exactbayes.expressions.syntax import Place
from exactbayes.expressions.tokens import Token

Callables = Collection[str] | Callable[[str], bool]

_CLOSERS = dict(zip("([{|⌊⌈", ")]}|⌋⌉", strict=True))
_ENDS_OPERAND = {"NUMBER", "NAME", "CLOSE", "BANG"}
_STARTS_OPERAND = {"NUMBER", "NAME", "OPEN", "PREFIX", "FRACTION"}
# Functions that exactbayes lacks, which must not pass for symbols.
_LACKING = {
    *(f"{arc}{name}{h}" for arc in ("", "a", "arc") for name in ("sin", "cos", "tan", "cot") for h in ("", "h")),
    *("sec", "csc", "lg", "log2", "log10", "log1p", "cbrt", "sign", "sgn", "round", "logit", "sigmoid", "det", "mod"),
}


@dataclass
class _Bracket:
    opener: Token
    name: Token | None  # the name just before it
    has_arguments: bool = False  # it holds a comma or a keyword


def too_deep(place: Place) -> LimitError:
    return LimitError(f"brackets and operators nest deeper than the limit of {limits.NESTING} ({place})")


def paired(tokens: Iterable[Token], callables: Callables) -> list[Token]:
    """The tokens with their final types, once every bracket has found its partner."""
    done: list[Token] = []
    brackets: list[_Bracket] = []
    closed = None
    for token in tokens:
        last = done[-1] if done else Token("START", "", token.place)
        if token.type == "BAR":
            closes = brackets and brackets[-1].opener.text == "|" and last.type in _ENDS_OPERAND
            token.type = "CLOSE" if closes else "OPEN"
        if last.type == "NAME" and token.type in _STARTS_OPERAND and (token.type != "OPEN" or token.text in "|⌊⌈"):
            _settle_bare(last)
        if token.type == "OPEN":
            if last.type == "CLOSE" and closed and closed.name and closed.name.type == "INDEXED":
                token.type = "APPLY" if token.text == "(" and _touch(last, token) else "OPEN"
            brackets.append(_Bracket(token, last if last.type == "NAME" and token.text in "([{" else None))
            if len(brackets) > limits.NESTING:
                raise too_deep(token.place)
        elif token.type == "CLOSE":
            if not brackets or _CLOSERS[brackets[-1].opener.text] != token.text:
                raise token.place.error(f"'{token.place.text}' has no matching opening bracket")
            closed = brackets.pop()
            if closed.name:
                _settle_name(closed.name, closed, callables)
        elif brackets and (token.type == "_COMMA" or token.text == "="):
            brackets[-1].has_arguments = True
        done.append(token)
    if brackets:
        place = brackets[-1].opener.place
        raise place.error(f"'{place.text}' is never closed")
    return done


def _touch(first: Token, second: Token) -> bool:
    return first.place.end >= second.place.start


def _settle_bare(name: Token) -> None:
    """`ln 2` is a function and its argument, but `Q x` is a product."""
    if name.text in BUILT_IN and not is_letter(name.text):
        name.type = "PREFIX"
    elif name.text in _LACKING:
        raise _unknown(name, ())


def _settle_name(name: Token, bracket: _Bracket, callables: Callables) -> None:
    key, is_round = symbol_key(name.text), bracket.opener.text == "("
    if key in BUILT_IN and (is_round or not is_letter(key) or key == "Phi"):
        name.type, name.text = "FUNCTION", key
    elif bracket.opener.text == "[" and _touch(name, bracket.opener):
        name.type = "INDEXED"
    elif is_round and _is_callable(key, bracket.has_arguments, callables):
        name.type, name.text = "FUNCTION", key
    elif is_round and (bracket.has_arguments or _looks_called(name, bracket, callables)):
        raise _unknown(name, callables)


def _is_callable(name: str, has_arguments: bool, callables: Callables) -> bool:
    """In another letter case, a letter needs a comma: n(0, 1) and beta(2, 3) are calls, but n(1-p) is a product."""
    if callable(callables):
        return callables(name)
    if name in callables:
        return True
    return (has_arguments or not is_letter(name)) and name.lower() in map(str.lower, callables)


def _looks_called(name: Token, bracket: _Bracket, callables: Callables) -> bool:
    if name.text.lower() in _LACKING:
        return True
    if is_letter(name.text) or not _touch(name, bracket.opener):
        return False
    return not name.text[0].islower() or _nearest(name.text, callables, 0.75) is not None


def _nearest(name: str, callables: Callables, cutoff: float) -> str | None:
    known = {other.lower(): other for other in (*BUILT_IN, *(() if callable(callables) else callables))}
    return next((known[match] for match in get_close_matches(name[:50].lower(), known, 1, cutoff)), None)


def _unknown(name: Token, callables: Callables) -> InputError:
    nearest = None if name.text.lower() in _LACKING else _nearest(name.text, callables, 0.6)
    remedy = f"did you mean {nearest}?" if nearest else "for a product, write * after it"
    return name.place.error(f"no function or family is called '{name.text[:50]}'; {remedy}")
