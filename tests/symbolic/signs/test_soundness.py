"""Whatever the algebra proves of random formulas holds at random points, by mpmath."""

from random import Random

import pytest
from sympy import Mul, S, symbols

from exactbayes.analysis.splitting import in_cases
from exactbayes.errors import InputError, NoClosedForm
from exactbayes.symbolic import build
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.cases.identities import is_zero
from exactbayes.symbolic.cases.merging import merge_cases
from exactbayes.symbolic.conditions import ALLOWED_SIGNS, Relation
from exactbayes.symbolic.signs.normal_form import normal_factors
from exactbayes.symbolic.signs.proved import is_positive, known_sign, possible_signs, sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute
from tests.symbolic.formulas import (
    RANGE,
    TOLERANCE,
    is_met,
    n,
    points_with_value,
    random_formula,
    random_point,
    sign_at,
    value_at,
)

seeds = pytest.mark.parametrize("seed", range(60))


@seeds
def test_signs(seed):
    formula = random_formula(chance := Random(seed))
    with assuming(RANGE):
        signs = possible_signs(formula)
    for point in points_with_value(chance, formula):
        assert sign_at(formula, point) in signs


@seeds
def test_signs_under_any_relations_that_hold_at_a_point(seed):
    point = random_point(chance := Random(seed))
    atoms = [*chance.sample(sorted(point, key=str), 3), S.One]

    def random_sum():
        terms = (chance.choice([-2, -1, 1, 1]) * chance.choice(atoms) for _ in range(chance.randint(1, 3)))
        return sum(terms) * chance.choice([1, 1, *atoms]) + chance.choice([0, 0, 0, *atoms])

    relations = []
    for formula in (random_sum() for _ in range(6)):
        operators = [operator for operator, signs in ALLOWED_SIGNS.items() if sign_at(formula, point) in signs]
        relations.append(Relation(formula, chance.choice(operators), 0))
    with assuming(Assumptions.of(relations, whole=[n])):
        for formula in (random_sum() for _ in range(10)):
            assert sign_at(formula, point) in possible_signs(formula)


@seeds
def test_signs_of_numbers_close_to_zero(seed):
    formula = random_formula(chance := Random(seed), 2)
    with assuming(RANGE):
        form = tidy(formula)
    for point in points_with_value(chance, formula, form, count=2):
        zero = substitute(formula, point) - substitute(form, point)
        assert known_sign(zero) == 0
        assert known_sign(zero - build.power(S(10), -(10**8))) == -1


@seeds
def test_rewritten_forms_are_equal(seed):
    formula = random_formula(chance := Random(seed))
    with assuming(RANGE):
        constant, factors = normal_factors(formula)
        forms = tidy(formula), Mul(constant, *(build.power(*factor) for factor in factors))
    for form in forms:
        for point in points_with_value(chance, formula, form):
            assert abs(value_at(form, point) - value_at(formula, point)) < TOLERANCE


@seeds
def test_identities(seed):
    formula = random_formula(chance := Random(seed), 2)
    for difference in (build.absolute(formula) - formula, formula - random_formula(chance, 1)):
        with assuming(RANGE):
            is_proved = is_zero(difference)
        assert not (is_proved and any(sign_at(difference, point) for point in points_with_value(chance, difference)))


@seeds
def test_cases_part_the_range_and_merge_truly(seed):
    chance = Random(seed)
    first, second, result = (random_formula(chance, 2) for _ in range(3))

    def outcome(first_sign, second_is_positive):
        return first_sign * result if second_is_positive else None if first_sign < 0 else result

    cases = in_cases(lambda: outcome(side := sign(first), side != 0 and is_positive(second)), RANGE)
    try:
        formula, conditions = merge_cases([(case.result, case.condition) for case in cases], RANGE)
    except NoClosedForm:
        formula, conditions = None, ()
    for point in points_with_value(chance, first, second, result):
        expected = outcome(side := sign_at(first, point), side != 0 and sign_at(second, point) > 0)
        assert [case.result for case in cases if is_met(case.condition, point)] == [expected]
        exists = formula is not None and any(is_met(condition, point) for condition in conditions or [()])
        assert exists == (expected is not None)
        assert not exists or abs(value_at(formula, point) - value_at(expected, point)) < TOLERANCE


def test_a_square_stays_under_a_root_whose_other_factor_may_be_negative():
    a, b = symbols("a b")
    root = tidy(build.sqrt(a**4 * b + a**4))
    assert substitute(root, {a: S.Zero, b: S(-2)}) == 0


def test_a_message_quotes_a_huge_number_briefly():
    with pytest.raises(InputError, match=r"^the logarithm of .{1,250}$"):
        build.log(-(S(7) ** 6000))
