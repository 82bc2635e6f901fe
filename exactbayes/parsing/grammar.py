"""The LALR grammar of text and its extension to LaTeX. Each rule's name is a function in `reductions`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from exactbayes.parsing import reductions
from exactbayes.parsing.syntax import Syntax
from exactbayes.parsing.tokens import Token

_TEXT = """
?either: both (_OR both)*
?both: comparison (_AND comparison)*
?comparison: addition (COMPARE addition)*
?addition: signed (SIGN signed)*
?signed: product | SIGN signed
?product: power (TIMES factor | power)*
?factor: power | SIGN factor -> signed
?power: atom | atom _CARET factor | PREFIX factor -> prefixed
?atom: NUMBER -> number
    | NAME -> name
    | QUOTED -> quoted
    | atom BANG -> factorial
    | OPEN items CLOSE -> group
    | FUNCTION OPEN items CLOSE -> call
    | INDEXED OPEN items CLOSE (APPLY items CLOSE)? -> indexed
items: item (_COMMA item)*
?item: either | either COLON either
%declare NUMBER NAME QUOTED FUNCTION INDEXED PREFIX OPEN APPLY CLOSE
%declare SIGN TIMES _CARET BANG COMPARE COLON _COMMA _AND _OR
"""
# Where the term of a sum could end or go on, Lark goes on, so the term is the whole product that follows.
_LATEX = """
%extend power: SUM _UNDER script _CARET script signed -> summation
%extend atom: FRACTION script script -> fraction
    | ROOT script script -> root
    | BETA script OPEN items CLOSE -> incomplete_beta
    | INTEGRAL _UNDER script _CARET script addition _DIFFERENTIAL NAME -> integral
script: NUMBER -> number | NAME -> name | OPEN items CLOSE -> group
%declare SUM INTEGRAL FRACTION BETA ROOT _UNDER _DIFFERENTIAL
"""


@cache
def _parser(is_latex: bool) -> Any:
    from lark import Lark

    callbacks: Any = reductions
    return Lark(_TEXT + _LATEX * is_latex, start="either", parser="lalr", lexer="basic", transformer=callbacks)


def tree(tokens: Sequence[Token], is_latex: bool) -> Syntax:
    """The tree of one or more tokens whose brackets are paired."""
    if (plain := _plain(tokens)) is not None:
        return plain
    from lark import UnexpectedToken

    state, end = _parser(is_latex).parse_interactive("").parser_state, Token("$END", "", tokens[-1].span)
    try:
        for token in (*tokens, end):
            syntax: Syntax = state.feed_token(token, token is end)
    except UnexpectedToken:
        problem = "something is missing after" if token is end else "did not expect"
        raise token.span.error(f"{problem} '{token.span.text[:50]}'") from None
    return syntax


def _plain(tokens: Sequence[Token]) -> Syntax | None:
    """A number, a fraction or a name, without the cost of loading Lark."""
    match [token.type for token in tokens[:5]]:
        case ["NAME"]:
            return reductions.name(tokens)
        case ["NUMBER"]:
            return reductions.number(tokens)
        case ["NUMBER", "TIMES", "NUMBER"]:
            return reductions.product([reductions.number(tokens[:1]), tokens[1], reductions.number(tokens[2:])])
        case ["SIGN", "NUMBER", *_] if (operand := _plain(tokens[1:])) is not None:
            return reductions.signed([tokens[0], operand])
    return None
