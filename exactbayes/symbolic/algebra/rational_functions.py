"""Reading an expression as a quotient of polynomials in its atoms, and writing one back.

An *atom* is a part that is not a rational, a sum, a product or a whole power, such as p, √2 or log(p). A *held* base
is `Power(base, 1)`: an atom that stands for a sum or a rational whose powers are too large to expand.
"""

from functools import cmp_to_key
from math import lcm

from flint import fmpq_mpoly
from sympy import Add, Basic, Expr, Mul, Rational, S

from exactbayes.symbolic.algebra.effort import spend
from exactbayes.symbolic.algebra.quotients import (
    PolynomialQuotient,
    TooHard,
    atoms_of,
    height_bits,
    polynomial_context,
    to_quotient,
)
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Power
from exactbayes.symbolic.functions.piecewise import Abs
from exactbayes.symbolic.rationals import bit_size, to_rational

_MAX_ATOMS = 400
_MAX_EXPANDED_POWER = 16  # the base of a larger power is held, if it is a sum or a rational
_SPARE_BITS = 2048  # by which expanding a held rational may lengthen a coefficient

Factorization = tuple[Expr, list[tuple[Expr, int]]]  # a rational constant, and factors with their exponents


def as_power(expression: Expr) -> tuple[Expr, Expr]:
    """The base and the exponent of a power whose exponent is rational; for anything else, itself and 1."""
    if (expression.is_Pow or isinstance(expression, Power)) and expression.args[1].is_Rational:
        return expression.args[0], expression.args[1]
    return expression, S.One


def formal_power(base: Expr, exponent: Expr) -> Expr:
    """base^exponent for a rational exponent of any size, as a whole power times a root, which `Ring` can read."""
    whole, fraction = divmod(exponent.p, exponent.q)
    root = Power(base, Rational(fraction, exponent.q)) if fraction else S.One
    if abs(whole) > _MAX_EXPANDED_POWER and (base.is_Add or base.is_Rational):
        return Power(base, S.One) ** whole * root
    return base**whole * root


