"""Terms of a claim that are too small to show in the digits compared, so that agreement says nothing of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from flint import arb

from exactbayes.claims.links import Link
from exactbayes.claims.numbers import AGREEING_DIGITS
from exactbayes.claims.points import Point
from exactbayes.errors import CannotTell, InputError
from exactbayes.expressions import syntax
from exactbayes.questions.lookup import Lookup
from exactbayes.questions.naming import values_in
from exactbayes.values.enclosure import enclose
from exactbayes.values.precision import working_precision
from exactbayes.values.rationals import bits_for


def unseen_term(lookup: Lookup, link: Link, tried: Iterable[Point]) -> str:
    """Why the claim cannot be said to agree, if it has a term that is lost in its sum at each of the points."""
    unseen = [pair for side in link.sides for pair in _terms(side)]
    for point in tried:
        if not unseen:
            break
        there = lookup.given(point)
        unseen = [(term, total) for term, total in unseen if not _shows(there, term, total)]
    if not unseen:
        return ""
    return f"the term {unseen[0][0].place.text} is too small to show in {AGREEING_DIGITS} digits wherever it was tried"


def _terms(tree: syntax.Syntax) -> Iterator[tuple[syntax.Syntax, syntax.Syntax]]:
    """Each term that names no value, with its sum. Those that hold only in a case, or for an index, are left out."""
    if isinstance(tree, syntax.Addition):
        written = (term for term in tree.terms if not values_in(term) and getattr(term, "mantissa", 1))
        yield from ((term, tree) for term in written)
    if getattr(tree, "name", "") not in ("Sum", "Integral", "Piecewise"):
        for child in syntax.children(tree):
            yield from _terms(child)


def _shows(lookup: Lookup, term: syntax.Syntax, total: syntax.Syntax) -> bool:
    with suppress(CannotTell, InputError):
        values, _ = lookup.values([term, total])
        with working_precision(bits_for(AGREEING_DIGITS) + 64):
            part, whole = (abs(enclose(value.expression)) for value in values)
            return bool(part * arb(10) ** AGREEING_DIGITS > whole)
    return False
