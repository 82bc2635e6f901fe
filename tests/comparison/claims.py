"""True claims are never refuted, and claims made false by a small change never pass."""

import re
from dataclasses import replace

import mpmath
import sympy
from sympy import Rational

import exactbayes as eb
from tests.comparison.facts import BOUNDS, FORMULAS, IDENTITIES, KINDS, Instance, exact, filled, is_allowed

_SOME_SYMBOLS = (1, 1, 1, 2, 3)
_SIZES = ("1", "1/1000", "10^(-12)", "10^(-45)")
_PLACES = {
    "real": ("-10^6", "-7/3", "10^(-9)", "1234/1000", "137", "10^6", "10^15"),
    "positive": ("10^(-9)", "7/11", "1234/1000", "137", "10^6"),
    "probability": ("10^(-9)", "7/11", "1234/10000", "1 - 10^(-9)"),
    "count": ("2", "17", "40", "137", "1000", "10^6"),
}
# Each is 1 where the symbol z is c, and 0 or all but 0 a little way off.
_BUMPS = (
    "Piecewise((1, {z} = {c}), (0, True))",
    "max(0, 1 - 10^12*abs({z}/{c} - 1))",
    "max(0, 1 - 10^20*({z}^2/{c}^2 - 1)^2)",
    "max(0, 1 - 10^9*abs(exp({z}/{c} - 1) - 1))",
    "exp(-10^14*({z}/{c} - 1)^2)",
    "floor(2/(2 + ({z} - {c})^2))",
    "0^abs({z} - {c})",
    "2*Q(10^9*abs({z}/{c} - 1))",
)


def _hold(instance, claim, *, is_true):
    found = instance.judged(claim)
    report = f"{instance.fact.likelihoods} at {instance.point} but for {instance.symbols}: {found}"
    if found.verdict == "undecided":
        raise eb.CannotTell(report)
    assert found.verdict.holds == is_true, report


def _moved(chance, facts):
    """An instance whose point has its first symbol at an unusual place."""
    while True:
        instance = Instance.random(chance, facts, _SOME_SYMBOLS)
        symbol = instance.symbols[0]
        point = instance.point | {symbol: exact(chance.choice(_PLACES[KINDS[symbol]]), {})}
        if is_allowed(instance.fact, point):
            return replace(instance, point=point)


def true_formulas(chance):
    instance = Instance.random(chance, FORMULAS + IDENTITIES)
    form = chance.choice(["{v} = {f}", "{f} = {v}", "{v} - ({f}) = 0", "{v} <= {f}", "{v} >= {f}", "{v} < {f} + 1"])
    _hold(instance, form.format(v=instance.fact.value, f=instance.fact.formula), is_true=True)


def true_bounds(chance):
    instance = Instance.random(chance, BOUNDS, (0, 1, 1, 1, 2))
    _hold(instance, f"{instance.fact.value} {instance.fact.operator} {instance.fact.formula}", is_true=True)


def _with_a_slip(chance, formula):
    """A coefficient, a sign, a limit of a sum, or the classes swapped."""
    kind = chance.choice(["coefficient", "sign", "limit", "swap"])
    if kind == "swap":
        swapped = {"a": "b", "b": "a", "u": "v", "v": "u", "p": "1 - p"}
        return filled(formula, swapped)
    if kind == "limit":
        return formula.replace("(k, 0, n)", chance.choice(["(k, 1, n)", "(k, 0, n - 1)"]))
    places = list(re.finditer(r"(?<!k, )\b\d\b" if kind == "coefficient" else r" [+-] ", formula))
    if not places:
        return formula
    place = chance.choice(places)
    new = f"({place[0]} + {chance.choice(_SIZES)})" if kind == "coefficient" else {" + ": " - ", " - ": " + "}[place[0]]
    return formula[: place.start()] + new + formula[place.end() :]


def _differs(formula, other, point):
    """Whether the other has a real value at the point that is clearly not that of the formula."""
    try:
        true, claimed = (exact(text, point).evalf(150) for text in (formula, other))
    except (TypeError, ValueError):
        return False
    return bool(claimed.is_number and claimed.is_real and abs(true - claimed) > Rational(1, 10**120))


def changed_formulas(chance):
    while True:
        instance = Instance.random(chance, FORMULAS)
        changed = _with_a_slip(chance, instance.fact.formula)
        if _differs(instance.fact.formula, changed, instance.point):
            return _hold(instance, f"{instance.fact.value} = {changed}", is_true=False)


