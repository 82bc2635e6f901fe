"""The total of the harmonic mean 2ab/(a + b), from the totals B(s) of a^s b^(1-s). Those of a and b add up to 1.

By the Mellin transform it is ∫ B(1/2 + it) / cosh(πt) dt over the whole line.
"""

from collections.abc import Mapping

from flint import acb, acb_poly, arb, arb_series, ctx
from sympy import Add, Dummy, Expr, Mul, S

from exactbayes.analysis.power_series import degree_bound
from exactbayes.analysis.products import is_power
from exactbayes.analysis.terms import X
from exactbayes.errors import CannotTell, LimitError
from exactbayes.symbolic.build import absolute
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.functions import Exp, Gamma, Log, LogGamma
from exactbayes.symbolic.nodes import BallOf, Binder, Node
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_MOST_BITS = 600  # the count of points grows as the square of this
_GUARD_BITS = 96


def harmonic_mean(affinity: Expr, s: Expr, at_half: Expr, degrees: Mapping[Expr, int]) -> Expr:
    """`degrees` has the logarithms of polynomials with no root whose real part is between 0 and 1, with the degrees.

    Their branch is followed along the line Re s = 1/2. For everything else the principal branch must be the right one.
    """
    if not _is_principal(affinity.xreplace(dict.fromkeys(degrees, s)), s):
        raise CannotTell("the affinity has no closed form")
    followed = affinity.xreplace({node: FollowedLog(node.args[0], S(degree)) for node, degree in degrees.items()})
    return HarmonicMean(followed, s, at_half)


def _is_principal(part: Expr, s: Expr) -> bool:
    """Whether it is proved to cross no branch cut along the line."""
    if part == s or s not in part.free_symbols:
        return True
    if part.is_Add or part.is_Mul or isinstance(part, Exp | Gamma) or (is_power(part) and part.args[1].is_Integer):
        return all(_is_principal(argument, s) for argument in part.args)
    if is_power(part) or isinstance(part, Log | LogGamma):
        return _has_positive_real_part(part.args[0], s) and all(_is_principal(other, s) for other in part.args[1:])
    return False


def _has_positive_real_part(part: Expr, s: Expr) -> bool:
    """Along the line, a + bs has a constant real part, and exp(a + bs) a constant modulus."""

    def is_linear(formula: Expr) -> bool:
        return degree_bound(formula.xreplace({s: X})) in (0, 1)

    def has_constant_modulus(factor: Expr) -> bool:
        return not factor.has(s) or (isinstance(factor, Exp) and is_linear(factor.args[0]))

    least = S.Zero
    for term in Add.make_args(part):
        if is_linear(term):
            least += substitute(term, {s: S.Half})
        elif all(map(has_constant_modulus, Mul.make_args(term))):
            least -= absolute(substitute(term, {s: S.Half}))
        else:
            return False
    return known_sign(least) == 1


class FollowedLog(Node):
    """FollowedLog(polynomial, degree): the branch of the logarithm that is continuous along the line."""


class HarmonicMean(Binder):
    """HarmonicMean(B, s, B(1/2)). Make it with `harmonic_mean`."""

    has_closed_form = False
    spare_bits = 128

    def enclose(self, ball_of: BallOf) -> arb:
        """By Poisson's summation formula, the trapezoidal rule of step h errs by at most 2 / (e^(π/h) - 1).

        As |B| <= 1/2 on the line, the points past T add at most 2 e^(-πT) / π.
        """
        s, size = self.variable, ball_at(self.args[2], 128)
        if not size > arb(2) ** (ctx.prec - _MOST_BITS):
            raise LimitError("the classes are too far apart, or the digits too many, for the method")
        bits = ctx.prec - int(float(size.log())) * 3 // 2
        body, polynomials = _with_polynomials_named(self.body, s)
        tracked = {node: Dummy() for node in body.atoms(FollowedLog)}
        most_degree = max((node.args[1].p for node in tracked), default=1)
        body = body.xreplace(tracked)
        density = max(bits * 2 // 9 + 1, most_degree)  # points to a unit of t; 2/9 is about log(2)/π
        reach = bits * 2 // 9 + 1
        with working_precision(bits + _GUARD_BITS + 2 * most_degree):
            at: dict[Expr, acb] = {}
            heights: dict[Expr, acb] = {}
            total = arb(0)
            expanded = {name: _about_half(polynomial, s) for polynomial, name in polynomials.items()}
            for step in range(reach * density + 1):
                t = arb(step) / density
                at[s] = acb(0.5, t)
                at |= {name: polynomial(acb(0, t)) for name, polynomial in expanded.items()}
                for node, name in tracked.items():
                    # Each root turns the phase by at most 2h in a step, and so all by less than π.
                    height = enclose(node.args[0], at)
                    at[name] = at[name] + (height / heights[name]).log() if step else height.log()
                    heights[name] = height
                total += (2 if step else 1) * enclose(body, at).real / (arb.pi() * t).cosh()
            error = 2 / (arb.pi() * density).expm1() + (-arb.pi() * reach).exp()
            return total / density + arb(0, error.upper())


def _with_polynomials_named(body: Expr, s: Expr) -> tuple[Expr, dict[Expr, Expr]]:
    """A long polynomial is evaluated at thousands of points, which flint does far faster than the evaluator."""
    sums = (part for part in body.atoms(Add) if (degree_bound(part.xreplace({s: X})) or 0) > 2)
    names = {part: Dummy() for part in sums}
    return body.xreplace(names), names


def _about_half(polynomial: Expr, s: Expr) -> acb_poly:
    """In powers of s - 1/2."""
    length = (degree_bound(polynomial.xreplace({s: X})) or 0) + 1
    with working_precision(ctx.prec + 2 * length, length):
        return acb_poly(enclose(polynomial, {s: arb_series([0.5, 1], prec=length)}).coeffs())
