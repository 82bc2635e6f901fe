"""Nodes: our own kinds of expression, which SymPy must not evaluate or take the sign of.

Only sums, products, and powers with a small rational exponent are SymPy's own. Everything else is a `Node`, because
SymPy's functions decide signs by unproved floating point, and expand huge powers and factorials at once.

A ball is Arb's interval, a midpoint with a radius. To enclose a number is to give a ball that is proved to hold it.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from flint import arb, fmpq, fmpz
from sympy import Basic, Expr, S

from exactbayes.symbolic.sympy_internals import arguments_of

# Encloses a sub-expression at the working precision: in a real ball, unless its symbols were given complex balls or
# power series.
BallOf = Callable[[Expr], Any]


class _Infinities(tuple[Expr, ...]):
    """The pair (∞, -∞). Its `in` tests by identity, which is twenty times faster than by SymPy's `==`."""

    def __contains__(self, item: object) -> bool:
        return item is self[0] or item is self[1]


INFINITIES = _Infinities((S.Infinity, S.NegativeInfinity))


class Node(Expr):
    """A finite real number, or a formula for one. Its `args` are SymPy objects and are its whole identity."""

    is_commutative = True
    is_real = True
    is_number = False  # keeps SymPy from calling evalf to find a sign
    precedence = 60  # that of a power, so that SymPy's printers bracket a node that is a base

    is_power: ClassVar[bool] = False  # the arguments are a base and an exponent
    has_closed_form: ClassVar[bool] = True  # False where only digits can be given
    spare_bits: ClassVar[int] = 1 << 17  # how far past the digits asked for a proof may raise the precision
    best_ball: tuple[int, arb] | None = None  # the most precise enclosure so far, with its precision

    # What SymPy's str, latex and evalf call. sympy_hooks.py attaches them.
    _sympystr: ClassVar[Callable[["Node", object], str]]
    _latex: ClassVar[Callable[["Node", object], str]]
    _eval_evalf: ClassVar[Callable[["Node", int], Expr | None]]

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value, and that shrinks to it as the working precision grows."""
        raise NotImplementedError

    def evident_sign(self) -> int | None:
        """1 if the node is positive whatever its arguments, as exp is; -1 if it is always negative; otherwise None."""
        return None

    def complement_form(self) -> Expr:
        """The same number as a rational plus small terms, such as 1 - Φ(-t) for a Φ(t) near 1.

        In a difference of nearly equal numbers the rationals then cancel exactly, and the small terms give the sign.
        """
        return self

    def exact_size_bits(self) -> int | None:
        """About how many bits `evaluate_exactly` gives, found cheaply; None if the node puts off no arithmetic."""
        return None

    def evaluate_exactly(self) -> fmpq | Expr:
        """The result of the exact arithmetic that the node stands for, such as the digits of 1000!."""
        raise NotImplementedError

    def unreduced(self) -> tuple[fmpz, fmpz] | None:
        """`evaluate_exactly` as a numerator and a denominator with common factors, where that is much cheaper."""
        return None

    def rebuilt(self, *args: Expr) -> Expr:
        """The node with other arguments, checked and simplified as a new one would be."""
        return self.func(*args)

    def formula(self) -> Expr:
        """The expression that is printed in the node's place; usually the node itself."""
        return self

    def to_sympy(self, *args: Expr) -> Expr:
        """The node in SymPy's own functions, given its arguments already converted; by default the node itself."""
        return self


class Binder(Node):
    """A node with a bound variable, such as a sum over an index or an integral.

    Its arguments are the body, the variable that is bound in the body, and then any others, such as the limits.
    """

    @property
    def body(self) -> Expr:
        """The expression in which the variable is bound, such as the term of a sum."""
        return self.args[0]

    @property
    def variable(self) -> Expr:
        """The bound symbol."""
        return self.args[1]

    @property
    def free_symbols(self) -> set[Expr]:
        """The symbols of all the arguments, without the variable where it is bound."""
        in_body = self.body.free_symbols - {self.variable}
        return in_body.union(*(argument.free_symbols for argument in self.args[2:]))


def is_power(expression: Basic) -> bool:
    """Whether it is base^exponent, as SymPy's `Pow` or as a node. Its `args` are then those two."""
    return expression.is_Pow or (isinstance(expression, Node) and expression.is_power)


def nodes_in(expression: Basic) -> list[Node]:
    """All the distinct nodes in the expression. A part that occurs many times is walked only once."""
    seen, waiting = {expression}, [expression]
    while waiting:
        for argument in arguments_of(waiting.pop()):
            if not argument.is_Atom and argument not in seen:
                seen.add(argument)
                waiting.append(argument)
    return [part for part in seen if isinstance(part, Node)]


def has_closed_form(expression: Basic) -> bool:
    """Whether the expression can be shown as a formula, and not only as digits."""
    return all(node.has_closed_form for node in nodes_in(expression))


def has_symbols(expression: Basic) -> bool:
    """Whether the expression has free symbols. It is faster than `free_symbols`, which builds sets."""
    arguments = arguments_of(expression)
    if not arguments:
        return expression.is_Symbol
    if isinstance(expression, Binder):
        return bool(expression.free_symbols)
    for argument in arguments:  # a generator would double the cost
        if argument.is_Symbol or (not argument.is_Atom and has_symbols(argument)):
            return True
    return False
