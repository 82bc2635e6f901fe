"""The notation that books keep for trigonometric functions: sin^2 x is (sin x)^2, and sin x cos x is a product.

The names here are the books'. Which of them exactbayes can compute is for `functions.BUILT_IN` to say.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from exactbayes.parsing.functions import BUILT_IN
from exactbayes.parsing.stored import is_stored, refuse_unless_stored
from exactbayes.parsing.tokens import STARTS_OPERAND, Token

_RATIOS = ("sin", "cos", "tan", "cot", "sinh", "cosh", "tanh", "coth")
TRIGONOMETRIC = frozenset({*_RATIOS, "sec", "csc"})
INVERSE_TRIGONOMETRIC = frozenset(prefix + name for prefix in ("a", "arc") for name in _RATIOS)

_POWERS = ("2", "3", "4", "5", "6", "7", "8", "9")  # sin^-1 may be an inverse, and LaTeX raises only the 2 of sin^23x
_CLOSERS = {"(": ")", "{": "}"}


def attach_powers(scanned: Iterable[Token]) -> Iterator[Token]:
    """The tokens, with the `sin`, `^` and `2` of sin^2 x made into one function that carries its exponent.

    Any other power of such a name is refused, since it would pass for a power of a symbol. A saved problem file may
    have a symbol called `sin` or the like. So in a file the name is read as a symbol, and the user gets a note, unless
    it is typed as a LaTeX command.
    """
    tokens = iter(scanned)
    for token in tokens:
        if token.text in TRIGONOMETRIC:
            yield from _with_powers_attached([token, *tokens])
        else:
            yield token


def _with_powers_attached(tokens: Sequence[Token]) -> Iterator[Token]:
    """`attach_powers`, for a list in which it can look ahead."""
    index = 0
    while index < len(tokens):
        token = tokens[index]
        is_raised = index + 1 < len(tokens) and tokens[index + 1].type == "_CARET"
        if token.text in TRIGONOMETRIC and is_raised and not _is_a_stored_symbol(token):
            token, index = _raised_function(tokens, index)
        else:
            index += 1
        yield token


def _is_a_stored_symbol(name: Token) -> bool:
    """Whether the `sin` of sin^2 is to be read as a symbol: it is a plain name in a saved problem file.

    If so, a note of this reading is recorded for the user.
    """
    if name.type != "NAME" or not is_stored(name.span):
        return False
    refuse_unless_stored(name.span, f"{name.text}^...", f"a power of the symbol {name.text}", f"{name.text}(x)^n")
    return True


def _raised_function(tokens: Sequence[Token], start: int) -> tuple[Token, int]:
    """The one token for the sin^2 or sin^{2} at `start`, and the index at which its argument begins."""
    function = tokens[start]
    name = function.text
    if name not in BUILT_IN:
        raise function.span.error(f"no function or family is called '{name}'; give a symbol another name")
    match tokens[start + 2 : start + 6]:
        case [Token("NUMBER") as exponent, argument, *_]:
            end = start + 3
        case [opener, Token("NUMBER") as exponent, closer, argument] if _CLOSERS.get(opener.text) == closer.text:
            end = start + 5
        case [Token(text="-"), *_] | [_, Token(text="-"), *_]:
            raise function.span.error(f"{name}^-1 may mean its inverse; for a power, write {name}(x)^n")
        case _:
            raise function.span.error(f"for a power of {name}, write {name}(x)^n")
    if exponent.text not in _POWERS or argument.type not in (*STARTS_OPERAND, "BAR", "ROOT"):
        raise function.span.error(f"for a power of {name}, write {name}(x)^n")
    return replace(function, type="PREFIX", span=function.span.through(tokens[end - 1].span), exponent=exponent), end
