"""A claim as the comparisons that it is made of."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeGuard

from exactbayes.parsing import syntax
from exactbayes.parsing.names import symbol_key
from exactbayes.questions.naming import Named, takes_observation, values_in


@dataclass(frozen=True)
class Link:
    left: syntax.Syntax
    operator: str
    right: syntax.Syntax

    @property
    def sides(self) -> tuple[syntax.Syntax, syntax.Syntax]:
        return self.left, self.right

    @property
    def printed(self) -> syntax.Number | None:
        """The decimal or percentage of an equation. In an inequality or a formula, a decimal is meant exactly."""
        return self.right if self.operator == "=" and _is_printed(self.right) else None

    @property
    def is_strict(self) -> bool:
        """Whether it fails where the sides are equal, which they may be at a single point."""
        return self.operator in ("<", ">", "!=")

    @property
    def is_plain(self) -> bool:
        """Whether each side is a sum of products of values and formulas, unlike (error - 0.3)² or |ln error|."""
        terms = (term for side in self.sides for term in getattr(side, "terms", (side,)))
        return all(map(_is_product, terms))

    def observes(self, symbols: Collection[str]) -> bool:
        """Whether it depends on an observation whose symbols have these keys."""
        return any(_observes(side, symbols) for side in self.sides)

    @property
    def needs_observation(self) -> bool:
        """Whether it says of a value at no given observation what can be meant only at one."""
        is_specific = self.is_decision or self.printed is not None
        return is_specific and _is_at_the_observation(self.left) and self.left.name != "ratio_threshold"

    @property
    def is_decision(self) -> bool:
        return getattr(self.left, "name", None) == "decide"


_MIRRORED = str.maketrans("<>", "><")


def _is_product(node: syntax.Syntax) -> bool:
    if isinstance(node, syntax.Product | syntax.Reciprocal | syntax.Negation):
        return all(map(_is_product, syntax.children(node)))
    named = values_in(node)
    return not named or node in named


def _is_at_the_observation(node: syntax.Syntax) -> TypeGuard[Named]:
    is_value = isinstance(node, Named) and takes_observation(node.name) and node.name != "prior"
    return is_value and not getattr(node, "arguments", ())


def _observes(node: syntax.Syntax, symbols: Collection[str]) -> bool:
    match node:
        case syntax.Call(name="Sum" | "Integral", arguments=(_, syntax.TupleOf(items=(syntax.Name(name=name), *ends)))):
            if symbol_key(name) in symbols:
                return any(_observes(end, symbols) for end in ends)
        case syntax.Name(name=name) if symbol_key(name) in symbols:
            return True
    return _is_at_the_observation(node) or any(_observes(child, symbols) for child in syntax.children(node))


def links_of(tree: syntax.Syntax) -> list[Link]:
    """Each has what is asked about on its left, and what is said of that on its right."""
    match tree:
        case syntax.Comparison(operands=operands) if set(tree.operators) == {"="}:
            subject = max(operands, key=_rank)  # so that no rounded number is measured by another
            return [Link(subject, "=", other) for other in operands if other is not subject]
        case syntax.Comparison(operands=operands):
            return list(map(_oriented, operands, tree.operators, operands[1:]))
        case syntax.Logical(operator="and"):
            return [link for operand in tree.operands for link in links_of(operand)]
        case syntax.Logical(operands=(syntax.Comparison(operators=("=",)) as first, *others)):
            link = links_of(first)[0]
            if link.is_decision and not any(isinstance(other, syntax.Comparison) for other in others):
                return [Link(link.left, "=", syntax.ListOf(tree.place, (link.right, *others)))]
    raise tree.place.error("a claim is a comparison with =, <, <=, > or >=, such as error = 0.25")


def _oriented(left: syntax.Syntax, operator: str, right: syntax.Syntax) -> Link:
    if _rank(right) > _rank(left):
        return Link(right, operator.translate(_MIRRORED), left)
    return Link(left, operator, right)


def _rank(side: syntax.Syntax) -> tuple[bool, bool, bool]:
    return getattr(side, "name", None) == "decide", not _is_printed(side), bool(values_in(side))


def _is_printed(side: syntax.Syntax) -> TypeGuard[syntax.Number]:
    return isinstance(side, syntax.Number) and side.form != "whole"
