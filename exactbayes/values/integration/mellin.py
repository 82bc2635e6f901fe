"""The total of the harmonic mean 2ab/(a + b), from the totals B(s) of a^s b^(1-s). Those of a and b add up to 1.

By the Mellin transform it is ∫ B(1/2 + it) / cosh(πt) dt over the whole line.
"""

from flint import acb, arb, ctx
from sympy import Dummy, Expr

from exactbayes.errors import LimitError
from exactbayes.values.crossings.power_series import degree_bound
from exactbayes.values.crossings.terms import X
from exactbayes.values.enclosure import ball_at, enclose
from exactbayes.values.functions import Log
from exactbayes.values.nodes import BallOf, Binder
from exactbayes.values.precision import working_precision

_MOST_BITS = 600  # the count of points grows as the square of this
_GUARD_BITS = 96


class HarmonicMean(Binder):
    """HarmonicMean(B, s, B(1/2)). B must have its meaning on the line Re s = 1/2 by principal branches, but for the
    logarithms of polynomials; and those have no root whose real part is between 0 and 1."""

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
        degrees = {node: degree_bound(node.args[0].xreplace({s: X})) for node in self.body.atoms(Log)}
        tracked = {node: Dummy() for node, degree in degrees.items() if degree}
        most_degree = max(filter(None, degrees.values()), default=1)
        body = self.body.xreplace(tracked)
        density = max(bits * 2 // 9 + 1, most_degree)  # points to a unit of t; 2/9 is about log(2)/π
        reach = bits * 2 // 9 + 1
        with working_precision(bits + _GUARD_BITS + 2 * most_degree):
            at: dict[Expr, acb] = {}
            heights: dict[Expr, acb] = {}
            total = arb(0)
            for step in range(reach * density + 1):
                t = arb(step) / density
                at[s] = acb(0.5, t)
                for node, name in tracked.items():
                    # Each root turns the phase by at most 2h in a step, and so all by less than π.
                    height = enclose(node.args[0], at)
                    at[name] = at[name] + (height / heights[name]).log() if step else height.log()
                    heights[name] = height
                total += (2 if step else 1) * enclose(body, at).real / (arb.pi() * t).cosh()
            error = 2 / (arb.pi() * density).expm1() + (-arb.pi() * reach).exp()
            return total / density + arb(0, error.upper())
