"""Vectors and matrices of parameters, shortened where they are long."""

from collections.abc import Sequence

from sympy import Expr, S

from exactbayes.reports.problems import number_column
from exactbayes.symbolic.printing.notation import times
from exactbayes.typesetting.blocks import Math, joined
from exactbayes.typesetting.notation import in_a_row, named, notation, typeset

_LARGEST_MATRIX = 6  # rows
_LONGEST_LIST = 24


def entries_math(entries: Sequence[Expr], separator: Math | str = ", ") -> Math:
    """The entries in a row. Of many, or of several that are all the same, only the first two and the last."""
    entry = number_column(entries)
    if len(entries) > _LONGEST_LIST or (len(entries) > _LARGEST_MATRIX and len(set(entries)) == 1):
        return in_a_row([entry(0), entry(1), notation("…"), entry(-1)], separator)
    return in_a_row(list(map(entry, range(len(entries)))), separator)


def covariance_math(rows: Sequence[Sequence[Expr]]) -> Math | None:
    """A covariance matrix as σ² I, as diag(...), or in full; None if it is too large to show."""
    diagonal = [row[index] for index, row in enumerate(rows)]
    is_diagonal = sum(entry is not S.Zero for row in rows for entry in row) == len(rows)
    if is_diagonal and len(set(diagonal)) == 1:
        return typeset(times(diagonal[0], named("I")))
    if is_diagonal:
        return joined(Math("diag", r"\operatorname{diag}"), "(", entries_math(diagonal), ")")
    if len(rows) > _LARGEST_MATRIX:
        return None
    inside = in_a_row([entries_math(row, Math(", ", "&")) for row in rows], Math("; ", r"\\"))
    return Math(f"[{inside.text}]", rf"\begin{{pmatrix}} {inside.latex} \end{{pmatrix}}")
