"""A problem twice over: as the text that the product reads, and as numbers for the oracles."""

import operator
import random
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import exactbayes as eb
from exactbayes.caching import cached_property
from tests import oracles
from tests.comparison.truth.line import Line
from tests.comparison.truth.outcomes import Counts
from tests.oracles import real


@dataclass(frozen=True)
class OwnRule:
    """`action(observation)` is what the clauses decide. On the line it changes only at the `cuts`.

    For normal vectors, both are about the sum of the features times their `weights`.
    """

    clauses: list
    action: Callable
    cuts: tuple = ()
    weights: tuple = ()


@dataclass(frozen=True)
class Case:
    """`spelt` replaces keywords of the product's Problem by other spellings of the same."""

    priors: list
    likelihoods: list
    space: Any
    loss: list | None = None
    reject: Any = None
    rule: OwnRule | None = None
    spelt: dict = field(default_factory=dict)

    @classmethod
    def of(cls, priors, models, **more):
        """A problem with one feature."""
        space = Counts(models) if models[0].is_discrete else Line(models)
        return cls(priors, [model.text for model in models], space, **more)

    @property
    def keywords(self):
        stated = {
            "priors": list(map(str, self.priors)),
            "likelihoods": self.likelihoods,
            "loss": self.loss and [list(map(str, row)) for row in self.loss],
            "reject": None if self.reject is None else str(self.reject),
            "rule": self.rule and self.rule.clauses,
        }
        return {name: given for name, given in (stated | self.spelt).items() if given is not None}

    @cached_property
    def problem(self):
        return eb.Problem(**self.keywords)

    @cached_property
    def real_priors(self):
        return list(map(real, self.priors))

    @cached_property
    def losses(self):
        """A row for each action."""
        classes = range(len(self.priors))
        rows = self.loss or [[int(action != place) for place in classes] for action in classes]
        if self.reject is not None:
            rows = [*rows, [self.reject for _ in classes]]
        return [list(map(real, row)) for row in rows]

    @cached_property
    def gains(self):
        """The best action has the largest Σ gain * likelihood. Each column is shifted, which changes no decision."""
        worst = [max(column) for column in zip(*self.losses, strict=True)]
        rows = (zip(worst, row, self.real_priors, strict=True) for row in self.losses)
        return [[(most - loss) * prior for most, loss, prior in row] for row in rows]

    @cached_property
    def actions(self):
        count = len(self.loss or self.priors)
        names = [f"w{place + 1}" if place < len(self.priors) else f"a{place + 1}" for place in range(count)]
        return names if self.reject is None else [*names, "reject"]

    @cached_property
    def observations(self):
        """A few that can occur, the same in each run."""
        chance = random.Random(0)
        return [self.space.observation(chance) for _ in range(12)]


def random_priors(chance, classes):
    """Often equal, which makes ties, and now and then with a 0."""
    kind = chance.random()
    if kind < 0.3:
        return [Fraction(1, classes)] * classes
    if kind < 0.94:
        return oracles.shares(chance, classes)
    priors = [Fraction(0), *oracles.shares(chance, classes - 1)]
    chance.shuffle(priors)
    return priors


def with_regrets(chance, case):
    """With a loss in which each wrong decision costs more than the right one."""
    classes = range(len(case.priors))
    rights = [chance.choice([0, 0, 0, 1, -1]) for _ in classes]
    return replace(case, loss=[[rights[i] + chance.randint(1, 5) * (a != i) for i in classes] for a in classes])


def with_costs(chance, case):
    """With no loss, a usual one, any matrix with further actions, or a reject option."""
    kind, classes = chance.randrange(6), len(case.priors)
    if kind == 0:
        rows = classes + chance.randint(0, 1)
        return replace(case, loss=[[chance.randint(-2, 4) for _ in range(classes)] for _ in range(rows)])
    if kind in (1, 2):
        case = with_regrets(chance, case)
    return replace(case, reject=Fraction(chance.randint(0, 6), 10)) if kind in (2, 3) else case


_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def _condition(chance, is_discrete):
    """Its text, its truth as a function of x, and the points where that may change."""
    sign = chance.choice(list(_COMPARISONS))
    compare, unit = _COMPARISONS[sign], 1 if is_discrete else Fraction(1, 4)
    a, b = chance.randint(-1, 6) * unit, chance.randint(1, 4) * unit
    return chance.choice(
        [
            (f"x {sign} {a}", lambda x: compare(x, real(a)), [a]),
            (f"|x - ({a})| {sign} {b}", lambda x: compare(abs(x - real(a)), real(b)), [a - b, a + b]),
            (f"(x - ({a}))^2 {sign} 0", lambda x: compare((x - real(a)) ** 2, 0), [a]),
            (f"(x - ({a}))^2 (x - {b}) {sign} 0", lambda x: compare((x - real(a)) ** 2 * (x - real(b)), 0), [a, b]),
            (f"sqrt(x^2 - 2 * ({a}) * x + ({a})^2) {sign} 0", lambda x: compare(abs(x - real(a)), 0), [a]),
            (
                f"sqrt(|x| - {2 * b} * sqrt(|x|) + {b * b}) {sign} 0",
                lambda x: compare(abs(abs(x) - real(b * b)), 0),
                [-b * b, b * b],
            ),
            (f"exp(x) {sign} exp({a})", lambda x: compare(x, real(a)), [a]),
            (f"{a} < x <= {a + b}", lambda x: real(a) < x <= real(a + b), [a, a + b]),
            (f"x < {a} or x {sign} {b}", lambda x: x < real(a) or compare(x, real(b)), [a, b]),
            (f"x >= {a} and 2x {sign} {b}", lambda x: x >= real(a) and compare(2 * x, real(b)), [a, Fraction(b, 2)]),
        ]
    )


def with_own_rule(chance, case):
    return replace(case, rule=random_rule(chance, case.actions, isinstance(case.space, Counts)))


def random_rule(chance, actions, is_discrete):
    """One to three clauses on one feature."""
    conditions = [_condition(chance, is_discrete) for _ in range(chance.randint(1, 3))]
    taken = [chance.randrange(len(actions)) for _ in range(len(conditions) + 1)]
    texts, tests, cuts = zip(*conditions, ("else", lambda x: True, []), strict=True)

    def action(x):
        return next(own for own, holds in zip(taken, tests, strict=True) if holds(x))

    clauses = [f"{text}: {actions[own]}" for text, own in zip(texts, taken, strict=True)]
    return OwnRule(clauses, action, tuple(cut for own in cuts for cut in own))
