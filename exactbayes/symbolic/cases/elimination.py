"""Relations that follow from others, under the signs in force, without a root, a quantile or a shared atom."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from sympy import Add, Expr, Mul, S

from exactbayes.symbolic.algebra.quotients import atoms_of
from exactbayes.symbolic.algebra.rational_functions import as_line, as_power
from exactbayes.symbolic.build import divide, log, phi
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.functions import Log, PhiInverse
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONPOSITIVE

Inequality = tuple[Expr, bool]  # the formula is above 0 if the flag is set, and otherwise at least 0


def implied_relations(relations: Sequence[Relation]) -> Iterator[Relation]:
    """Each holds wherever all the relations do."""
    given = [each for relation in relations for each in _inequalities(relation)]
    squared = [each for inequality in given for each in _without_root(*inequality, dict(given))]
    inverted = [each for inequality in given for each in _without_quantile(*inequality)]
    known = [(_with_logs_split(formula), is_strict) for formula, is_strict in given + squared + inverted]
    resolved = (each for pair in combinations(known, 2) for each in _resolvents(*pair))
    for formula, is_strict in dict.fromkeys([*squared, *inverted, *resolved]):
        yield Relation(formula, ">" if is_strict else ">=", 0)


def _inequalities(relation: Relation) -> list[Inequality]:
    signs = relation.allowed_signs
    return [(side * relation.difference, 0 not in signs) for side in (1, -1) if -side not in signs]


def _without_root(formula: Expr, is_strict: bool, others: Collection[Expr]) -> Iterator[Inequality]:
    """From c + r > 0, where r is a multiple of a square root: c² > r² if r <= 0, and r² > c² if c <= 0.

    If r - c >= 0 is among the `others`, their product gives r² >= c².
    """
    for term in Add.make_args(formula):
        radicands = [base for factor in Mul.make_args(term) if (base := _radicand(factor)) is not None]
        if not any(each.free_symbols for each in radicands):
            continue
        square = Mul(*radicands, *(factor**2 for factor in Mul.make_args(term) if _radicand(factor) is None))
        rest = formula - term
        if possible_signs(term) <= NONPOSITIVE:
            yield rest**2 - square, is_strict
        elif possible_signs(rest) <= NONPOSITIVE:
            yield square - rest**2, is_strict
        elif term - rest in others:
            yield square - rest**2, False


def _radicand(factor: Expr) -> Expr | None:
    base, exponent = as_power(factor)
    return base if exponent == S.Half else None


def _without_quantile(formula: Expr, is_strict: bool) -> Iterator[Inequality]:
    """Φ rises, so a Φ⁻¹(u) + b has the sign of a (u - Φ(-b/a))."""
    for atom in atoms_of(formula):
        if isinstance(atom, PhiInverse) and (line := as_line(formula, atom)) and (side := known_sign(line[0])):
            yield side * (atom.args[0] - phi(divide(-line[1], line[0]))), is_strict


def _with_logs_split(formula: Expr) -> Expr:
    """log Π uᵏ = Σ k log |u|, so that logarithms of like products share their atoms."""
    split = {}
    for atom in atoms_of(formula):
        if isinstance(atom, Log) and atom.free_symbols:
            powers = [(*as_power(factor), known_sign(as_power(factor)[0])) for factor in Mul.make_args(atom.args[0])]
            if all(side for _, _, side in powers):
                split[atom] = Add(*(exponent * log(side * base) for base, exponent, side in powers))
    return formula.xreplace(split)


def _resolvents(first: Inequality, second: Inequality) -> Iterator[Inequality]:
    """Fourier and Motzkin: from a t + b > 0 and c t + d >= 0 with a > 0 > c follows a d - c b > 0."""
    shared = set(atoms_of(second[0]))
    for atom in atoms_of(first[0]):
        if atom.free_symbols and atom in shared:
            one, other = as_line(first[0], atom), as_line(second[0], atom)
            if one and other and (side := known_sign(one[0])) and known_sign(other[0]) == -side:
                yield side * (one[0] * other[1] - other[0] * one[1]), first[1] or second[1]
