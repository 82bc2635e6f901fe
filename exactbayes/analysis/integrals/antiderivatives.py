"""The table of integrals: each rule recognises a kind of product, and reduces it to the `standard` integrals.

A rule takes a `ProductForm` in X and the limits low < high, and returns the integral. Where it does not fit, it raises
NoClosedForm, through `require` or `give_up`, and the next rule is tried.

A `ProductForm` is multiplier * Π base^power * exp(exponent), where the multiplier is a polynomial in X and `powers`
maps each base to its power. A *line* is a linear function of X.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

from sympy import Add, Dummy, Expr, Mul, Pow, S, apart

from exactbayes.analysis.derivatives import derivative
from exactbayes.analysis.integrals import standard
from exactbayes.analysis.integrals.standard import NO_CLOSED_FORM, TwoTerms, ascending, give_up, require, shifted
from exactbayes.analysis.integrals.waves import wave_integral
from exactbayes.analysis.polynomials import MOST_DEGREE, Polynomial, read_line, read_polynomial
from exactbayes.analysis.products import ProductForm, product_forms, summands, varies
from exactbayes.analysis.roots.formula_pieces import pieces_of_other_signs
from exactbayes.analysis.terms import X
from exactbayes.errors import NoClosedForm
from exactbayes.symbolic.build import exp, log, power
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.nodes import INFINITIES, is_power
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.signs.proved import is_positive, known_sign, sign
from exactbayes.symbolic.signs.sign_sets import NONNEGATIVE
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute

_Rule: TypeAlias = Callable[[ProductForm, Expr, Expr], Expr]


def from_table(body: Expr, low: Expr, high: Expr, may_substitute: bool = True) -> Expr:
    """∫ body dX from low to high. It raises NoClosedForm if no rule fits, or if a part diverges.

    Without `may_substitute`, the substitutions u = exp(rate x) and u = log(slope (x - root)) are not tried.
    """
    rules: list[_Rule] = [
        _polynomial_times_exponential,
        _rational_function,
        _powers_about_a_root,
        wave_integral,
        _chain_rule,
    ]
    if may_substitute:
        rules += [_by_exponential_substitution, _by_logarithmic_substitution]
    return Add(*(_by_first_rule(rules, product, low, high) for product in product_forms(body, low, high)))


def _by_first_rule(rules: Sequence[_Rule], product: ProductForm, low: Expr, high: Expr) -> Expr:
    """The integral by the first rule that fits."""
    for rule in rules:
        with suppress(NoClosedForm):
            return rule(product, low, high)
    raise NoClosedForm(NO_CLOSED_FORM)


def _polynomial(expression: Expr) -> Polynomial:
    """The expression as a polynomial in X, which the rule requires it to be."""
    return read_polynomial(expression) or give_up()


def _vertex(quadratic: Polynomial) -> tuple[Expr, Expr]:
    """The point at which a quadratic turns, and its value there."""
    centre = tidy(-quadratic[1] / (2 * quadratic[2]))
    return centre, tidy(quadratic.at(centre))


def _are_finite(low: Expr, high: Expr) -> bool:
    """Whether neither limit is infinite."""
    return low not in INFINITIES and high not in INFINITIES


def _polynomial_times_exponential(product: ProductForm, low: Expr, high: Expr) -> Expr:
    """∫ P(x) exp(Q(x)) dx, for polynomials P and Q, where Q has degree two at most."""
    require(not product.powers)
    exponent = _polynomial(product.exponent)
    require(exponent.degree <= 2)
    curvature_sign = sign(exponent[2])
    require(curvature_sign <= 0)
    multiplier = _polynomial(product.multiplier)
    if curvature_sign:
        centre, peak = _vertex(exponent)
        start, stop = shifted(low, centre), shifted(high, centre)
        return standard.gaussian_integral(multiplier.about(centre), -1 / (2 * exponent[2]), peak, start, stop)
    if sign(exponent[1]):
        return standard.exponential_integral(multiplier, exponent[1], exponent[0], low, high)
    require(_are_finite(low, high))
    antiderivative = multiplier.antiderivative()
    return exp(exponent[0]) * tidy(antiderivative.at(high) - antiderivative.at(low))


def _rational_function(product: ProductForm, low: Expr, high: Expr) -> Expr:
    """∫ P(x) / Q(x) dx, for polynomials P and Q, by partial fractions."""
    require(product.powers and not varies(product.exponent))
    require(all(order.is_Integer and -MOST_DEGREE <= order.p < 0 for order in product.powers.values()))
    numerator = _polynomial(product.multiplier)
    bases = {base: _polynomial(base) for base in product.powers}
    denominator_degree = -sum(bases[base].degree * order.p for base, order in product.powers.items())
    require(numerator.degree <= denominator_degree - 2 or _are_finite(low, high))
    fractions = [product]
    if len(bases) > 1 or not all(map(_is_irreducible, bases.values())):
        require(denominator_degree <= MOST_DEGREE and all(base.is_rational for base in bases.values()))
        fractions = list(_partial_fractions(numerator, product.powers, low, high))
    return exp(product.exponent) * Add(*(_one_fraction(fraction, low, high) for fraction in fractions))


def _partial_fractions(numerator: Polynomial, powers: dict[Expr, Expr], low: Expr, high: Expr) -> Iterator[ProductForm]:
    """The partial fractions of numerator * Π base^power.

    SymPy's `apart` is given one monomial of the numerator at a time, so that it meets only rational coefficients.
    """
    reciprocal = Mul(*(Pow(base, order) for base, order in powers.items()))
    for degree, coefficient in numerator.items():
        for fraction in product_forms(apart(X**degree * reciprocal, X), low, high):
            yield ProductForm(coefficient * fraction.multiplier, fraction.powers, S.Zero)


def _is_irreducible(base: Polynomial) -> bool:
    """Whether the polynomial is a line, or a quadratic with no real root."""
    if base.degree == 2:
        return bool(sign(base[2])) and is_positive(_vertex(base)[1] / base[2])
    return base.degree == 1 and bool(sign(base[1]))


def _one_fraction(fraction: ProductForm, low: Expr, high: Expr) -> Expr:
    """∫ P(x) / Q(x)^n dx, for n >= 0, where Q is irreducible and has no root from low to high."""
    require(len(fraction.powers) <= 1)
    denominator, order = next(iter(fraction.powers.items()), (X, S.Zero))
    base = _polynomial(denominator)
    require(_is_irreducible(base))
    if base.degree == 2:
        centre, least = _vertex(base)
    else:
        centre = -base[0] / base[1]
        require(not order or is_less(centre, low) or is_less(high, centre))
    numerator = _polynomial(fraction.multiplier).about(centre)

    def antiderivative_at(limit: Expr) -> Expr:
        y = shifted(limit, centre)
        if base.degree == 2:
            return standard.over_quadratic_antiderivative(numerator, least / base.leading, -order.p, y)
        return standard.over_power_antiderivative(numerator, -order.p, y)

    return power(base.leading, order) * (antiderivative_at(high) - antiderivative_at(low))


def _powers_about_a_root(product: ProductForm, low: Expr, high: Expr) -> Expr:
    """The integral of powers of u = |x - root|, alone or times exp(b u^c) or (a + b u^c)^q.

    These are the kernels of the gamma, Weibull, beta and Student densities. Each of the `_candidate_roots` is tried.
    """
    parts = [*product.powers, product.exponent]
    require(len(product.powers) <= 2 and not any(varies(node) for part in parts for node in part.atoms(Exp, Log)))
    inner_bases = sorted((node.args[0] for part in parts for node in part.atoms(Pow, Power)), key=Expr.sort_key)
    for root in _candidate_roots([*product.powers, *inner_bases]):
        with suppress(NoClosedForm):
            sides = _sides(shifted(low, root), shifted(high, root))
            return Add(*(_on_one_side(product, root, *side) for side in sides))
    raise NoClosedForm(NO_CLOSED_FORM)


def _candidate_roots(bases: Sequence[Expr]) -> list[Expr]:
    """The root of each line and the vertex of each quadratic among the bases, and then 0, without repeats."""
    roots = []
    for base in bases:
        if line := read_line(base):
            roots.append(line[1])
        elif (quadratic := read_polynomial(base)) and quadratic.degree == 2 and known_sign(quadratic[2]):
            roots.append(_vertex(quadratic)[0])
    return list(dict.fromkeys([*roots, S.Zero]))


def _sides(start: Expr, stop: Expr) -> list[tuple[int, Expr, Expr]]:
    """The range start < y < stop, split at 0, as triples (sign of y, least |y|, greatest |y|)."""
    if not is_less(start, S.Zero):
        return [(1, start, stop)]
    if is_less(S.Zero, stop):
        return [(-1, S.Zero, -start), (1, S.Zero, stop)]
    return [(-1, -stop, -start)]


def _on_one_side(product: ProductForm, root: Expr, direction: int, low: Expr, high: Expr) -> Expr:
    """The integral over low < u < high, where x = root + direction * u and u >= 0."""
    factor, a = S.One, S.One  # the powers of u alone make factor * u^(a - 1)
    binomials = []
    for base, order in product.powers.items():
        terms = _as_two_terms(base, root, direction)
        if known_sign(terms.constant) == 0:
            require(order.is_Integer or is_positive(terms.slope))
            factor *= power(terms.slope, order)
            a += terms.degree * order
        else:
            binomials.append((terms, order))
    exponent = _as_two_terms(product.exponent, root, direction)
    has_exponential = exponent.slope is not S.Zero
    require(len(binomials) <= (0 if has_exponential else 1))

    def with_power(a: Expr) -> Expr:
        """The integral of u^(a - 1) times the binomial or the exponential, if there is one."""
        if binomials:
            return standard.binomial_integral(a, *binomials[0], low, high)
        if has_exponential:
            return standard.gamma_integral(a, -exponent.slope, exponent.degree, low, high)
        return standard.power_integral(a, low, high)

    multiplier = _polynomial(product.multiplier).about(root, direction)
    scale = factor * exp(exponent.constant)
    return scale * Add(*(coefficient * with_power(tidy(a + k)) for k, coefficient in multiplier.items()))


def _as_two_terms(expression: Expr, root: Expr, direction: int) -> TwoTerms:
    """The expression as a + b u^c, where x = root + direction * u and u >= 0."""
    monomials: dict[Expr, Expr] = {}  # coefficients by degree
    if polynomial := read_polynomial(expression):
        monomials = {S(degree): coefficient for degree, coefficient in polynomial.about(root, direction).items()}
    else:
        for coefficient, function in summands(expression):
            degree = S.Zero
            if varies(function):
                factor, degree = _as_monomial(function, root, direction)
                coefficient *= factor
            monomials[degree] = monomials.get(degree, S.Zero) + coefficient
    constant = monomials.pop(S.Zero, S.Zero)
    require(len(monomials) <= 1)
    degree, slope = next(iter(monomials.items()), (S.One, S.Zero))
    return TwoTerms(constant, slope, degree)


def _as_monomial(function: Expr, root: Expr, direction: int) -> tuple[Expr, Expr]:
    """(b, c) such that the function, which must be a power, is b u^c, where x = root + direction * u and u >= 0."""
    require(is_power(function) and not varies(function.args[1]))
    base, order = function.args
    terms = _as_two_terms(base, root, direction)
    require(known_sign(terms.constant) == 0 and (order.is_Integer or is_positive(terms.slope)))
    return power(terms.slope, order), terms.degree * order


def _chain_rule(product: ProductForm, low: Expr, high: Expr) -> Expr:
    """∫ c f' f^q = [c f^(q + 1) / (q + 1)], for a constant c and q > 0, where f is smooth on the whole real line."""
    for f, q in product.powers.items():
        if not (_is_smooth_function_of_line(f) or read_polynomial(f)) or known_sign(q) != 1:
            continue
        factor = _multiple_of_derivative(product, f, low, high)
        if factor is not None and (q.is_Integer or _has_no_dip_below_zero(f, low, high)):
            start, stop = _value_at_limit(f, low), _value_at_limit(f, high)
            return factor * (power(stop, q + 1) - power(start, q + 1)) / (q + 1)
    raise NoClosedForm(NO_CLOSED_FORM)


