from sympy import Add, Mul, Rational, S, Symbol

from exactbayes.symbolic.sympy_internals import arguments_of, raw_product, raw_rational, raw_sum

x = Symbol("x", real=True)


def test_the_arguments_are_the_public_ones():
    for expression in (x, S.Half, x + 1, 2 * x, x**3):
        assert arguments_of(expression) == expression.args


def test_raw_sums_and_products_are_those_that_sympy_builds():
    for parts in ([], [x], [Rational(2, 3), x]):
        assert raw_sum(parts) == Add(*parts) and hash(raw_sum(parts)) == hash(Add(*parts))
        assert raw_product(parts) == Mul(*parts) and hash(raw_product(parts)) == hash(Mul(*parts))


def test_a_raw_rational_is_sympys_with_its_singletons():
    assert raw_rational(-2, 3) == Rational(-2, 3)
    assert raw_rational(7, 1).is_Integer
    assert raw_rational(0, 1) is S.Zero and raw_rational(1, 1) is S.One and raw_rational(1, 2) is S.Half
