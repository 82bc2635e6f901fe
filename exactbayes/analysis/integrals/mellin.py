"""The integral of the harmonic mean 2ab/(a + b) of two positive functions whose own integrals add up to 1.

With a and b the densities of two classes times their priors, it is the asymptotic error of the nearest-neighbour rule.
A *total* is an integral over all observations, or a sum if they are discrete.

The *affinity* B(s) is the total of a^s b^(1-s). By the Mellin transform, the total of the harmonic mean is
∫ B(1/2 + it) / cosh(πt) dt over all real t. "The line" below is that path, Re s = 1/2.
"""

from collections.abc import Iterator, Mapping

from flint import acb, acb_poly, arb, arb_series, ctx
from sympy import Add, Dummy, Expr, Mul, S

from exactbayes.analysis.polynomials import degree_bound
from exactbayes.errors import CannotTell, LimitError
from exactbayes.symbolic.build import absolute
from exactbayes.symbolic.enclosure import ball_at, enclose
from exactbayes.symbolic.functions.exponential import Exp, Log
from exactbayes.symbolic.functions.gamma import Gamma, LogGamma
from exactbayes.symbolic.nodes import BallOf, Binder, Node, is_power
from exactbayes.symbolic.precision import working_precision
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.substitution import substitute

_MOST_BITS = 600  # the count of points grows as the square of this
_GUARD_BITS = 96


def harmonic_mean(affinity: Expr, s: Expr, at_half: Expr, degrees: Mapping[Expr, int]) -> Expr:
    """The total of the harmonic mean, from B(s) and B(1/2). It raises CannotTell if B may cross a branch cut.

    `degrees` maps subexpressions log P(s) of B to the degree of P, where P is a polynomial with no root whose real part
    is between 0 and 1. Each of these logarithms is continued along the line. For everything else in B the principal
    branch must be the right one.
    """
    if not _crosses_no_cut(affinity.xreplace(dict.fromkeys(degrees, s)), s):
        raise CannotTell("the affinity has no closed form")
    followed = affinity.xreplace({node: FollowedLog(node.args[0], S(degree)) for node, degree in degrees.items()})
    return HarmonicMean(followed, s, at_half)


def _crosses_no_cut(part: Expr, s: Expr) -> bool:
    """Whether the part is proved to cross no branch cut along the line."""
    if part == s or s not in part.free_symbols:
        return True
    has_no_cut = part.is_Add or part.is_Mul or isinstance(part, Exp | Gamma)
    if has_no_cut or (is_power(part) and part.args[1].is_Integer):
        return all(_crosses_no_cut(argument, s) for argument in part.args)
    if is_power(part) or isinstance(part, Log | LogGamma):  # the cut is on the negative axis
        base, *others = part.args
        return _has_positive_real_part(base, s) and all(_crosses_no_cut(other, s) for other in others)
    return False


def _has_positive_real_part(part: Expr, s: Expr) -> bool:
    """Whether Re part > 0 is proved on the line, where Re(a + bs) and |exp(a + bs)| are constant."""

    def is_linear(formula: Expr) -> bool:
        return degree_bound(formula, s) in (0, 1)

    def has_constant_size(factor: Expr) -> bool:
        return not factor.has(s) or (isinstance(factor, Exp) and is_linear(factor.args[0]))

    least = S.Zero
    for term in Add.make_args(part):
        if is_linear(term):
            least += substitute(term, {s: S.Half})
        elif all(map(has_constant_size, Mul.make_args(term))):
            least -= absolute(substitute(term, {s: S.Half}))
        else:
            return False
    return known_sign(least) == 1


class FollowedLog(Node):
    """log P(s), on the branch that is continuous along the line. The arguments are the polynomial P and its degree."""


class HarmonicMean(Binder):
    """∫ B(1/2 + it) / cosh(πt) dt. The arguments are B(s), s and B(1/2). Make it with `harmonic_mean`."""

    has_closed_form = False
    spare_bits = 128

    def enclose(self, ball_of: BallOf) -> arb:
        """An interval that is proved to hold the integral, by the trapezoidal rule of step h over |t| <= T.

        By Poisson's summation formula it errs by at most 2 / (e^(π/h) - 1). As |B| <= 1/2 on the line, the points past
        T add at most 2 e^(-πT) / π.
        """
        size = ball_at(self.args[2], 128)
        if not size > arb(2) ** (ctx.prec - _MOST_BITS):
            raise LimitError("the classes are too far apart, or the digits too many, for the method")
        bits = ctx.prec - int(float(size.log())) * 3 // 2  # the errors are absolute, and the total may be tiny
        most_degree = max((node.args[1].p for node in self.body.atoms(FollowedLog)), default=1)
        reach = bits * 2 // 9 + 1  # T; 2/9 is about log(2)/π
        density = max(reach, most_degree)  # 1/h
        with working_precision(bits + _GUARD_BITS + 2 * most_degree):
            points = [arb(step) / density for step in range(reach * density + 1)]
            total = arb(0)
            for step, affinity in enumerate(_along_line(self.body, self.variable, points)):
                weight = 2 if step else 1  # B at -t is the conjugate
                total += weight * affinity.real / (arb.pi() * points[step]).cosh()
            error = 2 / (arb.pi() * density).expm1() + (-arb.pi() * reach).exp()
            return total / density + arb(0, error.upper())


def _along_line(affinity: Expr, s: Expr, points: list[arb]) -> Iterator[acb]:
    """B(1/2 + it), for t from 0 on in steps h that are at most 1 / the degree of each `FollowedLog`.

    Each root turns the phase of a polynomial by at most 2h in a step, and so all of them by less than π. The change in
    its logarithm is therefore the principal logarithm of the ratio of its two values.
    """
    # A long polynomial is evaluated at thousands of points, which flint does far faster than the evaluator.
    long_sums = [part for part in affinity.atoms(Add) if (degree_bound(part, s) or 0) > 2]
    sum_names = {part: Dummy() for part in long_sums}
    polynomials = {name: _about_half(part, s) for part, name in sum_names.items()}
    affinity = affinity.xreplace(sum_names)
    log_names = {node: Dummy() for node in affinity.atoms(FollowedLog)}
    affinity = affinity.xreplace(log_names)
    values: dict[Expr, acb] = {}
    last_arguments: dict[Expr, acb] = {}
    for t in points:
        values[s] = acb(0.5, t)
        for name, polynomial in polynomials.items():
            values[name] = polynomial(acb(0, t))
        for node, name in log_names.items():
            argument = enclose(node.args[0], values)
            if name in last_arguments:
                values[name] += (argument / last_arguments[name]).log()
            else:
                values[name] = argument.log()
            last_arguments[name] = argument
        yield enclose(affinity, values)


def _about_half(polynomial: Expr, s: Expr) -> acb_poly:
    """The polynomial in powers of s - 1/2."""
    length = (degree_bound(polynomial, s) or 0) + 1
    with working_precision(ctx.prec + 2 * length, length):
        return acb_poly(enclose(polynomial, {s: arb_series([0.5, 1], prec=length)}).coeffs())
