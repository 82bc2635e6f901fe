"""Rows typed with spaces for commas, as [3 -1] and [a b], which would pass for a difference and a product."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from exactbayes.parsing.stored import doubt
from exactbayes.parsing.syntax import Addition, Name, Negation, Product, Reciprocal, Syntax, walk

_SIGN_OF_NEXT = re.compile(r"\s+\S\S")  # a space before a sign, and none after it


def check_commas(items: Sequence[Syntax], *, in_square_brackets: bool) -> None:
    """Raise an InputError if a space in an item of this list may stand for a comma."""
    is_alone = len(items) == 1
    for item in items:
        for left, right in pairwise(item.terms if isinstance(item, Addition) else ()):
            if _SIGN_OF_NEXT.match(left.span.source, left.span.end) and (is_alone or _are_numbers(left, right)):
                _doubt(left, right, "one value, with a space on both sides of the sign,")
        if is_alone and in_square_brackets and (factors := next(_spaced_factors(item), None)):
            _doubt(*factors, "one value, with *,")


def _are_numbers(*terms: Syntax) -> bool:
    return not any(isinstance(part, Name) for term in terms for part in walk(term))


def _spaced_factors(node: Syntax) -> Iterator[tuple[Syntax, Syntax]]:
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


def _doubt(left: Syntax, right: Syntax, as_one: str) -> None:
    written = left.span.through(right.span)
    rest = written.text[len(left.span.text) :].strip()
    doubt(written, written.text[:50], as_one, f"{left.span.text[:50]}, {rest[:50]} with a comma")
