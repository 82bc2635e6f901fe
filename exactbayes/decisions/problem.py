"""`Problem`: classes with their priors and likelihoods, checked and ready for questions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from sympy import Add, Basic, Expr, Rational, S, Symbol

from exactbayes.caching import cached_property
from exactbayes.decisions.classes import further_actions
from exactbayes.decisions.clauses import feature_number, relations_in, symbols_of_rule
from exactbayes.decisions.statement import Statement
from exactbayes.distributions.base import Distribution, Kind, common_kind, labels_of
from exactbayes.distributions.parameters import Requirement, positive, probability, sum_of_one
from exactbayes.errors import InputError
from exactbayes.expressions.names import as_names, name_among
from exactbayes.expressions.numbers import as_expression
from exactbayes.values.algebra.assumptions import Assumptions, assuming
from exactbayes.values.algebra.sign_sets import NONPOSITIVE
from exactbayes.values.conditions import Relation
from exactbayes.values.crossings.terms import X
from exactbayes.values.domains import domain_of, unrestricted
from exactbayes.values.nodes import has_symbols
from exactbayes.values.printing.forms import to_text
from exactbayes.values.signs import possible_signs
from exactbayes.values.substitution import holds, substitute

if TYPE_CHECKING:
    from exactbayes.distributions.sufficient import Statistic


class Problem:
    """A decision problem. Numbers are exact, so 0.1 is 1/10; anything may also be text or hold symbols.

    `priors` sum to 1, or are in proportion to `weights`, or are left out to be equal. `likelihoods` are distributions,
    their text, or plain numbers. `loss` has a row for each action and a column for each true class. `rule` is a list
    of clauses such as "x < 0.5: w1". `assume` bounds the symbols, and `parameters` gives some of them values.
    The keys of a dict and the index of a pandas Series are matched to the names of the classes.
    """

    def __init__(
        self,
        priors: Any = None,
        likelihoods: Iterable[Any] | None = None,
        *,
        weights: Any = None,
        names: Any = None,
        assume: Any = (),
        loss: Any = None,
        reject: Any = None,
        rule: str | Iterable[str] = (),
        title: str | None = None,
        parameters: Mapping[Any, Any] | None = None,
    ) -> None:
        statement = Statement.read(
            priors,
            likelihoods,
            weights=weights,
            names=names,
            assume=assume,
            loss=loss,
            reject=reject,
            rule=rule,
            title=title,
            parameters=parameters,
        )
        statement.check_used(statement.parameters)
        self._settle(statement)

    @classmethod
    def of(cls, statement: Statement) -> "Problem":
        problem = cls.__new__(cls)
        problem._settle(statement)
        return problem

    def given(self, **parameters: Any) -> "Problem":
        """The same problem with values for some of its symbols, or with other values for its parameters."""
        self.statement.check_used(parameters)
        return Problem.of(self.statement.with_parameters(parameters))

    def __reduce__(self) -> tuple[Any, ...]:
        return Problem.of, (self.statement,)

    def __repr__(self) -> str:
        from exactbayes.decisions.displays import problem_text

        return problem_text(self)

    def _repr_markdown_(self) -> str:
        from exactbayes.decisions.displays import problem_document

        return problem_document(self)._repr_markdown_()

    def _settle(self, statement: Statement) -> None:
        self.statement = statement
        self.parameters: dict[Symbol, Expr] = statement.resolved_parameters()
        stated = statement.substituted(self.parameters) if self.parameters else statement
        is_open = any(has_symbols(self.parameters.get(symbol, symbol)) for symbol in statement.symbols)
        self.symbols: tuple[Symbol, ...] = stated.symbols if is_open else ()
        domain = _domain_of_parts([*stated.expressions(), *self.parameters.values()], self.symbols) if is_open else []
        rule_domain = _domain_of_parts(relations_in(stated.rule), self.symbols) if is_open else []
        if domain:
            stated = stated.mapped(partial(unrestricted, kept=X))
        self.title, self.names = stated.title, stated.names
        self.likelihoods: tuple[Distribution, ...] = stated.likelihoods
        self.loss, self.reject, self.rule = stated.loss, stated.reject, stated.rule
        self.kind = common_kind(dict(zip(self.names, self.likelihoods, strict=True)))
        self._check_observation_is_no_parameter(stated)
        self.assumptions = self._checked_assumptions(stated, domain, rule_domain)
        shares = stated.shares or (Rational(1, len(self.names)),) * len(self.names)
        total = Add(*shares) if stated.are_weights else None
        self.priors: tuple[Expr, ...] = shares if total is None else tuple(share / total for share in shares)
        with assuming(self.assumptions):
            for name, likelihood in zip(self.names, self.likelihoods, strict=True):
                try:
                    likelihood.validate()
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None
            self.stated_likelihoods = self.likelihoods
            self.statistic: Statistic | None = None  # what `likelihoods` are of, if not of the whole observation
            if self.kind is Kind.SEVERAL:
                self._reduce()
        self.rule = tuple(replace(clause, action=name_among(clause.action, self.actions)) for clause in stated.rule)
        for clause in self.rule:
            if clause.action not in self.actions:
                raise InputError(f"the rule's action '{clause.action}' is not one of {', '.join(self.actions)}")
        self.found_rules: dict[Any, Any] = {}  # the rules that have been found, for a problem in numbers

    def _reduce(self) -> None:
        """Put a sufficient statistic in the place of independent draws, unless the user's rule names them."""
        from exactbayes.distributions.independent import check_kinds
        from exactbayes.distributions.sufficient import reduced

        check_kinds(dict(zip(self.names, self.likelihoods, strict=True)))
        keep_features = any(map(feature_number, symbols_of_rule(self.rule)))
        self.likelihoods, self.statistic = reduced(self.likelihoods, keep_features=keep_features)
        self.kind = common_kind(dict(zip(self.names, self.likelihoods, strict=True)))

    def likelihoods_for(self, observation: Any) -> tuple[Distribution, ...]:
        """Those of all the features or those of their statistic, whichever the observation gives."""
        is_whole = isinstance(observation, tuple) and len(observation) == self.stated_likelihoods[0].dimension
        return self.stated_likelihoods if is_whole else self.likelihoods

    def _check_observation_is_no_parameter(self, stated: Statement) -> None:
        owners: dict[str, Iterable[Expr]] = {"the priors": stated.shares or ()}
        if self.has_loss:
            owners["the loss"] = [*(entry for row in self.loss or () for entry in row), self.reject or S.Zero]
        owners |= {name: likelihood.symbols for name, likelihood in zip(self.names, self.likelihoods, strict=True)}
        for owner, parts in owners.items():
            for symbol in sorted((each for part in parts if has_symbols(part) for each in part.free_symbols), key=str):
                if symbol == X:
                    raise InputError(f"{owner}: x is the observation, so it cannot stand in a parameter")
                if self.kind is Kind.SEVERAL and feature_number(symbol) is not None:
                    raise InputError(f"{owner}: {symbol} is part of the observation, so it cannot stand in a parameter")

    def _checked_assumptions(
        self, stated: Statement, domain: list[Relation], rule_domain: list[Relation]
    ) -> Assumptions:
        requirements = list(_checked_shares(self.names, stated.shares, stated.are_weights) if stated.shares else ())
        for name, likelihood in zip(self.names, self.likelihoods, strict=True):
            for requirement in likelihood.requirements():
                requirement.check(name)
                requirements.append(requirement)
        for written, relation in zip(self.statement.assume, stated.assume, strict=True):
            if not relation.free_symbols and not holds(relation):
                raise InputError(
                    f"the values contradict the assumption {to_text(written)}: they give {to_text(relation)}"
                )
        if not self.symbols and not stated.assume:
            return Assumptions()
        relations = [relation for requirement in requirements for relation in requirement.relations()]
        asked = [relation for relation in stated.assume if relation.free_symbols]
        with assuming(Assumptions.of([*relations, *asked] if rule_domain else ())):
            caveats = [each for each in rule_domain if not holds(each)]  # they narrow questions that ignore the rule
        relations += domain
        whole = [requirement.value for requirement in requirements if requirement.whole]
        assumptions = Assumptions.of([*relations, *asked], whole)
        return replace(assumptions, caveats=tuple(dict.fromkeys([*caveats, *_ends_left_out(relations, asked)])))

    def read(self, given: Any) -> Expr:
        """An expression in this problem's spelling of its symbols, with the parameters' values put in."""
        self.statement.check_not_called(given)
        return substitute(self.statement.respelt(as_expression(given)), self.parameters)

    @cached_property
    def actions(self) -> tuple[str, ...]:
        """Their names: one for each class, then the loss's further rows, then `reject`."""
        further = further_actions(len(self.names), len(self.loss or ()))
        return (*self.names, *further, *(() if self.reject is None else ("reject",)))

    @cached_property
    def labels(self) -> dict[str, None]:
        """The outcomes that are names, in order."""
        return labels_of(self.stated_likelihoods)

    @property
    def has_loss(self) -> bool:
        return self.loss is not None or self.reject is not None

    def loss_of(self, action: int, true_class: int) -> Expr:
        if self.reject is not None and action == len(self.actions) - 1:
            return self.reject
        return zero_one_loss(action, true_class) if self.loss is None else self.loss[action][true_class]

    def pair(self, between: str | Iterable[str | int]) -> tuple[int, int]:
        """The places of two classes, given by name or by their number from 1."""
        given = [name_among(name, self.names) for name in as_names(between, "between")]
        places = {str(number): number - 1 for number in range(1, len(self.names) + 1)}
        places |= {name: place for place, name in enumerate(self.names)}
        if len(given) != 2 or not places.keys() >= set(given) or places[given[0]] == places[given[1]]:
            raise InputError(f"between is '{','.join(given)}'; it must name two of the classes {', '.join(self.names)}")
        return places[given[0]], places[given[1]]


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


def zero_one_loss(action: int, true_class: int) -> Expr:
    return S.Zero if action == true_class else S.One


def _ends_left_out(ranges: Iterable[Relation], asked: Sequence[Relation]) -> list[Relation]:
    """The open ends of parameters' ranges that the user's own bounds reach, as 0 <= p does for a probability."""
    bounded = {symbol for each in asked if each.operator in ("<=", ">=") for symbol in each.free_symbols}
    ends = [each for each in dict.fromkeys(ranges) if each.operator == "<" and each.free_symbols & bounded]
    with assuming(Assumptions.of(asked if ends else ())):
        return [end for end in ends if possible_signs(end.difference) == NONPOSITIVE]


def _domain_of_parts(parts: Iterable[Basic], symbols: Iterable[Symbol]) -> list[Relation]:
    """Where they have values, as far as only the symbols decide that. What is under a root is taken to be positive."""
    known = set(symbols)
    needed = (relation for part in parts for relation in domain_of(part) if relation.free_symbols <= known)
    return [Relation(0, "<", each.right) if (each.left, each.operator) == (0, "<=") else each for each in needed]
