from hypothesis import given, settings
from hypothesis import strategies as st
from sympy import Add, Rational, S, Symbol

from exactbayes.symbolic.build import exp, log, phi
from exactbayes.symbolic.weighted_sums import weighted_total

weights = st.builds(Rational, st.integers(-3, 3), st.integers(1, 3))
atoms = st.sampled_from([S.One, phi(S(2)), phi(S(3)), log(S(2)), exp(S.Half), phi(S(2)) * log(S(2)), Symbol("p")])
parts = st.lists(st.tuples(weights, atoms), max_size=3).map(lambda pairs: Add(*(w * atom for w, atom in pairs)))


@settings(max_examples=300)
@given(st.lists(st.tuples(weights, parts), max_size=4))
def test_it_is_the_expression_that_sympy_makes(pairs):
    assert weighted_total(pairs) == Add(*(weight * part for weight, part in pairs))
