"""Rewriting an expression in few independent parts, so that what is zero cancels as a polynomial in them.

For example log 6 - log 2 - log 3 cancels once log 6 is log 2 + log 3. Logarithms, roots and powers are taken of
irreducible factors, and of the members of a *coprime base*: pairwise coprime integers of which every integer met is a
product. Exponentials are split term by term. A function's value is expressed by one met earlier wherever a reflection
or a shift relates their arguments, as in Φ(-t) = 1 - Φ(t). The result equals the expression wherever that has a value,
under the assumptions in force.
"""

from collections.abc import Mapping

from sympy import Add, Expr, Integer, Mul, S

from exactbayes.symbolic.algebra.coprime import CoprimeBase
from exactbayes.symbolic.algebra.quotients import TooHard
from exactbayes.symbolic.algebra.rational_functions import Factorization, Ring, as_power, factor_formula, formal_power
from exactbayes.symbolic.build import rebuilt
from exactbayes.symbolic.functions.base import Function, Parity, identities_in
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.piecewise import Abs, Extreme
from exactbayes.symbolic.nodes import Binder, Node, is_power
from exactbayes.symbolic.signs import proved
from exactbayes.symbolic.signs.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, Signs, is_strict

_MAX_COMPARISONS = 600  # of one argument with another; after these, functions stay unrelated
_MAX_EARLIER_VALUES = 50  # of one function; after these, its values stay unrelated
_MAX_PLAIN_EXPONENT = 64
_MAX_EXTREME_ARGUMENTS = 3
_MAX_DEGREE_TO_DIVIDE = 12

_Arguments = tuple[Expr, ...]


def normal_factors(expression: Expr) -> Factorization:
    """The rewritten expression, factored: a rational constant, and irreducible factors with their exponents.

    The constant is 0 if the expression cancels. Raises TooHard if the algebra passes its limits.
    """
    base = CoprimeBase()
    identities = identities_in(expression)
    while True:
        splits = base.splits
        rewritten = _Rewriter(base, identities).rewrite(expression)
        if base.splits == splits:  # otherwise some integers were written in members that the base no longer has
            constant, factors = factor_formula(rewritten)
            return constant, [(rebuilt(factor), exponent) for factor, exponent in factors]