def _has_no_dip_below_zero(f: Expr, low: Expr, high: Expr) -> bool:
    """Whether f >= 0 between the limits is proved, given that it holds at both. A fractional power of f needs that."""
    if isinstance(f, Function) and f.monotonicity:
        return True
    return pieces_of_other_signs(f, NONNEGATIVE, low, high) == []


def _is_smooth_function_of_line(f: Expr) -> bool:
    """Whether f is g(ax + b), with a ≠ 0, for a function g that is analytic on the whole real line."""
    if not (isinstance(f, Function) and len(f.args) == 1 and f.is_analytic_everywhere):
        return False
    return read_line(f.argument) is not None


def _multiple_of_derivative(product: ProductForm, f: Expr, low: Expr, high: Expr) -> Expr | None:
    """The constant c, if the product without its power of f is c f'."""
    slope = derivative(f, X)
    if not slope:
        return None
    others = ProductForm(product.multiplier, {**product.powers, f: S.Zero}, product.exponent)
    ratio, *more = product_forms(others.expression / slope, low, high)
    factor = tidy(ProductForm(ratio.multiplier, ratio.powers, S.Zero).expression)
    exponent = read_polynomial(ratio.exponent)
    if more or varies(factor) or exponent is None or exponent.degree > 0:
        return None
    return factor * exp(exponent[0])


