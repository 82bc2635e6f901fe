"""Judging a comparison of two numbers."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from flint import arb
from sympy import Add, Expr, Integer, S

from exactbayes.analysis.integrals.definite import Integral
from exactbayes.claims.relations import Link
from exactbayes.claims.verdicts import Finding, Verdict
from exactbayes.errors import CannotTell
from exactbayes.parsing import syntax
from exactbayes.questions.naming import values_in
from exactbayes.symbolic.build import INFINITIES, power
from exactbayes.symbolic.conditions import ALLOWED_SIGNS, Condition, Relation
from exactbayes.symbolic.enclosure import enclose, precisions
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bits_for, integer_text
from exactbayes.symbolic.rounding import round_value
from exactbayes.symbolic.signs.proved import compare, known_sign
from exactbayes.symbolic.substitution import holds
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Math, Prose
from exactbayes.typesetting.equations import Detail, decimal_link

AGREEING_DIGITS = 50
_BALLS_TRIED = 5  # each of about twice the precision of the last; an integral is too costly for more than one


def verdict_on_numbers(link: Link, left: Expr, right: Expr, *, by_balls_only: bool = False) -> Verdict:
    """`by_balls_only` gives up on the exact sign of a difference that is all but zero, which can be costly."""
    allowed, is_infinite = ALLOWED_SIGNS[link.operator], left in INFINITIES or right in INFINITIES
    found = compare(left, right) if is_infinite else _sign(left - right, by_balls_only)
    if found in allowed:
        return Verdict.PROVED
    is_open = found is None
    if link.printed and not is_infinite:
        for verdict, condition in readings_of(link.printed, left).items():
            met = [holds(relation) for relation in condition]
            if all(met):
                return verdict
            is_open |= False not in met
    if found is None and 0 in allowed and _agree(left, right):
        return Verdict.AGREES
    return Verdict.UNDECIDED if is_open else Verdict.REFUTED


def readings_of(printed: syntax.Number, value: Expr) -> dict[Verdict, Condition]:
    """What makes the printed number right. Books round a tie either way, so both are let pass."""
    number, unit = printed.value, power(Integer(10), printed.exponent)
    above = Relation(number, "<=", value) if printed.mantissa > 0 else Relation(number - unit, "<", value)
    below = Relation(value, "<=", number) if printed.mantissa < 0 else Relation(value, "<", number + unit)
    return {
        Verdict.ROUNDED: (Relation(number - unit / 2, "<=", value), Relation(value, "<=", number + unit / 2)),
        Verdict.TRUNCATED: (above, below),
    }


def _ladder(number: Expr) -> list[int]:
    rungs = 1 if number.has(Integral) else _BALLS_TRIED
    return list(islice(precisions(number, bits_for(AGREEING_DIGITS) + 64), rungs))


def _sign(difference: Expr, by_balls_only: bool) -> int | None:
    if difference.is_Rational or not by_balls_only:
        return known_sign(difference)
    for bits in _ladder(difference):
        with working_precision(bits):
            if (ball := enclose(difference)).is_finite() and not ball.contains(0):
                return 1 if ball > 0 else -1
    return None


def _agree(left: Expr, right: Expr) -> bool:
    """|left - right| < 10^-50 |left|. A sum that is said to be zero is measured by its largest term."""
    scales = Add.make_args(left - right) if S.Zero in (left, right) else (left,)
    for bits in _ladder(left - right):
        with working_precision(bits):
            gap = abs(enclose(left) - enclose(right)) * arb(10) ** AGREEING_DIGITS
            if any(gap < abs(enclose(scale)) for scale in scales):
                return True
    return False


def finding_on_numbers(link: Link, left: Expr, right: Expr, verdict: Verdict, detail: Detail) -> Finding:
    """The verdict with the true value, as far as its digits can be proved."""
    remarks: list[Prose] = []
    with suppress(CannotTell):
        for remark in _remarks(link, left, right, verdict, detail) if verdict is not Verdict.PROVED else ():
            remarks.append(remark)
    return Finding(verdict, tuple(remarks))


def _remarks(link: Link, left: Expr, right: Expr, verdict: Verdict, detail: Detail) -> Iterator[Prose]:
    is_refuted = verdict is Verdict.REFUTED
    if verdict is Verdict.AGREES:
        yield f"to {AGREEING_DIGITS} digits"
    elif verdict is Verdict.UNDECIDED:
        yield "the difference of the sides could not be told from zero"
    elif is_refuted and link.printed and left not in INFINITIES:
        digits = right_digits(link.printed, left)
        yield f"right to {digits} digit{'s' * (digits > 1)}" if digits else "no digit is right"
        detail = Detail(max(detail.digits, digits + 3), detail.places)
    true = _decimal(left, detail)
    if not is_refuted or isinstance(link.right, syntax.Number):
        yield "it is ", true
    elif link.operator != "=" or not _round_alike(left, right, detail.digits):
        yield "it is ", true, " against " if values_in(link.right) else " where the claim has ", _decimal(right, detail)
    else:
        yield "it is ", true, ", and the sides differ only past these digits"
        yield "their difference is ", _decimal(left - right, Detail(3))


def _decimal(number: Expr, detail: Detail) -> Math:
    return decimal_link(Value(number), detail).side


def right_digits(printed: syntax.Number, value: Expr) -> int:
    """The most significant digits, short of all, at which the printed number and the value round alike."""
    most = len(integer_text(abs(printed.mantissa))) - 1
    with working_precision(bits_for(most) + 64):  # numbers that round alike to k digits differ by under 10^(2 - k)
        closeness = abs(enclose(value) / (enclose(value) - enclose(printed.value))).log() / arb.const_log10()
        if closeness.is_finite():
            most = min(most, int(closeness.upper().ceil().unique_fmpz()) + 2)
    return next((digits for digits in range(most, 0, -1) if _round_alike(printed.value, value, digits)), 0)


def _round_alike(first: Expr, second: Expr, digits: int) -> bool:
    if first in INFINITIES or second in INFINITIES:
        return False
    return (
        len({(each.mantissa, each.exponent) for each in (round_value(side, 10, digits) for side in (first, second))})
        == 1
    )
