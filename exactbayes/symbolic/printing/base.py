"""What the printers share: signs, brackets, and the way down an expression."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import pairwise
from typing import ClassVar, NamedTuple

from sympy import Add, Basic, Expr, Rational, S, Symbol

from exactbayes.errors import InternalError
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.functions import Abs
from exactbayes.symbolic.printing.order import Quotient, as_quotient, base_and_exponent, is_negative, ordered_terms
from exactbayes.symbolic.rationals import integer_text

_DECIMAL_PLACES = 30
_COUNTS = frozenset(map(Symbol, "kmnr"))  # these take a factorial sign


class Binding(IntEnum):
    """How tightly printed text holds together."""

    SUM = 0  # also whatever starts with a minus sign
    PRODUCT = 1
    OPEN = 2  # like ln x, which would swallow a factor after it
    POWER = 3
    ATOM = 4


class Printed(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM


def decimal_text(number: Rational) -> str | None:
    """The decimal of a positive fraction, if it ends soon."""
    if number.q == 1 or 10**_DECIMAL_PLACES % number.q:
        return None
    figures = integer_text(number.p * (10**_DECIMAL_PLACES // number.q)).rjust(_DECIMAL_PLACES + 1, "0")
    return f"{figures[:-_DECIMAL_PLACES]}.{figures[-_DECIMAL_PLACES:].rstrip('0')}"


def _with_intervals(relations: Condition) -> Condition:
    """t > a and t < b in a row is written a < t < b; and |t| < b, if t is a formula and a is -b."""
    for place, pair in enumerate(pairwise(relations)):
        upper, lower = sorted(pair, key=lambda relation: relation.operator)
        if upper.left == lower.left and (upper.operator[0], lower.operator[0]) == ("<", ">"):
            operator = lower.operator.replace(">", "<")
            joined: Condition = (Relation(lower.right, operator, lower.left), upper)
            if operator == upper.operator and lower.right == -upper.right and not upper.left.is_Symbol:
                joined = (Relation(Abs(upper.left), operator, upper.right),)
            return (*relations[:place], *joined, *_with_intervals(relations[place + 2 :]))
    return relations


class Printer:
    """A subclass has a method `print_<class>` for each class of expression that is not a plain function call."""

    operators: ClassVar[Mapping[str, str]] = {}
    word: ClassVar[str] = " {} "  # how a word stands between formulas

    def __init__(self, decimals: bool = False, names: Mapping[Expr, str] | None = None) -> None:
        self.decimals = decimals
        self.names = names or {}

    def text(self, expression: Basic, least: Binding = Binding.SUM) -> str:
        """In brackets, if it binds less tightly than `least`."""
        return self.bound(self.printed(expression), least)

    def bound(self, printed: Printed, least: Binding) -> str:
        return self.bracketed(printed.text) if printed.binding < least else printed.text

    def printed(self, expression: Basic) -> Printed:
        if expression in self.names:
            return Printed(self.names[expression])
        if isinstance(expression, Relation):
            return Printed(self.condition((expression,)), Binding.SUM)
        if expression.is_Add:
            return self._sum(ordered_terms(expression))
        if isinstance(expression, Expr):
            if is_negative(expression):
                return Printed("-" + self._unsigned(expression), Binding.SUM)
            base, exponent = base_and_exponent(expression)
            if expression.is_Mul or (exponent.is_Rational and exponent.p < 0):
                return self._product(expression)
            if expression.is_Rational:
                return self._number(expression)
            if base is not expression:
                return self.power(base, exponent)
        for kind in type(expression).__mro__:
            if method := getattr(self, f"print_{kind.__name__}", None):
                printed: Printed = method(expression)
                return printed
        if hasattr(expression, "formula"):
            return self.printed(expression.formula())
        return self.call(getattr(expression, "name", type(expression).__name__), *expression.args)

    def condition(self, relations: Condition) -> str:
        """Relations that run on, as 0 < p and p < 1 do, make one chain."""
        text = ""
        relations = _with_intervals(relations)
        for previous, relation in zip((None, *relations), relations, strict=False):
            runs_on = (
                previous and previous.right == relation.left and previous.operator[0] == relation.operator[0] != "!"
            )
            if not runs_on:
                text += self.word.format("and") * bool(text) + self.text(relation.left)
            text += f" {self.operators.get(relation.operator, relation.operator)} {self.text(relation.right)}"
        return text

    def print_NaN(self, node: Expr) -> Printed:
        raise InternalError("a result is not a number")

    print_ComplexInfinity = print_NaN

    def print_Plus(self, node: Expr) -> Printed:
        return self._sum(node.args)

    def print_Gamma(self, node: Expr) -> Printed:
        count = node.args[0] - 1
        summands = [term.as_coeff_Mul() for term in Add.make_args(count)]
        is_count = all(multiple.is_Integer and (rest is S.One or rest in _COUNTS) for multiple, rest in summands)
        if count.is_Integer or (is_count and node.args[0].args[:1] == (S.One,)):
            return Printed(self.text(count, Binding.ATOM) + "!", Binding.POWER)
        return self.call("gamma", *node.args)

    def _sum(self, terms: Sequence[Expr]) -> Printed:
        first, *others = terms
        texts = [self.text(first, Binding.PRODUCT if first.is_Add else Binding.SUM)]
        for term in others:
            subtracted = is_negative(term) and term not in self.names
            texts.append(f"- {self._unsigned(term)}" if subtracted else f"+ {self.text(term, Binding.PRODUCT)}")
        return Printed(" ".join(texts), Binding.SUM)

    def _unsigned(self, term: Expr) -> str:
        return self.bound(self._product(term), Binding.PRODUCT) if term.is_Mul else self.text(-term)

    def _number(self, number: Rational) -> Printed:
        if number.q == 1:
            return Printed(integer_text(number.p))
        if self.decimals and (decimal := decimal_text(number)):
            return Printed(decimal)
        return self.quotient(Quotient([S(number.p)], [S(number.q)]))

    def _product(self, product: Expr) -> Printed:
        whole = set(self.names)
        if self.decimals and product.args[0].is_Rational and decimal_text(size := abs(product.args[0])):
            whole.add(size)
        return self.quotient(as_quotient(product, whole))

    def bracketed(self, text: str) -> str:
        raise NotImplementedError

    def quotient(self, quotient: Quotient) -> Printed:
        raise NotImplementedError

    def power(self, base: Expr, exponent: Expr) -> Printed:
        raise NotImplementedError

    def call(self, name: str, *arguments: Basic) -> Printed:
        raise NotImplementedError
