"""The names that a report gives to its long formulas."""

from collections.abc import Sequence
from typing import Any

from sympy import Expr, Tuple

from exactbayes.errors import CannotTell, InputError
from exactbayes.questions.asking import Answer
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions import Ceiling, Floor
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.identities import has_value, is_zero
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.naming import LONG_PART, Names, fresh_names, repeated_parts


def _formulas(answer: Answer) -> dict[str, Expr]:
    return {
        each.name: each.value.shown() for each in answer.entries if each.value is not None and each.value.is_symbolic
    }


def _taken(answer: Answer) -> set[Expr]:
    return set(answer.problem.symbols).union(*(formula.free_symbols for formula in _formulas(answer).values()))


def _ends(regions: Sequence[Any]) -> list[Expr]:
    return [end.shown() for each in regions for end in (each.low, each.high) if end is not None and end.is_symbolic]


def part_names(answer: Answer) -> Names:
    """For the parts that a value repeats, or that the regions do where no boundaries stand for their ends."""
    ends = [] if boundary_names(answer) else _ends(getattr(answer.result, "regions", ()))
    return repeated_parts([*_formulas(answer).values(), Tuple(*ends)], _taken(answer))


def boundary_names(answer: Answer) -> dict[str, Math]:
    """By the name of the entry. None are given unless a region has a long end."""
    if not any(len(to_text(end)) >= LONG_PART for end in _ends(getattr(answer.result, "regions", ()))):
        return {}
    boundaries = [name for name in _formulas(answer) if name.partition("[")[0].endswith("boundary")]
    return dict(zip(boundaries, fresh_names("tcb", len(boundaries), _taken(answer)), strict=True))


def end_names(answer: Answer, regions: Sequence[Any]) -> Names:
    """For the regions of one case: the ends, or what is rounded in them, that are proved to be boundaries."""
    formulas, ends = _formulas(answer), _ends(regions)
    points = {*ends, *(rounded.args[0] for end in ends for rounded in end.atoms(Floor, Ceiling))}
    case = answer.problem.assumptions.given(regions[0].condition)
    return {
        point: name
        for entry, name in boundary_names(answer).items()
        for point in points
        if not point.is_Atom and _is_boundary(point, formulas[entry], case)
    }


def _is_boundary(point: Expr, boundary: Expr, case: Assumptions) -> bool:
    try:
        with assuming(case):
            own = substitute(boundary, {})  # its formula in this case
            return not isinstance(own, Cases) and has_value(own, wherever=point) and is_zero(own - point)
    except (CannotTell, InputError):
        return False
