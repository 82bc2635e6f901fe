"""Small pieces of wording and layout that any section may use."""

from collections.abc import Iterable, Sequence

from sympy import Basic

from exactbayes.symbolic.conditions import Condition
from exactbayes.typesetting.blocks import Equation, Equations, Link, Math, Prose
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import notation, typeset

MOST_WORKED = 6  # classes that each get their own equations

_NUMBERS = (
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)


def count_in_words(count: int, noun: str = "", plural: str = "") -> str:
    """A count as a sentence has it: "two", "one class", "1,000 points". The plural defaults to the noun with an s."""
    number = _NUMBERS[count] if count < len(_NUMBERS) else f"{count:,}"
    if not noun:
        return number
    if count == 1:
        return f"{number} {noun}"
    return f"{number} {plural or noun + 's'}"


def action_letter(action: int) -> Math:
    """The letter of an action: α₁ for the index 0."""
    return notation(f"α_{{{action + 1}}}")


def range_note(condition: Condition) -> Prose:
    """The note after an equation that holds only where the condition does, such as "for x > 0"."""
    return ("for ", conditions_math((condition,))) if condition else ()


def one_display(rows: Iterable[Equation]) -> Equations | None:
    """The equations aligned in one displayed block, without those that lack a right side; None if none is left."""
    kept = tuple(row for row in rows if row.links)
    return Equations(kept) if kept else None


def equivalences(statements: Sequence[Basic]) -> Equation:
    """A ⇔ B ⇔ ..., without the statements that look like an earlier one."""
    by_look = {math.latex: math for math in map(typeset, statements)}
    first, *others = by_look.values()
    return Equation(first, tuple(Link("<=>", other) for other in others))
