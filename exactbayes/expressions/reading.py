"""From what a user typed, text or LaTeX, to a tree."""

import re
from collections.abc import Collection, Sequence

from exactbayes import limits
from exactbayes.errors import InputError
from exactbayes.expressions.brackets import Callables, paired, too_deep
from exactbayes.expressions.characters import normalised
from exactbayes.expressions.grammar import tree
from exactbayes.expressions.syntax import Syntax, children
from exactbayes.expressions.tokens import Token, text_tokens

_DEPTH_CHANGE = {"OPEN": 1, "APPLY": 1, "CLOSE": -1}


def parse(text: str, callables: Callables = (), words: Collection[str] = ()) -> Syntax:
    """The tree of one expression or condition.

    `callables` are the names, besides the built-in functions, that take arguments. As a collection they match in any
    letter case, and a misspelling is met with the nearest. `words` are names that LaTeX must not split into letters.
    """
    tokens, is_latex = _tokens(text, callables, words)
    if commas := _outer_commas(tokens):
        raise _stray_comma(tokens, commas[0])
    return _checked_tree(tokens, is_latex)


def parse_list(text: str, callables: Callables = (), words: Collection[str] = ()) -> tuple[Syntax, ...]:
    """The trees of expressions with commas between them. A comma inside brackets does not split."""
    tokens, is_latex = _tokens(text, callables, words)
    commas = _outer_commas(tokens)
    if re.fullmatch(r"\s*0,\d+(,\s+0,\d+)+\s*", text):
        raise _stray_comma(tokens, commas[0])
    trees = []
    for before, after in zip([-1, *commas], [*commas, len(tokens)], strict=True):
        if after == before + 1:
            raise tokens[max(before, 0)].place.error("a value is missing beside this comma")
        trees.append(_checked_tree(tokens[before + 1 : after], is_latex))
    return tuple(trees)


def _tokens(text: str, callables: Callables, words: Collection[str]) -> tuple[list[Token], bool]:
    line = normalised(text)
    is_latex = False
    tokens = paired(text_tokens(line), callables)
    if not tokens:
        raise InputError("the text is empty; write a number or a formula")
    return tokens, is_latex


def _outer_commas(tokens: Sequence[Token]) -> list[int]:
    depth, found = 0, []
    for index, token in enumerate(tokens):
        depth += _DEPTH_CHANGE.get(token.type, 0)
        if depth == 0 and token.type == "_COMMA":
            found.append(index)
    return found


def _stray_comma(tokens: Sequence[Token], index: int) -> InputError:
    place = tokens[index].place
    if place.source[place.start - 1 : place.start].isdigit() and place.source[place.end : place.end + 1].isdigit():
        return place.error("a number cannot hold a comma; write a decimal point, as in 0.5")
    return place.error("one value is expected here, not a list")


def _checked_tree(tokens: Sequence[Token], is_latex: bool) -> Syntax:
    """Lark does not recurse, so the depth is checked before anything that does."""
    syntax = tree(tokens, is_latex)
    level = [syntax]
    for _ in range(limits.NESTING + 1):
        level = [child for node in level for child in children(node)]
        if not level:
            return syntax
    raise too_deep(level[0].place)
