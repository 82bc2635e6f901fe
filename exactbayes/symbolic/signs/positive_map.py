"""Symbols as functions of positive variables, so that a sign can be read from the signs of coefficients.

For 0 < p < 1 it is p = 1/(1 + u), and 2 - p = (1 + 2u)/(1 + u) is plainly positive. Every point that satisfies the
relations imposed is the image of some values of the variables, which is all that soundness needs. Atoms such as
log(p) are treated as further independent symbols.
"""

from contextlib import suppress
from dataclasses import dataclass, field

from flint import fmpq_mpoly
from sympy import Expr

from exactbayes.symbolic.algebra.quotients import Quotient, TooHard, evaluate, factors, variables
from exactbayes.symbolic.signs import sign_sets
from exactbayes.symbolic.signs.sign_sets import ANY, NEGATIVE, NONNEGATIVE, POSITIVE, ZERO, Signs, is_strict

_VARIABLES = 40
_ELIMINATIONS = 4
_IMAGE_TERMS = 70


@dataclass
class PositiveMap:
    images: dict[Expr, Quotient] = field(default_factory=dict)
    ranges: list[Signs] = field(default_factory=list)  # of each variable: ANY, NONNEGATIVE or POSITIVE

    def copy(self) -> "PositiveMap":
        return PositiveMap(dict(self.images), list(self.ranges))

    def image(self, expression: Expr) -> Quotient:
        return evaluate(expression, variables(_VARIABLES), self._of_atom)

    def signs(self, expression: Expr) -> Signs:
        try:
            image = self.image(expression)
        except TooHard:
            return ANY
        return sign_sets.of_product([self._signs(image.numerator), self._signs(image.denominator) - ZERO])

    def impose(self, expression: Expr, allowed: Signs) -> None:
        """Narrow the map to where the expression has one of these signs, if a change of one variable can."""
        for side, half in ((1, allowed), (-1, sign_sets.negated(allowed))):
            if half and half <= NONNEGATIVE:
                with suppress(TooHard):
                    image = self.image(expression)
                    below = self._signs(image.denominator) - ZERO
                    if is_strict(below):
                        self._impose(image.numerator * (side * min(below)), half | POSITIVE, _ELIMINATIONS)

    def _of_atom(self, atom: Expr) -> Quotient:
        if atom not in self.images:
            self.images[atom] = Quotient.of(self._new_variable(ANY))
        return self.images[atom]

    def _new_variable(self, signs: Signs) -> fmpq_mpoly:
        if len(self.ranges) == _VARIABLES:
            raise TooHard("the formula has too many symbols")
        self.ranges.append(signs)
        return variables(_VARIABLES).gen(len(self.ranges) - 1)

    def _signs_by_terms(self, polynomial: fmpq_mpoly) -> Signs:
        degrees = polynomial.degrees()
        loose = [(index, signs) for index, signs in enumerate(self.ranges) if signs != POSITIVE and degrees[index] > 0]
        leading = [POSITIVE if coefficient > 0 else NEGATIVE for coefficient in polynomial.coeffs()]
        if not loose:
            return sign_sets.of_sum(leading)
        return sign_sets.of_sum(
            sign_sets.of_product(
                [first, *(sign_sets.of_power(signs, row[index]) for index, signs in loose if row[index])]
            )
            for first, row in zip(leading, polynomial.monoms(), strict=True)
        )

    def _signs(self, polynomial: fmpq_mpoly) -> Signs:
        found = self._signs_by_terms(polynomial)
        if found != ANY:
            return found
        constant, parts = factors(polynomial)
        powers = (sign_sets.of_power(self._signs_by_terms(part), exponent) for part, exponent in parts)
        return sign_sets.of_product([POSITIVE if constant > 0 else NEGATIVE, *powers])

    def _impose(self, polynomial: fmpq_mpoly, wanted: Signs, eliminations: int) -> bool:
        """Make the polynomial POSITIVE or NONNEGATIVE, as `wanted`. Says whether that was possible."""
        if self._signs(polynomial) <= wanted:
            return True
        for part, exponent in factors(polynomial)[1]:
            if is_strict(signs := self._signs_by_terms(part)):
                polynomial /= (part * min(signs)) ** exponent
        if wanted == POSITIVE and self._confine_to_simplex(polynomial):
            return True
        bounds = []  # polynomial = slope * variable + rest
        for index, degree in reversed(list(enumerate(polynomial.degrees()))):
            if degree == 1 and is_strict(slope_signs := self._signs(slope := polynomial.derivative(index))):
                rest = polynomial.subs({index: 0})
                rest_signs = self._signs(rest)
                if self.ranges[index] == ANY or (slope_signs == POSITIVE and 1 not in rest_signs):
                    self._replace(index, Quotient.of(polynomial.context().gen(index) - rest, slope), wanted)
                    return True
                if slope_signs == NEGATIVE:
                    bounds.append((-1 in rest_signs, index, slope, rest))
        for _, index, slope, rest in sorted(bounds, key=lambda bound: bound[0])[: min(eliminations, 1)]:
            trial = self.copy()
            room = wanted & self.ranges[index]  # 0 <= variable <= -rest / slope leaves this sign to the rest
            trial._confine(index, Quotient.of(-rest, slope), wanted)
            if trial._impose(rest, room, eliminations - 1):
                self.images, self.ranges = trial.images, trial.ranges
                return True
        return False

    def _confine_to_simplex(self, polynomial: fmpq_mpoly) -> bool:
        """c - Σ a u > 0, with no a or u negative, holds just where u = c w / (1 + Σ a w) with w of the sign of u."""
        used = [index for index, degree in enumerate(polynomial.degrees()) if degree > 0]
        if polynomial.total_degree() != 1 or len(used) < 2 or any(self.ranges[index] == ANY for index in used):
            return False
        *slopes, constant = polynomial.coeffs()
        if len(slopes) < len(used) or constant < 0 or max(slopes) > 0:
            return False
        trial = self.copy()
        scale = trial._new_variable(POSITIVE)
        for index in used:
            trial._replace(index, Quotient.of(scale * scale.context().gen(index)), self.ranges[index])
        trial._replace(len(self.ranges), Quotient.of(scale**0 * constant, 1 + constant - polynomial), POSITIVE)
        self.images, self.ranges = trial.images, trial.ranges
        return True

    def _confine(self, index: int, bound: Quotient, wanted: Signs) -> None:
        """Put a variable between 0 and the bound: it may be 0 if it could before, and the bound if `wanted` has 0."""
        variable = variables(_VARIABLES).gen(index)
        if self.ranges[index] == POSITIVE:
            self._replace(index, bound * Quotient.of(variable + 1) ** -1, wanted)
        else:
            other = 1 if wanted == POSITIVE else self._new_variable(NONNEGATIVE)
            self._replace(index, bound * Quotient.of(variable, variable + other), NONNEGATIVE)

    def _replace(self, index: int, value: Quotient, signs: Signs) -> None:
        images = {atom: image.replaced(index, value) for atom, image in self.images.items()}
        if any(len(image.numerator) + len(image.denominator) > _IMAGE_TERMS for image in images.values()):
            raise TooHard("the map would be too long to use")
        self.images = images
        self.ranges[index] = signs
