"""Writing an expression as a textbook would: of several equal forms the shortest, with its factors positive."""

from collections.abc import Iterator

from sympy import Add, Expr, Mul, S

from exactbayes.errors import CannotTell, InputError
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.grouping import Grouping, length, quick_sign, shortest
from exactbayes.symbolic.algebra.normal_form import normal_factors
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.build import log, log_of_product, maximum, minimum, phi, power, with_arguments
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions import Abs, Exp, Function, Log, Max, Min, Phi, Power
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.order import is_negative
from exactbayes.symbolic.signs.caches import TableByFacts
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.powers import (
    Tidy,
    power_forms,
    with_exponent_outside,
    with_factors_outside,
    with_one_radical,
    with_powers_merged,
)

_LENGTH = 10_000  # a longer sum or product has only its parts tidied
_STEPS = 60_000  # of algebra; the parts that are reached later stay as they are
_EXPANDED_TERMS = 80
_REGROUPED_ATOMS = 20
_FEW_TERMS = 8
_LONG_SUMS: TableByFacts[Expr, Expr] = TableByFacts(maxsize=17)  # many values may share one


def tidy(expression: Expr) -> Expr:
    """An expression that is equal wherever this one has a value, under the assumptions in force."""
    return _Tidier().tidied(expression)


class _Tidier:
    def __init__(self) -> None:
        self.done: dict[Expr, Expr] = {}
        self.budget = Budget(_STEPS)

    def tidied(self, expression: Expr) -> Expr:
        if not expression.args or self.budget.is_spent:
            return expression
        if expression in self.done:
            return self.done[expression]
        is_long = len(expression.args) > _FEW_TERMS
        if is_long and (best := _LONG_SUMS.get(expression)) is not None:
            return best
        best = self.done[expression] = expression
        try:
            best = plain = self._with_parts_tidied(expression)
            if length(best) <= _LENGTH:
                for form in _forms(best, self.tidied):
                    best = shortest(best, form)
                if best != plain and best.is_Add and best.has(Phi):  # one reflection may open the way to another
                    best = self.tidied(best)
                elif best != plain:
                    self.done.setdefault(best, best)
                    best = self._with_parts_tidied(best)
                best = _upright(best)
        except (CannotTell, InputError):  # the forms found so far stand
            pass
        if is_long:
            _LONG_SUMS.store(expression, best)
        self.done[expression] = self.done[best] = best
        return best

    def _with_parts_tidied(self, expression: Expr) -> Expr:
        parts = expression.args
        if isinstance(expression, Cases):
            return Cases.of([(self.tidied(formula), condition) for formula, condition in expression.rows])
        is_known = expression.is_Add or expression.is_Mul or expression.is_Pow or isinstance(expression, Function)
        if not (is_known or (expression.free_symbols and all(isinstance(part, Expr) for part in parts))):
            return expression
        bound = 2 * isinstance(expression, Binder)  # what is assumed of a namesake does not hold of its variable
        return with_arguments(expression, [*parts[:bound], *map(self.tidied, parts[bound:])])


def _forms(expression: Expr, tidied: Tidy) -> Iterator[Expr]:
    if expression.is_Mul:
        yield (expression := with_powers_merged(with_one_radical(expression), tidied))
        yield Mul(
            *(with_exponent_outside(each) if isinstance(each, Log) else each for each in Mul.make_args(expression))
        )
        yield from _with_factors_inside(expression, tidied)
    if isinstance(expression, Log):
        yield log_of_product(expression.args[0])
        if len(expression.atoms(Exp)) > 1:
            constant, factors = normal_factors(expression)
            yield Mul(constant, *(power(*factor) for factor in factors))
    elif isinstance(expression, Exp | Power):
        yield from power_forms(expression, tidied)
    elif isinstance(expression, Min | Max):
        yield _with_common_factors_outside(expression)
    if isinstance(expression, Abs) or as_power(expression)[1].q == 2:
        yield with_factors_outside(expression)
    elif _may_regroup(expression):
        for equal in dict.fromkeys((expression, *_reflections(expression))):
            grouping = Grouping(equal)
            if len(grouping.quotient.numerator) <= _EXPANDED_TERMS:
                for form in (grouping.grouped(grouping.quotient), grouping.product(grouping.quotient)):
                    yield Add(*(with_powers_merged(term, tidied) for term in Add.make_args(form)))


def _may_regroup(expression: Expr) -> bool:
    """A sum of multiples of symbols, or a product without a sum in it, is as short as it gets."""
    if len(atoms_of(expression)) > _REGROUPED_ATOMS:
        return False
    if expression.is_Add:
        return not all(term.as_coeff_Mul()[1].is_Atom for term in expression.args)
    return bool(expression.is_Mul) and any(as_power(factor)[0].is_Add for factor in expression.args)


