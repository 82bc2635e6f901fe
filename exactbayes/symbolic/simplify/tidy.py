"""Writing an expression as a textbook would: of several equal forms the shortest, with its factors positive.

A *form* is another way to write the same expression. Every function here that takes `tidied` uses it to simplify the
new parts that it makes.
"""

from collections.abc import Iterator

from sympy import Add, Expr, Mul

from exactbayes.errors import CannotTell, DomainError
from exactbayes.symbolic.algebra.effort import Budget
from exactbayes.symbolic.algebra.length import length, shortest
from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_power
from exactbayes.symbolic.build import log_of_product, phi, power, with_arguments
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions.base import Function
from exactbayes.symbolic.functions.exponential import Exp, Log, Power
from exactbayes.symbolic.functions.normal import Phi
from exactbayes.symbolic.functions.piecewise import Abs, Max, Min
from exactbayes.symbolic.nodes import Binder
from exactbayes.symbolic.printing.order import is_negative
from exactbayes.symbolic.signs.caches import TableByFacts
from exactbayes.symbolic.signs.grouping import Grouping
from exactbayes.symbolic.signs.normal_form import normal_factors
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.extremes import taken_into_extreme, with_common_factors_outside
from exactbayes.symbolic.simplify.orientation import oriented
from exactbayes.symbolic.simplify.powers import (
    Tidy,
    exponential_as_power,
    with_exponent_distributed,
    with_exponent_outside,
    with_factors_outside,
    with_one_radical,
    with_powers_merged,
)

_MAX_LENGTH = 10_000  # a longer sum or product has only its parts tidied
_ALGEBRA_STEPS = 60_000  # the parts that are reached later stay as they are
_MAX_EXPANDED_TERMS = 80
_MAX_REGROUPED_ATOMS = 20
_FEW_TERMS = 8
_LONG_SUMS: TableByFacts[Expr, Expr] = TableByFacts(maxsize=16)  # their tidy forms, since many values may share one


def tidy(expression: Expr) -> Expr:
    """A short expression that is equal wherever this one has a value, under the assumptions in force."""
    return _Tidier().tidied(expression)


class _Tidier:
    """The state of one call of `tidy`: its limit on algebra, and the best form so far of each part that it has met."""

    def __init__(self) -> None:
        self._best: dict[Expr, Expr] = {}
        self._budget = Budget(_ALGEBRA_STEPS)

    def tidied(self, expression: Expr) -> Expr:
        """The best form that is found within the budget."""
        if not expression.args or self._budget.is_spent:
            return expression
        if expression in self._best:
            return self._best[expression]
        is_long = len(expression.args) > _FEW_TERMS
        remembered = _LONG_SUMS.get(expression) if is_long else None
        if remembered is not None:
            return remembered
        self._best[expression] = expression  # so that a form which leads back to it ends there
        best = self._best_form(expression)
        self._best[expression] = self._best[best] = best
        if is_long:
            _LONG_SUMS.store(expression, best)
        return best

    def _best_form(self, expression: Expr) -> Expr:
        """The shortest of the expression's forms, with tidy parts."""
        best = expression
        try:
            best = plain = self._with_parts_tidied(expression)
            if length(plain) > _MAX_LENGTH:
                return plain
            for form in _forms(plain, self.tidied):
                best = shortest(best, form)
            if best != plain and best.is_Add and best.has(Phi):  # one use of Φ(z) = 1 - Φ(-z) may allow another
                best = self.tidied(best)
            elif best != plain:
                self._best.setdefault(best, best)
                best = self._with_parts_tidied(best)
            return oriented(best)
        except (CannotTell, DomainError):  # the next form is too large or has no value, and those found so far stand
            return best

    def _with_parts_tidied(self, expression: Expr) -> Expr:
        """The same operation on tidy arguments. A number such as a root of an equation is left as it is."""
        if isinstance(expression, Cases):
            return Cases.of([(self.tidied(formula), condition) for formula, condition in expression.rows])
        parts = expression.args
        is_operation = expression.is_Add or expression.is_Mul or expression.is_Pow or isinstance(expression, Function)
        if not (is_operation or (expression.free_symbols and all(isinstance(part, Expr) for part in parts))):
            return expression
        # The body of a sum or an integral stays: assumptions on a free symbol do not hold of a bound one of that name.
        if isinstance(expression, Binder):
            return with_arguments(expression, [expression.body, expression.variable, *map(self.tidied, parts[2:])])
        return with_arguments(expression, [self.tidied(part) for part in parts])


