"""The ranges of the symbols in a user's own density: what must be positive for the formula to be a density.

Two common kinds are recognised: a polynomial, and constant * Π polynomial^order * exp(exponent). These ranges are only
assumed, and are stated with the result. `Density.validate` checks that the formula is a density on them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.polynomials import Polynomial, read_polynomial
from exactbayes.analysis.products import split_constant, varies
from exactbayes.symbolic.functions.exponential import Exp
from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.nodes import INFINITIES, is_power
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy


class _PowerFactor(NamedTuple):
    """base(x)^order, where the order is free of x."""

    base: Polynomial
    order: Expr

    @property
    def is_linear(self) -> bool:
        """Whether the base is a + b x."""
        return self.base.degree == 1


@dataclass(frozen=True)
class _Kernel:
    """Π base(x)^order * exp(exponent(x)): a density without its constant factor."""

    powers: list[_PowerFactor]
    exponent: Expr
    polynomial_exponent: Polynomial | None  # the exponent, if it is a polynomial; 0 is one


def must_be_positive(formula: Expr, low: Expr, high: Expr) -> Iterator[Expr]:
    """Formulas in the symbols that are assumed positive, so that `formula` can be a density from `low` to `high`."""
    finite_ends = [end for end in (low, high) if end not in INFINITIES]
    polynomial = read_polynomial(formula)
    if polynomial is not None:
        for end in finite_ends:
            yield tidy(polynomial.at(end))
        return

    kernel = _read_kernel(formula)
    if kernel is None:
        return
    if not any(power.order.is_Integer for power in kernel.powers):  # the kernel is then positive
        constant, _ = split_constant(formula)
        yield constant
    for end in finite_ends:
        yield from _integrable_at(kernel, end)
    for end, side in ((low, -1), (high, 1)):
        if end in INFINITIES:
            yield from _integrable_at_infinity(kernel, side, finite_ends)


def _read_kernel(formula: Expr) -> _Kernel | None:
    """The factors of the formula that hold x; None unless each is an exponential or a power of a polynomial."""
    powers, exponents = [], []
    for factor in Mul.make_args(formula):
        if not varies(factor):
            continue
        if isinstance(factor, Exp):
            exponents.append(factor.args[0])
            continue
        base, order = factor.args if is_power(factor) else (factor, S.One)
        polynomial = None if varies(order) else read_polynomial(base)
        if polynomial is None:
            return None
        powers.append(_PowerFactor(polynomial, order))
    exponent = Add(*exponents)
    return _Kernel(powers, exponent, read_polynomial(exponent))


def _integrable_at(kernel: _Kernel, end: Expr) -> Iterator[Expr]:
    """The k that must be positive for the kernel to be integrable at a finite end, where it is like |x - end|^(k - 1).

    Gamma, beta and Weibull densities are of this kind. Nothing is given for a kernel that is not recognised.
    """
    vanishing = [power for power in kernel.powers if power.is_linear and known_sign(power.base.at(end)) == 0]
    k = 1 + Add(*(power.order for power in vanishing))
    _, function = split_constant(kernel.exponent)
    is_weibull = is_power(function) and function.args[1] == k
    if is_weibull or kernel.polynomial_exponent is not None:
        yield k


def _integrable_at_infinity(kernel: _Kernel, side: int, finite_ends: list[Expr]) -> Iterator[Expr]:
    """Formulas that must be positive for the kernel to be real and integrable as x tends to side * ∞."""
    for power in kernel.powers:
        if power.is_linear and not power.order.is_Integer:
            yield side * power.base[1]  # the base of a fractional power stays positive

    if kernel.exponent is S.Zero:
        for power in kernel.powers:
            if power.is_linear and power.order.is_Integer and power.order.p < 0:
                for end in finite_ends:
                    yield side * power.base[1] * power.base.at(end)  # the pole lies outside the support
        degree = Add(*(power.base.degree * power.order for power in kernel.powers))
        yield -degree - 1  # |x|^degree is integrable
        return

    polynomial = kernel.polynomial_exponent
    constant, function = split_constant(kernel.exponent)
    if polynomial is not None:
        yield -polynomial.leading * side**polynomial.degree  # the exponent tends to -∞
    elif isinstance(function, Abs) or (is_power(function) and not function.args[1].is_Integer):
        yield -constant
