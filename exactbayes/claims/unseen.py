"""Parts of a claim that none of the points tried has put to the test, so that agreement says nothing of them.

A claim with symbols *agrees* if it is not proved, but holds at all the points tried; a point gives each symbol a
number. `settled` are the points at which it held. Each public function gives a reason why the claim cannot be said to
agree, or empty text if it finds none.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from flint import arb
from sympy import Expr

from exactbayes.claims import proofs
from exactbayes.claims.edges import edges_in
from exactbayes.claims.numbers import AGREEING_BITS, AGREEING_DIGITS
from exactbayes.claims.points import is_in_range
from exactbayes.claims.relations import ClaimRelation, is_reported_value, unconditional_children
from exactbayes.claims.symbolic_claim import SymbolicClaim
from exactbayes.errors import CannotTell, InputError
from exactbayes.parsing import syntax
from exactbayes.questions.lookup import Lookup
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.printing.forms import conditions_text, quoted
from exactbayes.symbolic.value_domain import Point


def unseen_oscillation(claim: SymbolicClaim) -> str:
    """The reason, if a function that may oscillate gives the claim more peaks or kinks than any points can cover.

    An inequality may fail at any one peak. An equation between smooth sides that fails anywhere fails almost
    everywhere, so for it only such a function inside a kink counts, as in max(0, sin t - 0.99).
    """
    if claim.stated.operator == "=":
        formulas = [edge for formula in claim.formulas for edge in edges_in(formula)]
    else:
        problem = claim.lookup.problem
        parameters = [parameter for likelihood in problem.likelihoods for parameter in likelihood.parameters()]
        formulas = [*claim.formulas, *problem.priors, *parameters]
    varying = claim.symbols | _bound_variables(claim)
    for formula in formulas:
        for function in sorted(filter(_may_oscillate, formula.atoms(Function)), key=str):
            if function.free_symbols & varying:
                return f"no proof was found, and no points can cover all the swings of {quoted(function)}"
    return ""


def _bound_variables(claim: SymbolicClaim) -> set[Expr]:
    """The variables of the sums and integrals that depend on symbols, as Σ sin k from 1 to n swings with n."""
    binders = (binder for formula in claim.formulas for binder in formula.atoms(Binder))
    return {binder.variable for binder in binders if binder.free_symbols}


def _may_oscillate(function: Function) -> bool:
    """Whether the function may oscillate: it is periodic, or too little is known of it to rule that out.

    The latter is a function of one argument that is not declared monotone, and declares no kink, step or end of its
    domain.
    """
    if function.period is not None:
        return True
    return len(function.args) == 1 and not function.monotonicity and not function.edges()


def unseen_case(claim: SymbolicClaim, ranges: Sequence[Assumptions], settled: Sequence[Point]) -> str:
    """The reason, if the claim was neither proved nor seen to hold in some case of a piecewise formula in it.

    An example is the case d < 0 of |d|, if all the settled points have d >= 0. `ranges` are the assumptions under which
    the claim is made.
    """
    for known, formula in product(ranges, claim.formulas):
        if formula in claim.existing:
            continue
        cases = proofs.proofs_by_case(Relation(formula, "=", formula), known)
        if cases is None:
            return "its formula has too many cases to try it in each"
        for case in cases:
            narrowed = known.given(case.condition)
            if not case.condition or any(is_in_range(point, narrowed) for point in settled):
                continue
            if claim.relation is None or not proofs.is_proved(claim.relation, narrowed):
                return f"no point was found at which to try it where {conditions_text([case.condition])}"
    return ""


def unseen_term(lookup: Lookup, stated: ClaimRelation, settled: Iterable[Point]) -> str:
    """The reason, if a term of the claim is too small to affect the compared digits of its sum at any settled point."""
    unseen = [pair for side in stated.sides for pair in _terms_with_sums(side)]
    for point in settled:
        if not unseen:
            break
        at_point = lookup.given(point)
        unseen = [(term, total) for term, total in unseen if not _shows(at_point, term, total)]
    if not unseen:
        return ""
    term, _ = unseen[0]
    return f"the term {term.span.text} is too small to show in {AGREEING_DIGITS} digits wherever it was tried"


def _terms_with_sums(tree: syntax.Syntax) -> Iterator[tuple[syntax.Syntax, syntax.Syntax]]:
    """The pairs (term, sum that it stands in) of the claim whose term must be large enough to show.

    Left out are the term 0, a term that is just a quantity such as `error`, and all inside a Piecewise, Sum or
    Integral.
    """
    if isinstance(tree, syntax.Addition):
        for term in tree.terms:
            unsigned = term.operand if isinstance(term, syntax.Negation) else term
            is_zero = isinstance(term, syntax.Number) and term.mantissa == 0
            if not (is_zero or is_reported_value(unsigned)):
                yield term, tree
    for child in unconditional_children(tree):
        yield from _terms_with_sums(child)


def _shows(lookup: Lookup, term: syntax.Syntax, total: syntax.Syntax) -> bool:
    """Whether |term| > 10^-50 |total| is proved."""
    try:
        values, _ = lookup.values([term, total])
        with working_precision(AGREEING_BITS):
            part, whole = (abs(enclose(value.expression)) for value in values)
            return bool(part * arb(10) ** AGREEING_DIGITS > whole)
    except (CannotTell, InputError):  # one of them has no value by itself, or none that can be worked out
        return False
