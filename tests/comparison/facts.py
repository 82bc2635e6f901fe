"""Textbook formulas and bounds, with numbers or symbols for their parameters. SymPy and mpmath evaluate them."""

import re
from dataclasses import dataclass

import sympy
from sympy import Rational

import exactbayes as eb

# The kind of each letter. x and r are observations, and alpha is the false-alarm rate.
KINDS = dict.fromkeys("abx", "real") | dict.fromkeys("suv", "positive") | dict.fromkeys("nr", "count")
KINDS |= dict.fromkeys(("p", "t", "alpha"), "probability")
_OPTIONS = {"x": "at", "r": "at", "alpha": "alpha"}
_LETTER = re.compile(rf"\b({'|'.join(KINDS)})\b")
_FUNCTIONS = {
    "Q": lambda z: sympy.erfc(z / sympy.sqrt(2)) / 2,
    "Qinv": lambda chance: sympy.sqrt(2) * sympy.erfinv(1 - 2 * chance),
    "min": sympy.Min,
    "max": sympy.Max,
}


@dataclass(frozen=True)
class Fact:
    """`value operator formula`, wherever `assume` holds. A bound is an equality where the `tie` is."""

    likelihoods: str
    value: str
    formula: str
    priors: str = "1/2, 1/2"
    assume: tuple = ()
    operator: str = "="
    tie: tuple = ()

    @property
    def letters(self):
        return sorted(set(_LETTER.findall(" ".join((self.likelihoods, self.priors, self.value, self.formula)))))


_SHIFT, _SCALE, _RATES = "N(a, s^2); N(b, s^2)", "N(0, u^2); N(0, v^2)", "Exponential(rate=u); Exponential(rate=v)"
_COINS, _POISSON, _PRIORS = "Binomial(n, t); Binomial(n, 1 - t)", "Poisson(u); Poisson(v)", "p, 1 - p"
_DISTANCE, _ODDS, _EDGE = "((b - a)/s)", "ln(p/(1 - p))", "sqrt(2*ln(v/u)/(v^2 - u^2))"
_HEADS = "binomial(n, k)*min(t^k*(1 - t)^(n - k), (1 - t)^k*t^(n - k))"

# Duda, Hart and Stork, Pattern Classification, chapter 2 and its problems; the rest follow from the densities.
FORMULAS = [
    Fact(_SHIFT, "error", "Q(abs(a - b)/(2*s))"),
    Fact(_SHIFT, "boundary[1]", f"(a + b)/2 + s^2/(b - a)*{_ODDS}", _PRIORS, ("a < b",)),
    Fact(_SHIFT, "class_error[1]", f"Q({_DISTANCE}/2 + {_ODDS}/{_DISTANCE})", _PRIORS, ("a < b",)),
    Fact(_SHIFT, "posterior[1]", "1/(1 + (1 - p)/p*exp((b - a)*(2*x - a - b)/(2*s^2)))", _PRIORS),
    Fact(_SHIFT, "kl[1,2]", "(a - b)^2/(2*s^2)"),
    Fact(_SHIFT, "bhattacharyya_bound", "sqrt(p*(1 - p))*exp(-(a - b)^2/(8*s^2))", _PRIORS),
    Fact(_SHIFT, "total_variation", "1 - 2*Q(abs(a - b)/(2*s))"),
    Fact(_SHIFT, "detection", "Q(Qinv(alpha) - (b - a)/s)", assume=("a < b",)),
    Fact(_SCALE, "boundary[2]", f"u*v*{_EDGE}", assume=("u < v",)),
    Fact(_SCALE, "error", f"1/2 + Q(v*{_EDGE}) - Q(u*{_EDGE})", assume=("u < v",)),
    Fact(_SCALE, "kl[1,2]", "ln(v/u) + u^2/(2*v^2) - 1/2"),
    Fact(_RATES, "boundary[1]", "ln(u/v)/(u - v)", assume=("u > v",)),
    Fact(_RATES, "error", "(1 + (v/u)^(u/(u - v)) - (v/u)^(v/(u - v)))/2", assume=("u > v",)),
    Fact(_RATES, "bhattacharyya_distance", "ln((u + v)/(2*sqrt(u*v)))"),
    Fact("Cauchy(a, s); Cauchy(b, s)", "error", "1/2 - atan(abs(a - b)/(2*s))/pi"),
    Fact("Laplace(a, s); Laplace(b, s)", "error", "exp(-abs(a - b)/(2*s))/2"),
    Fact("Uniform(0, u); Uniform(0, v)", "error", "min(u/v, v/u)/2"),
    Fact("Bernoulli(t); Bernoulli(1 - t)", "error", "min(t, 1 - t)"),
    Fact(_POISSON, "posterior[1]", "1/(1 + (1 - p)/p*(v/u)^r*exp(u - v))", _PRIORS),
    Fact(_POISSON, "kl[1,2]", "u*ln(u/v) + v - u"),
    Fact(_COINS, "error", f"Sum({_HEADS}, (k, 0, n))/2"),
    Fact(_COINS, "bhattacharyya_bound", "(4*t*(1 - t))^(n/2)/2"),
    Fact("N(0, 1); N(a, 1); N(2*a, 1)", "error", "4*Q(abs(a)/2)/3", "1/3, 1/3, 1/3"),
]
# Definitions, in problems that have no formula or one that algebra does not reduce.
IDENTITIES = [
    Fact("N(0, 1); 1/2 N(a, 1) + 1/2 N(-1, variance=2)", "error", "p*class_error[1] + (1 - p)*class_error[2]", _PRIORS),
    Fact("Binomial(n, t); Binomial(n, 1/3)", "accuracy", "(confusion[1,1] + confusion[2,2])/2"),
    Fact("Gamma(2, rate=u); Gamma(2, rate=v)", "total_variation", "1 - 2*error"),
]
BOUNDS = [
    Fact(_SHIFT, "error", "exp(-(a - b)^2/(8*s^2))/2", operator="<=", tie=("a", "b")),
    Fact(_SHIFT, "kl[1,2]", "2*(1 - 2*Q(abs(a - b)/(2*s)))^2", operator=">=", tie=("a", "b")),  # Pinsker
    Fact(_SHIFT, "conditional_error + 0*x", "1/2", operator="<=", tie=("a", "b")),
    Fact(_SCALE, "kl[1,2]", "0", operator=">=", tie=("u", "v")),
    Fact(_RATES, "error", "sqrt(u*v)/(u + v)", operator="<=", tie=("u", "v")),
    Fact(_POISSON, "error", "exp(-(sqrt(u) - sqrt(v))^2/2)/2", operator="<=", tie=("u", "v")),
    Fact(_COINS, "error", "(4*t*(1 - t))^(n/2)/2", operator="<=", tie=("t", "1/2")),
    Fact("Cauchy(a, s); Cauchy(b, s)", "error", "1/2 - abs(a - b)/(2*pi*s)", operator=">=", tie=("a", "b")),
    Fact("Uniform(0, u); Uniform(0, v)", "error", "sqrt(min(u/v, v/u))/2", operator="<=", tie=("u", "v")),
]