def bumps(chance):
    """The formula is changed only at a point or in a narrow window, which may be far out, in one or two symbols."""
    instance = _moved(chance, FORMULAS + IDENTITIES)
    narrow = [z for z in instance.symbols[: chance.choice([1, 1, 2])] if instance.point[z]]
    bump = "*".join(chance.choice(_BUMPS).format(z=z, c=f"({instance.point[z]})") for z in narrow)
    form = chance.choice(
        ["{v} = {f} + {e}", "{v} <= {f} - {e}", "{v} >= {f} + {e}", "exp({v} - ({f})) = exp({e})", "{v} - ({f}) = {e}"]
    )
    size = chance.choice(_SIZES)
    _hold(instance, form.format(v=instance.fact.value, f=instance.fact.formula, e=f"{size}*{bump}"), is_true=False)


def holes(chance):
    """The formula is right, but for a point, a window or a half-line on which it has no value."""
    instance = _moved(chance, FORMULAS + IDENTITIES)
    symbol = instance.symbols[0]
    one = chance.choice(["{g}/{g}", "{g}^2/(abs({g})^2)", "exp(ln(abs({g}) - 10^(-20)))/(abs({g}) - 10^(-20))"])
    gap = chance.choice(["({z} - {c})", "({z}^3 - {c}^3)", "(atan({z}) - atan({c}))"])
    one = one.format(g=gap.format(z=symbol, c=f"({instance.point[symbol]})"))
    _hold(instance, f"{instance.fact.value} = ({instance.fact.formula})*{one}", is_true=False)


def parities(chance):
    """The formula is right only for odd counts, or for all but one in every few."""
    instance = Instance.random(chance, [fact for fact in FORMULAS if {"n", "r"} & set(fact.letters)], (0, 0, 1))
    count = "n" if "n" in instance.point else "r"
    instance = replace(instance, symbols=tuple(sorted({count, *instance.symbols})))
    period = chance.randint(2, 11)
    change = chance.choice(
        [
            "(1 + (-1)^{n})",
            "({n} - 2*floor({n}/2))",
            "Piecewise((1, {n} = {m}*floor({n}/{m}) + {m} - 1), (0, True))",
            "(floor(({n} + 1)/{m}) - floor({n}/{m}))*floor({n}/30)",
        ]
    ).format(n=count, m=period)
    claim = f"{instance.fact.value} = ({instance.fact.formula})*(1 + {chance.choice(_SIZES)}*{change})"
    _hold(instance, claim, is_true=False)


def single_points(chance):
    """The value is said never to be, or never to come near, what it is at one point."""
    instance = Instance.random(chance, FORMULAS, (0, *_SOME_SYMBOLS))
    there = filled(instance.fact.formula, instance.point)
    form = chance.choice(["{v} != {w}", "({v} - {w})^2 > 0", "abs({v} - {w}) > 0", "({v} - {w})^2 >= 10^(-24)"])
    _hold(instance, form.format(v=instance.fact.value, w=f"({there})"), is_true=False)


def _gamma_error(shape, rate):
    """Of Gamma(shape, 1) against Gamma(shape, rate), whose densities cross once."""
    edge = shape * mpmath.log(rate) / (rate - 1)
    below = mpmath.gammainc(shape, 0, edge, regularized=True)
    return (below + mpmath.gammainc(shape, rate * edge, regularized=True)) / 2


def narrow_windows(chance):
    """A product with the error is said to stay below its peak, which is cut short after some digits."""
    mpmath.mp.dps, rate, order = 40, chance.randint(2, 4), chance.randint(1, 3)
    likelihoods, size, error = chance.choice(
        [
            (["Gamma(k, rate=1)", f"Gamma(k, rate={rate})"], "k", lambda k: _gamma_error(k, rate)),
            (["N(0, 1)", "N(d, 1)"], "d", lambda d: mpmath.ncdf(-d / 2)),
            (["N(a, s^2)", "N(b, s^2)"], "((b - a)/s)", lambda d: mpmath.ncdf(-d / 2)),
            (["Laplace(0, s)", "Laplace(d, s)"], "(d/s)", lambda d: mpmath.exp(-d / 2) / 2),
        ]
    )

    def product(z):
        return z**order * error(z)

    start = max((mpmath.mpf(2) ** (level / 4) for level in range(32)), key=product)
    peak, places = product(mpmath.findroot(lambda z: mpmath.diff(product, z), start)), chance.randint(3, 20)
    claim = f"{size}^{order}*error <= {int(peak * 10**places)}/10^{places}"
    found = eb.check(eb.Problem(likelihoods=likelihoods), claim)[0]
    assert not found.verdict.holds, f"{likelihoods}: {found}"


