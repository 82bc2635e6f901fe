"""Hold an answer in symbols against the truth, at a point in each of its cases and on their edges."""

from contextlib import suppress
from numbers import Rational

import sympy

import exactbayes as eb
from exactbayes.symbolic.conditions import Cases
from tests.comparison import formulas, points
from tests.comparison.answers import Answer, ask, described, hold_answer, leaves

_MOST_POINTS = 8
_MOST_POINTS_OF_BOUNDS = 2  # its integrals are slow


def _values(answer):
    return [value for name in answer.attributes for value in leaves(answer.values(name))]


def _conditions(answer):
    """Every condition that is printed: of a formula's cases, of its existence, and of the regions."""
    found = [region.condition for region in getattr(answer.result, "regions", ())]
    for value in _values(answer):
        found += value.conditions
        if isinstance(value.expression, Cases):
            found += [condition for _, condition in value.expression.rows]
    return list(dict.fromkeys(filter(None, found)))


def _points(chance, ranges, conditions, most):
    """Points inside the cases and on their edges. It fails if a case has none."""
    inside = []
    for condition in [*conditions, (), ()]:
        wanted = points.requirements(condition)
        point = ranges.find(chance, wanted, tries=150) or ranges.find_corner(chance, wanted, tries=30)
        assert point, f"no point has been found in the case {condition}"
        inside.append(point)
    edges = [edge for condition in conditions for edge in points.edges_of(condition)]
    on_edges = [ranges.find(chance, edge, tries=5) for edge in chance.sample(edges, min(len(edges), most // 2))]
    usual = [point for point in inside + on_edges if point and ranges.is_usual(point)]
    distinct = list({tuple(point.items()): point for point in usual}.values())
    return chance.sample(distinct, min(len(distinct), most))


def _hold_substitution(answer):
    """`subs` must give what the formula does."""
    for value in _values(answer):
        truth = answer.number(value, answer.point) if value.is_symbolic and not value.conditions else None
        names = [symbol.name for symbol in value.expression.free_symbols if symbol.name in answer.point]
        if truth is not None:
            found = value.subs({name: answer.point[name] for name in names}).mpf(20)
            assert found == truth or abs(found - truth) < 1e-15 * (1 + abs(truth)), f"subs gives {found}, not {truth}"


def hold_formulas(chance, command, ranges, state, hold_at=hold_answer):
    """`state(point)` is the case and the question's options, whether the point holds symbols or numbers.

    Return the names of the values that were compared.
    """
    general, options = state({name: sympy.Symbol(name) for name in ranges.kinds})
    with described(f"{command} {options or ''} of {general.keywords}"):
        result = ask(general, command, **options)
        most = _MOST_POINTS_OF_BOUNDS if command == "bounds" else _MOST_POINTS
        held = []
        for point in _points(chance, ranges, _conditions(Answer(command, result, {})), most):
            with described(f"at {', '.join(f'{name} = {x}' for name, x in point.items())}"):
                answer, (case, options) = Answer(command, result, point), state(point)
                with suppress(formulas.OutOfReach):
                    held.append((answer, hold_at(case, answer, **options)))
        if not held:
            raise eb.CannotTell("no point is within the oracles' reach")
        for answer, names in held:
            if names and "discriminant" not in names and all(isinstance(x, Rational) for x in answer.point.values()):
                with described(f"at {answer.point}"):
                    _hold_substitution(answer)
                break
    return {name for _, names in held for name in names}
