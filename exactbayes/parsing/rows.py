"""Catching matrix rows typed with spaces for commas: [3 -1] and [a b] would pass for a difference and a product."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from exactbayes.parsing.stored import refuse_unless_stored
from exactbayes.parsing.syntax import QUOTED_LENGTH, Addition, Name, Negation, Product, Reciprocal, Syntax, walk

_SIGN_OF_NEXT = re.compile(r"\s+\S\S")  # a space before a sign, and none after it


def check_commas(items: Sequence[Syntax], *, in_square_brackets: bool) -> None:
    """Raise an InputError if a space in an item of this list may stand for a comma."""
    is_alone = len(items) == 1
    for item in items:
        for left, right in pairwise(item.summands):
            if _SIGN_OF_NEXT.match(left.span.source, left.span.end) and (is_alone or _are_numbers(left, right)):
                _refuse_space(left, right, "one value, with a space on both sides of the sign,")
        if is_alone and in_square_brackets:
            factors = next(_spaced_factors(item), None)
            if factors is not None:
                _refuse_space(*factors, "one value, with *,")


def _are_numbers(*terms: Syntax) -> bool:
    """Whether the terms hold no names."""
    return not any(isinstance(part, Name) for term in terms for part in walk(term))


def _spaced_factors(node: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
    """The pairs of adjacent factors, outside any brackets, that have only a space between them."""
    match node:
        case Addition(terms=terms, is_grouped=False):
            for term in terms:
                yield from _spaced_factors(term)
        case Negation(operand=operand, is_grouped=False):
            yield from _spaced_factors(operand)
        case Product(factors=factors, is_grouped=False):
            for left, right in pairwise(factors):
                gap = left.span.source[left.span.end : right.span.start]
                if gap.isspace() and not isinstance(right, Reciprocal):
                    yield left, right


def _refuse_space(left: Syntax, right: Syntax, as_one: str) -> None:
    """Refuse two neighbours that may be two items. `as_one` says how to write them as a single item.

    In a saved problem file they are read as one item instead, with a note to the user.
    """
    written = left.span.through(right.span)
    rest = written.text[len(left.span.text) :].strip()
    as_two = f"{left.span.excerpt}, {rest[:QUOTED_LENGTH]} with a comma"
    refuse_unless_stored(written, written.excerpt, as_one, as_two)
