"""Vectors and matrices of parameters, shortened where they are long."""

from collections.abc import Iterator, Sequence
from typing import Any

from sympy import Expr, S

from exactbayes.decisions.displays import MOST_ROWS, numbers
from exactbayes.derivations.sheet import Sheet, in_words, together
from exactbayes.derivations.steps import Step
from exactbayes.symbolic.printing.notation import times
from exactbayes.typesetting.blocks import Equation, Link, Math, joined
from exactbayes.typesetting.notation import in_a_row, named, notation, say, typeset

_LARGEST_MATRIX = 6
_LONGEST_LIST = 24


def row_of(entries: Sequence[Expr], separator: Math | str = ", ") -> Math:
    entry = numbers(entries)
    if len(entries) > _LONGEST_LIST or (len(entries) > _LARGEST_MATRIX and len(set(entries)) == 1):
        return in_a_row([entry(0), entry(1), notation("…"), entry(-1)], separator)
    return in_a_row(list(map(entry, range(len(entries)))), separator)


def _matrix(rows: Sequence[Sequence[Expr]]) -> Math | None:
    diagonal = [row[place] for place, row in enumerate(rows)]
    if sum(entry is not S.Zero for row in rows for entry in row) == len(rows):
        if len(set(diagonal)) == 1:
            return typeset(times(diagonal[0], named("I")))
        return joined(Math("diag", r"\operatorname{diag}"), "(", row_of(diagonal), ")")
    if len(rows) > _LARGEST_MATRIX:
        return None
    lines = [row_of(row, Math(", ", "&")) for row in rows]
    inside = in_a_row(lines, Math("; ", r"\\"))
    return Math(f"[{inside.text}]", rf"\begin{{pmatrix}} {inside.latex} \end{{pmatrix}}")


def normal_parameters(sheet: Sheet) -> Iterator[Step]:
    normals: Any = sheet.problem.likelihoods
    rows = []
    for number, normal in enumerate(normals[:MOST_ROWS], 1):
        mean, covariance = joined("(", row_of(normal.mean), notation(")ᵀ")), _matrix(normal.covariance)
        beside = ("and ", joined(notation(f"Σ_{{{number}}} = "), covariance)) if covariance else ()
        rows.append(Equation(notation(f"𝛍_{{{number}}}"), (Link("=", mean),), beside))
    sentence = say(
        "In class $ω_i$, the {} are normal with mean $𝛍_i$ and covariance $Σ_i$:",
        in_words(normals[0].dimension, "feature"),
    )
    yield Step(sentence, together(rows))