def _value_at_limit(f: Expr, limit: Expr) -> Expr:
    """f at a limit of the integral. At an infinite one, f must be a function of a line, and tend to a number."""
    if limit not in INFINITIES:
        return substitute(f, {X: limit})
    if not isinstance(f, Function):
        give_up()
    slope_sign = sign(_polynomial(f.argument)[1])
    value = f.limits.get(slope_sign if limit is S.Infinity else -slope_sign)
    if value is None or value in INFINITIES:
        give_up()
    return value


def _by_exponential_substitution(product: ProductForm, low: Expr, high: Expr) -> Expr:
    """The integral by u = exp(rate x), as for the logistic and the Gumbel density."""
    lines = {node: read_line(node.args[0]) or give_up() for node in _inner_nodes(product, Exp)}
    require(lines)
    rate, _ = lines[min(lines, key=Expr.sort_key)]
    u = Dummy()
    in_u = {node: exp(-slope * root) * power(u, tidy(slope / rate)) for node, (slope, root) in lines.items()}
    terms = list(summands(product.exponent))
    linear_coefficient = Add(*(constant for constant, function in terms if function == X))
    exponent = Add(*(constant * function for constant, function in terms if function != X))
    body = ProductForm(product.multiplier, product.powers, exponent).expression.xreplace(in_u)
    require(not varies(body))
    body = substitute(body * power(u, tidy(linear_coefficient / rate - 1)), {u: X})
    direction = sign(rate)
    start, stop = (exp((direction if x in INFINITIES else rate) * x) for x in ascending(low, high, direction))
    return from_table(body, start, stop, may_substitute=False) / (direction * rate)


def _by_logarithmic_substitution(product: ProductForm, low: Expr, high: Expr) -> Expr:
    """The integral by u = log(slope (x - root)), as for x^k log x and the log-normal density."""
    logarithms = _inner_nodes(product, Log)
    require(logarithms)
    logarithm = logarithms[0]
    slope, root = read_line(logarithm.args[0]) or give_up()
    direction = sign(slope)
    u = Dummy()
    body = product.expression.xreplace({logarithm: u}).xreplace({logarithm.args[0]: exp(u)})
    body = substitute(body, {X: root + exp(u) / slope}) * exp(u)
    body = substitute(body, {u: X})
    distances = [shifted(limit, root, direction) for limit in ascending(low, high, direction)]
    require(not is_less(distances[0], S.Zero))
    start, stop = (log(distance if distance is S.Infinity else direction * slope * distance) for distance in distances)
    return from_table(body, start, stop, may_substitute=False) / (direction * slope)


def _inner_nodes(product: ProductForm, function: type[Function]) -> list[Function]:
    """The subexpressions function(...) that depend on X, within the bases and the exponent of the product."""
    return [node for part in (*product.powers, product.exponent) for node in part.atoms(function) if varies(node)]
