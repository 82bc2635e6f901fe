"""Ask the product a question of its catalogue, and hold each named value against the truth."""

import pkgutil
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import mpmath

import exactbayes as eb
from exactbayes.caching import cached_property
from exactbayes.catalogue import QUESTIONS
from tests.comparison import formulas
from tests.comparison.truth import decisions, divergences, ratio_tests, regions
from tests.comparison.truth.spaces import DIGITS, TIE

TRUTHS = {
    "error": decisions.error,
    "posterior": decisions.posterior,
    "boundary": regions.boundary,
    "confusion": decisions.confusion,
    "risk": decisions.risk,
    "bounds": divergences.bounds,
    "sample-size": decisions.sample_size,
    "neyman-pearson": ratio_tests.neyman_pearson,
    "minimax": ratio_tests.minimax,
}


def _features(observation):
    return {f"x{place + 1}": x for place, x in enumerate(observation)}


def _plain(outcome):
    """A listed outcome of the product's, in Python's own types."""
    if isinstance(outcome, tuple):
        return tuple(map(_plain, outcome))
    return outcome if isinstance(outcome, str | int) else Fraction(outcome.p, outcome.q)


@dataclass(frozen=True)
class Region:
    decide: tuple
    low: Any
    high: Any
    outcomes: Any
    inequalities: Any
    point: dict

    @property
    def is_described(self):
        return any(part is not None for part in (self.low, self.outcomes, self.inequalities))

    def holds(self, observation):
        if self.outcomes is not None:
            return observation in map(_plain, self.outcomes)
        if self.inequalities is not None:
            return formulas.is_met(self.inequalities, self.point | _features(observation))
        return self.low <= observation <= self.high


class Answer:
    """The values of a result as mpmath numbers, by their names in the catalogue. A formula is read at the `point`."""

    HELD = object()  # the truth of a value that is no number, and that its oracle has checked by itself

    def __init__(self, command, result, point=None):
        self.command, self.result, self.point = command, result, point or {}
        self.is_symbolic = point is not None
        self.attributes = {value.name: value.attribute for value in QUESTIONS[command].values}
        self._numbers = {}

    def values(self, name):
        return getattr(self.result, self.attributes[name])

    def has(self, name):
        return bool(list(leaves(self.values(name))))

    def __getitem__(self, name):
        if name not in self._numbers:
            self._numbers[name] = self._read(self.values(name), self.point)
        return self._numbers[name]

    def at_observation(self, name, observation):
        return self._read(self.values(name), self.point | _features(observation))

    def _read(self, value, point):
        if isinstance(value, tuple):
            return [self._read(each, point) for each in value]
        return None if value is None else self.number(value, point)

    def number(self, value, point):
        if value.conditions and not any(formulas.is_met(condition, point) for condition in value.conditions):
            return None
        if value.is_symbolic:
            return formulas.value_at(value.expression, point)
        return value.mpf(20 if self.command == "bounds" else DIGITS - 6)

    @property
    def decide(self):
        return self.result.decide

    @property
    def surfaces(self):
        """For each equation of a boundary, the two decisions and its left side less its right, as a function."""

        def lead(equation, observation):
            point = self.point | _features(observation)
            return self.number(equation.left, point) - self.number(equation.right, point)

        equations = [each for each in self.result.equations if formulas.is_met(each.condition, self.point)]
        return [(equation.between, partial(lead, equation)) for equation in equations]

    def _decided(self, region):
        """Without an action whose chance is 0 at the point. The last chance must be the randomization."""
        if region.chances is None:
            return region.decide
        chances = self._read(region.chances, self.point)
        randomization = self.number(self.result.randomization, self.point)
        _hold_value("a region's chances", chances, [1 - randomization, randomization], 1e-25)
        return tuple(action for action, chance in zip(region.decide, chances, strict=True) if chance > TIE)

    @cached_property
    def regions(self):
        """Those that exist at the point, and are not empty there."""
        found = [
            Region(
                self._decided(region),
                *self._read((region.low, region.high), self.point),
                region.outcomes,
                region.inequalities,
                self.point,
            )
            for region in self.result.regions
            if formulas.is_met(region.condition, self.point)
        ]
        return [region for region in found if region.low is None or region.low <= region.high]


def leaves(values):
    """Each Value in nested tuples."""
    if isinstance(values, tuple):
        for each in values:
            yield from leaves(each)
    elif values is not None:
        yield values


def _is_close(found, truth, tolerance):
    """A float comes from a rougher method."""
    if mpmath.isinf(found) or mpmath.isinf(truth):
        return found == truth
    if isinstance(truth, float):
        return abs(found - truth) <= 1e-6 * abs(truth) + 1e-10
    return abs(found - truth) <= max(tolerance, 1e-18) * abs(truth) + tolerance


def _hold_value(name, found, truth, tolerance):
    if isinstance(found, list):
        if "boundary" in name:
            found = [each for each in found if each is not None]
        assert len(found) == len(truth), f"{name} is {mpmath.nstr(found, 15)}, not {mpmath.nstr(truth, 15)}"
        for place, pair in enumerate(zip(found, truth, strict=True)):
            _hold_value(f"{name}[{place + 1}]", *pair, tolerance)
    elif found is not None:
        assert truth is not None and _is_close(found, truth, tolerance), f"{name} is {found}, not {truth}"


def _hold_existence(name, value, found, truth):
    """A formula's condition may not shut out a point at which there is a value."""
    if isinstance(value, tuple) and isinstance(truth, list):
        for each in zip(value, found, truth, strict=False):
            _hold_existence(name, *each)
    elif value is not None and found is None:
        is_quotient_by_zero = "ratio" in name and truth == mpmath.inf
        assert truth is None or is_quotient_by_zero, f"{name} is said not to exist, but is {truth}"


def hold_answer(case, answer, **options):
    """Return the names of the values that were compared."""
    truths = TRUTHS[answer.command](case, answer, **options)
    names = [name for name in answer.attributes if answer.has(name)]
    for name in names:
        if name not in truths:
            assert answer[name] is None, f"{name} is {answer[name]}, but has no oracle or should not exist"
        elif truths[name] is not Answer.HELD:
            if "boundary" not in name:
                _hold_existence(name, answer.values(name), answer[name], truths[name])
            _hold_value(name, answer[name], truths[name], getattr(case.space, "tolerance", 1e-9))
    if not names and answer.command != "boundary":
        raise eb.CannotTell("every value is left out")
    return names


@contextmanager
def described(*notes):
    """Work at the oracles' precision, and add to any failure what is needed to repeat it."""
    try:
        with mpmath.workdps(DIGITS):
            yield
    except BaseException as error:
        for note in notes:
            error.add_note(note)
        raise


def _as_text(option):
    return list(map(str, option)) if isinstance(option, tuple | list) else str(option)


def ask(case, command, **options):
    function = pkgutil.resolve_name(QUESTIONS[command].function)
    return function(case.problem, **{name: _as_text(option) for name, option in options.items() if option is not None})


def hold(case, command, **options):
    """Ask a question in numbers. Return the names of the values that were compared."""
    with described(f"{command} {options or ''} of {case.keywords}"):
        return hold_answer(case, Answer(command, ask(case, command, **options)), **options)
