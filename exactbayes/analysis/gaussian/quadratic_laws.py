"""The probability that a quadratic in normal variables is positive: a closed form if there is one, or else a node."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

from flint import arb, arb_poly, ctx
from sympy import Expr, Rational, S, Tuple

from exactbayes import limits
from exactbayes.analysis.gaussian.pencils import Polynomial
from exactbayes.errors import CannotTell, LimitError, NoClosedForm
from exactbayes.special import quadratic_forms as contour
from exactbayes.special.incomplete import gamma_above, gamma_below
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


@dataclass(frozen=True)
class QuadraticLaw:
    """The distribution of q = m + Σ (sqrt(w_j) Z_j - a_j Z_j² / 2), for independent standard normals Z_j.

    It is held as m, D(s) = ∏ (1 + a_j s) and N(s) = D(s) Σ w_j / (1 + a_j s), which are exact where a_j, w_j are not.
    `chance_positive` is that of the sum of `copies` independent ones.
    """

    constant: Expr
    determinant: Polynomial
    shift: Polynomial  # as long as `determinant`
    copies: Expr = S.One

    @property
    def mean(self) -> Expr:
        return self.constant - self.determinant[1] / 2

    @property
    def extreme(self) -> Expr:
        """The value of q where its gradient vanishes, m + Σ w_j / (2 a_j), provided that no w_j lacks its a_j."""
        return self.constant + divide(self.shift[-2], 2 * self.determinant[-1])

    def negated(self) -> "QuadraticLaw":
        return QuadraticLaw(-self.constant, mirrored(self.determinant), mirrored(self.shift), self.copies)

    def is_bounded_above(self) -> bool:
        """Whether it is proved that `extreme` is the greatest value: D has no positive root and q no linear part."""
        return _vanish(self.shift[-1:]) and all(known_sign(entry) == 1 for entry in self.determinant)

    def chance_positive(self) -> Expr:
        """P(q > 0). Only the constant may hold symbols where there is no closed form."""
        length = len(self.determinant)
        while _vanish(self.determinant[length - 1 : length]):
            length -= 1
        law = replace(self, determinant=self.determinant[:length], shift=self.shift[:length])
        if length == 1:
            return _linear(law.copies * law.constant, law.copies * law.shift[0])
        forms = (_rank_one, _chi_square, _dominated, _symmetric, _crossed)
        for form in forms if law.copies == 1 else (_dominated, _symmetric):
            if (chance := form(law)) is not None:
                return chance
        if any(entry.free_symbols for entry in chain(law.determinant, law.shift, [law.copies])):
            raise NoClosedForm("this probability of several normals has no closed form; give the symbols values")
        return QuadraticMass(law.constant, Tuple(*law.determinant), Tuple(*law.shift), law.copies)


def mirrored(polynomial: Iterable[Expr | arb]) -> Polynomial:
    """P(-s)."""
    return tuple(-entry if order % 2 else entry for order, entry in enumerate(polynomial))


def _vanish(entries: Iterable[Expr]) -> bool:
    return all(known_sign(entry) == 0 for entry in entries)


def _linear(mean: Expr, variance: Expr) -> Expr:
    if known_sign(variance) == 0 or (variance.free_symbols and not is_positive(variance)):
        return S.One if is_positive(mean) else S.Zero
    # For the Bayes rule the mean is ±variance / 2 plus a threshold, which gives the textbook's Φ(±Δ/2 + t/Δ).
    distance = sqrt(tidy(variance))
    for half in (S.Half, -S.Half) if variance.free_symbols else ():
        threshold = mean - half * variance
        if not threshold.free_symbols & variance.free_symbols:
            return phi(half * distance + divide(tidy(threshold), distance))
    return phi(S.Zero if known_sign(mean) == 0 else divide(tidy(mean), distance))


def _rank_one(law: QuadraticLaw) -> Expr | None:
    """q = extreme - a (Z - centre)² / 2."""
    if len(law.determinant) != 2 or not _vanish(law.shift[1:]):
        return None
    curvature = law.determinant[1]
    if not (direction := sign(curvature)):
        return _linear(law.constant, law.shift[0])
    radius = sqrt(maximum(S.Zero, tidy(divide(2 * law.extreme, curvature))))
    if radius == 0:
        return S.Zero if direction > 0 else S.One
    centre = divide(sqrt(tidy(law.shift[0])), absolute(curvature))
    if direction > 0:
        return phi(radius - centre) - phi(-radius - centre)
    return phi(centre - radius) + phi(-radius - centre)


def _chi_square(law: QuadraticLaw) -> Expr | None:
    """q = m - a χ² / 2. The real a_j are all equal just when Cauchy-Schwarz is tight: (Σ a)² = rank Σ a²."""
    rank = len(law.determinant) - 1
    if rank < 2 or not _vanish(law.shift):
        return None
    total, pairs = law.determinant[1:3]
    if not _vanish([(rank - 1) * total * total - 2 * rank * pairs]):
        return None
    if not (direction := sign(total)):
        return _linear(law.constant, S.Zero)
    threshold = maximum(S.Zero, tidy(divide(rank * law.constant, total)))
    if threshold == 0:
        return S.Zero if direction > 0 else S.One
    return (gamma_below if direction > 0 else gamma_above)(Rational(rank, 2), threshold)


def _dominated(law: QuadraticLaw) -> Expr | None:
    """q keeps one sign, except where it touches zero."""
    if not _vanish(law.shift[-1:]):
        return None
    direction = known_sign(law.determinant[1])
    side = law.negated() if direction == -1 else law
    if side.is_bounded_above() and known_sign(side.extreme) in (-1, 0):
        return S.One if direction == -1 else S.Zero
    return None


def _symmetric(law: QuadraticLaw) -> Expr | None:
    """-q has the distribution of q just when D is even and so is m s + s² N / (2 D)."""
    if not _vanish(law.determinant[1::2]):
        return None
    odd_shift = (*law.shift[1::2], S.Zero)
    odd_part = [2 * law.constant * entry for entry in law.determinant[::2]]
    return S.Half if _vanish(entry + odd_shift[order - 1] for order, entry in enumerate(odd_part)) else None


def _crossed(law: QuadraticLaw) -> Expr | None:
    """q = -(a₁ Z₁² + a₂ Z₂²) / 2 with a₁ a₂ < 0 is positive in a wedge, whose angle gives the probability."""
    if len(law.determinant) != 3 or not _vanish([*law.shift, law.constant]) or known_sign(law.determinant[2]) != -1:
        return None
    return S.Half - atan(divide(law.determinant[1], 2 * sqrt(-law.determinant[2]))) / S.Pi


class QuadraticMass(Node):
    """P(q > 0), from the fields of a `QuadraticLaw`. Only the constant may hold symbols."""

    has_closed_form = False
    spare_bits = 512

    @property
    def law(self) -> QuadraticLaw:
        constant, determinant, shift, copies = self.args
        return QuadraticLaw(constant, determinant.args, shift.args, copies)

    def rebuilt(self, *args: Expr) -> Expr:
        return QuadraticMass(*args).law.chance_positive()

    def evident_sign(self) -> int | None:
        """q exceeds zero somewhere if it has a linear part or a negative a_j, or if its greatest value is positive."""
        law = self.law
        if law.is_bounded_above():
            return 1 if known_sign(law.extreme) == 1 else None
        is_unbounded = known_sign(law.shift[-1]) or any(known_sign(entry) == -1 for entry in law.determinant)
        return 1 if is_unbounded else None

    def complement_form(self) -> Expr:
        """Of q and -q, always the same one is kept, so that the two masses of a pair can cancel."""
        law = self.law
        if self.free_symbols:
            return self
        skew = known_sign(law.mean) or next(filter(None, map(known_sign, law.determinant[1::2] + law.shift[1::2])), 0)
        return 1 - law.negated().chance_positive() if skew > 0 else self

    def enclose(self, ball_of: BallOf) -> arb:
        law, bits = self.law, max(ctx.prec - _UNUSED_BITS, 20)
        if bits > bits_for(limits.QUADRATIC_DIGITS) + 2 * self.spare_bits:
            raise LimitError(f"this probability of several normals is limited to {limits.QUADRATIC_DIGITS} digits")
        # Evaluating a polynomial with real roots, within 45° of the imaginary axis, loses under two bits a degree.
        extra = (
            _GUARD_BITS + 2 * len(law.determinant) + _magnitude_bits(law.shift[0]) + 2 * (law.copies.p.bit_length() - 1)
        )
        for _ in range(4):  # a saddle very near a repeated root loses many more
            with working_precision(ctx.prec + extra):
                constant = ball_of(law.constant)
                if not isinstance(constant, arb):
                    raise CannotTell("a probability of several normals can be enclosed only at real balls")
                # The probability grows with the constant, so a wide ball is best taken by its ends.
                is_wide = constant.rel_accuracy_bits() < ctx.prec - _GUARD_BITS
                ends = (constant.lower(), constant.upper()) if is_wide else (constant,)
                chances = [_enclose_at(law, end, ball_of, bits) for end in ends]
                if all(chance.rel_accuracy_bits() > bits - 12 for chance in chances):
                    break
            extra = 4 * extra + 64
        return chances[0].union(chances[-1])


def _magnitude_bits(number: Expr) -> int:
    """An exponent of this size loses so many bits."""
    return min(max(binary_exponent(ball_at(number, 64).abs_upper()), 0), 4096)


def _enclose_at(law: QuadraticLaw, constant: arb, ball_of: BallOf, bits: int) -> arb:
    """The side away from the mean is integrated, since it may be tiny."""
    is_likely = constant > ball_of(law.determinant[1]) / 2
    polynomials = [list(map(ball_of, part)) for part in (law.determinant, law.shift)]
    determinant, shift = (arb_poly(list(mirrored(part)) if is_likely else part) for part in polynomials)
    constant, rank, chance = -constant if is_likely else constant, len(law.determinant) - 1, None
    if all(determinant[order] > 0 for order in range(rank + 1)) and _vanish(law.shift[-1:]):
        greatest = constant + shift[rank - 1] / (2 * determinant[rank])  # as in `QuadraticLaw.extreme`
        if not greatest > 0:
            chance = arb(0) if greatest <= 0 else arb(0.5, 0.5)
    if chance is None:
        chance = contour.chance_positive(constant, determinant, shift, bits, law.copies.p)
    return 1 - chance if is_likely else chance