class Ring:
    """The polynomials in the atoms of one expression. All roots of one base are powers of one variable.

    The expressions that come back have those roots as unsimplified `Power`s: apply `build.rebuilt` before showing them.
    """

    def __init__(self, expression: Expr) -> None:
        self._root_orders: dict[Expr, int] = {}  # for each base, the n whose n-th root is the variable
        self._other_atoms: dict[Expr, None] = {}
        self._squares: dict[Expr, Expr] = {}  # of the atoms whose square can be written without them
        self._collect_atoms(expression)
        for base in self._root_orders:
            if isinstance(base, Exp):  # it is a power of its own root, so that 1 - e and 1 - √e share a factor
                del self._other_atoms[base]
        roots = [Power(base, Rational(1, order)) for base, order in self._root_orders.items()]
        if len(roots) + len(self._other_atoms) > _MAX_ATOMS:
            raise TooHard("the formula has too many parts")
        self.atoms: list[Expr] = sorted([*roots, *self._other_atoms], key=cmp_to_key(Basic.compare))
        self.context = polynomial_context(len(self.atoms))
        self._variables = dict(zip(self.atoms, map(PolynomialQuotient.of, self.context.gens()), strict=True))

    def quotient(self, expression: Expr) -> PolynomialQuotient:
        """The expression or a part of it as a quotient, with (√b)² = b, |b|² = b² and the like applied, outer first."""
        quotient = self._unreduced(expression)
        dependent = [atom for atom in self.atoms if atom in self._squares or _is_root(atom) or _is_held(atom)]
        for atom in sorted(dependent, key=_depth, reverse=True):
            if _is_held(atom):
                quotient = self._with_near_powers_joined(quotient, atom)
            elif atom in self._squares:
                quotient = self._with_squares_reduced(quotient, atom)
            elif not isinstance(atom.args[0], Exp):
                quotient = self._with_powers_reduced(quotient, atom, atom.args[1].q, atom.args[0])
        return quotient

    def monomial(self, degrees: tuple[int, ...]) -> Expr:
        """The product of the atoms to these powers."""
        return Mul(*(atom ** int(degree) for atom, degree in zip(self.atoms, degrees, strict=True) if degree))

    def expression(self, polynomial: fmpq_mpoly) -> Expr:
        """The polynomial as an expanded sum in the atoms."""
        spend(len(polynomial) * 8)
        return Add(*(to_rational(coefficient) * self.monomial(degrees) for degrees, coefficient in polynomial.terms()))

    def factors(self, quotient: PolynomialQuotient) -> Factorization:
        """The quotient's constant and factors, as expressions."""
        constant, factors = quotient.factors()
        return to_rational(constant), [(self.expression(factor), exponent) for factor, exponent in factors]

    def _collect_atoms(self, expression: Expr) -> None:
        """Note the expression's atoms, and those of the bases and squares that they may be replaced by."""
        for atom in atoms_of(expression):
            base, exponent = as_power(atom)
            if exponent.q > 1:
                self._root_orders[base] = lcm(self._root_orders.get(base, 1), exponent.q)
                self._collect_atoms(base)
            elif atom not in self._other_atoms:
                self._other_atoms[atom] = None
                if _is_held(atom):
                    self._collect_atoms(atom.args[0])
                elif isinstance(atom, Function) and (square := atom.square()) is not None:
                    self._squares[atom] = square
                    self._collect_atoms(square)

    def _of_atom(self, atom: Expr) -> PolynomialQuotient:
        """The atom in the ring's variables: its own variable, or a power of the variable for a root of its base."""
        base, exponent = as_power(atom)
        if exponent.q == 1 and atom in self._variables:
            return self._variables[atom]
        order = self._root_orders[base]
        return self._variables[Power(base, Rational(1, order))] ** int(exponent.p * order // exponent.q)

    def _unreduced(self, expression: Expr) -> PolynomialQuotient:
        """The expression as a quotient, as if the variables were independent."""
        return to_quotient(expression, self.context, self._of_atom)

    def _with_powers_reduced(
        self, quotient: PolynomialQuotient, atom: Expr, order: int, value: Expr
    ) -> PolynomialQuotient:
        """The quotient with atom^order = value applied, until only lower powers of the atom are left."""
        index = self.atoms.index(atom)
        if quotient.degree_in(index) < order:
            return quotient
        return quotient.replaced(index, self._unreduced(value), lambda degree: divmod(degree, order))

    def _with_squares_reduced(self, quotient: PolynomialQuotient, atom: Expr) -> PolynomialQuotient:
        """The quotient with the atom's square replaced: |t|² always, but cos² by 1 - sin² only if that saves terms."""
        reduced = self._with_powers_reduced(quotient, atom, 2, self._squares[atom])
        before, after = (len(form.numerator) + len(form.denominator) for form in (quotient, reduced))
        return reduced if isinstance(atom, Abs) or after < before else quotient

    def _with_near_powers_joined(self, quotient: PolynomialQuotient, held: Expr) -> PolynomialQuotient:
        """The quotient with b^(N + k) as b^k b^N, for a held base b and small k, and with b^k expanded.

        Huge powers whose exponents are close then become like terms, and can cancel.
        """
        index, base = self.atoms.index(held), held.args[0]
        reach = _MAX_EXPANDED_POWER
        if base.is_Rational:
            reach = (height_bits(quotient.numerator) + _SPARE_BITS) * 2 // bit_size(base)
        monomials = (*quotient.numerator.monoms(), *quotient.denominator.monoms())
        splits = {}
        anchor = 0  # N
        for degree in sorted({int(monomial[index]) for monomial in monomials}):
            if degree - anchor > reach:
                anchor = degree
            splits[degree] = (degree - anchor, anchor)
        return quotient.replaced(index, self._unreduced(base), splits.__getitem__)


def factor_formula(expression: Expr) -> Factorization:
    """A constant, and factors with their exponents. The constant is 0 if the expression cancels."""
    ring = Ring(expression)
    return ring.factors(ring.quotient(expression))


def coefficients_by_power(expression: Expr, atom: Expr) -> dict[int, Expr]:
    """{k: c} with expression = Σ c atom^k, read off a sum as it stands. Other atoms in c may hold that atom inside."""
    terms: dict[int, list[Expr]] = {}
    for term in Add.make_args(expression):
        degree, others = 0, []
        for factor in Mul.make_args(term):
            if factor == atom:
                degree += 1
            elif factor.is_Pow and factor.base == atom and factor.exp.is_Integer:
                degree += factor.exp.p
            else:
                others.append(factor)
        terms.setdefault(degree, []).append(Mul(*others))
    return {degree: Add(*parts) for degree, parts in terms.items()}


def as_line(expression: Expr, atom: Expr) -> tuple[Expr, Expr] | None:
    """The slope and the intercept, if the sum as it stands is slope * atom + intercept with the atom nowhere else."""
    coefficients = coefficients_by_power(expression, atom)
    if set(coefficients) - {0} != {1} or any(coefficient.has(atom) for coefficient in coefficients.values()):
        return None
    return coefficients[1], coefficients.get(0, S.Zero)


def _is_root(atom: Expr) -> bool:
    """Whether it is a power with a fractional exponent."""
    return as_power(atom)[1].q > 1


def _is_held(atom: Expr) -> bool:
    """Whether it is a held base, `Power(base, 1)`."""
    return isinstance(atom, Power) and atom.args[1] is S.One


def _depth(expression: Basic) -> int:
    """The height of the expression's tree."""
    return 1 + max(map(_depth, expression.args), default=0)
