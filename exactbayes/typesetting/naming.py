"""Short names for the long parts that a formula repeats: "where t = ..."."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count

from sympy import Basic, Expr, Symbol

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


def fresh_names(letters: str, how_many: int, taken: Iterable[Symbol]) -> list[Math]:
    """t, or t1, t2, ..., with the first of the letters that no symbol starts with."""
    initials = {symbol_latex(symbol.name).partition("_")[0] for symbol in taken}
    stems = (letter * times for times in count(1) for letter in letters)
    stem = next(stem for stem in stems if symbol_latex(stem) not in initials)
    spelt = [stem] if how_many == 1 else [f"{stem}{place + 1}" for place in range(how_many)]
    return [Math(name, symbol_latex(name)) for name in spelt]


def repeated_parts(formulas: Sequence[Basic], taken: Iterable[Symbol]) -> Names:
    """Names for the long parts that any one long formula holds twice. A part comes before those that hold it."""
    parts: dict[Expr, None] = {}
    for whole in formulas:
        if whole.free_symbols and len(to_text(whole)) > _LONG_FORMULA:
            uses: Counter[Basic] = Counter()
            for part in list(_visited(whole, uses)):
                if uses[part] > 1 and len(parts) < _MOST_NAMES and _is_worth_a_name(part, parts):
                    parts[part] = None
    return dict(zip(parts, fresh_names("uvw", len(parts), taken), strict=True))


def _visited(part: Basic, uses: Counter[Basic]) -> Iterator[Basic]:
    """Each part once, after its own parts. What may hold a bound variable is left out."""
    uses[part] += 1
    if uses[part] == 1:
        for inner in part.args[2:] if isinstance(part, Binder) else part.args:
            yield from _visited(inner, uses)
        yield part


def _is_worth_a_name(part: Basic, named: Iterable[Expr]) -> bool:
    if not isinstance(part, Expr) or isinstance(part, Cases) or is_negative(part) or as_power(part)[1].p < 0:
        return False
    return len(to_text(part, names=dict.fromkeys(named, "u"))) >= LONG_PART


def definitions(names: Mapping[Expr, Math]) -> Iterator[Block]:
    rows = (
        Equation(name, (Link("=", formula(part, names={other: names[other] for other in names if other != part})),))
        for part, name in names.items()
    )
    if names:
        yield from (Paragraph("where"), Equations(tuple(rows)))