def _reflections(total: Expr) -> Iterator[Expr]:
    """The sum with Φ(z) as 1 - Φ(-z): in all terms that are subtracted, or in one that may then cancel another."""
    terms = total.args if total.is_Add and len(total.args) <= _FEW_TERMS else ()
    tails = {term: factor for term in terms for factor in Mul.make_args(term) if isinstance(factor, Phi)}
    mirrors = {term: term / tail * (1 - phi(-tail.args[0])) for term, tail in tails.items()}
    if subtracted := list(filter(is_negative, mirrors)):
        yield Add(*(mirrors[term] if term in subtracted else term for term in terms))
    for term, tail in tails.items():
        if -term.as_coeff_Mul()[0] in terms or phi(-tail.args[0]) in tails.values():
            yield total - term + mirrors[term]


def _with_factors_inside(product: Expr, tidied: Tidy) -> Iterator[Expr]:
    """For c > 0: c min(a, b) = min(c a, c b), and c/max(a, b) = min(c/a, c/b). In numbers, e^a/(e^a + e^b) too."""
    for factor in product.args if product.is_Mul else ():
        base, exponent = as_power(factor)
        if exponent == -1 and base.is_Add and len(base.args) <= _FEW_TERMS and not product.free_symbols:
            rest = product / factor
            if any(isinstance(each, Exp) for each in Mul.make_args(rest)) and known_sign(rest) == 1:
                yield power(Add(*(tidied(term / rest) for term in base.args)), -1)
        elif isinstance(base, Min | Max) and len(base.args) == 2 and abs(exponent) == 1:
            needed = [product / factor, *(base.args if exponent == -1 else ())]
            if all(known_sign(each) == 1 for each in needed):
                extreme = minimum if isinstance(base, Min) == (exponent == 1) else maximum
                yield tidied(extreme(*(tidied(product / factor * power(each, exponent)) for each in base.args)))


def _with_common_factors_outside(extreme: Min | Max) -> Expr:
    """min(c a, c b) = c min(a, b), and min(1/a, 1/b) = 1/max(a, b), where c and then a and b are positive."""
    own, opposite = (minimum, maximum) if isinstance(extreme, Min) else (maximum, minimum)
    shared = set.intersection(*(set(Mul.make_args(argument)) for argument in extreme.args))
    common = Mul(*(factor for factor in shared if known_sign(factor) == 1))
    rests = [argument / common for argument in extreme.args]
    if all(as_power(rest)[1] == -1 and known_sign(rest) == 1 for rest in rests):
        return common / opposite(*(1 / rest for rest in rests))
    return extreme if common is S.One else common * own(*rests)


def _upright(expression: Expr) -> Expr:
    """The changes of sign and of exponent that cost no length: (b - 1)/(a - 1) is (1 - b)/(1 - a)."""
    if isinstance(expression, Log):
        outside, argument = with_exponent_outside(expression), expression.args[0]
        plain = -log(1 / argument) if argument.is_Rational and argument.p == 1 else expression
        return outside if expression.free_symbols else shortest(outside, plain)
    if isinstance(expression, Power) and expression.args[1].free_symbols:
        base, exponent = expression.args
        is_inverted = exponent.is_Mul and exponent.could_extract_minus_sign() and _is_fraction(base)
        return power(power(base, -1), -exponent) if is_inverted and quick_sign(base) == 1 else expression
    if not expression.is_Mul:
        return with_one_radical(expression)
    factors, side = [], 1
    for factor in expression.args:
        base, exponent = as_power(factor)
        if exponent.is_Integer and (opposite := _positive_opposite(base)) is not None:
            factor, side = power(opposite, exponent), -side if exponent.p % 2 else side
        factors.append(factor)
    return with_one_radical(_with_minus_inside(Mul(side, *factors)))


def _with_minus_inside(product: Expr) -> Expr:
    """-(a - ln q)/b is (ln q - a)/b."""
    for factor in product.args if product.is_Mul and product.could_extract_minus_sign() else ():
        if factor.is_Add and factor.free_symbols and factor.has(Log) and any(map(is_negative, factor.args)):
            return Mul(-factor, S.NegativeOne, *(other for other in product.args if other is not factor))
    return product


def _is_fraction(expression: Expr) -> bool:
    return S.One not in expression.as_numer_denom()


def _positive_opposite(factor: Expr) -> Expr | None:
    """Minus the factor, if that is a sum or a logarithm that is proved negative, or a sum of minus signs."""
    if isinstance(factor, Log):
        argument = factor.args[0]
        return log(power(argument, -1)) if _is_fraction(argument) and quick_sign(argument - 1) == -1 else None
    if not factor.is_Add:
        return None
    side = quick_sign(factor) or -all(term.could_extract_minus_sign() for term in factor.args)
    return -factor if side == -1 else None
