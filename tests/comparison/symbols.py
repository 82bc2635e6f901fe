"""Each question with symbols among the parameters, the priors, the costs and the options."""

from contextlib import suppress
from fractions import Fraction

import sympy

import exactbayes as eb
from tests import oracles
from tests.comparison.answers import hold_answer
from tests.comparison.cases import Case, random_rule
from tests.comparison.points import Ranges
from tests.comparison.symbolic import hold_formulas
from tests.oracles import CONTINUOUS, DISCRETE, real

_FAMILIES = CONTINUOUS | DISCRETE
# The kind of each parameter that may be a symbol, in the order of the family's.
PARAMETERS = {
    "Normal": "real positive",
    "Uniform": "real real",
    "Triangular": "real real real",
    "Exponential": "positive",
    "Gamma": "positive positive",
    "ChiSquared": "positive",
    "Beta": "positive positive",
    "Laplace": "real positive",
    "Cauchy": "real positive",
    "Logistic": "real positive",
    "StudentT": "positive real positive",
    "Gumbel": "real positive",
    "Pareto": "positive positive",
    "Rayleigh": "positive",
    "Weibull": "positive positive",
    "LogNormal": "real positive",
    "Density": "positive",
    "Bernoulli": "probability",
    "Binomial": "count probability",
    "Poisson": "positive",
    "Geometric": "probability",
    "NegativeBinomial": "count probability",
    "Hypergeometric": "count count count",
    "BetaBinomial": "count positive positive",
    "DiscreteUniform": "whole whole",
    "Categorical": "",
}
_COMMON = ["Normal", "Normal", "Uniform", "Exponential", "Laplace"], ["Bernoulli", "Binomial", "Poisson"]


def _filled(template, point):
    """A template is a number, the name of a symbol, a function of the point, or a list of templates."""
    if isinstance(template, list):
        return [_filled(each, point) for each in template]
    if isinstance(template, str):
        return point[template]
    return template(point) if callable(template) else template


class Sketch:
    """A problem of one feature, some of whose numbers are then replaced by symbols."""

    def __init__(self, chance, classes=2):
        families, common = chance.choice([(CONTINUOUS, _COMMON[0])] * 2 + [(DISCRETE, _COMMON[1])])
        self.names = [chance.choice(common if chance.random() < 0.5 else list(families)) for _ in range(classes)]
        if chance.random() < 0.7:
            self.names = self.names[:1] * classes
        self.parameters = [list(_FAMILIES[name].parameters(chance)) for name in self.names]
        self.priors = oracles.shares(chance, classes) if chance.random() < 0.4 else [Fraction(1, classes)] * classes
        self.kinds, self.options, self.costs, self.assume = {}, {}, {}, []
        self.rule = None
        self._share_parameters(chance)
        self.numbers = [number for own in self.parameters for number in own]
        for _ in range(chance.choice([1, 1, 2, 2, 3] if classes == 2 else [1])):
            self._add_symbol(chance)

    def _share_parameters(self, chance):
        """Classes of one family often differ in one parameter alone."""
        kinds = PARAMETERS[self.names[0]].split()
        if len(set(self.names)) == 1 and kinds and not {"Uniform", "Triangular", "DiscreteUniform"} & {*self.names}:
            for place in chance.sample(range(len(kinds)), len(kinds) - 1):
                if chance.random() < 0.8:
                    for own in self.parameters:
                        own[place] = self.parameters[0][place]

    def symbol(self, kind):
        name = "abcdghk"[len(self.kinds)]
        self.kinds[name] = kind
        return name

    def _add_symbol(self, chance):
        place = chance.randrange(len(self.names))
        slots = list(enumerate(PARAMETERS[self.names[place]].split()))
        slots = [(slot, kind) for slot, kind in slots if not isinstance(self.parameters[place][slot], str)]
        if not slots or chance.random() < 0.25:
            if not isinstance(self.priors[0], str):
                name, others = self.symbol("probability"), len(self.priors) - 1
                self.priors = [name, *[lambda point: (1 - point[name]) / others] * others]
            return
        slot, kind = chance.choice(slots)
        name, number = self.symbol(kind), self.parameters[place][slot]
        is_shared = chance.random() < 0.7
        for other, own in enumerate(self.parameters):
            if other == place or (is_shared and self.names[other] == self.names[place] and own[slot] == number):
                own[slot] = name
        if kind in ("real", "positive") and chance.random() < 0.3 and "Triangular" not in self.names:
            self.assume.append((name, number - Fraction(1, 4)))

    def add_costs(self, chance):
        if len(self.names) == 2 and (kind := chance.randrange(5)) < 3:
            cost = self.symbol("positive") if len(self.kinds) < 2 else Fraction(1, 4)
            losses = [[[0, cost], [1, 0]], [[0, 2], [cost, 0]], [[cost, 1], [1, 0]], [[0, 1], [1, 0], [cost, 0]]]
            self.costs = {"reject": cost} if kind == 0 else {"loss": chance.choice(losses)}
            if isinstance(cost, str):
                self.assume.append((cost, 0))

    def _models(self, point):
        own = _filled(self.parameters, point)
        if not all(isinstance(x, int | Fraction) for x in point.values()):
            own = [[x if isinstance(x, int) else real(x) for x in parameters] for parameters in own]
        return [_FAMILIES[name].of(*parameters) for name, parameters in zip(self.names, own, strict=True)]

    def state(self, point):
        assume = [f"{name} > {low}" for name, low in self.assume]
        costs = {name: _filled(template, point) for name, template in self.costs.items()}
        priors, more = _filled(self.priors, point), {"spelt": {"assume": assume or None}, "rule": self.rule, **costs}
        if any(isinstance(x, sympy.Symbol) for x in point.values()):
            own = zip(self.names, _filled(self.parameters, point), strict=True)
            case = Case(priors, [_FAMILIES[name].template.format(*each) for name, each in own], None, **more)
        else:
            case = Case.of(priors, self._models(point), **more)
        return case, {name: _filled(template, point) for name, template in self.options.items()}

    def is_legal(self, point):
        is_assumed = all(real(point[name]) > real(low) for name, low in self.assume)
        models = self._models(point)
        is_open = all(len(set(model.edges)) == 3 for model in models if model.text.startswith("Triangular"))
        return is_assumed and is_open and all(model.is_valid() for model in models)


