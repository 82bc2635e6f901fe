"""The checks of a problem's numbers, and what it assumes of its symbols."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from sympy import Add, Basic, Expr, S, Symbol

from exactbayes.analysis.terms import X
from exactbayes.decisions.clauses import feature_number, relations_in
from exactbayes.decisions.spaces.base import SampleSpace
from exactbayes.decisions.statement import Statement
from exactbayes.distributions.parameters import Requirement, positive, probability, sum_of_one
from exactbayes.errors import InputError
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.domains import domain_of, unrestricted
from exactbayes.symbolic.printing.forms import to_text
from exactbayes.symbolic.signs.proved import known_sign, possible_signs
from exactbayes.symbolic.signs.sign_sets import NONPOSITIVE
from exactbayes.symbolic.substitution import holds


def check_observation_is_no_parameter(stated: Statement, space: SampleSpace) -> None:
    losses = [entry for row in stated.loss or () for entry in row]
    owners: dict[str, Iterable[Expr]] = {
        "the priors": stated.shares or (),
        "the loss": [*losses, stated.reject or S.Zero],
    }
    owners |= {name: likelihood.symbols for name, likelihood in zip(stated.names, stated.likelihoods, strict=True)}
    for owner, parts in owners.items():
        for symbol in sorted((each for part in parts for each in part.free_symbols), key=str):
            if symbol == X:
                raise InputError(f"{owner}: x is the observation, so it cannot stand in a parameter")
            if space.is_vector and feature_number(symbol) is not None:
                raise InputError(f"{owner}: {symbol} is part of the observation, so it cannot stand in a parameter")


def checked_requirements(stated: Statement, written: Statement) -> list[Requirement]:
    """The ranges of the parameters, which each number is checked against. `written` has the parameters' names."""
    requirements = list(_checked_shares(stated.names, stated.shares, stated.are_weights) if stated.shares else ())
    for name, likelihood in zip(stated.names, stated.likelihoods, strict=True):
        for requirement in likelihood.requirements():
            requirement.check(name)
            requirements.append(requirement)
    for assumption, relation in zip(written.assume, stated.assume, strict=True):
        if not relation.free_symbols and not holds(relation):
            raise InputError(
                f"the values contradict the assumption {to_text(assumption)}: they give {to_text(relation)}"
            )
    return requirements


def assumptions_of(stated: Statement, requirements: Sequence[Requirement], values: Iterable[Expr]) -> Assumptions:
    """The requirements, the user's own bounds, and the domain of the formulas and of the parameters' `values`."""
    domain = _domain_of_parts([*stated.expressions(), *values], stated.symbols)
    ranges = [relation for requirement in requirements for relation in requirement.relations()]
    asked = [unrestricted(relation) for relation in stated.assume if relation.free_symbols]
    whole = [requirement.value for requirement in requirements if requirement.whole]
    assumptions = Assumptions.of([*ranges, *domain, *asked], whole)
    caveats = _ends_left_out([*ranges, *domain], asked)
    if of_rule := _domain_of_parts(relations_in(stated.rule), stated.symbols):
        with assuming(Assumptions.of([*ranges, *asked])):  # the rest narrows questions that ignore the rule
            caveats += [relation for relation in of_rule if not holds(relation)]
    return replace(assumptions, caveats=tuple(dict.fromkeys(caveats)))


@lru_cache(maxsize=1)  # most sweeps keep their priors
def _checked_shares(names: tuple[str, ...], shares: tuple[Expr, ...], are_weights: bool) -> tuple[Requirement, ...]:
    if are_weights:
        each = [Requirement("the weight", share, "0 or more", low=S.Zero, closed=True) for share in shares]
        total = positive("their sum", Add(*shares))
    else:
        each = [(probability if len(shares) > 1 else positive)("the prior", share) for share in shares]
        total = sum_of_one("priors", shares, " (write 1/3 as a fraction, or give --weights)")
    for owner, requirement in zip((*names, "weights" if are_weights else "priors"), (*each, total), strict=True):
        requirement.check(owner)
    return (*each, total)


def _ends_left_out(ranges: Iterable[Relation], asked: Sequence[Relation]) -> list[Relation]:
    """The open ends of parameters' ranges that the user's own bounds reach, as 0 <= p does for a probability."""
    closed = [each for each in asked if each.operator in ("<=", ">=")]
    bounded = {symbol for each in closed for symbol in each.free_symbols}
    ends = [each for each in dict.fromkeys(ranges) if each.operator == "<" and each.free_symbols & bounded]
    with assuming(Assumptions.of(asked if ends else ())):
        signs = {end: possible_signs(end.difference) for end in ends}
    reached = (end for end in ends if 0 in signs[end])
    return [end for end in reached if signs[end] == NONPOSITIVE or any(_vanishes_on(end, bound) for bound in closed)]


def _vanishes_on(end: Relation, bound: Relation) -> bool:
    """Whether the two sides of the end are equal where those of the bound are, as in 0 < ab and a >= 0."""
    edge = Assumptions((Relation(bound.left, "=", bound.right),))
    if not edge.is_possible:
        return False
    with assuming(edge):
        return known_sign(end.difference) == 0


def _domain_of_parts(parts: Iterable[Basic], symbols: Iterable[Symbol]) -> list[Relation]:
    """Where they have values, as far as only the symbols decide that. What is under a root is taken to be positive."""
    known = set(symbols)
    needed = (relation for part in parts for relation in domain_of(part) if relation.free_symbols <= known)
    return [Relation(0, "<", each.right) if (each.left, each.operator) == (0, "<=") else each for each in needed]