def exact(text, point):
    """The formula at a point, in stock SymPy."""
    return sympy.sympify(filled(text, point), locals=_FUNCTIONS, rational=True).doit()


def filled(text, values):
    return _LETTER.sub(lambda found: f"({values[found[0]]})" if found[0] in values else found[0], text)


def draw(chance, kind):
    if kind == "count":
        return Rational(chance.randint(1, 9))
    if kind == "probability":
        return Rational(chance.randint(1, 19), 20)
    return Rational(chance.randint(-12 if kind == "real" else 1, 12), chance.randint(1, 4))


def is_allowed(fact, point):
    """Whether the point is in the range of the fact."""
    for letter, value in point.items():
        kind = KINDS[letter]
        if (kind != "real" and value <= 0) or (kind == "probability" and value >= 1):
            return False
        if kind == "count" and not value.is_Integer:
            return False
    return all(exact(relation, point) for relation in fact.assume)


@dataclass(frozen=True)
class Instance:
    """A fact at a point of its range. The `symbols` are left open, and the other letters take their values."""

    fact: Fact
    point: dict
    symbols: tuple

    @classmethod
    def random(cls, chance, facts, symbol_counts=(0, 1, 1, 2, 3)):
        fact = chance.choice(facts)
        while not is_allowed(fact, point := {letter: draw(chance, KINDS[letter]) for letter in fact.letters}):
            pass
        return cls(fact, point, tuple(chance.sample(fact.letters, min(chance.choice(symbol_counts), len(point)))))

    def judged(self, claim):
        fact, numbers = self.fact, {name: value for name, value in self.point.items() if name not in self.symbols}
        stated = [f"0 < {letter} < 1" for letter in self.symbols if letter in "pt"]
        assume = [filled(each, numbers) for each in fact.assume if set(_LETTER.findall(each)) & set(self.symbols)]
        likelihoods = filled(fact.likelihoods, numbers).split("; ")
        problem = eb.Problem(filled(fact.priors, numbers), likelihoods, assume=[*stated, *assume])
        options = {option: str(numbers.get(name, name)) for name, option in _OPTIONS.items() if name in self.point}
        text = filled(claim, numbers).replace("Qinv", "Q^-1")
        try:
            return eb.check(problem, text, **options)[0]
        except BaseException as error:
            error.add_note(f"{problem!r} {options}: {text}")
            raise