def _hold(chance, command, draw, **more):
    """Most problems in symbols have no closed form, which the product soon says. Then another one is drawn."""

    def attempt():
        sketch = draw(chance)
        hold_formulas(chance, command, Ranges(sketch.kinds, sketch.is_legal, sketch.numbers), sketch.state, **more)

    for _ in range(4):
        with suppress(eb.NoClosedForm):
            attempt()
            return
    attempt()


def _plain(chance):
    return Sketch(chance, chance.choice([2] * 7 + [3]))


def _with_costs(chance):
    sketch = _plain(chance)
    sketch.add_costs(chance)
    return sketch


def _with_alpha(chance):
    sketch = Sketch(chance)
    sketch.options["alpha"] = sketch.symbol("probability") if chance.random() < 0.5 else Fraction(1, 10)
    return sketch


def _with_observation(chance):
    sketch = _with_costs(chance)
    sketch.kinds["x"] = "whole" if sketch.names[0] in DISCRETE else "real"
    sketch.options["at"] = "x"
    return sketch


def _with_number_observed(chance):
    sketch = _with_costs(chance)
    model = _FAMILIES[sketch.names[0]].of(*sketch.numbers[: len(sketch.parameters[0])])
    sketch.options["at"] = Case.of([1], [model]).space.observation(chance)
    return sketch


def _with_rule(chance):
    sketch = Sketch(chance)
    sketch.rule = random_rule(chance, ["w1", "w2"], sketch.names[0] in DISCRETE)
    return sketch


def _hold_posterior(case, answer, at):
    """An observation that cannot occur has no posterior. A density at its edge is a matter of convention."""
    if not case.space.models[0].is_discrete and real(at) in case.space.edges:
        return []
    if any(case.space.heights(at)):
        return hold_answer(case, answer, at=at)
    assert answer["posterior"] == [None] * len(case.priors), f"{at} cannot occur, but has a posterior"
    return []


def error(chance):
    _hold(chance, "error", _plain)


def posterior(chance):
    _hold(chance, "posterior", _with_observation, hold_at=_hold_posterior)


def posterior_at_a_number(chance):
    _hold(chance, "posterior", _with_number_observed, hold_at=_hold_posterior)


def own_rule(chance):
    _hold(chance, chance.choice(["confusion", "confusion", "risk"]), _with_rule)


def boundary(chance):
    _hold(chance, "boundary", _with_costs)


def confusion(chance):
    _hold(chance, "confusion", _with_costs)


def risk(chance):
    _hold(chance, "risk", _with_costs)


def bounds(chance):
    _hold(chance, "bounds", _plain)


def neyman_pearson(chance):
    _hold(chance, "neyman-pearson", _with_alpha)


def minimax(chance):
    _hold(chance, "minimax", Sketch)


SHARES = {
    error: 100,
    posterior: 60,
    posterior_at_a_number: 50,
    boundary: 70,
    confusion: 30,
    risk: 40,
    own_rule: 50,
    bounds: 40,
    neyman_pearson: 40,
    minimax: 30,
}
