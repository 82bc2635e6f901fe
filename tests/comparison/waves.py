"""Sines and cosines: in densities against any family, in the user's rule, and in claims."""

from dataclasses import replace
from fractions import Fraction

import mpmath
from mpmath import cos, pi, sin

import exactbayes as eb
from tests import oracles
from tests.comparison import asking
from tests.comparison.answers import hold
from tests.comparison.cases import Case, OwnRule, random_priors, with_costs
from tests.oracles import Family, real


def _wave(template, formula, distribution_function):
    """A density on (a, a + w), from its formula and its distribution function in u = (x - a)/w."""
    in_x = template.replace("u", "(x - ({0}))/({1})")
    return Family(
        f"Density(({in_x})/({{1}}), {{0}}, {{0}} + {{1}})",
        (oracles.place, oracles.size),
        lambda x, a, w: formula((x - a) / w) / w,
        lambda a, w: (a, a + w),
        lambda x, a, w: distribution_function((x - a) / w),
    )


DENSITIES = [
    _wave("pi*sin(pi*u)/2", lambda u: pi * sin(pi * u) / 2, lambda u: sin(pi * u / 2) ** 2),
    _wave("pi*cos(pi*u/2)/2", lambda u: pi * cos(pi * u / 2) / 2, lambda u: sin(pi * u / 2)),
    _wave("1 - cos(2*pi*u)", lambda u: 2 * sin(pi * u) ** 2, lambda u: u - sin(2 * pi * u) / (2 * pi)),
    _wave("2*sin(pi*u)^2", lambda u: 2 * sin(pi * u) ** 2, lambda u: u - sin(2 * pi * u) / (2 * pi)),
    _wave("1 + sin(4*pi*u)/2", lambda u: 1 + sin(4 * pi * u) / 2, lambda u: u + sin(2 * pi * u) ** 2 / (4 * pi)),
]
# From any table of trigonometric identities.
IDENTITIES = [
    ("sin({t})^2 + cos({t})^2", "1"),
    ("sin(2*{t})", "2*sin({t})*cos({t})"),
    ("cos(2*{t})", "1 - 2*sin({t})^2"),
    ("sin({t} + pi/2)", "cos({t})"),
    ("cos(-{t})", "cos({t} + 2*pi)"),
    ("Integral(sin(y), (y, 0, {t}))", "1 - cos({t})"),
]


def densities(chance):
    first = chance.choice(DENSITIES)(chance)
    second = chance.choice(chance.choice([DENSITIES, list(oracles.CONTINUOUS.values())]))(chance)
    question = chance.choice([asking.error, asking.posterior, asking.boundary, asking.confusion, asking.risk])
    question(chance, Case.of(random_priors(chance, 2), [first, second]))


def rules(chance):
    """A rule such as sin(3x) > 1/4, on classes within -3 < x < 7."""
    families = [*DENSITIES, oracles.CONTINUOUS["Uniform"], oracles.CONTINUOUS["Triangular"]]
    case = Case.of(random_priors(chance, 2), [chance.choice(families)(chance) for _ in range(2)])
    name, frequency, level = chance.choice(["sin", "cos"]), chance.randint(1, 3), Fraction(chance.randint(-3, 3), 4)
    with mpmath.workdps(50):
        angle = mpmath.asin(real(level)) if name == "sin" else mpmath.acos(real(level))
        angles = (angle, pi - angle if name == "sin" else -angle)
        cuts = tuple((first + 2 * pi * turns) / frequency for first in angles for turns in range(-3, 6))
    rule = OwnRule(
        [f"{name}({frequency}*x) > {level}: w1", "else: w2"],
        lambda x: 0 if getattr(mpmath, name)(frequency * x) > real(level) else 1,
        cuts,
    )
    hold(replace(with_costs(chance, case), rule=rule), chance.choice(["risk", "confusion"]))


def claims(chance):
    """An identity is never refuted. With a small term added, it never passes."""
    angle = chance.choice(["t", "(3*t)", "(t/2 + 1)", "1", "(pi/7)", "(10^20)"])
    left, right = (side.format(t=angle) for side in chance.choice(IDENTITIES))
    slip = chance.choice(["", "", " + 10^(-30)", f" + sin({angle})/1000", f" + cos({angle})^2/10^12"])
    problem = eb.Problem(likelihoods=["N(0, 1)", "N(t, 1)"])
    (judged,) = eb.check(problem, f"{left} = {right}{slip}").claims
    if judged.verdict == "undecided":
        raise eb.CannotTell(str(judged))
    assert judged.verdict.holds == (not slip), str(judged)


SHARES = {densities: 150, rules: 60, claims: 90}
