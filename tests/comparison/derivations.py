"""Each step of a sheet, read at a point in each of its cases; and discriminants against the least conditional risk."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import pairwise, product

import mpmath
from mpmath import exp, inf, mpf
from sympy import Symbol

import exactbayes as eb
from exactbayes.analysis.integrals.definite import Integral
from exactbayes.symbolic.functions.piecewise import Abs, Max, Min
from exactbayes.typesetting.text import plain
from tests import oracles
from tests.derivations.checking import Evaluator, equations, sides_of
from tests.derivations.reader import at_symbols, is_close, read
from tests.oracles import Model, real

_DIGITS = 20
_REALS = [mpf(step) * 3 / 4 + mpf(1) / 7 for step in range(-6, 8)] + [mpf(1) / 17, mpf(5) / 9, mpf(29) / 3]
_COUNTS = [mpf(count) for count in (*range(-1, 10), 13, 22)]
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_BY_THE_RULE = ["error", "boundary", "confusion", "risk", "posterior"]
_TESTS = ("The Neyman–Pearson test", "The minimax rule")


def _zero_one(count):
    return [[int(action != place) for place in range(count)] for action in range(count)]


def _random_costs(chance, count):
    """The arguments of a problem, and its whole loss matrix."""
    stated, loss = {}, _zero_one(count)
    if chance.random() < 0.6:
        loss = [[chance.randint(1, 6) if wrong else chance.choice([0, 0, -1]) for wrong in row] for row in loss]
        stated["loss"] = loss
    if chance.random() < 0.35:
        stated["reject"] = Fraction(chance.randint(1, 9), 20)
        loss = [*loss, [stated["reject"]] * count]
    return stated, loss


def _least(loss, joint):
    """The actions of the least conditional risk, with those that rounding cannot tell from them."""
    risks = [mpmath.fdot(map(real, row), joint) for row in loss]
    return {action for action, risk in enumerate(risks) if risk <= min(risks) + 1e-12 * max(map(abs, risks))}


@dataclass
class _Truth:
    """A problem of one feature in numbers. With a `cut`, the given rule takes the first class below it."""

    priors: list
    models: list
    loss: list
    cut: Fraction | None = None
    regions: dict = field(default_factory=dict)  # as printed, by their mark and action

    @property
    def is_discrete(self):
        return self.models[0].is_discrete

    @property
    def edges(self):
        return tuple(sorted({real(edge) for model in self.models for edge in model.edges}))

    def kinks(self):
        """Where the order of the densities, of the posteriors or of the conditional risks changes."""

        def orders(x):
            heights = [model.density(x) for model in self.models]
            joint = [real(prior) * height for prior, height in zip(self.priors, heights, strict=True)]
            risks = [mpmath.fdot(map(real, row), joint) for row in self.loss]
            return [sorted(range(len(each)), key=each.__getitem__) for each in (heights, joint, risks) if abs(x) < 99]

        return [low for low, _ in oracles.cells(self.models, orders)]

    def mass(self, place, low, high):
        density = self.models[place].density
        if self.is_discrete:
            return mpmath.fsum(density(count) for count in oracles.OUTCOMES if low <= count <= high)
        ends = [low, *(edge for edge in self.edges if low < edge < high), high]
        return mpmath.fsum(oracles.integral(density, *pair) for pair in pairwise(ends))

    def best(self, title, x, names):
        """The actions that the rule of this section may take at x."""
        heights = [model.density(x) for model in self.models]
        if not any(heights):
            return None
        if title == "The given rule":
            return {0 if x < real(self.cut) else 1}
        if title in _TESTS:
            threshold = names.get("η", inf)
            return None if threshold == inf else _least(_zero_one(2), [threshold * heights[0], heights[1]])
        joint = [real(prior) * height for prior, height in zip(self.priors, heights, strict=True)]
        return _least(self.loss if title == "The rule of least risk" else _zero_one(len(joint)), joint)

    def check_regions(self, title, step, reader, points):
        """They hold the points at which their action is best, and no others."""
        printed = list(filter(None, map(reader.region, equations(step))))
        for mark, action, parts in printed:
            self.regions[mark, action] = None if title in _TESTS else parts
        ends = {end for _, _, parts in printed for part in parts for end in part if mpmath.isfinite(end)}
        steps = (-1, 0, 1) if self.is_discrete else (-1e-5, 1e-5)
        for x in {*points, *(end + each for end in ends for each in steps)} if printed else ():
            taken = {action for _, action, parts in printed if any(low <= x <= high for low, high in parts)}
            if best := self.best(title, x, reader.names):
                is_random = title in _TESTS and len(best) == 2
                assert taken <= best and (len(taken) == 1 or is_random), f"at {x}, {title} takes {taken}, not {best}"

    def check_masses(self, names):
        """Each named probability is the mass of the printed regions."""
        for (mark, action), parts in self.regions.items():
            for place in range(len(self.models)) if parts is not None else ():
                entry = f"P(R{mark}{action + 1} | ω{place + 1})".translate(_SUBSCRIPTS)
                if entry in names:
                    _assert_close(entry, names[entry], sum(self.mass(place, *part) for part in parts))
            error = f"ε{mark}{action + 1}".translate(_SUBSCRIPTS)
            if parts is not None and error in names:
                wrong = (self.regions[mark, other] for other in range(len(self.models)) if other != action)
                _assert_close(error, names[error], sum(self.mass(action, *part) for each in wrong for part in each))

    def check_results(self, title, names):
        """A test is the best one if it is the Bayes rule of its own threshold."""
        if title == "The Bayes error" and "e_B" in names:
            _assert_close("e_B", names["e_B"], oracles.least_risk(self.priors, self.models))
        least = "R" if self.cut is None else "R*"
        if title == "The risk" and least in names:
            _assert_close(least, names[least], oracles.least_risk(self.priors, self.models, self.loss))
        if title == _TESTS[0] and {"η", "P_F", "P_D"} <= names.keys() and names["η"] < inf:
            total = names["η"] * names["P_F"] + 1 - names["P_D"]
            _assert_close("η P_F + 1 - P_D", total, oracles.least_risk([names["η"], 1], self.models))
        if title == _TESTS[1]:
            worst = [names["π₁*"], names["π₂*"]]
            _assert_close("R_mm", names["R_mm"], oracles.least_risk(worst, self.models, self.loss))


def _assert_close(name, found, expected):
    assert is_close(found, expected) or abs(found - expected) < 1e-8, f"the sheet has {name} = {found}, not {expected}"


def _has_kinked_integral(derivation):
    sides = (side for step in derivation.steps for row in equations(step) for side in sides_of(row) if side is not None)
    return any(integral.has(Abs, Max, Min) for side in sides for integral in side.atoms(Integral))


def _check_sheet(derivation, truth, **values):
    edges = (*truth.edges, *truth.kinks()) if _has_kinked_integral(derivation) else truth.edges
    reader = at_symbols([model.density for model in truth.models], edges, **values)
    counts = [count for count in _COUNTS if any(model.density(count) for model in truth.models)]
    points, checks, names_after = counts if truth.is_discrete else _REALS, 0, {}
    for title, step, count in read(derivation, reader, points):
        truth.check_regions(title, step, reader, points)
        checks, names_after[title] = checks + count, dict(reader.names)
    truth.check_masses(reader.names)
    for title, names in names_after.items():
        truth.check_results(title, names)
    assert checks, "no step could be evaluated"


def _derived(stated, questions, **options):
    try:
        return eb.derive(eb.Problem(**stated), *questions, **options)
    except Exception as error:
        error.add_note(f"{stated}, {questions}, {options}")
        raise


def _noting(note, check, *arguments, **values):
    try:
        check(*arguments, **values)
    except Exception as error:
        error.add_note(f"{note}, at {values}")
        raise


def _simple_problem(chance, count):
    """Mostly of one family, since those sheets have the most algebra."""
    families = chance.choice([oracles.CONTINUOUS, oracles.DISCRETE])
    chosen = chance.sample(list(families.values()), chance.choice([1, 1, 2]))
    weights = [chance.randint(1, 9) for _ in range(count)]
    models = [chosen[place % len(chosen)](chance) for place in range(count)]
    return [Fraction(weight, sum(weights)) for weight in weights], models


@mpmath.workdps(_DIGITS)
def rules_in_numbers(chance):
    """Several questions share a sheet, so that the names of different rules meet."""
    priors, models = _simple_problem(chance, chance.choice([2, 2, 3]))
    stated, loss = _random_costs(chance, len(models))
    cut = Fraction(chance.randint(1, 9), 2) if chance.random() < 0.25 else None
    if cut is not None:
        stated["rule"] = [f"x < {cut}: w1", "else: w2"]
    stated |= {"priors": priors, "likelihoods": [model.text for model in models]}
    questions = chance.sample(_BY_THE_RULE, 2)
    possible = [at for at in (Fraction(1, 3), 0, 1, 2) if (at == int(at)) == models[0].is_discrete]
    at = next((at for at in possible if models[0].density(real(at))), None)
    derivation = _derived(stated, questions, at=at)
    _noting((stated, questions), _check_sheet, derivation, _Truth(priors, models, loss, cut))


@mpmath.workdps(_DIGITS)
def thresholds_and_bounds(chance):
    priors, models = _simple_problem(chance, 2)
    question = chance.choice(["neyman-pearson", "neyman-pearson", "minimax", "minimax", "bounds"])
    stated, loss = {"priors": priors, "likelihoods": [model.text for model in models]}, _zero_one(2)
    if chance.random() < 0.5:
        stated["loss"] = loss = [[0, chance.randint(1, 5)], [chance.randint(1, 5), 0]]
    alpha = Fraction(chance.randint(1, 9), 20)
    derivation = _derived(stated, [question], alpha=alpha, digits=12)
    _noting((stated, question, alpha), _check_sheet, derivation, _Truth(priors, models, loss))


_LINE, _HALF = (-inf, -30, 30, inf), (0, 30, inf)  # the inner edges keep quadrature from missing the bulk
_ANY = [Fraction(step, 4) for step in range(-9, 10)]
_POSITIVE = [Fraction(step, 4) for step in range(2, 14)]
_CHANCES = [Fraction(step, 10) for step in range(2, 9)]
# Each family's template, its density, its edges, whether it is of counts, and the values that each parameter may take.
_FAMILIES = [
    ("N({}, sd={})", mpmath.npdf, lambda *_: _LINE, False, (_ANY, _POSITIVE)),
    ("N({}, sd={})", mpmath.npdf, lambda *_: _LINE, False, (_ANY, _POSITIVE)),
    ("Laplace({}, 1)", lambda x, m: exp(-abs(x - m)) / 2, lambda m: (-inf, -30, m, 30, inf), False, (_ANY,)),
    ("Cauchy({}, 1)", lambda x, m: 1 / (mpmath.pi * (1 + (x - m) ** 2)), lambda _: _LINE, False, (_ANY,)),
    ("Exponential(rate={})", lambda x, a: a * exp(-a * x), lambda _: _HALF, False, (_POSITIVE,)),
    ("Rayleigh({})", lambda x, s: x / s**2 * exp(-((x / s) ** 2) / 2), lambda _: _HALF, False, (_POSITIVE,)),
    ("Uniform(0, {})", lambda x, b: 1 / b, lambda b: (0, b), False, (_POSITIVE,)),
    ("Poisson({})", lambda r, a: a**r * exp(-a) / mpmath.factorial(r), lambda _: _HALF, True, (_POSITIVE,)),
    ("Geometric({}, start=0)", lambda r, p: p * (1 - p) ** r, lambda _: _HALF, True, (_CHANCES,)),
    (
        "Binomial(7, {})",
        lambda r, p: mpmath.binomial(7, r) * p**r * (1 - p) ** (7 - r),
        lambda _: (0, 7),
        True,
        (_CHANCES,),
    ),
]


def _case_points(chance, derivation, ranges):
    """One point for each set of cases that can hold together."""
    conditional = {step.given: step for step in derivation.steps if step.given}.values()
    candidates = [dict(zip(ranges, values, strict=True)) for values in product(*ranges.values())]
    found = {}
    for point in chance.sample(candidates, min(len(candidates), 40)):
        reader = at_symbols([], **{name: real(value) for name, value in point.items()})
        found.setdefault(tuple(map(reader.applies, conditional)), point)
    return list(found.values())


@mpmath.workdps(_DIGITS)
def rules_in_symbols(chance):
    """A parameter is a symbol, and at times a second one, the prior, a loss or the cut of a rule is too."""
    template, density, edges, is_discrete, choices = chance.choice(_FAMILIES)
    rows = [[chance.choice(each) for each in choices] for _ in range(3 if chance.random() < 0.1 else 2)]
    ranges = {}
    for name in "ab"[: chance.choice([1, 1, 2]) if len(rows) == 2 else 1]:
        row, column = rows[len(ranges)], chance.randrange(len(choices))
        row[column], ranges[name] = name, choices[column]
    stated = {"likelihoods": [template.format(*row) for row in rows]}
    extra = chance.choice(["prior", "loss", "rule", None, None]) if len(rows) == 2 and len(ranges) == 1 else None
    if extra == "prior":
        stated["priors"], ranges["p"] = ["p", "1 - p"], _CHANCES
    if extra == "rule":
        stated["rule"], ranges["c"] = ["x < c: w1", "else: w2"], _POSITIVE
    loss, questions = _zero_one(len(rows)), chance.sample(_BY_THE_RULE[:4], 2)
    if extra == "loss":
        stated["loss"] = loss = [[0, "w"], [1, 0]]
        stated["assume"], ranges["w"] = "w > 0", _POSITIVE
    elif len(rows) == 2 and chance.random() < 0.3:
        stated["loss"] = loss = [[0, chance.randint(2, 4)], [1, 0]]
    if len(rows) == 2 and not is_discrete and chance.random() < 0.2:
        questions = chance.sample(["neyman-pearson", "minimax", "error"], 2)
    derivation = _derived(stated, questions, alpha="1/10")

    def model(row, point):
        own = [real(point.get(each, each)) for each in row]
        return Model("", lambda x: density(x, *own), edges(*own), is_discrete)

    for point in _case_points(chance, derivation, ranges):
        priors = [point["p"], 1 - point["p"]] if "p" in point else [Fraction(1, len(rows))] * len(rows)
        costs = [[point.get(each, each) for each in row] for row in loss]
        truth = _Truth(priors, [model(row, point) for row in rows], costs, point.get("c"))
        _noting((stated, questions), _check_sheet, derivation, truth, **{k: real(v) for k, v in point.items()})


@mpmath.workdps(_DIGITS)
def sample_sizes(chance):
    """The sheet is of the coins at the size that it finds, which is the least."""
    thetas, target = [Fraction(step, 10) for step in chance.choice([(2, 6), (3, 8), (1, 5, 9)])], chance.randint(5, 20)
    priors = [Fraction(1, len(thetas))] * len(thetas)

    def coins(n):
        def coin(p):
            return Model("", lambda r: mpmath.binomial(n, r) * p**r * (1 - p) ** (n - r), (0, n), True)

        return [coin(real(theta)) for theta in thetas]

    stated = {"likelihoods": [f"Binomial(n, {theta})" for theta in thetas]}
    derivation = _derived(stated, ["sample-size"], target=Fraction(target, 100))
    size = int(re.search(r"n = (\d+)", plain(derivation.steps[-1].sentence))[1])
    errors = [oracles.least_risk(priors, coins(n)) for n in (size - 1, size)]
    assert errors[0] > mpf(target) / 100 >= errors[1] - 1e-15, (stated, target, size)
    _noting((stated, target), _check_sheet, derivation, _Truth(priors, coins(size), _zero_one(len(thetas))))


def _normal_plane(chance, shared):
    """x₂ is normal, and so is x₁ - slope x₂, independently of it."""
    first, second = (chance.randint(-3, 3) for _ in range(2))
    slope, u, v = shared or (chance.randint(-1, 1), chance.randint(1, 3), chance.randint(1, 3))
    text = f"MultivariateNormal([{first}, {second}], [[{u + slope**2 * v}, {slope * v}], [{slope * v}, {v}]])"

    def density(x):
        across = mpmath.npdf(x[0] - slope * x[1], first - slope * second, mpmath.sqrt(u))
        return across * mpmath.npdf(x[1], second, mpmath.sqrt(v))

    return text, density


def _independent(chance, family):
    first, second = family(chance), family(chance)
    return f"Independent({first.text}, {second.text})", lambda x: first.density(x[0]) * second.density(x[1])


def _two_features(chance, count, names):
    """A problem's arguments, the actions that are best at an observation, the densities, and some observations."""
    name = chance.choice(names)
    if name == "Normal":
        shared = chance.choice([None, (1, 1, 2)])
        classes = [_normal_plane(chance, shared) for _ in range(count)]
        points = [(mpf(chance.randint(-40, 40)) / 9, mpf(chance.randint(-40, 40)) / 7) for _ in range(12)]
    else:
        classes = [_independent(chance, (oracles.DISCRETE | oracles.CONTINUOUS)[name]) for _ in range(count)]
        points = list(product(map(mpf, {"Bernoulli": (0, 1), "Poisson": (0, 1, 4)}.get(name, (0.25, 1, 4))), repeat=2))
    texts, densities = zip(*classes, strict=True)
    weights = [chance.randint(1, 9) for _ in classes]
    stated, loss = _random_costs(chance, count)
    stated |= {"priors": [Fraction(weight, sum(weights)) for weight in weights], "likelihoods": texts}

    def best(x, uses_loss=True):
        joint = [weight * density(x) for weight, density in zip(weights, densities, strict=True)]
        return _least(loss if uses_loss else _zero_one(count), joint)

    return stated, best, densities, points


