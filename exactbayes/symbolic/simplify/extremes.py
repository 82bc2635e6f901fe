"""Other ways to write minima and maxima. Each has the same value wherever the given one has a value."""

from sympy import Expr, Mul, S

from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.build import maximum, minimum, power
from exactbayes.symbolic.functions.piecewise import Max, Min
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.powers import Tidy


def taken_into_extreme(product: Expr, factor: Expr, tidied: Tidy) -> Expr | None:
    """The product with its other factors moved inside `factor`, a minimum or a maximum of two, or its reciprocal.

    c min(a, b) = min(c a, c b) for c > 0, and c/max(a, b) = min(c/a, c/b) for a, b, c > 0; likewise with min and max
    exchanged. None if neither rule applies. `tidied` simplifies the new arguments and the result.
    """
    extreme, exponent = as_power(factor)
    if not (isinstance(extreme, Min | Max) and len(extreme.args) == 2 and exponent in (1, -1)):
        return None
    scale = product / factor
    must_be_positive = [scale] if exponent == 1 else [scale, *extreme.args]
    if not all(known_sign(part) == 1 for part in must_be_positive):
        return None
    choose = minimum if isinstance(extreme, Min) == (exponent == 1) else maximum
    return tidied(choose(*(tidied(scale * power(argument, exponent)) for argument in extreme.args)))


def with_common_factors_outside(extreme: Min | Max) -> Expr:
    """min(c a, c b) = c min(a, b) for c > 0, and min(1/a, 1/b) = 1/max(a, b) for a, b > 0; likewise for a maximum."""
    same, opposite = (minimum, maximum) if isinstance(extreme, Min) else (maximum, minimum)
    shared = set.intersection(*(set(Mul.make_args(argument)) for argument in extreme.args))
    common = Mul(*(factor for factor in shared if known_sign(factor) == 1))
    rests = [argument / common for argument in extreme.args]
    if all(as_power(rest)[1] == -1 and known_sign(rest) == 1 for rest in rests):
        return common / opposite(*(1 / rest for rest in rests))
    return extreme if common is S.One else common * same(*rests)
