"""Pairing the brackets, which settles what a grammar cannot see: which bars open, and which names are called."""

from collections.abc import Iterable

from exactbayes import limits
from exactbayes.errors import LimitError
from exactbayes.parsing.calls import Bracket, Callables, settle, settle_bare
from exactbayes.parsing.syntax import TextSpan
from exactbayes.parsing.tokens import Token

_CLOSERS = dict(zip("([{|⌊⌈", ")]}|⌋⌉", strict=True))
_ENDS_OPERAND = {"NUMBER", "NAME", "CLOSE", "BANG"}
_STARTS_OPERAND = {"NUMBER", "NAME", "OPEN", "PREFIX", "FRACTION"}


def too_deep(span: TextSpan) -> LimitError:
    return LimitError(f"brackets and operators nest deeper than the limit of {limits.NESTING} ({span})")


def paired(tokens: Iterable[Token], callables: Callables) -> list[Token]:
    """The tokens with their final types, once every bracket has found its partner."""
    done: list[Token] = []
    brackets: list[Bracket] = []
    after_index = False
    for token in tokens:
        last = done[-1] if done else Token("START", "", token.span)
        if token.type == "BAR":
            closes = brackets and brackets[-1].opener.text == "|" and last.type in _ENDS_OPERAND
            token.type = "CLOSE" if closes else "OPEN"
        may_call = token.type == "OPEN" and token.text in "([{"
        if last.type == "NAME" and token.type in _STARTS_OPERAND and not may_call:
            settle_bare(last)
        elif last.type == "PREFIX" and may_call:
            last.type = "FUNCTION"
        elif after_index and token.text == "(" and last.span.touches(token.span):
            token.type = "APPLY"
        after_index = False
        if token.type in ("OPEN", "APPLY"):
            brackets.append(Bracket(token, last if last.type == "NAME" and may_call else None))
            if len(brackets) > limits.NESTING:
                raise too_deep(token.span)
        elif token.type == "CLOSE":
            if not brackets or _CLOSERS[brackets[-1].opener.text] != token.text:
                raise token.span.error(f"'{token.span.text}' has no matching opening bracket")
            if last.type == "_COMMA":  # a trailing comma
                done.pop()
            if name := (closed := brackets.pop()).name:
                settle(name, closed, callables)
                after_index = name.type == "INDEXED"
        elif brackets:
            brackets[-1].has_arguments |= token.type == "_COMMA" or token.text == "="
            brackets[-1].has_sum |= token.type == "SIGN"
        done.append(token)
    if brackets:
        span = brackets[-1].opener.span
        raise span.error(f"'{span.text}' is never closed")
    return done