@mpmath.workdps(_DIGITS)
def discriminants(chance):
    stated, best, _, points = _two_features(chance, chance.randint(2, 4), ["Normal", "Bernoulli", "Exponential"])
    problem = eb.Problem(**stated)
    functions = eb.boundary(problem).discriminants
    assert len(functions) == len(problem.actions), stated
    for x in points:
        evaluate = Evaluator([], values={Symbol("x1"): x[0], Symbol("x2"): x[1]})
        scores = [evaluate(function.expression) for function in functions]
        assert scores.index(max(scores)) in best(x), f"{stated}: at {x} the discriminants are {scores}"


@mpmath.workdps(_DIGITS)
def several_features(chance):
    """Beside the equations, each sentence that puts a region on one side of a function."""
    stated, best, densities, points = _two_features(chance, 2, ["Normal", "Normal", "Bernoulli"])
    questions = chance.sample(_BY_THE_RULE, 2)
    derivation = _derived(stated, questions, at=[0, 1], digits=12)

    def check():
        reader, checks = at_symbols(list(densities)), 0
        for title, step, count in read(derivation, reader, points):
            checks += count
            sides = re.search(r"R'*(.) of \S+ lies where the \w+ function (\S+) is .* R'*(.) of", plain(step.sentence))
            for x in points if sides else ():
                side = reader.at(Symbol("x1"), x[0]).at(Symbol("x2"), x[1])(reader.names[sides[2]])
                excluded = "₁₂₃".index(sides[3] if side > 0 else sides[1])
                assert best(x, title == "The rule of least risk") != {excluded}, (plain(step.sentence), x)
        assert checks, "no step could be evaluated"

    _noting((stated, questions), check)


SHARES = {
    rules_in_numbers: 100,
    thresholds_and_bounds: 60,
    rules_in_symbols: 120,
    sample_sizes: 10,
    discriminants: 70,
    several_features: 40,
}
