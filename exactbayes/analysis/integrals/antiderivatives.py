"""The table of integrals: each rule recognises a kind of product, and reduces it to standard integrals."""

from contextlib import suppress

from sympy import Add, Dummy, Expr, Mul, Pow, S, apart

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.integrals import standard
from exactbayes.analysis.integrals.standard import require, shifted
from exactbayes.analysis.polynomials import MOST_DEGREE, NotPolynomial, Polynomial
from exactbayes.analysis.products import (
    Product,
    is_power,
    line,
    polynomial,
    products,
    summands,
    value_at,
    varies,
)
from exactbayes.analysis.terms import X
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import INFINITIES, exp, log, power
from exactbayes.symbolic.functions import Atan, Erf, Erfc, Exp, Function, Log, Phi, Power
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.proved import is_positive, known_sign, sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute


def from_table(body: Expr, low: Expr, high: Expr, may_substitute: bool = True) -> Expr:
    """The integral over X from low to high. It raises NoClosedForm if no rule fits, or if a part diverges."""
    rules = [_exponential, _rational, _about_a_root, _chain]
    rules += [_in_exponential, _in_logarithm] if may_substitute else []
    parts = []
    for product in products(body, low, high):
        for rule in rules:
            with suppress(NoClosedForm):
                parts.append(rule(product, low, high))
                break
        else:
            require(False)
    return Add(*parts)


def _about(expression: Expr, origin: Expr = S.Zero, direction: int = 1) -> Polynomial:
    """The coefficients in y, where X = origin + direction * y."""
    found = polynomial(expression)
    require(found)
    if found and (origin is not S.Zero or direction < 0):
        found = polynomial(value_at(found, origin + direction * X))
    if not found:
        raise NotPolynomial
    return found


def _vertex(quadratic: Polynomial) -> tuple[Expr, Expr]:
    """Where a quadratic turns, and its value there."""
    centre = tidy(-quadratic.get(1, S.Zero) / (2 * quadratic[2]))
    return centre, tidy(value_at(quadratic, centre))


def _exponential(product: Product, low: Expr, high: Expr) -> Expr:
    """A polynomial times the exponential of a polynomial of degree two at most."""
    require(not product.powers)
    exponent = _about(product.exponent)
    require(max(exponent) <= 2)
    if curvature := sign(exponent.get(2, S.Zero)):
        require(curvature < 0)
        centre, peak = _vertex(exponent)
        ends = shifted(low, centre), shifted(high, centre)
        return standard.gaussian_integral(_about(product.multiplier, centre), -1 / (2 * exponent[2]), peak, *ends)
    multiplier, offset = _about(product.multiplier), exponent.get(0, S.Zero)
    if sign(exponent.get(1, S.Zero)):
        return standard.exponential_integral(multiplier, exponent[1], offset, low, high)
    require(low not in INFINITIES and high not in INFINITIES)
    antiderivative = {degree + 1: value / (degree + 1) for degree, value in multiplier.items()}
    return exp(offset) * tidy(value_at(antiderivative, high) - value_at(antiderivative, low))


def _rational(product: Product, low: Expr, high: Expr) -> Expr:
    """A rational function, by partial fractions."""
    require(product.powers and not varies(product.exponent))
    require(all(order.is_Integer and -MOST_DEGREE <= order.p < 0 for order in product.powers.values()))
    multiplier, bases = _about(product.multiplier), {base: _about(base) for base in product.powers}
    below = -sum(max(bases[base]) * order.p for base, order in product.powers.items())
    require(max(multiplier) <= below - 2 or (low not in INFINITIES and high not in INFINITIES))
    fractions = [product]
    if len(bases) > 1 or not all(_is_irreducible(base) for base in bases.values()):
        require(below <= MOST_DEGREE and all(value.is_Rational for base in bases.values() for value in base.values()))
        fractions = [
            Product(value * part.multiplier, part.powers, S.Zero)
            for degree, value in multiplier.items()
            for part in products(apart(X**degree * Mul(*map(Pow, bases, product.powers.values())), X), low, high)
        ]
    return exp(product.exponent) * Add(*(_fraction(fraction, low, high) for fraction in fractions))


