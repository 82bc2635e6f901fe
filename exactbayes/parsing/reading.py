"""From what a user typed, text or LaTeX, to a tree."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.ambiguity import check_tokens
from exactbayes.parsing.brackets import paired, too_deep
from exactbayes.parsing.calls import Callables, is_function_name, is_known
from exactbayes.parsing.characters import normalised
from exactbayes.parsing.grammar import tree
from exactbayes.parsing.latex import is_latex, latex_tokens
from exactbayes.parsing.names import is_letter, symbol_key
from exactbayes.parsing.scientific import check_exponents
from exactbayes.parsing.stored import doubt
from exactbayes.parsing.syntax import Syntax, TextSpan, children
from exactbayes.parsing.tokens import Token, text_tokens

_EATEN_BACKSLASH = r"[\a\x08\f\v]|\t(heta|imes|ext|an\b|au\b|frac)|\r(ight|ho\b|floor|ceil)"
_DEPTH_CHANGE = {"OPEN": 1, "APPLY": 1, "CLOSE": -1}


def parse(text: str, callables: Callables = (), words: Collection[str] = ()) -> Syntax:
    """The tree of one expression or condition.

    `callables` are the names, besides the built-in functions, that take arguments. As a collection they match in any
    letter case, and a misspelling is met with the nearest. `words` are names that LaTeX must not split into letters.
    """
    tokens = _tokens(text, callables, words)
    if commas := _outer_commas(tokens):
        raise _stray_comma(tokens, commas[0])
    return _checked_tree(tokens)


def parse_list(text: str, callables: Callables = (), words: Collection[str] = ()) -> tuple[Syntax, ...]:
    """The trees of expressions with commas between them. A comma inside brackets does not split."""
    tokens = _tokens(text, callables, words)
    if len(tokens) > 1 and tokens[-1].type == "_COMMA":
        tokens.pop()
    commas = _outer_commas(tokens)
    if re.fullmatch(r"\s*(0,\d+(,\s+0,\d+)+|\d+,\d+(\s+\d+,\d+)+)\s*", text):
        raise _stray_comma(tokens, commas[0])
    trees = []
    for before, after in zip([-1, *commas], [*commas, len(tokens)], strict=True):
        if after == before + 1:
            raise tokens[max(before, 0)].span.error("a value is missing beside this comma")
        trees.append(_checked_tree(tokens[before + 1 : after]))
    return tuple(trees)


def check_symbols_not_called(given: object, symbols: Collection[str]) -> None:
    """Raise an InputError if a symbol is named as a function is, and stands before a bracket: Q(1-P).

    `given` is text, or holds text in lists.
    """
    if keys := {key for key in map(symbol_key, symbols) if is_function_name(key)}:
        for text in _texts(given):
            _check_not_called(text, keys, symbols)


def _texts(given: object) -> Iterator[str]:
    if isinstance(given, str):
        yield given
    elif isinstance(given, list | tuple):
        for item in given:
            yield from _texts(item)


def _check_not_called(text: str, keys: Collection[str], symbols: Collection[str]) -> None:
    tokens: list[Token] = []
    with suppress(InputError):  # the name of a class or an outcome need not be a formula
        tokens = paired(_scanned(re.sub(r"(?<!\\)[;；]", ",", text), (), symbols), _is_no_letter)
    for index, token in enumerate(tokens):
        typed = token.span.text
        name, caret, _ = typed.partition("^")  # as in Q^-1
        if token.type == "FUNCTION" and symbol_key(name) in keys:
            bracket = _bracket_at(tokens, index + 1)
            if not _outer_commas(bracket[1:-1]):
                argument = bracket[0].span.through(bracket[-1].span).text[:50]
                product = f"{typed}*{argument} for the symbol"
                function = f"another name for {name}" if caret else rf"\operatorname{{{token.text}}}{argument}"
                doubt(token.span, f"{typed}{argument}", f"{function} for the function", product)


def _is_no_letter(name: str) -> bool:
    return not is_letter(name)


def _bracket_at(tokens: Sequence[Token], start: int) -> Sequence[Token]:
    """The tokens from an opening bracket to its partner."""
    depths = accumulate(_DEPTH_CHANGE.get(token.type, 0) for token in tokens[start:])
    length = next(count for count, depth in enumerate(depths, 1) if depth == 0)
    return tokens[start : start + length]


def _tokens(text: str, callables: Callables, words: Collection[str]) -> list[Token]:
    tokens = paired(_scanned(text, callables, words), callables)
    if not tokens:
        raise InputError("the text is empty; write a number or a formula")
    check_exponents(tokens)
    check_tokens(tokens)
    return tokens


def _scanned(text: str, callables: Callables, words: Collection[str]) -> Iterator[Token]:
    if eaten := re.search(_EATEN_BACKSLASH, text):
        span = TextSpan(text, *eaten.span())
        raise span.error("a LaTeX command has lost its backslash; use single quotes in TOML, and r'...' in Python")
    if len(text) > limits.TOKENS and re.subn(r"[\w.]+|\S", "", text, count=limits.TOKENS + 1)[1] > limits.TOKENS:
        raise LimitError(
            f"'{text[:20]}...' has more than {limits.TOKENS:,} numbers, names and signs, the limit; "
            "shorten it, or build it in Python"
        )
    line = normalised(text)
    if quoted := re.fullmatch(r"""(\s*['"])([^'"]*)['"]\s*""", line.text):  # quotes that the shell did not take off
        line = replace(line, text=quoted[2], origins=line.origins[quoted.end(1) :])
    if not is_latex(line.text):
        return text_tokens(line)
    stems = {re.split(r"[_\d]", symbol_key(word))[0] for word in words}
    return latex_tokens(replace(line, is_latex=True), lambda run: run in stems or is_known(run, callables))


def _outer_commas(tokens: Sequence[Token]) -> list[int]:
    depth, found = 0, []
    for index, token in enumerate(tokens):
        depth += _DEPTH_CHANGE.get(token.type, 0)
        if depth == 0 and token.type == "_COMMA":
            found.append(index)
    return found


def _stray_comma(tokens: Sequence[Token], index: int) -> InputError:
    span = tokens[index].span
    if span.source[span.start - 1 : span.start].isdigit() and span.source[span.end : span.end + 1].isdigit():
        return span.error("a number cannot hold a comma; write a decimal point, as in 0.5")
    return span.error("one value is expected here, not a list")


def _checked_tree(tokens: Sequence[Token]) -> Syntax:
    """Lark does not recurse, so the depth is checked before anything that does."""
    syntax = tree(tokens, tokens[0].span.is_latex)
    level = [syntax]
    for _ in range(limits.NESTING + 1):
        level = [child for node in level for child in children(node)]
        if not level:
            return syntax
    raise too_deep(level[0].span)
