"""Symbols as rational functions of positive variables, so that a sign can be read from the signs of coefficients.

For 0 < p < 1 it is p = 1/(1 + u), and 2 - p = (1 + 2u)/(1 + u) is plainly positive. Every point that satisfies the
relations imposed is the image of some values of the variables, which is all that soundness needs. To *impose* a
relation is to change the variables so that it holds for all their values. Atoms, the parts such as log(p) that are not
built by arithmetic, are treated as further independent symbols.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from flint import fmpq_mpoly
from sympy import Expr

from exactbayes.symbolic.algebra.quotients import (
    PolynomialQuotient,
    TooHard,
    factor_polynomial,
    polynomial_context,
    to_quotient,
)
from exactbayes.symbolic.signs import sign_sets
from exactbayes.symbolic.signs.sign_sets import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Signs, is_strict

_MAX_VARIABLES = 40
_MAX_ELIMINATIONS = 4  # of variables, to impose one relation
_MAX_IMAGE_TERMS = 70
_CONTEXT = polynomial_context(_MAX_VARIABLES)


class _UpperBound(NamedTuple):
    """slope * variable + rest >= 0 with a negative slope, which bounds the variable by -rest/slope."""

    variable: int  # its index
    slope: fmpq_mpoly
    rest: fmpq_mpoly
    may_be_negative: bool  # whether `rest`, and so the bound, may be negative


@dataclass
class PositiveMap:
    """Each atom met so far as a quotient of polynomials in variables, and the signs that each variable may have."""

    images: dict[Expr, PolynomialQuotient] = field(default_factory=dict)  # each atom, written in the variables
    ranges: list[Signs] = field(default_factory=list)  # of each variable: ANY, NONNEGATIVE or POSITIVE

    def copy(self) -> "PositiveMap":
        """The same map, to be changed apart from this one."""
        return PositiveMap(dict(self.images), list(self.ranges))

    def signs(self, expression: Expr) -> Signs:
        """The signs that the expression may have where the relations imposed hold."""
        try:
            image = self._image(expression)
        except TooHard:
            return ANY
        return sign_sets.of_product([self._signs(image.numerator), self._signs(image.denominator) - ZERO])

    def impose(self, expression: Expr, allowed: Signs) -> None:
        """Change the variables so that the expression has one of the `allowed` signs for all their values.

        If no such change is found, the relation is left out, and the map merely proves less.
        """
        for side, signs in ((1, allowed), (-1, sign_sets.of_negation(allowed))):
            if signs and signs <= NONNEGATIVE:
                with suppress(TooHard):
                    image = self._image(expression)
                    denominator_signs = self._signs(image.denominator) - ZERO
                    if is_strict(denominator_signs):
                        numerator = image.numerator * (side * min(denominator_signs))
                        self._impose(numerator, signs | POSITIVE, _MAX_ELIMINATIONS)

    def _image(self, expression: Expr) -> PolynomialQuotient:
        """The expression in the variables."""
        return to_quotient(expression, _CONTEXT, self._image_of_atom)

    def _image_of_atom(self, atom: Expr) -> PolynomialQuotient:
        """The atom in the variables. One that is met for the first time gets a variable of any sign."""
        if atom not in self.images:
            self.images[atom] = PolynomialQuotient.of(self._new_variable(ANY))
        return self.images[atom]

    def _new_variable(self, signs: Signs) -> fmpq_mpoly:
        """A variable that is not yet in use, with these signs as its range."""
        if len(self.ranges) == _MAX_VARIABLES:
            raise TooHard("the formula has too many symbols")
        self.ranges.append(signs)
        return _CONTEXT.gen(len(self.ranges) - 1)

    def _signs(self, polynomial: fmpq_mpoly) -> Signs:
        """The signs that the polynomial may have, by those of its terms, or else of its factors' terms."""
        signs = self._signs_by_terms(polynomial)
        if signs != ANY:
            return signs
        constant, factors = factor_polynomial(polynomial)
        powers = (sign_sets.of_power(self._signs_by_terms(factor), exponent) for factor, exponent in factors)
        return sign_sets.of_product([POSITIVE if constant > 0 else NEGATIVE, *powers])

    def _signs_by_terms(self, polynomial: fmpq_mpoly) -> Signs:
        """The signs that the polynomial may have, by the signs of its coefficients and the ranges of its variables."""
        degrees = polynomial.degrees()
        not_positive = [index for index, signs in enumerate(self.ranges) if signs != POSITIVE and degrees[index] > 0]
        coefficient_signs = [POSITIVE if coefficient > 0 else NEGATIVE for coefficient in polynomial.coeffs()]
        if not not_positive:
            return sign_sets.of_sum(coefficient_signs)

        def signs_of_term(coefficient: Signs, monomial: tuple[int, ...]) -> Signs:
            powers = (sign_sets.of_power(self.ranges[i], monomial[i]) for i in not_positive if monomial[i])
            return sign_sets.of_product([coefficient, *powers])

        return sign_sets.of_sum(map(signs_of_term, coefficient_signs, polynomial.monoms()))

    def _impose(self, polynomial: fmpq_mpoly, wanted: Signs, eliminations: int) -> bool:
        """Change the variables to make the polynomial POSITIVE or NONNEGATIVE, as `wanted`; True if that succeeded.

        `eliminations` is how many more times `_eliminate` may be used.
        """
        if self._signs(polynomial) <= wanted:
            return True
        polynomial = self._without_factors_of_known_sign(polynomial)
        if wanted == POSITIVE and self._confine_to_simplex(polynomial):
            return True
        return self._impose_on_a_variable(polynomial, wanted, eliminations)

    def _impose_on_a_variable(self, polynomial: fmpq_mpoly, wanted: Signs, eliminations: int) -> bool:
        """`_impose`, by solving for a variable in which the polynomial is linear, with a slope of known sign."""
        upper_bounds = []
        linear = [index for index, degree in enumerate(polynomial.degrees()) if degree == 1]
        for index in reversed(linear):
            slope = polynomial.derivative(index)  # polynomial = slope * variable + rest
            slope_signs = self._signs(slope)
            if not is_strict(slope_signs):
                continue
            rest = polynomial.subs({index: 0})
            rest_signs = self._signs(rest)
            if self.ranges[index] == ANY or (slope_signs == POSITIVE and 1 not in rest_signs):
                # The polynomial itself becomes the variable.
                self._replace(index, PolynomialQuotient.of(_CONTEXT.gen(index) - rest, slope), wanted)
                return True
            if slope_signs == NEGATIVE:
                upper_bounds.append(_UpperBound(index, slope, rest, may_be_negative=-1 in rest_signs))
        if not (upper_bounds and eliminations):
            return False
        return self._eliminate(min(upper_bounds, key=lambda bound: bound.may_be_negative), wanted, eliminations)

    def _without_factors_of_known_sign(self, polynomial: fmpq_mpoly) -> fmpq_mpoly:
        """The polynomial divided by the absolute values of those factors whose sign is plain."""
        for factor, exponent in factor_polynomial(polynomial)[1]:
            signs = self._signs_by_terms(factor)
            if is_strict(signs):
                polynomial /= (factor * min(signs)) ** exponent
        return polynomial

    def _eliminate(self, bound: _UpperBound, wanted: Signs, eliminations: int) -> bool:
        """Impose an upper bound on a variable that is not negative: 0 <= variable <= -rest/slope. True on success.

        That needs rest >= 0 (or > 0, if either inequality is strict), which is imposed in turn. On failure the map is
        unchanged.
        """
        trial = self.copy()
        rest_signs = wanted & self.ranges[bound.variable]
        trial._confine_to_interval(bound.variable, PolynomialQuotient.of(-bound.rest, bound.slope), wanted)
        if not trial._impose(bound.rest, rest_signs, eliminations - 1):
            return False
        self.images, self.ranges = trial.images, trial.ranges
        return True

    def _confine_to_simplex(self, polynomial: fmpq_mpoly) -> bool:
        """Impose polynomial > 0, if it is c - Σ a u in variables u, with no a or u negative. True if it has that form.

        c - Σ a u > 0 holds just where u = c w / (1 + Σ a w), with w of the sign of u.
        """
        used = [index for index, degree in enumerate(polynomial.degrees()) if degree > 0]
        if polynomial.total_degree() != 1 or len(used) < 2 or any(self.ranges[index] == ANY for index in used):
            return False
        *slopes, constant = polynomial.coeffs()
        if len(slopes) < len(used) or constant < 0 or max(slopes) > 0:
            return False
        trial = self.copy()
        scale_index = len(trial.ranges)
        scale = trial._new_variable(POSITIVE)
        for index in used:
            trial._replace(index, PolynomialQuotient.of(scale * _CONTEXT.gen(index)), self.ranges[index])
        trial._replace(
            scale_index, PolynomialQuotient.of(_CONTEXT.constant(constant), 1 + constant - polynomial), POSITIVE
        )
        self.images, self.ranges = trial.images, trial.ranges
        return True

    def _confine_to_interval(self, index: int, bound: PolynomialQuotient, wanted: Signs) -> None:
        """Change the variable at `index` so that its old value lies between 0 and the bound.

        That value may be 0 if it could be before, and may equal the bound if `wanted` includes the sign 0.
        """
        variable = _CONTEXT.gen(index)
        if self.ranges[index] == POSITIVE:
            self._replace(index, bound * PolynomialQuotient.of(variable + 1) ** -1, wanted)
        else:
            other = 1 if wanted == POSITIVE else self._new_variable(NONNEGATIVE)
            self._replace(index, bound * PolynomialQuotient.of(variable, variable + other), NONNEGATIVE)

    def _replace(self, index: int, value: PolynomialQuotient, signs: Signs) -> None:
        """Change a variable: put the value for it in all images, and give the new variable this range."""
        images = {atom: image.replaced(index, value) for atom, image in self.images.items()}
        if any(len(image.numerator) + len(image.denominator) > _MAX_IMAGE_TERMS for image in images.values()):
            raise TooHard("the map would be too long to use")
        self.images = images
        self.ranges[index] = signs
