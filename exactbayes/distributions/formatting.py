"""A distribution as text that reads back, and as LaTeX."""

from dataclasses import fields
from typing import Any

from sympy import Expr, S

from exactbayes.distributions.base import Distribution
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.typesetting.blocks import Math, joined
from exactbayes.typesetting.escaping import latex_text
from exactbayes.typesetting.notation import in_a_row, slashed

# The parameters that books read in two ways, so that they are written with their names.
_NAMED = {"Exponential": "rate", "Gamma": "rate", "Geometric": "start"}
_OPEN, _CLOSE = Math("(", r"\left("), Math(")", r"\right)")


def spelt(distribution: Any) -> Math:
    family = type(distribution).__name__
    match family:
        case "Unobserved":
            return Math("", "")
        case "Given":
            return slashed(distribution.value)
        case "Mixture":
            return in_a_row(list(map(_component, distribution.weights, distribution.components)), " + ")
        case "Normal":
            return _normal(distribution)
        case "MultivariateNormal":
            arguments = [_argument(distribution.mean), _covariance(distribution.covariance)]
        case "Categorical":
            arguments = [_table(distribution.table)]
        case _:
            arguments = [
                _argument(getattr(distribution, field.name), field.name * (_NAMED.get(family) == field.name))
                for field in fields(distribution)
            ]
    return _call(family, arguments)


def _call(name: str, arguments: list[Math]) -> Math:
    inside = in_a_row(arguments, ", ")
    brackets = (_OPEN, _CLOSE) if r"\frac" in inside.latex or r"\begin" in inside.latex else "()"
    return joined(Math(name, rf"\mathrm{{{name}}}"), brackets[0], inside, brackets[1])


def _argument(value: Any, name: str = "") -> Math:
    if isinstance(value, Distribution):
        return spelt(value)
    if name:
        return joined(Math(name, rf"\text{{{name}}}"), "=", _argument(value))
    if isinstance(value, tuple):
        items = in_a_row(list(map(_argument, value)), ", ")
        return items if isinstance(value[0], Distribution) else joined("[", items, "]")
    return slashed(value)


def _component(weight: Expr, component: Distribution) -> Math:
    factor, part = slashed(weight), spelt(component)
    part = joined("(", part, ")") if type(component).__name__ == "Mixture" else part
    text = f"({factor.text})" if weight.is_Add or "/" in factor.text else factor.text
    return Math(
        f"{text} {'* ' * bool(weight.free_symbols)}{part.text}",
        rf"{f'({factor.latex})' if weight.is_Add or '/' in factor.latex else factor.latex}\,{part.latex}",
    )


def _normal(normal: Any) -> Math:
    variance = normal.variance
    if variance is S.One or (variance.is_Pow and variance.exp == 2 and variance.base.is_Symbol):
        spread = _argument(variance)
    else:
        spread = _argument(variance, "variance") if normal.given_sd is None else _argument(normal.given_sd, "sd")
    return _call("N", [_argument(normal.mean), spread])


def _covariance(rows: tuple[tuple[Expr, ...], ...]) -> Math:
    if any(entry is not S.Zero for i, row in enumerate(rows) for j, entry in enumerate(row) if i != j):
        return _argument(rows)
    return _call("diag", [slashed(entry) for i, row in enumerate(rows) for entry in row[i : i + 1]])


def _table(table: dict[Any, Expr]) -> Math:
    if list(table) == list(range(len(table))):
        return _argument(tuple(table.values()))
    rows = [joined(_key(key), Math(": ", r"\colon"), slashed(chance)) for key, chance in table.items()]
    return joined(Math("{", r"\{"), in_a_row(rows, ", "), Math("}", r"\}"))


def _key(key: Expr | str) -> Math:
    if not isinstance(key, str):
        return Math(to_text(key, decimals=True), slashed(key).latex)
    quote = "" if key.isascii() and key.isalpha() else "'" if '"' in key else '"'
    return Math(quote + key + quote, rf"\text{{{latex_text(key)}}}")