class _Rewriter:
    """One pass over an expression. `_operation` and the methods after it take arguments that are already rewritten."""

    def __init__(self, base: CoprimeBase, identities: Mapping[Expr, Expr]) -> None:
        self._base = base
        self._unused_identities = dict(identities)  # such as sin 2t = 2 sin t cos t; each is used once, so none loops
        self._done: dict[Expr, Expr] = {}
        self._earlier = _EarlierValues()

    def rewrite(self, expression: Expr) -> Expr:
        """The expression in the independent parts."""
        if not expression.args:
            return expression
        if expression not in self._done:
            self._done[expression] = self._rewrite_anew(expression)
        return self._done[expression]

    def _rewrite_anew(self, expression: Expr) -> Expr:
        """`rewrite`, for an expression that has not been met before."""
        if expression in self._unused_identities:
            return self.rewrite(self._unused_identities.pop(expression))
        if _is_opaque(expression):
            return expression
        return self._operation(expression, tuple(map(self.rewrite, expression.args)))

    def _operation(self, expression: Expr, arguments: _Arguments) -> Expr:
        """The expression's outermost operation on these arguments."""
        if expression.is_Add or expression.is_Mul:
            return expression.func(*arguments)
        if is_power(expression):
            return self._power(expression, *arguments)
        if isinstance(expression, Exp):
            return _exponential(arguments[0])
        if isinstance(expression, Log):
            return self._logarithm(arguments[0])
        if isinstance(expression, Abs):
            return self._absolute_power(arguments[0], S.One)
        if isinstance(expression, Extreme) and len(arguments) <= _MAX_EXTREME_ARGUMENTS:
            return self._extreme(expression.side, arguments)
        simpler = expression.in_simpler_functions(self.rewrite) if isinstance(expression, Function) else None
        return self._earlier.express(expression, arguments) if simpler is None else simpler

    def _extreme(self, side: int, arguments: _Arguments) -> Expr:
        """max(a, b) = (a + b + |a - b|)/2 for side 1, and min(a, b) = (a + b - |a - b|)/2 for side -1."""
        extreme = arguments[0]
        for other in arguments[1:]:
            extreme = (extreme + other + side * self._absolute_power(extreme - other, S.One)) / 2
        return extreme

    def _power(self, power: Expr, base: Expr, exponent: Expr) -> Expr:
        """base^exponent, where `power` is the same before its arguments were rewritten."""
        if power.is_Pow and exponent.is_Integer and abs(exponent.p) <= _MAX_PLAIN_EXPONENT:
            return base**exponent
        if exponent.is_Rational and exponent.q > 1:
            return self._absolute_power(base, exponent, is_nonnegative=True)
        signs = proved.possible_signs(power.args[0])
        if exponent.is_Integer and is_strict(signs):
            magnitude = self._absolute_power(base, exponent)
            return -magnitude if signs == NEGATIVE and exponent.p % 2 else magnitude
        if signs == POSITIVE:
            return _exponential(exponent * self._logarithm(base))
        return self._earlier.express(power, (base, exponent))

    def _logarithm(self, value: Expr) -> Expr:
        """log Π u^k = Σ k log u, over the value's irreducible parts."""
        parts = self._magnitudes(value, is_nonnegative=True)
        if parts is None:
            raise TooHard("the logarithm of zero")
        return Add(*(k * (part.argument if isinstance(part, Exp) else Log(part)) for part, k in parts))

    def _absolute_power(self, value: Expr, exponent: Expr, *, is_nonnegative: bool = False) -> Expr:
        """|value|^exponent for a rational exponent, over the value's irreducible parts."""
        parts = self._magnitudes(value, is_nonnegative=is_nonnegative)
        if parts is not None:
            return Mul(*(formal_power(part, k * exponent) for part, k in parts))
        if exponent.p <= 0:
            raise TooHard("division by zero")
        return S.Zero

    def _magnitudes(self, value: Expr, *, is_nonnegative: bool) -> list[tuple[Expr, Expr]] | None:
        """The pairs (u, k) with |value| = Π u^k, u irreducible and not negative, and k rational; None if it is 0.

        `is_nonnegative` says that the value itself is not negative wherever the result is needed.
        """
        constant, factors = factor_formula(value)
        if constant == 0:
            return None
        parts: list[tuple[Expr, Expr]] = [
            (Integer(member), S(k)) for member, k in self._base.exponents(abs(constant.p))
        ]
        parts += [(Integer(member), S(-k)) for member, k in self._base.exponents(constant.q)]
        signs = [proved.possible_signs(rebuilt(factor)) for factor, _ in factors]
        if is_nonnegative:
            signs = _signs_in_nonnegative_product(constant, [k for _, k in factors], signs)
        for (factor, k), factor_signs in zip(factors, signs, strict=True):
            base, exponent = _magnitude(factor, factor_signs)
            parts.append((base, exponent * k))
        return parts


def _is_opaque(expression: Expr) -> bool:
    """Whether the algebra does not look inside it, as with a sum over an index, cases, or a root of an equation."""
    if isinstance(expression, Binder) or not all(isinstance(argument, Expr) for argument in expression.args):
        return True
    return isinstance(expression, Node) and not isinstance(expression, Function) and not expression.free_symbols


def _signs_in_nonnegative_product(constant: Expr, exponents: list[int], signs: list[Signs]) -> list[Signs]:
    """The possible signs of each factor, narrowed by knowing that constant * Π factor^exponent >= 0.

    If all factors but one are known to be positive or negative, and that one has an odd exponent, it is >= 0 or <= 0.
    """
    unknown = [index for index, factor_signs in enumerate(signs) if not is_strict(factor_signs)]
    if len(unknown) != 1 or exponents[unknown[0]] % 2 == 0:
        return signs
    minus_signs = sum(k for k, factor_signs in zip(exponents, signs, strict=True) if factor_signs == NEGATIVE)
    if constant.p < 0:
        minus_signs += 1
    narrowed = list(signs)
    narrowed[unknown[0]] = NONPOSITIVE if minus_signs % 2 else NONNEGATIVE
    return narrowed


