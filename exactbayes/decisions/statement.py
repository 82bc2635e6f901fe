"""A problem as its user stated it, before its parameters are given their values."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from sympy import Basic, Expr, Symbol, preorder_traversal

from exactbayes import limits
from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.decisions.classes import read_classes
from exactbayes.decisions.clauses import (
    Clause,
    feature_number,
    outcome_name,
    read_clauses,
    relations_in,
    symbols_of_rule,
)
from exactbayes.decisions.spaces.counts import CountSpace
from exactbayes.decisions.spaces.vectors import VectorSpace
from exactbayes.distributions.base import Distribution, mapped_part
from exactbayes.distributions.reading import as_distribution
from exactbayes.distributions.tables import Unobserved
from exactbayes.errors import InputError, LimitError
from exactbayes.parsing.containers import by_name, in_any_order, in_order, listed
from exactbayes.parsing.lists import as_relations
from exactbayes.parsing.names import symbol_key, unifying
from exactbayes.parsing.numbers import as_parameter
from exactbayes.parsing.reading import check_symbols_not_called
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.substitution import substitute


@dataclass(frozen=True)
class Statement:
    """`shares` are the priors, or if `are_weights` are in proportion to them; None means that they are equal."""

    names: tuple[str, ...]
    shares: tuple[Expr, ...] | None
    are_weights: bool
    likelihoods: tuple[Distribution, ...]
    assume: tuple[Relation, ...]
    loss: tuple[tuple[Expr, ...], ...] | None
    reject: Expr | None
    rule: tuple[Clause, ...]
    title: str | None
    parameters: Mapping[Symbol, Expr]

    @classmethod
    def read(
        cls,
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
    ) -> "Statement":
        if priors is not None and weights is not None:
            raise InputError("give either priors or weights, not both")
        shares = priors if weights is None else weights
        classes = read_classes(names, likelihoods, shares, loss, are_weights=weights is not None)
        assume, rule = in_any_order(assume, "assume"), in_order(rule, "the rule")
        parameters = by_name(parameters, "parameters")
        statement = cls(
            classes.names,
            None if classes.shares is None else tuple(map(as_parameter, classes.shares)),
            weights is not None,
            tuple(map(as_distribution, classes.likelihoods or ())) or (Unobserved(),) * len(classes.names),
            as_relations(assume),
            None if classes.loss is None else tuple(tuple(map(as_parameter, row)) for row in classes.loss),
            None if reject is None else as_parameter(reject),
            read_clauses(rule),
            title,
            {},
        )
        texts = [shares, classes.shares, classes.likelihoods, assume, loss, classes.loss, reject, rule]
        statement.check_not_called(texts, parameters)
        spellings = unifying(statement.symbols)
        if statement._calls_its_count_r():
            spellings[Symbol("r")] = X
        if spellings:
            statement = statement.substituted(spellings)
        return statement.with_parameters(parameters)

    def expressions(self) -> Iterator[Basic]:
        yield from self.shares or ()
        for likelihood in self.likelihoods:
            yield from likelihood.parameters()
        yield from (entry for row in self.loss or () for entry in row)
        yield from () if self.reject is None else (self.reject,)
        yield from relations_in(self.rule)
        yield from self.assume

    @cached_property
    def symbols(self) -> tuple[Symbol, ...]:
        """In the order of their first use. The observation is not among them."""
        return tuple(symbol for symbol in self._mentioned if not self._names_an_outcome(symbol))

    @cached_property
    def _mentioned(self) -> tuple[Symbol, ...]:
        formulas = filter(has_symbols, self.expressions())
        return tuple(dict.fromkeys(symbol for part in formulas for symbol in sorted(part.free_symbols, key=str)))

    @property
    def mentions_the_observation(self) -> bool:
        return len(self._mentioned) > len(self.symbols)

    @property
    def omits_priors(self) -> bool:
        """Whether several classes are taken to be equally likely, which a reader must be told."""
        return self.shares is None and len(self.names) > 1

    def _calls_its_count_r(self) -> bool:
        """Reports call a count r, so a rule that has no x may do so too."""
        used = symbols_of_rule(self.rule)
        is_free = Symbol("r") in used and X not in used and Symbol("r") not in replace(self, rule=()).symbols
        return is_free and CountSpace.holds(self.likelihoods[:1])

    def _names_an_outcome(self, symbol: Symbol) -> bool:
        """Whether it is x or, in the rule, a feature or the name of an outcome."""
        if symbol == X or not self.rule or any(symbol in likelihood.symbols for likelihood in self.likelihoods):
            return bool(symbol == X)
        if VectorSpace.holds(self.likelihoods[:1]) and feature_number(symbol) is not None:
            return True
        return any(outcome_name(symbol) in likelihood.labels() for likelihood in self.likelihoods)

    def symbol(self, name: str | Symbol) -> Symbol:
        """The statement's own spelling of a name, if it has one."""
        return self._spellings.get(symbol_key(str(name))) or (name if isinstance(name, Symbol) else Symbol(name))

    @cached_property
    def _spellings(self) -> dict[str, Symbol]:
        return {symbol_key(symbol.name): symbol for symbol in reversed((*self.symbols, *self.parameters))}

    def with_known_spellings(self, expression: Basic) -> Expr:
        if not has_symbols(expression):
            return expression
        return substitute(expression, {symbol: self.symbol(symbol) for symbol in expression.free_symbols})

    def with_parameters(self, values: Mapping[Any, Any]) -> "Statement":
        """The same with these parameters set, in place of any earlier values."""
        self.check_not_called(list(values.values()), values)
        given = {self.symbol(name): self.with_known_spellings(as_parameter(value)) for name, value in values.items()}
        if len({symbol_key(symbol.name) for symbol in given}) < len(values):
            raise InputError(f"one of the parameters {listed(values)} is set twice, in two spellings")
        if X in given:
            raise InputError("x is the observation, not a parameter; give it with --at")
        changed = replace(self, parameters={**self.parameters, **given})
        vars(changed).update(symbols=self.symbols, _mentioned=self._mentioned)
        return changed

    def without_parameter(self, name: str) -> "Statement":
        """The same with this parameter left as a symbol."""
        symbol = self.symbol(name)
        return replace(self, parameters={key: value for key, value in self.parameters.items() if key != symbol})

    def check_used(self, names: Iterable[Any], elsewhere: Iterable[Symbol] = ()) -> None:
        """A parameter that nothing uses is most likely misspelt."""
        used = [*self.symbols, *elsewhere, *(s for value in self.parameters.values() for s in value.free_symbols)]
        keys = {symbol_key(symbol.name) for symbol in used}
        for name in names:
            if symbol_key(str(name)) not in keys:
                known = (
                    f"the problem's symbols are {', '.join(map(str, self.symbols))}" if self.symbols else "leave it out"
                )
                raise InputError(f"nothing uses the parameter '{name}'; {known}")

    def check_not_called(self, texts: Any, more_names: Iterable[Any] = ()) -> None:
        """Beside a symbol Q, the text Q(1-P) has two readings."""
        check_symbols_not_called(texts, [*self._spellings, *map(str, more_names)])

    def resolved_parameters(self) -> dict[Symbol, Expr]:
        """The parameters' values, with those that refer to other parameters worked out."""
        values = dict(self.parameters)
        for _ in range(len(values).bit_length() + 1):
            pending = [name for name, value in values.items() if not values.keys().isdisjoint(value.free_symbols)]
            if not pending:
                return values
            sizes = {name: sum(1 for _ in preorder_traversal(value)) for name, value in values.items()}
            for name in pending:
                if sum(sizes.get(part, 1) for part in preorder_traversal(values[name])) > limits.PARAMETER_PARTS:
                    raise LimitError(
                        f"the parameter '{name}' grows past the limit of {limits.PARAMETER_PARTS:,} parts; "
                        "give numbers to those that it refers to"
                    )
            values |= {name: as_parameter(substitute(values[name], values)) for name in pending}
        raise InputError(f"the parameter '{pending[0]}' is defined in terms of itself")

    def substituted(self, values: Mapping[Symbol, Expr]) -> "Statement":
        return self.mapped(lambda part: substitute(part, values))

    def mapped(self, operation: Callable[[Basic], Expr]) -> "Statement":
        """The same with the operation applied to each formula and relation."""

        def change(part: Expr) -> Expr:
            if isinstance(part, Relation):
                return operation(part)
            return as_parameter(operation(part)) if has_symbols(part) else part

        return replace(
            self,
            shares=mapped_part(change, self.shares),
            likelihoods=tuple(likelihood.mapped(change) for likelihood in self.likelihoods),
            assume=mapped_part(change, self.assume),
            loss=mapped_part(change, self.loss),
            reject=mapped_part(change, self.reject),
            rule=tuple(Clause(mapped_part(change, clause.conditions), clause.action) for clause in self.rule),
        )
