"""P(q > 0) for a quadratic function q of normal variables, such as the log-likelihood ratio of two normal classes.

The result is a closed form if there is one. Otherwise it is a `QuadraticMass`, an expression that is evaluated
numerically, as a ball: an interval that is proved to hold the value. The letters m, a_j, w_j, D and N are defined in
`QuadraticLaw`. Each `_chance_...` function that takes a law tries one closed form, and gives None if it does not fit.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from flint import arb, arb_poly, ctx
from sympy import Expr, Rational, S, Tuple

from exactbayes import limits
from exactbayes.analysis.polynomials import Polynomial
from exactbayes.caching import cached_property
from exactbayes.errors import CannotTell, LimitError, NoClosedForm
from exactbayes.special.incomplete import gamma_above, gamma_below
from exactbayes.special.quadratic_forms import enclose_chance_positive
from exactbayes.symbolic.balls import binary_exponent
from exactbayes.symbolic.build import absolute, atan, divide, maximum, phi, sqrt
from exactbayes.symbolic.enclosure import ball_at
from exactbayes.symbolic.nodes import BallOf, Node
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.rationals import bits_for
from exactbayes.symbolic.signs.proved import is_positive, known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy

_UNUSED_BITS = 22  # of the guard bits that callers add: the quadrature's own error does not accumulate
_GUARD_BITS = 12
_MOST_MAGNITUDE_BITS = 4096
_ATTEMPTS = 4


@dataclass(frozen=True)
class QuadraticLaw:
    """The distribution of q = m + Σ (sqrt(w_j) Z_j - a_j Z_j² / 2), for independent standard normals Z_j.

    It is held as m, D(s) = ∏ (1 + a_j s) and N(s) = D(s) Σ w_j / (1 + a_j s), whose coefficients are exact even where
    the a_j and w_j have no formula. The moment generating function of q is exp(m s + s² N / (2 D)) / sqrt(D).

    `chance_positive` is for the sum of `copies` independent copies of q, as in a sample of that size.
    """

    constant: Expr  # m
    determinant: Polynomial  # D
    shift: Polynomial  # N, with as many coefficients stored as D
    copies: Expr = S.One

    @property
    def rank(self) -> int:
        """The degree of D: the number of a_j that are not zero, if its leading coefficient is not."""
        return self.determinant.degree

    @property
    def mean(self) -> Expr:
        """E[q] = m - Σ a_j / 2."""
        return self.constant - self.determinant[1] / 2

    @property
    def has_no_linear_part(self) -> bool:
        """Whether it is proved that w_j = 0 wherever a_j = 0, so that completing the squares leaves no linear term."""
        return _is_zero(self.shift.leading)

    @property
    def is_central(self) -> bool:
        """Whether it is proved that every w_j is zero, so that q = m - Σ a_j Z_j² / 2."""
        return _are_zero(coefficient for _, coefficient in self.shift.items())

    @property
    def extreme(self) -> Expr:
        """m + Σ w_j / (2 a_j), the value of q where its gradient vanishes, provided that it `has_no_linear_part`."""
        return self.constant + divide(self.shift[self.rank - 1], 2 * self.determinant.leading)

    def negated(self) -> "QuadraticLaw":
        """The distribution of -q."""
        return QuadraticLaw(-self.constant, self.determinant.mirrored(), self.shift.mirrored(), self.copies)

    def is_bounded_above(self) -> bool:
        """Whether it is proved that `extreme` is the greatest value: D has no positive root and q no linear part."""
        return self.has_no_linear_part and all(known_sign(entry) == 1 for _, entry in self.determinant.items())

    def chance_positive(self) -> Expr:
        """P(q > 0). If there is no closed form and anything but m holds symbols, it raises NoClosedForm."""
        law = self._without_leading_zeros()
        if law.rank == 0:
            return _chance_of_normal(law.copies * law.constant, law.copies * law.shift[0])
        for closed_form in _FORMS_OF_ONE_COPY if law.copies is S.One else _FORMS_OF_SEVERAL_COPIES:
            if (chance := closed_form(law)) is not None:
                return chance
        determinant, shift = Tuple(*law.determinant.coefficients), Tuple(*law.shift.coefficients)
        if determinant.free_symbols or shift.free_symbols or law.copies.free_symbols:
            raise NoClosedForm("this probability of several normals has no closed form; give the symbols values")
        return QuadraticMass(law.constant, determinant, shift, law.copies)

    def _without_leading_zeros(self) -> "QuadraticLaw":
        """The same law, without the leading coefficients of D that are proved zero, and as many of N."""
        rank = self.rank
        while _is_zero(self.determinant[rank]):
            rank -= 1
        if rank == self.rank:
            return self
        determinant, shift = (Polynomial.of(part.coefficients[: rank + 1]) for part in (self.determinant, self.shift))
        return replace(self, determinant=determinant, shift=shift)


def _is_zero(expression: Expr) -> bool:
    """Whether the expression is proved to be zero."""
    return known_sign(expression) == 0


def _are_zero(expressions: Iterable[Expr]) -> bool:
    """Whether all are proved to be zero."""
    return all(map(_is_zero, expressions))


def _chance_of_normal(mean: Expr, variance: Expr) -> Expr:
    """P(q > 0) = Φ(mean / sd), for q ~ N(mean, variance), where the variance may be 0."""
    if _is_zero(variance) or (variance.free_symbols and not is_positive(variance)):
        return S.One if is_positive(mean) else S.Zero
    sd = sqrt(tidy(variance))
    if variance.free_symbols:
        # For the Bayes rule the mean is ±variance / 2 plus a threshold, which gives the textbook's Φ(±Δ/2 + t/Δ).
        for half in (S.Half, -S.Half):
            threshold = mean - half * variance
            if threshold.free_symbols.isdisjoint(variance.free_symbols):
                return phi(half * sd + divide(tidy(threshold), sd))
    return phi(S.Zero if _is_zero(mean) else divide(tidy(mean), sd))


def _chance_of_one_square(law: QuadraticLaw) -> Expr | None:
    """P(q > 0) by Φ, if q = extreme - a (Z - centre)² / 2."""
    if law.rank != 1 or not law.has_no_linear_part:
        return None
    a, w = law.determinant[1], law.shift[0]
    a_sign = sign(a)
    if not a_sign:
        return _chance_of_normal(law.constant, w)
    radius = sqrt(maximum(S.Zero, tidy(divide(2 * law.extreme, a))))
    if radius is S.Zero:
        return S.Zero if a_sign > 0 else S.One
    centre = divide(sqrt(tidy(w)), absolute(a))
    if a_sign > 0:
        return phi(radius - centre) - phi(-radius - centre)
    return phi(centre - radius) + phi(-radius - centre)


def _chance_of_chi_square(law: QuadraticLaw) -> Expr | None:
    """P(q > 0) by the incomplete gamma function, if q = m - a χ² / 2.

    The real a_j are all equal just when Cauchy-Schwarz is tight: (Σ a)² = rank Σ a².
    """
    rank = law.rank
    if rank < 2 or not law.is_central:
        return None
    total, pairs = law.determinant[1], law.determinant[2]  # Σ a_j, and Σ a_i a_j over i < j
    if not _is_zero((rank - 1) * total * total - 2 * rank * pairs):
        return None
    a_sign = sign(total)
    if not a_sign:
        return _chance_of_normal(law.constant, S.Zero)
    threshold = maximum(S.Zero, tidy(divide(rank * law.constant, total)))
    if threshold is S.Zero:
        return S.Zero if a_sign > 0 else S.One
    shape = Rational(rank, 2)
    return gamma_below(shape, threshold) if a_sign > 0 else gamma_above(shape, threshold)


def _chance_of_one_sign(law: QuadraticLaw) -> Expr | None:
    """P(q > 0) = 0 or 1, if q keeps one sign, except where it touches zero."""
    if not law.has_no_linear_part:
        return None
    opens_upwards = known_sign(law.determinant[1]) == -1
    downwards = law.negated() if opens_upwards else law
    if downwards.is_bounded_above() and known_sign(downwards.extreme) in (-1, 0):
        return S.One if opens_upwards else S.Zero
    return None


def _chance_by_symmetry(law: QuadraticLaw) -> Expr | None:
    """P(q > 0) = 1/2, if -q has the distribution of q: just when D is even, and so is m s + s² N / (2 D)."""
    if not _are_zero(law.determinant[k] for k in range(1, law.rank + 1, 2)):
        return None
    # The odd part of 2 m s D + s² N has these coefficients.
    odd_part = (2 * law.constant * law.determinant[k] + law.shift[k - 1] for k in range(0, law.rank + 1, 2))
    return S.Half if _are_zero(odd_part) else None


def _chance_of_wedge(law: QuadraticLaw) -> Expr | None:
    """P(q > 0) by the angle of the wedge in which q is positive, if q = -(a₁ Z₁² + a₂ Z₂²) / 2 with a₁ a₂ < 0."""
    if law.rank != 2 or not (law.is_central and _is_zero(law.constant)) or known_sign(law.determinant[2]) != -1:
        return None
    return S.Half - atan(divide(law.determinant[1], 2 * sqrt(-law.determinant[2]))) / S.Pi


_FORMS_OF_SEVERAL_COPIES = (_chance_of_one_sign, _chance_by_symmetry)
_FORMS_OF_ONE_COPY = (_chance_of_one_square, _chance_of_chi_square, *_FORMS_OF_SEVERAL_COPIES, _chance_of_wedge)


class QuadraticMass(Node):
    """P(q > 0) as an expression without a closed form, whose digits come from a contour integral.

    The arguments are the fields of a `QuadraticLaw`; only m may hold symbols.
    """

    has_closed_form = False
    spare_bits = 512

    @cached_property
    def law(self) -> QuadraticLaw:
        """The distribution of q."""
        constant, determinant, shift, copies = self.args
        return QuadraticLaw(constant, Polynomial.of(determinant.args), Polynomial.of(shift.args), copies)

    def rebuilt(self, *args: Expr) -> Expr:
        """The same with other arguments, checked and simplified anew."""
        return QuadraticMass(*args).law.chance_positive()

    def evident_sign(self) -> int | None:
        """1 if the probability is plainly positive, and otherwise None.

        It is positive if q exceeds zero somewhere: if q has a linear part, a negative a_j, or a positive greatest
        value.
        """
        law = self.law
        if law.is_bounded_above():
            return 1 if known_sign(law.extreme) == 1 else None
        if known_sign(law.shift.leading):
            return 1
        return 1 if any(known_sign(entry) == -1 for _, entry in law.determinant.items()) else None

    def complement_form(self) -> Expr:
        """The same probability, as P(q > 0) or as 1 - P(-q > 0).

        Of q and -q, always the same one is chosen, so that P(q > 0) + P(-q > 0) simplifies to 1.
        """
        if self.free_symbols:
            return self
        law = self.law
        return 1 - law.negated().chance_positive() if _lean(law) > 0 else self

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        law = self.law
        bits = max(ctx.prec - _UNUSED_BITS, 20)
        if bits > bits_for(limits.QUADRATIC_DIGITS) + 2 * self.spare_bits:
            raise LimitError(f"this probability of several normals is limited to {limits.QUADRATIC_DIGITS} digits")
        extra = _GUARD_BITS + _expected_loss(law)
        for _ in range(_ATTEMPTS):  # a saddle very near a repeated root loses many more bits
            with working_precision(ctx.prec + extra):
                chances = [_enclose_at(law, end, ball_of, bits) for end in _ends_if_wide(ball_of(law.constant))]
                if all(chance.rel_accuracy_bits() > bits - _GUARD_BITS for chance in chances):
                    break
            extra = 4 * extra + 64
        return chances[0].union(chances[-1])


def _lean(law: QuadraticLaw) -> int:
    """A sign that chooses between q and -q, as it is opposite for the two; 0 if none is found.

    It is the sign of the mean, or else of the first coefficient of an odd power in D or N that is proved nonzero.
    """
    if mean_sign := known_sign(law.mean):
        return mean_sign
    for coefficient in law.determinant.coefficients[1::2] + law.shift.coefficients[1::2]:
        if coefficient_sign := known_sign(coefficient):
            return coefficient_sign
    return 0


def _expected_loss(law: QuadraticLaw) -> int:
    """The bits that the contour integral usually loses.

    A polynomial with real roots, within 45° of the imaginary axis, loses under two bits a degree. An exponent of the
    size of Σ w_j loses as many bits as it has before the point.
    """
    magnitude_bits = binary_exponent(ball_at(law.shift[0], 64).abs_upper())
    copies_bits = law.copies.p.bit_length() - 1
    return 2 * (law.rank + 1) + min(max(magnitude_bits, 0), _MOST_MAGNITUDE_BITS) + 2 * copies_bits


def _ends_if_wide(constant: object) -> tuple[arb, ...]:
    """The values of m at which to compute P(q > 0): the ball `constant` itself, or its two ends if it is wide.

    The ends are enough, since the probability grows with m.
    """
    if not isinstance(constant, arb):
        raise CannotTell("a probability of several normals can be enclosed only at real balls")
    is_wide = constant.rel_accuracy_bits() < ctx.prec - _GUARD_BITS
    return (constant.lower(), constant.upper()) if is_wide else (constant,)


def _enclose_at(law: QuadraticLaw, constant: arb, ball_of: BallOf, bits: int) -> arb:
    """A ball for P(q > 0), with the ball `constant` for m.

    Of P(q > 0) and P(q < 0), the tail away from the mean is the one that is integrated, since it may be tiny.
    """
    determinant: list[arb] = list(map(ball_of, law.determinant.coefficients))
    shift: list[arb] = list(map(ball_of, law.shift.coefficients))
    if constant > determinant[1] / 2:  # the mean is positive, so take -q: -m, D(-s) and N(-s)
        determinant[1::2] = [-ball for ball in determinant[1::2]]
        shift[1::2] = [-ball for ball in shift[1::2]]
        return 1 - _enclose_tail(law, -constant, determinant, shift, bits)
    return _enclose_tail(law, constant, determinant, shift, bits)


def _enclose_tail(law: QuadraticLaw, constant: arb, determinant: list[arb], shift: list[arb], bits: int) -> arb:
    """P(q > 0) from balls for m, D and N, which are those of the law or of its negative."""
    if all(ball > 0 for ball in determinant) and law.has_no_linear_part:
        greatest = constant + shift[-2] / (2 * determinant[-1])  # as in `QuadraticLaw.extreme`
        if not greatest > 0:
            return arb(0) if greatest <= 0 else arb(0.5, 0.5)
    return enclose_chance_positive(constant, arb_poly(determinant), arb_poly(shift), bits, law.copies.p)
