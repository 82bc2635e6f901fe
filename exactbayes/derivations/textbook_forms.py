"""Densities of one feature, their logarithms and their masses, as a textbook has them before it does the arithmetic."""

from collections.abc import Iterable

from sympy import Add, Expr, Mul, S

from exactbayes.analysis.terms import X
from exactbayes.distributions.base import OneFeature
from exactbayes.distributions.continuous import Normal
from exactbayes.distributions.mixture import Mixture
from exactbayes.errors import CannotTell
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.normal import Phi
from exactbayes.symbolic.ordering import is_less
from exactbayes.symbolic.printing.notation import Named, minus, over, plus, times
from exactbayes.symbolic.printing.order import base_and_exponent
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.notation import as_decimal, as_written_weights


def _written_components(mixture: Mixture) -> Iterable[tuple[Expr, OneFeature]]:
    """Each component with its weight, as a decimal if the weights read better so."""
    weights, components = zip(*mixture.parts, strict=True)
    return zip(as_written_weights(weights), components, strict=True)


def density_on(distribution: OneFeature, x: Expr, low: Expr, high: Expr) -> Expr:
    """The density's formula in x from `low` to `high`, an interval inside which that formula must not change."""
    if isinstance(distribution, Mixture):
        parts = [(weight, density_on(part, x, low, high)) for weight, part in _written_components(distribution)]
        return plus(*(times(weight, density) for weight, density in parts if density is not S.Zero))
    pieces = distribution.pieces()
    piece = next((piece for piece in pieces if is_less(piece.low, high) and is_less(low, piece.high)), None)
    if piece is None:
        return S.Zero
    if distribution.is_count and piece.high - piece.low == 1:
        return distribution.likelihood(piece.low)
    if len(pieces) == 1:
        return distribution.density(x)
    return substitute(Add(*(term.expression for term in piece.terms)), {X: x})


def interval_condition(x: Expr, low: Expr, high: Expr, is_count: bool) -> Condition:
    """low < x < high, or for a count low ≤ x ≤ high - 1, without the infinite ends."""
    if is_count and high - low == 1:
        return (Relation(x, "=", low),)
    below, above = ("<=", ">=") if is_count else ("<", ">")
    if high is S.Infinity:
        return () if low is S.NegativeInfinity else (Relation(x, above, low),)
    upper = Relation(x, below, high - 1 if is_count else high)
    return (upper,) if low is S.NegativeInfinity else (Relation(low, below, x), upper)


def logarithm_by_factors(ratio: Expr, x: Expr) -> Expr:
    """The logarithm of a likelihood ratio, which is a positive product, expanded into a sum as one would by hand.

    Its terms are k ln(a/b) for the factors a^k / b^k, then u for a factor exp(u), then ln of what is left. The base of
    a `Power` is positive, so its logarithm may be taken.
    """
    bases: dict[Expr, tuple[list[Expr], list[Expr]]] = {}  # by exponent: those of the numerator and the denominator
    exponents: list[Expr] = []
    varying: list[Expr] = []
    constant: list[Expr] = []
    for factor in Mul.make_args(ratio):
        base, order = factor.args if factor.is_Pow else (factor, S.One)
        if isinstance(base, Exp):
            exponents += Add.make_args(order * base.args[0])
        elif not factor.has(x):
            constant.append(factor)
        elif isinstance(base, Power) and abs(order) == 1:
            inner, exponent = base_and_exponent(base)
            above, below = bases.setdefault(exponent, ([], []))
            side = above if order == 1 else below
            side.append(inner)
        else:
            varying.append(factor)
    powers = []
    for exponent in sorted(bases, key=lambda exponent: exponent.is_Add):  # r before n - r
        above, below = bases[exponent]
        powers.append(times(exponent, Log(_quotient(Mul(*above), Mul(*below)))))
    if known_sign(Mul(*constant)) != 1:  # the varying factors may then be negative too, so the two stay together
        varying += constant
        constant = []
    rest = [Log(product) for product in (Mul(*varying), Mul(*constant)) if product is not S.One]
    return plus(*powers, *exponents, *rest)


def _quotient(above: Expr, below: Expr) -> Expr:
    """above / below as an unevaluated fraction; but evaluated if either is itself a fraction."""
    if any(number.is_Rational and number.q > 1 for number in (above, below)):
        return above / below
    return over(above, below)


def mass_between(distribution: OneFeature, low: Expr, high: Expr) -> Expr | None:
    """P(low < X < high) written with the distribution function, where an end may be a name such as x*.

    Normals always have this form. For other distributions it is None if no end is a name, since it would only repeat
    the value; if there are symbols; or if the formula needs a sign that cannot be told from a name.
    """
    if isinstance(distribution, Mixture):
        return _mixture_mass(distribution, low, high)
    if isinstance(distribution, Normal):
        return _normal_mass(distribution.mean, tidy(distribution.sd), low, high)
    meanings = [end.meaning for end in (low, high) if isinstance(end, Named) and end.meaning is not None]
    if not meanings or distribution.symbols or any(meaning.free_symbols for meaning in meanings):
        return None
    try:
        return distribution.mass(low, high)
    except CannotTell:
        return None


def _mixture_mass(mixture: Mixture, low: Expr, high: Expr) -> Expr | None:
    """Σ weight * P(low < X < high) over a mixture's components; None if `mass_between` is None for one of them."""
    terms = []
    for weight, component in _written_components(mixture):
        mass = mass_between(component, low, high)
        if mass is None:
            return None
        if mass is not S.Zero:
            terms.append(times(weight, mass))
    return plus(*terms)


def _normal_mass(mean: Expr, sd: Expr, low: Expr, high: Expr) -> Expr:
    """Φ((high - μ)/σ) - Φ((low - μ)/σ), or the one term that is left when an end is infinite."""
    if high is S.Infinity:
        return S.One if low is S.NegativeInfinity else _phi_of_scaled(minus(mean, low), sd)
    below_high = _phi_of_scaled(minus(high, mean), sd)
    if low is S.NegativeInfinity:
        return below_high
    return minus(below_high, _phi_of_scaled(minus(low, mean), sd))


def _phi_of_scaled(gap: Expr, sd: Expr) -> Expr:
    """Φ(gap / σ), where `gap` is the signed distance between an end and the mean; a product if σ is a fraction."""
    scale = as_decimal(sd)
    if scale.as_numer_denom()[1] != 1:
        return Phi(times(tidy(1 / sd), gap))
    return Phi(over(gap, scale))
