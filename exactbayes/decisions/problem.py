"""`Problem`: classes with their priors and likelihoods, checked and ready for questions."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from sympy import Add, Expr, Rational, S, Symbol

from exactbayes.analysis.terms import X
from exactbayes.caching import cached_property
from exactbayes.decisions.classes import further_actions
from exactbayes.decisions.clauses import feature_number, symbols_of_rule
from exactbayes.decisions.ranges import assumptions_of, check_observation_is_no_parameter, checked_requirements
from exactbayes.decisions.statement import Statement
from exactbayes.distributions.base import Distribution, Kind, common_kind, labels_of
from exactbayes.errors import InputError
from exactbayes.parsing.names import as_names, name_among
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.domains import unrestricted
from exactbayes.symbolic.nodes import has_symbols
from exactbayes.symbolic.substitution import substitute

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
        restricted = stated
        if is_open and any(part.has(Cases) for part in stated.expressions()):  # the assumptions take their place
            stated = stated.mapped(partial(unrestricted, kept=X))
        self.title, self.names = stated.title, stated.names
        self.likelihoods: tuple[Distribution, ...] = stated.likelihoods
        self.loss, self.reject, self.rule = stated.loss, stated.reject, stated.rule
        self.kind = common_kind(dict(zip(self.names, self.likelihoods, strict=True)))
        if is_open or statement.mentions_the_observation:
            check_observation_is_no_parameter(stated, self.kind)
        requirements = checked_requirements(stated, statement)
        self.assumptions = Assumptions()
        if is_open or stated.assume:
            self.assumptions = assumptions_of(restricted, requirements, self.parameters.values())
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


def zero_one_loss(action: int, true_class: int) -> Expr:
    return S.Zero if action == true_class else S.One