def _magnitude(factor: Expr, signs: Signs) -> tuple[Expr, Expr]:
    """u >= 0 and a rational k with |factor| = u^k, for an irreducible factor that has one of these signs."""
    base, exponent = as_power(factor)
    if isinstance(factor, Power) and base is not factor and (exponent.q > 1 or exponent is S.One):
        return base, exponent  # a root, or a base that is held unexpanded: it is a magnitude already
    if signs <= NONNEGATIVE:
        return factor, S.One
    return -factor if signs <= NONPOSITIVE else Abs(factor), S.One


def _exponential(exponent: Expr) -> Expr:
    """exp(exponent) as a product: exp Σ k u = Π exp(u)^k for rational k, and exp(log q) is q.

    The terms k u are those of the exponent after polynomial division, as a polynomial plus a remainder over a divisor.
    """
    ring = Ring(exponent)
    quotient = ring.quotient(exponent)
    whole, remainder = ring.context.constant(0), quotient.numerator
    if max(remainder.total_degree(), quotient.denominator.total_degree()) <= _MAX_DEGREE_TO_DIVIDE:
        whole, remainder = divmod(remainder, quotient.denominator)
    denominator = ring.expression(quotient.denominator)
    terms = [*Add.make_args(ring.expression(whole))]
    terms += [term / denominator for term in Add.make_args(ring.expression(remainder))]
    factors = []
    for term in terms:
        multiple, unit = term.as_coeff_Mul()
        factors.append(formal_power(unit.argument if isinstance(unit, Log) else Exp(unit), multiple))
    return Mul(*factors)


class _EarlierValues:
    """The values of each function that have been met, so that a later one can be expressed by one of them."""

    def __init__(self) -> None:
        self._values: dict[type[Expr], list[tuple[_Arguments, Expr]]] = {}  # at rewritten arguments
        self._comparisons: dict[Expr, Expr | None] = {}  # the results of `_rational_of`

    def express(self, node: Expr, arguments: _Arguments) -> Expr:
        """A function's value `node`, at these rewritten arguments, in terms of a value met earlier.

        If none is related to it, the node is recorded as a new value and returned.
        """
        if type(node) not in self._values:
            known = node.reference_values if isinstance(node, Function) else {}
            self._values[type(node)] = [((argument,), value) for argument, value in known.items()]
        values = self._values[type(node)]
        for earlier, value in values:
            if len(self._comparisons) > _MAX_COMPARISONS or len(values) > _MAX_EARLIER_VALUES:
                break
            related = self._related(node, arguments, earlier, value)
            if related is not None:
                return related
        values.append((arguments, node))
        return node

    def _related(self, node: Expr, arguments: _Arguments, earlier: _Arguments, value: Expr) -> Expr | None:
        """The node in terms of `value`, which is the same function at the `earlier` arguments; or None."""
        if len(earlier) != len(arguments):
            return None
        if all(self._cancels(new - old) for new, old in zip(arguments, earlier, strict=True)):
            return value
        if not isinstance(node, Function) or len(arguments) > 1:
            return None
        new, old = arguments[0], earlier[0]
        if node.parity is not None and self._cancels(new + old):
            return value if node.parity is Parity.EVEN else 2 * node.rebuilt(S.Zero) - value
        return node.in_terms_of(new, old, value, self._rational_of)

    def _cancels(self, value: Expr) -> bool:
        """Whether the value cancels to 0. One interval evaluation rules that out for most irrational numbers."""
        if not (value.is_Rational or value.free_symbols) and proved.ball_sign(value):
            return False
        return self._rational_of(value) is S.Zero

    def _rational_of(self, value: Expr) -> Expr | None:
        """The rational that the value cancels to, if it does."""
        if value.is_Rational:
            return value
        if value not in self._comparisons:
            ring = Ring(value)
            quotient = ring.quotient(value)
            is_constant = quotient.numerator.is_constant() and quotient.denominator.is_constant()
            self._comparisons[value] = ring.factors(quotient)[0] if is_constant else None
        return self._comparisons[value]