def _is_irreducible(base: Polynomial) -> bool:
    if max(base) != 2:
        return max(base) == 1 and bool(sign(base[1]))
    return bool(sign(base[2])) and is_positive(_vertex(base)[1] / base[2])


def _fraction(fraction: Product, low: Expr, high: Expr) -> Expr:
    require(len(fraction.powers) <= 1)
    base, order = next(iter(fraction.powers.items()), (X, S.Zero))
    coefficients = _about(base)
    require(_is_irreducible(coefficients))
    leading, square = coefficients[max(coefficients)], None
    if max(coefficients) == 2:
        centre, least = _vertex(coefficients)
        square = least / leading
    else:
        centre = -coefficients.get(0, S.Zero) / leading
        require(not order or is_less(centre, low) or is_less(high, centre))
    at = standard.fraction_antiderivative(_about(fraction.multiplier, centre), square, -order.p)
    return power(leading, order) * (at(shifted(high, centre)) - at(shifted(low, centre)))


def _about_a_root(product: Product, low: Expr, high: Expr) -> Expr:
    """Powers of u = |X - root|, alone or times exp(b u^c) or (a + b u^c)^q."""
    parts = [*product.powers, product.exponent]
    require(len(product.powers) <= 2 and not any(varies(node) for part in parts for node in part.atoms(Exp, Log)))
    roots = []
    inner_bases = sorted((node.args[0] for part in parts for node in part.atoms(Pow, Power)), key=Expr.sort_key)
    for base in [*product.powers, *inner_bases]:
        if found := line(base):
            roots.append(found[1])
        elif (quadratic := polynomial(base)) and max(quadratic) == 2 and known_sign(quadratic[2]):
            roots.append(_vertex(quadratic)[0])
    for root in dict.fromkeys([*roots, S.Zero]):
        with suppress(NoClosedForm):
            start, stop = shifted(low, root), shifted(high, root)
            sides = [(1, start, stop)] if not is_less(start, S.Zero) else [(-1, -stop, -start)]
            if sides[0][0] < 0 and is_less(S.Zero, stop):
                sides = [(-1, S.Zero, -start), (1, S.Zero, stop)]
            return Add(*(_one_side(product, root, *side) for side in sides))
    raise NoClosedForm("the integral has no closed form")


def _one_side(product: Product, root: Expr, direction: int, low: Expr, high: Expr) -> Expr:
    factor, rise, binomials = S.One, S.One, []
    for base, order in product.powers.items():
        constant, slope, degree = _binomial(base, root, direction)
        if known_sign(constant) == 0:
            require(order.is_Integer or is_positive(slope))
            factor, rise = factor * power(slope, order), rise + degree * order
        else:
            binomials.append(((constant, slope, degree), order))
    offset, growth, degree = _binomial(product.exponent, root, direction)
    require(len(binomials) + (growth is not S.Zero) <= 1)

    def of_power(rise: Expr) -> Expr:
        if binomials:
            return standard.binomial_integral(rise, *binomials[0], low, high)
        if growth is S.Zero:
            return standard.power_integral(rise, low, high)
        return standard.gamma_integral(rise, -growth, degree, low, high)

    multiplier = _about(product.multiplier, root, direction)
    return factor * exp(offset) * Add(*(value * of_power(tidy(rise + k)) for k, value in multiplier.items()))


def _binomial(expression: Expr, root: Expr, direction: int) -> tuple[Expr, Expr, Expr]:
    """a, b and c such that the expression is a + b u^c, where X = root + direction * u."""
    monomials: dict[Expr, Expr] = {}
    if polynomial(expression):
        monomials = {S(degree): value for degree, value in _about(expression, root, direction).items()}
    for constant, function in () if monomials else summands(expression):
        degree = S.Zero
        if varies(function):
            require(is_power(function) and not varies(function.args[1]))
            offset, slope, inner = _binomial(function.args[0], root, direction)
            require(known_sign(offset) == 0 and (function.args[1].is_Integer or is_positive(slope)))
            constant, degree = constant * power(slope, function.args[1]), inner * function.args[1]
        monomials[degree] = monomials.get(degree, S.Zero) + constant
    constant = monomials.pop(S.Zero, S.Zero)
    require(len(monomials) <= 1)
    degree, slope = next(iter(monomials.items()), (S.One, S.Zero))
    return constant, slope, degree


