"""Checks that a result keeps the laws of probability. A ball proves the digits of an expression; these test that it
is the right expression.

A check fails only where balls prove it broken, so a failure is always a fault of the program. Formulas are tried at a
few points of their range.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice, pairwise

from sympy import Add, Expr, S, Tuple

from exactbayes.errors import CannotTell, InputError, InternalError
from exactbayes.symbolic.cases.assumptions import Assumptions
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.enclosure import enclose
from exactbayes.symbolic.nodes import has_closed_form, has_symbols
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.facts import Facts, Scope, within
from exactbayes.symbolic.substitution import holds, substitute

_BITS = 40
_POINTS = 3


def check_defined(expression: Expr) -> None:
    if expression.has(S.NaN, S.ComplexInfinity):
        raise InternalError("a result is not a number")


def is_plainly_inside(decimal: str, span: tuple[Expr, Expr]) -> bool:
    """A quick pass for a probability, which spares the balls. A decimal that does not pass gets the proved check."""
    low, high = span
    if low is not S.Zero or decimal.startswith("-"):
        return False
    return high is S.Infinity or (high.is_Rational and abs(high.p) <= high.q and float(decimal) <= high.p / high.q)


def check_ascending(law: str, numbers: Sequence[Expr]) -> None:
    """Each is at most the next. `law` says so in words. What holds symbols, or has no ball, is passed over."""
    with suppress(CannotTell), working_precision(_BITS):
        balls = [enclose(number) for number in numbers]
        if any(lesser > greater for lesser, greater in pairwise(balls)):
            found = ", ".join(ball.mid().str(6, radius=False) for ball in balls)
            raise InternalError(f"a result breaks the law that {law} (found {found})")


def check_equal(law: str, left: Expr, right: Expr) -> None:
    if not (has_symbols(left) or has_symbols(right)):
        check_ascending(law, (left, right, left))


def check_total(masses: Sequence[Expr]) -> None:
    check_equal("a class's masses sum to 1", Add(*masses), S.One)


def check_formulas_ascending(
    law: str, formulas: Sequence[Expr], known: Assumptions, conditions: Sequence[Condition] = ()
) -> None:
    """Like `check_ascending`, at points that meet the assumptions and one of the conditions."""
    if not any(map(has_symbols, formulas)):
        check_ascending(law, formulas)
        return
    together = Tuple(*formulas, *(relation for condition in conditions for relation in condition))
    if not has_closed_form(together):
        return
    with within(Scope(Facts())):
        for point in _points(known, frozenset(together.free_symbols)):
            with suppress(CannotTell, InputError):  # a value need not exist at every point
                verdicts = (all(holds(substitute(each, point)) for each in condition) for condition in conditions)
                if not conditions or any(verdicts):
                    check_ascending(law, [substitute(formula, point) for formula in formulas])


@lru_cache(maxsize=32)
def _points(known: Assumptions, symbols: frozenset[Expr]) -> tuple[dict[Expr, Expr], ...]:
    def has_whole_counts(point: dict[Expr, Expr]) -> bool:
        return all(substitute(count, point).is_Integer for count in known.counts)

    try:
        return tuple(filter(has_whole_counts, islice(known.samples(symbols), _POINTS)))
    except (CannotTell, InputError):
        return ()
