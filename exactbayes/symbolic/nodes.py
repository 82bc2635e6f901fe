"""The base of the expression nodes that SymPy must not evaluate or take the sign of.

Only sums, products, and powers with a small rational exponent are stock SymPy. Everything else is a `Node`, because
SymPy's own functions decide signs by unproved floating point, and expand huge powers and factorials at once.
"""

from collections.abc import Callable
from typing import Any, ClassVar

from flint import arb, fmpq, fmpz
from sympy import Basic, Expr, Float

BallOf = Callable[[Expr], Any]  # encloses a sub-expression at the working precision


class Node(Expr):
    """A finite real number, or a formula for one. Its `args` are SymPy objects and are its whole identity."""

    is_commutative = True
    is_real = True
    is_number = False  # keeps SymPy from calling evalf to find a sign
    precedence = 60  # that of a power, so that SymPy's printers bracket a node that is a base

    has_closed_form: ClassVar[bool] = True  # False where only digits can be given
    spare_bits: ClassVar[int] = 1 << 17  # how far past the digits asked for a proof may raise the precision
    best_ball: tuple[int, arb] | None = None  # the most precise enclosure so far, with its precision

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value, and that shrinks to it as the working precision grows."""
        raise NotImplementedError

    def evident_sign(self) -> int | None:
        """The strict sign, where the node has one whatever its arguments."""
        return None

    def complement_form(self) -> Expr:
        """The same number as a rational plus small terms, such as 1 - Φ(-t), so that the rational can cancel."""
        return self

    def exact_size_bits(self) -> int | None:
        """About how many bits `evaluate_exactly` gives, found cheaply; None if the node is as written out as it gets."""
        return None

    def evaluate_exactly(self) -> fmpq | Expr:
        """Do the exact arithmetic that the node stands for."""
        raise NotImplementedError

    def unreduced(self) -> tuple[fmpz, fmpz] | None:
        """`evaluate_exactly` as a numerator and a denominator with common factors, where that is much cheaper."""
        return None

    def rebuilt(self, *args: Expr) -> Expr:
        """The node with other arguments, checked and simplified as a new one would be."""
        return self.func(*args)

    def to_sympy(self, *args: Expr) -> Expr:
        """The same in stock SymPy, given the arguments in stock SymPy."""
        return self

    def _sympystr(self, _printer: object) -> str:
        from exactbayes.symbolic.printing.forms import as_factor

        return as_factor(self)

    def _latex(self, _printer: object) -> str:
        from exactbayes.symbolic.printing.forms import as_factor

        return as_factor(self, latex=True)

    def _eval_evalf(self, prec: int) -> Expr | None:
        from exactbayes.symbolic.rounding import to_mpf

        return None if self.free_symbols else Float(to_mpf(self, prec), precision=prec)


class Binder(Node):
    """A node whose arguments are a body, the variable that is bound in it, and whatever else it needs."""

    @property
    def body(self) -> Expr:
        return self.args[0]

    @property
    def variable(self) -> Expr:
        return self.args[1]

    @property
    def free_symbols(self) -> set[Expr]:
        return set(self.body.free_symbols - {self.variable}).union(*(arg.free_symbols for arg in self.args[2:]))


def nodes_in(expression: Basic) -> list[Node]:
    """`atoms(Node)`, but a part that recurs, as a root does in each term of an error, is walked once."""
    seen, waiting = {expression}, [expression]
    while waiting:
        for argument in waiting.pop()._args:
            if not argument.is_Atom and argument not in seen:
                seen.add(argument)
                waiting.append(argument)
    return [part for part in seen if isinstance(part, Node)]


def has_closed_form(expression: Basic) -> bool:
    return all(node.has_closed_form for node in nodes_in(expression))


def has_symbols(expression: Basic) -> bool:
    """`bool(expression.free_symbols)`, without building the sets."""
    if not expression._args:
        return bool(expression.is_Symbol)
    if isinstance(expression, Binder):
        return bool(expression.free_symbols)
    for argument in expression._args:  # noqa: SIM110 (a generator would double the cost)
        if (argument._args and has_symbols(argument)) or argument.is_Symbol:
            return True
    return False