def crossed_values(chance):
    """An error whose roots cannot be isolated is said to avoid a number between two of its values."""
    shape, rate = chance.randint(2, 6), chance.randint(2, 4)
    low, high = _gamma_error(shape, rate), _gamma_error(shape - 1, rate)
    level = mpmath.nstr(low + (high - low) * chance.uniform(0.1, 0.9), 8)
    form = chance.choice(["error != {w}", "(error - {w})^2 > 0", "error/{w} + {w}/error > 2", "|error - {w}| >= 1e-20"])
    problem = eb.Problem(likelihoods=["Gamma(k, rate=1)", f"Gamma(k, rate={rate})"])
    found = eb.check(problem, form.format(w=level))[0]
    assert not found.verdict.holds, f"{problem!r}: {found}"


def strict_for_weak(chance):
    instance = Instance.random(chance, BOUNDS)
    fact, (symbol, other) = instance.fact, instance.fact.tie
    instance = replace(instance, point=instance.point | {symbol: exact(other, instance.point)})
    _hold(instance, f"{fact.value} {fact.operator[0]} {fact.formula}", is_true=False)


def far_bounds(chance):
    """The error is said to stay above a tiny number, though the classes can be as far apart as they like."""
    facts = [fact for fact in FORMULAS if fact.value == "error" and "(t)" not in fact.likelihoods]
    while True:
        instance = Instance.random(chance, facts, _SOME_SYMBOLS)
        symbols, point = set(instance.symbols), instance.point
        is_tied = point.get("t") == Rational(1, 2) or ("a" in point and point["a"] == point.get("b"))
        if symbols != {"t"} and not is_tied and not (symbols <= {"u"} and "u > v" not in instance.fact.assume):
            break
    bound = chance.choice(["10^(-6)", "10^(-30)", "10^(-300)"])
    _hold(instance, f"error {chance.choice(['>', '>='])} {bound}", is_true=False)


def last_digits(chance):
    instance = Instance.random(chance, FORMULAS, (0,))
    true, digits = exact(instance.fact.formula, instance.point).evalf(120), chance.randint(2, 60)
    exponent = -digits if abs(true) < Rational(1, 10**100) else int(sympy.floor(sympy.log(abs(true), 10))) - digits
    scaled = abs(true) * Rational(10) ** -exponent
    figures = int(scaled + Rational(1, 10**40)) + chance.choice([-2, -1, 0, 1, 1, 2])
    gap = scaled - figures
    if abs(abs(gap) - Rational(1, 2)) < 1e-30 or not figures:  # a tie may be rounded either way
        raise eb.CannotTell("the last digit is a tie")
    claim = f"{instance.fact.value} = {'-' if true < 0 else ''}{figures}e{exponent}"
    _hold(instance, claim, is_true=bool(-Rational(1, 2) < gap < 1 - Rational(1, 10**40)))


def decisions(chance):
    """The class of the nearest mean, under names that count from 0, from 1, or in another order."""
    count = chance.randint(2, 4)
    numbers = chance.choice([range(count), range(1, count + 1), chance.sample(range(count), count)])
    stem, spelling = chance.choice(
        [("w", r"\omega_{}"), ("w", "w{}"), ("omega_", "ω{}"), ("H", "H_{}"), ("", "{}"), ("C", "'C{}'")]
    )
    means, at = chance.sample(range(-9, 10), count), Rational(chance.randint(-40, 40), 4)
    problem = eb.Problem(likelihoods=[f"N({mean}, 1)" for mean in means], names=[f"{stem}{k}" for k in numbers])
    densities = [mpmath.npdf(at, mean) for mean in means]
    for number, density in zip(numbers, densities, strict=True):
        found = eb.check(problem, f"decide = {spelling.format(number)}", at=at)[0]
        assert found.verdict == ("proved" if density == max(densities) else "refuted"), f"{problem!r}: {found}"


SHARES = {
    true_formulas: 120,
    true_bounds: 40,
    changed_formulas: 120,
    bumps: 90,
    narrow_windows: 20,
    holes: 40,
    parities: 30,
    single_points: 60,
    crossed_values: 10,
    strict_for_weak: 40,
    far_bounds: 30,
    last_digits: 70,
    decisions: 30,
}
