"""The short names that a report gives to long formulas: to the parts that they repeat, and to the boundaries.

`Findings` is an answer as a report reads it, and an *entry* is one of its named values. An *end* is an endpoint of a
decision region that is an interval. A symbolic answer may have several *cases*, each a condition on the symbols such as
a < b, with regions of its own. A *boundary* is a reported value, boundary[k], at which the decision changes: one
formula for all cases. An end belongs to one case, may be written differently, and may be an edge of the support
instead. `Names` maps a formula to the name that is printed in its place.
"""

from collections.abc import Sequence

from sympy import Expr, Symbol, Tuple

from exactbayes.errors import CannotTell, DomainError
from exactbayes.reports.findings import Findings
from exactbayes.reports.regions import DecisionRegion
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.domains import has_value
from exactbayes.symbolic.functions.piecewise import Ceiling, Floor
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.substitution import substitute
from exactbayes.symbolic.value import Value
from exactbayes.typesetting.blocks import Math
from exactbayes.typesetting.naming import LONG_PART, Names, fresh_names, repeated_parts


def part_names(answer: Findings) -> Names:
    """Names such as u₁ for the long subexpressions that are repeated within a value's formula.

    The regions' ends are searched too, unless the names of the boundaries will be printed in their place.
    """
    ends = [] if boundary_names(answer) else _symbolic_ends(answer.regions)
    return repeated_parts([*_formulas(answer).values(), Tuple(*ends)], _symbols_in_use(answer))


def boundary_names(answer: Findings) -> dict[str, Math]:
    """Names such as t₁ for the symbolic boundaries, by their entries' names. Empty unless a region has a long end."""
    if not any(len(to_text(end)) >= LONG_PART for end in _symbolic_ends(answer.regions)):
        return {}
    boundaries = [
        entry.name
        for entry in answer.entries
        if entry.reported is not None and entry.reported.is_boundary and entry.value.is_symbolic
    ]
    # They are named with t, or with c or b if a symbol has taken that letter.
    return dict(zip(boundaries, fresh_names("tcb", len(boundaries), _symbols_in_use(answer)), strict=True))


def end_names(answer: Findings, regions: Sequence[DecisionRegion]) -> Names:
    """The name of a boundary for each end that is proved equal to it, so that a region reads x < t₁.

    The `regions` are those of one case. The argument of a floor or a ceiling in an end is named likewise: ⌊t₁⌋.
    """
    formulas, ends = _formulas(answer), _symbolic_ends(regions)
    points = {*ends, *(rounded.args[0] for end in ends for rounded in end.atoms(Floor, Ceiling))}
    case = answer.problem.assumptions.given(regions[0].condition)
    names: Names = {}
    for entry_name, name in boundary_names(answer).items():
        for point in points:
            if not point.is_Atom and _is_boundary(point, formulas[entry_name], case):
                names[point] = name
    return names


def _is_boundary(point: Expr, boundary: Expr, case: Assumptions) -> bool:
    """Whether the end `point` of a region is proved equal to a reported boundary throughout the case."""
    try:
        with assuming(case):
            in_case = substitute(boundary, {})  # this picks the piece of a piecewise formula that applies here
            if isinstance(in_case, Cases):
                return False
            return has_value(in_case, wherever=point) and is_zero(in_case - point)
    except (CannotTell, DomainError):  # no proof, or the boundary does not exist in this case
        return False


def _formulas(answer: Findings) -> dict[str, Expr]:
    """The symbolic values as they are shown, by their entries' names."""
    return {entry.name: _shown_formula(entry.value) for entry in answer.entries if entry.value.is_symbolic}


def _symbolic_ends(regions: Sequence[DecisionRegion]) -> list[Expr]:
    """The ends of the regions that are formulas, as they are shown."""
    return [_shown_formula(end) for region in regions for end in region.extent.ends if end.is_symbolic]


def _shown_formula(value: Value) -> Expr:
    """The formula of a symbolic value in the form in which it is printed."""
    shown = value.shown()
    return value.expression if shown is None else shown


def _symbols_in_use(answer: Findings) -> set[Symbol]:
    """The symbols of the problem and of the values, which a new name must avoid."""
    symbols = set(answer.problem.symbols)
    for formula in _formulas(answer).values():
        symbols.update(symbol for symbol in formula.free_symbols if isinstance(symbol, Symbol))
    return symbols