def _forms(expression: Expr, tidied: Tidy) -> Iterator[Expr]:
    """Other ways to write the expression. Of two that are equally short, the earlier is chosen."""
    if expression.is_Mul:
        expression = with_powers_merged(with_one_radical(expression), tidied)
        yield expression
        yield from _forms_of_product(expression, tidied)
    yield from _forms_of_function(expression, tidied)
    if isinstance(expression, Abs) or as_power(expression)[1].q == 2:
        yield with_factors_outside(expression)
    elif _may_regroup(expression):
        for equal in dict.fromkeys((expression, *_reflections(expression))):
            yield from _regrouped_forms(equal, tidied)


def _forms_of_product(product: Expr, tidied: Tidy) -> Iterator[Expr]:
    """Forms of a product: with ln(q^k) as k ln q, or with its other factors moved into a denominator, min or max."""
    factors = Mul.make_args(product)
    yield Mul(*(with_exponent_outside(factor) if isinstance(factor, Log) else factor for factor in factors))
    if not product.is_Mul:
        return
    for factor in factors:
        for take_inside in (_taken_into_denominator, taken_into_extreme):
            form = take_inside(product, factor, tidied)
            if form is not None:
                yield form


def _taken_into_denominator(product: Expr, factor: Expr, tidied: Tidy) -> Expr | None:
    """e^a/(e^a + e^b) = 1/(1 + e^(b - a)), for a product without symbols.

    None unless `factor` is the reciprocal of such a sum, and the rest of the product is positive with an exponential.
    """
    total, exponent = as_power(factor)
    if exponent != -1 or not total.is_Add or len(total.args) > _FEW_TERMS or product.free_symbols:
        return None
    numerator = product / factor
    if any(isinstance(part, Exp) for part in Mul.make_args(numerator)) and known_sign(numerator) == 1:
        return power(Add(*(tidied(term / numerator) for term in total.args)), -1)
    return None


def _forms_of_function(expression: Expr, tidied: Tidy) -> Iterator[Expr]:
    """Other ways to write a logarithm, an exponential, a power, a minimum or a maximum."""
    if isinstance(expression, Log):
        yield log_of_product(expression.args[0])
        if len(expression.atoms(Exp)) > 1:
            constant, factors = normal_factors(expression)
            yield Mul(constant, *(power(factor, exponent) for factor, exponent in factors))
    elif isinstance(expression, Exp):
        yield exponential_as_power(expression)
    elif isinstance(expression, Power):
        yield with_exponent_distributed(expression, tidied)
    elif isinstance(expression, Min | Max):
        yield with_common_factors_outside(expression)


def _may_regroup(expression: Expr) -> bool:
    """Whether to try expanding and factoring: not for a sum of multiples of symbols, or a product without a sum."""
    if len(atoms_of(expression)) > _MAX_REGROUPED_ATOMS:
        return False
    if expression.is_Add:
        return not all(term.as_coeff_Mul()[1].is_Atom for term in expression.args)
    return bool(expression.is_Mul) and any(as_power(factor)[0].is_Add for factor in expression.args)


def _regrouped_forms(expression: Expr, tidied: Tidy) -> Iterator[Expr]:
    """The expression expanded, and then grouped by its functions or factored."""
    grouping = Grouping(expression)
    if len(grouping.quotient.numerator) <= _MAX_EXPANDED_TERMS:
        for form in (grouping.grouped(grouping.quotient), grouping.product(grouping.quotient)):
            yield Add(*(with_powers_merged(term, tidied) for term in Add.make_args(form)))


def _normal_tails(terms: tuple[Expr, ...]) -> dict[Expr, Phi]:
    """For each term that has a factor Φ(z), the last such factor."""
    return {term: factor for term in terms for factor in Mul.make_args(term) if isinstance(factor, Phi)}


def _reflections(total: Expr) -> Iterator[Expr]:
    """Forms of a short sum by the identity Φ(z) = 1 - Φ(-z), which may let terms cancel.

    The identity is applied to all the subtracted terms at once; and to each single term c Φ(z) for which the sum also
    has the constant -c, or Φ(-z).
    """
    if not total.is_Add or len(total.args) > _FEW_TERMS:
        return
    terms = total.args
    tails = _normal_tails(terms)
    reflected = {term: term / tail * (1 - phi(-tail.argument)) for term, tail in tails.items()}
    subtracted = [term for term in reflected if is_negative(term)]
    if subtracted:
        yield Add(*(reflected[term] if term in subtracted else term for term in terms))
    for term, tail in tails.items():
        if -term.as_coeff_Mul()[0] in terms or phi(-tail.argument) in tails.values():
            yield total - term + reflected[term]
