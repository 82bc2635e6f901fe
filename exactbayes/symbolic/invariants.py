"""Checks that a result keeps the laws of probability.

A ball (an interval that is proved to hold a number) proves the digits of an expression; these test that it is the right
expression. A check raises InternalError only where balls prove it broken, so a failure is always a fault of the
program. Formulas are tried at a few points of their range.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice, pairwise

from sympy import Add, Expr, S, Tuple

from exactbayes.errors import CannotTell, DomainError, InternalError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.nodes import has_closed_form, has_symbols
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.caches import cache_by_facts
from exactbayes.symbolic.signs.facts import assuming_nothing
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value_domain import Domain, has_whole_counts

_BITS = 40
_POINTS = 3


def check_defined(expression: Expr) -> None:
    """Check that no part is 0/0 or 1/0."""
    if expression.has(S.NaN, S.ComplexInfinity):
        raise InternalError("a result is not a number")


def is_plainly_inside(decimal: str, span: tuple[Expr, Expr]) -> bool:
    """A quick test that a rounded decimal lies in `span`, the bounds (low, high) that theory gives for the value.

    It handles only low = 0, with high infinite or a rational of at most 1. On False the caller checks with balls.
    """
    low, high = span
    if low is not S.Zero or decimal.startswith("-"):
        return False
    if high is S.Infinity:
        return True
    is_probability = high.is_Rational and abs(high.p) <= high.q
    return is_probability and float(decimal) <= high.p / high.q


def check_ascending(law: str, numbers: Sequence[Expr]) -> None:
    """Check that each number is at most the next; `law` words the error. It is skipped if one cannot be evaluated."""
    with suppress(CannotTell), working_precision(_BITS):
        balls = [enclose(number) for number in numbers]
        if any(lesser > greater for lesser, greater in pairwise(balls)):
            values = ", ".join(ball.mid().str(6, radius=False) for ball in balls)
            raise InternalError(f"a result breaks the law that {law} (found {values})")


def check_equal(law: str, left: Expr, right: Expr) -> None:
    """Check that two numbers are equal; `law` words the error. It is skipped if either has symbols."""
    if not (has_symbols(left) or has_symbols(right)):
        check_ascending(law, (left, right, left))


def check_total(masses: Sequence[Expr]) -> None:
    """Check that Σ masses = 1."""
    check_equal("a class's masses sum to 1", Add(*masses), S.One)


def check_formulas_ascending(
    law: str, formulas: Sequence[Expr], assumptions: Assumptions, conditions: Sequence[Condition] = ()
) -> None:
    """Check that each formula is at most the next, at a few trial values of the symbols.

    The values meet the assumptions and, if there are any `conditions`, at least one of them.
    """
    if not any(map(has_symbols, formulas)):
        check_ascending(law, formulas)
        return
    together = Tuple(*formulas, *(relation for condition in conditions for relation in condition))
    if not has_closed_form(together):
        return
    domain = Domain(assumptions, tuple(conditions))
    with assuming_nothing():
        for point in _trial_points(assumptions, frozenset(together.free_symbols)):
            with suppress(CannotTell, DomainError):  # a formula need not have a value at every point
                if domain.is_proved_to_hold(point):
                    check_ascending(law, [substitute(formula, point) for formula in formulas])


@cache_by_facts(maxsize=32)
def _trial_points(assumptions: Assumptions, symbols: frozenset[Expr]) -> tuple[dict[Expr, Expr], ...]:
    """The first few rational points that meet the assumptions; none if they cannot be found."""
    try:
        points = islice(assumptions.samples(symbols), _POINTS)
        return tuple(point for point in points if has_whole_counts(point, assumptions))
    except (CannotTell, DomainError):  # a count has no value at a point, or the assumptions cannot be told apart
        return ()