def _chain(product: Product, low: Expr, high: Expr) -> Expr:
    """f' f^q for q > 0, where f is a polynomial, or Φ, erf or atan of a line: so it is smooth on the whole line."""
    for base, order in product.powers.items():
        is_smooth = line(base.args[0]) if isinstance(base, Phi | Erf | Erfc | Atan) else polynomial(base)
        if not is_smooth or known_sign(order) != 1 or not (slope := derivative(base, X)):
            continue
        others = Product(product.multiplier, {**product.powers, base: S.Zero}, product.exponent)
        ratio, *more = products(others.expression / slope, low, high)
        factor, exponent = tidy(Product(ratio.multiplier, ratio.powers, S.Zero).expression), _about(ratio.exponent)
        ends = [_limit_of(base, end) for end in (low, high)]
        require(not more and not varies(factor) and max(exponent) == 0)
        return factor * exp(exponent[0]) * (power(ends[1], order + 1) - power(ends[0], order + 1)) / (order + 1)
    raise NoClosedForm("the integral has no closed form")


def _limit_of(function: Expr, end: Expr) -> Expr:
    if end not in INFINITIES:
        return substitute(function, {X: end})
    require(isinstance(function, Function))
    return function.rebuilt(sign(_about(function.args[0])[1]) * end)


def _in_exponential(product: Product, low: Expr, high: Expr) -> Expr:
    """By u = exp(rate X), as for the logistic and the Gumbel density."""
    parts = [*product.powers, product.exponent]
    lines = {node: line(node.args[0]) for part in parts for node in part.atoms(Exp) if varies(node)}
    exponentials = {node: found for node, found in lines.items() if found}
    require(exponentials and len(exponentials) == len(lines))
    rate, u = exponentials[min(exponentials, key=Expr.sort_key)][0], Dummy()
    in_u = {node: exp(-slope * root) * power(u, tidy(slope / rate)) for node, (slope, root) in exponentials.items()}
    terms = list(summands(product.exponent))
    linear = Add(*(constant for constant, function in terms if function == X))
    exponent = Add(*(constant * function for constant, function in terms if function != X))
    body = Product(product.multiplier, product.powers, exponent).expression.xreplace(in_u)
    require(not varies(body))
    body = substitute(body * power(u, tidy(linear / rate - 1)), {u: X})
    ends = [exp(sign(rate) * end if end in INFINITIES else rate * end) for end in (low, high)[:: sign(rate)]]
    return from_table(body, ends[0], ends[1], may_substitute=False) / (sign(rate) * rate)


def _in_logarithm(product: Product, low: Expr, high: Expr) -> Expr:
    """By u = log(slope (X - root)), as for x^k log x and the log-normal density."""
    logarithms = [node for part in (*product.powers, product.exponent) for node in part.atoms(Log) if varies(node)]
    found = line(logarithms[0].args[0]) if logarithms else None
    if not found:
        raise NoClosedForm("the integral has no closed form")
    (slope, root), direction, u = found, sign(found[0]), Dummy()
    body = product.expression.xreplace({logarithms[0]: u}).xreplace({logarithms[0].args[0]: exp(u)})
    body = substitute(substitute(body, {X: root + exp(u) / slope}) * exp(u), {u: X})
    distances = [shifted(end, root, direction) for end in (low, high)[::direction]]
    require(not is_less(distances[0], S.Zero))
    start, stop = (log(end if end is S.Infinity else direction * slope * end) for end in distances)
    return from_table(body, start, stop, may_substitute=False) / (direction * slope)
