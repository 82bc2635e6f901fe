"""Parts of a claim that none of the points tried has put to the test, so that agreement says nothing of them."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from flint import arb

from exactbayes.claims import proofs
from exactbayes.claims.numbers import AGREEING_DIGITS
from exactbayes.claims.points import Point, is_inside
from exactbayes.claims.relations import Link
from exactbayes.claims.trials import Trial
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing import syntax
from exactbayes.questions.lookup import Lookup
from exactbayes.questions.naming import values_in
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import conditions_text
from exactbayes.symbolic.rationals import bits_for


def unseen_case(trial: Trial, ranges: Sequence[Assumptions]) -> str:
    """Why the claim cannot be said to agree, if it has a case that is not proved and holds none of the points."""
    for known, formula in product(ranges, trial.formulas):
        if formula in trial.existing:
            continue
        try:
            cases = proofs.cases_of(Relation(formula, "=", formula), known)
        except (CannotTell, InputError):
            return "its formula has too many cases to try it in each"
        for case in cases:
            narrowed = known.given(case.condition)
            if not case.condition or any(is_inside(point, narrowed) for point in trial.settled):
                continue
            if trial.relation is None or not proofs.is_proved(trial.relation, narrowed):
                return f"no point was found at which to try it where {conditions_text([case.condition])}"
    return ""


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
    """Each term but a bare value, with its sum. Those that hold only in a case, or for an index, are left out."""
    if isinstance(tree, syntax.Addition):
        for term in tree.terms:
            unsigned = term.operand if isinstance(term, syntax.Negation) else term
            is_zero = isinstance(term, syntax.Number) and term.mantissa == 0
            if not (is_zero or unsigned in values_in(term)):
                yield term, tree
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
