"""From what a user typed, text or LaTeX, to a tree."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from exactbayes import limits
from exactbayes.errors import InputError, LimitError
from exactbayes.expressions.brackets import paired, too_deep
from exactbayes.expressions.calls import Callables, is_known
from exactbayes.expressions.characters import normalised
from exactbayes.expressions.grammar import tree
from exactbayes.expressions.latex import is_latex, latex_tokens
from exactbayes.expressions.names import symbol_key
from exactbayes.expressions.syntax import Place, Syntax, children
from exactbayes.expressions.tokens import Token, text_tokens

_EATEN_BACKSLASH = r"[\a\x08\f\v]|\t(heta|imes|ext|an\b|au\b|frac)|\r(ight|ho\b|floor|ceil)"
_DEPTH_CHANGE = {"OPEN": 1, "APPLY": 1, "CLOSE": -1}


def parse(text: str, callables: Callables = (), words: Collection[str] = ()) -> Syntax:
    """The tree of one expression or condition.

    `callables` are the names, besides the built-in functions, that take arguments. As a collection they match in any
    letter case, and a misspelling is met with the nearest. `words` are names that LaTeX must not split into letters.
    """
    tokens, latex = _tokens(text, callables, words)
    if commas := _outer_commas(tokens):
        raise _stray_comma(tokens, commas[0])
    return _checked_tree(tokens, latex)


def parse_list(text: str, callables: Callables = (), words: Collection[str] = ()) -> tuple[Syntax, ...]:
    """The trees of expressions with commas between them. A comma inside brackets does not split."""
    tokens, latex = _tokens(text, callables, words)
    if len(tokens) > 1 and tokens[-1].type == "_COMMA":
        tokens.pop()
    commas = _outer_commas(tokens)
    if re.fullmatch(r"\s*(0,\d+(,\s+0,\d+)+|\d+,\d+(\s+\d+,\d+)+)\s*", text):
        raise _stray_comma(tokens, commas[0])
    trees = []
    for before, after in zip([-1, *commas], [*commas, len(tokens)], strict=True):
        if after == before + 1:
            raise tokens[max(before, 0)].place.error("a value is missing beside this comma")
        trees.append(_checked_tree(tokens[before + 1 : after], latex))
    return tuple(trees)


def _tokens(text: str, callables: Callables, words: Collection[str]) -> tuple[list[Token], bool]:
    if eaten := re.search(_EATEN_BACKSLASH, text):
        place = Place(text, *eaten.span())
        raise place.error("a LaTeX command has lost its backslash; use single quotes in TOML, and r'...' in Python")
    if len(text) > limits.TOKENS and re.subn(r"[\w.]+|\S", "", text, count=limits.TOKENS + 1)[1] > limits.TOKENS:
        raise LimitError(
            f"'{text[:20]}...' has more than {limits.TOKENS:,} numbers, names and signs, the limit; "
            "shorten it, or build it in Python"
        )
    line = normalised(text)
    if quoted := re.fullmatch(r"""(\s*['"])([^'"]*)['"]\s*""", line.text):  # quotes that the shell did not take off
        line = replace(line, text=quoted[2], origins=line.origins[quoted.end(1) :])
    stems = {re.split(r"[_\d]", symbol_key(word))[0] for word in words}
    latex = is_latex(line.text)
    scanned = latex_tokens(line, lambda run: run in stems or is_known(run, callables)) if latex else text_tokens(line)
    tokens = paired(scanned, callables)
    if not tokens:
        raise InputError("the text is empty; write a number or a formula")
    return tokens, latex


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


def _checked_tree(tokens: Sequence[Token], latex: bool) -> Syntax:
    """Lark does not recurse, so the depth is checked before anything that does."""
    syntax = tree(tokens, latex)
    level = [syntax]
    for _ in range(limits.NESTING + 1):
        level = [child for node in level for child in children(node)]
        if not level:
            return syntax
    raise too_deep(level[0].place)
