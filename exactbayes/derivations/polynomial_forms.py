"""A polynomial inequality, in the forms that one writes while solving it by hand."""

from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.analysis.roots.charts import Working
from exactbayes.analysis.terms import X
from exactbayes.symbolic.build import power
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions.exponential import Log, Power
from exactbayes.symbolic.printing.notation import minus, negated, over, plus, times
from exactbayes.symbolic.printing.order import is_negative, ordered_terms
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute


@dataclass(frozen=True)
class PolynomialInequality:
    """c_0 + c_1 t + c_2 t² + ... > 0, where t is a `statistic` of the observation, such as x or ln x.

    `coefficients` are c_0, c_1, ... `working` is the solver's record of how it reached the polynomial, with its roots.
    """

    statistic: Expr
    coefficients: tuple[Expr, ...]
    working: Working

    @classmethod
    def of(cls, working: Working | None, x: Expr) -> "PolynomialInequality | None":
        """The polynomial in the solver's record, simplified and in x; None if it is missing or constant."""
        if working is None or working.statistic is None or len(working.coefficients) < 2:
            return None
        return cls(substitute(working.statistic, {X: x}), tuple(map(tidy, working.coefficients)), working)

    @property
    def degree(self) -> int:
        """The highest power of t."""
        return len(self.coefficients) - 1

    def collected(self, bound: Expr) -> Relation:
        """c_1 t > bound if it is linear, where `bound` is a way to write -c_0; otherwise ... + c_1 t + c_0 > 0."""
        if self.degree == 1:
            return Relation(_written_term(self.coefficients[1], self.statistic), ">", bound)
        terms = [_written_term(value, power(self.statistic, degree)) for degree, value in enumerate(self.coefficients)]
        return Relation(plus(*reversed(terms)), ">", 0)

    def divided(self, sign: int) -> Relation:
        """A linear inequality divided by c_1, whose sign is given: t > -c_0/c_1, or with < if c_1 is negative."""
        return Relation(self.statistic, ">" if sign > 0 else "<", tidy(self.working.roots[0]))

    def root_as_quotient(self, bound: Expr) -> Expr | None:
        """The root -c_0/c_1 of a linear polynomial as an unevaluated quotient; None unless c_1 has a logarithm.

        `bound` is a way to write -c_0.
        """
        constant, slope = self.coefficients
        if not slope.has(Log):
            return None
        if is_negative(slope):
            return over(without_negated_logs(constant), -slope)
        return over(bound, slope)

    def completed_square(self, sign: int) -> Relation:
        """A quadratic inequality with its square completed: (t - m)² > m² - c_0/c_2, where m = -c_1/(2 c_2).

        It has < instead if `sign`, the sign of c_2, is negative.
        """
        constant, linear, leading = self.coefficients
        centre = tidy(-linear / (2 * leading))
        square = tidy(power(centre, 2) - constant / leading)
        return Relation(Power(minus(self.statistic, centre), S(2)), ">" if sign > 0 else "<", square)


def _written_term(coefficient: Expr, variable: Expr) -> Expr:
    """coefficient * variable, with its sign in front and a logarithm last: -2 x ln 3."""
    if coefficient is S.Zero or variable is S.One:
        return plus(*ordered_terms(coefficient)) if coefficient.is_Add else coefficient
    if is_negative(coefficient):
        return negated(_written_term(-coefficient, variable))
    if coefficient.has(Log) and not coefficient.is_Add and not variable.has(Log):
        multiple, rest = coefficient.as_coeff_Mul()
        return times(multiple, variable, rest)
    return times(coefficient, variable)


def without_negated_logs(number: Expr) -> Expr:
    """The number with ln 4 in place of -ln(1/4), and likewise in each term of a sum."""
    if number.is_Add:
        return plus(*map(without_negated_logs, ordered_terms(number)))
    multiple, rest = number.as_coeff_Mul()
    if isinstance(rest, Log) and is_negative(multiple):
        (argument,) = rest.args
        if argument.is_Rational and argument.p < argument.q:
            return -multiple * Log(1 / argument)
    return number
