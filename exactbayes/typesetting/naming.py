"""Short names for the long parts that a formula repeats: "where u = ..."."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from sympy import Basic, Expr

from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.printing.names import symbol_latex
from exactbayes.symbolic.printing.order import is_negative
from exactbayes.typesetting.blocks import Block, Equation, Equations, Link, Math, Paragraph, formula

Names = dict[Expr, Math]
LONG_PART = 24  # characters
_LONG_FORMULA = 160
_MOST_NAMES = 12


def fresh_names(letters: str, how_many: int, taken: Iterable[Expr]) -> list[Math]:
    """New names, t or t1, t2, ..., with the first of the letters that no `taken` symbol starts with."""
    initials = {symbol_latex(symbol.name).partition("_")[0] for symbol in taken}
    stems = (letter * times for times in count(1) for letter in letters)  # t, u, tt, uu, ...
    stem = next(stem for stem in stems if symbol_latex(stem) not in initials)
    names = [stem] if how_many == 1 else [f"{stem}{number}" for number in range(1, how_many + 1)]
    return [Math(name, symbol_latex(name)) for name in names]


def repeated_parts(formulas: Sequence[Basic], taken: Iterable[Expr]) -> Names:
    """Names for the long subexpressions that occur more than once within one long formula.

    The names avoid the `taken` symbols. In the result, a subexpression comes before any that contains it.
    """
    parts: dict[Expr, None] = {}
    for whole in formulas:
        if not whole.free_symbols or len(to_text(whole)) <= _LONG_FORMULA:
            continue
        uses: Counter[Basic] = Counter()
        visited = list(_visited(whole, uses))
        repeated = [part for part in visited if uses[part] > 1 and isinstance(part, Expr)]
        for part in repeated:
            if len(parts) < _MOST_NAMES and _is_worth_a_name(part, parts):
                parts[part] = None
    return dict(zip(parts, fresh_names("uvw", len(parts), taken), strict=True))


def _visited(part: Basic, uses: Counter[Basic]) -> Iterator[Basic]:
    """Yield each distinct subexpression once, innermost first, and count in `uses` how often each occurs.

    The body of a sum or an integral is left out, since it may hold the bound variable.
    """
    uses[part] += 1
    if uses[part] > 1:
        return
    inner_parts = part.args[2:] if isinstance(part, Binder) else part.args
    for inner in inner_parts:
        yield from _visited(inner, uses)
    yield part


def _is_worth_a_name(part: Expr, named: Iterable[Expr]) -> bool:
    """Whether the part deserves a name: it is still long once the `named` parts in it are shortened.

    A piecewise formula, a part with a minus sign in front and a reciprocal get no name.
    """
    _, exponent = as_power(part)
    if isinstance(part, Cases) or is_negative(part) or exponent.p < 0:
        return False
    return len(to_text(part, names=dict.fromkeys(named, "u"))) >= LONG_PART


def definitions(names: Mapping[Expr, Math]) -> Iterator[Block]:
    """The word "where", and an equation that defines each name, in terms of the others if it can."""
    if not names:
        return
    rows = []
    for part, name in names.items():
        other_names = {other: names[other] for other in names if other != part}
        rows.append(Equation(name, (Link("=", formula(part, names=other_names)),)))
    yield Paragraph("where")
    yield Equations(tuple(rows))
