"""Expressions in the values that the questions report, such as `log(error)` or `posterior[1](r)`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sympy import Dummy, Expr, Integer, S, Symbol

from exactbayes import limits
from exactbayes.analysis.terms import X, features
from exactbayes.caching import cached_property
from exactbayes.catalogue import REPORTED, Question
from exactbayes.decisions.answer import Answer
from exactbayes.decisions.clauses import feature_number
from exactbayes.decisions.observations import assumptions_at, is_plainly_whole, read_observation
from exactbayes.decisions.outcomes import symbols_in
from exactbayes.decisions.posterior import Impossible
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.base import Kind
from exactbayes.errors import CannotTell, InputError, LimitError, NoClosedForm
from exactbayes.parsing import syntax
from exactbayes.parsing.functions import CONSTANTS, add, bind
from exactbayes.parsing.meaning import to_expression
from exactbayes.parsing.names import is_letter, name_among, symbol_key
from exactbayes.questions.asking import ask_lazily
from exactbayes.questions.naming import (
    REPORTED_BY,
    Named,
    check_parameter,
    names_in,
    names_in_option,
    takes_observation,
    unknown_name,
    values_in,
)
from exactbayes.reports.findings import indexed_name
from exactbayes.symbolic.cases.assumptions import Assumptions, assuming
from exactbayes.symbolic.conditions import Condition, Relation
from exactbayes.symbolic.nodes import has_closed_form, nodes_in
from exactbayes.symbolic.substitution import holds, substitute
from exactbayes.symbolic.value import Value

Observed = tuple[Any, ...]  # for each feature, an expression or the name of an outcome

_COUNT = Symbol("r")
_CONSTANTS = ("prior", "ratio_threshold")  # `posterior` reports them, but they do not depend on the observation


class Absent(InputError):
    """The problem does not have this value, at least not here."""


@dataclass
class Lookup:
    """Asks each question of a problem once. `options` are the `at`, `alpha` and `target` that some questions need.

    `fixed` gives values to symbols that are not the problem's own, such as the r of `--at r`.
    """

    problem: Problem
    options: Mapping[str, Any] = field(default_factory=dict)
    fixed: Mapping[Symbol, Any] = field(default_factory=dict)
    _answers: dict[Any, Answer] = field(default_factory=dict)

    def value(self, tree: syntax.Syntax) -> Value:
        """It exists where all the values named in it do."""
        return self.values([tree])[0][0]

    def values(self, trees: Sequence[syntax.Syntax]) -> tuple[list[Value], Assumptions]:
        """Each exists where all of them do. The assumptions are the problem's, and that a count is whole."""
        reader = _Reader(self, self.fixed, self.problem.assumptions, conditions=[self.problem.assumptions.caveats])
        expressions = [reader.expression(tree) for tree in trees]
        for placeholder, absence in reader.missing.items():
            if any(expression.has(placeholder) for expression in expressions):
                raise absence
        if reader.strays and reader.observations:
            raise _mixed_notation(reader.strays[0], self)
        conditions = tuple(reader.conditions) if all(reader.conditions) else ()
        assumptions = replace(reader.known, whole=reader.known.whole | reader.whole)
        return [Value(expression, conditions, assumptions) for expression in expressions], assumptions

    def given(self, point: Mapping[Symbol, Any]) -> "Lookup":
        """The same with values for some symbols."""
        own = {symbol: value for symbol, value in point.items() if symbol in self.problem.symbols}
        fixed = {**self.fixed, **{symbol: value for symbol, value in point.items() if symbol not in own}}
        if not own:
            return replace(self, fixed=fixed)
        return Lookup(Problem.of(self.problem.statement.with_parameters(own)), self.options, fixed)

    def answer_at(self, question: Question, node: Named) -> Answer:
        """The answer at the node's arguments, or else at the observation."""
        return self.answer(question, _Reader(self, self.fixed, self.problem.assumptions).observed(node))

    def answer(self, question: Question, at: Observed = ()) -> Answer:
        options = {"alpha": self.alpha, "at": at[0] if len(at) == 1 else at or None}
        key = (question.command, *(options.get(name) for name in question.options))
        if key not in self._answers:
            statement = self.problem.statement
            problem = Problem.of(statement.without_parameter(question.finds)) if question.finds else self.problem
            try:
                self._answers[key] = ask_lazily(question, problem, **{**self.options, **options})
            except Impossible:
                raise
            except InputError as error:
                raise Absent(str(error)) from None
        return self._answers[key]

    @cached_property
    def alpha(self) -> Expr | None:
        given = self.options.get("alpha")
        return None if given is None else substitute(self.problem.read(given), self.fixed)

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(self.problem.labels)

    @cached_property
    def observation(self) -> Observed:
        """That of `at`. Without one it is x, or x1, x2, ..."""
        problem, at = self.problem, self.options.get("at")
        if at is None and problem.kind not in (Kind.GIVEN, Kind.NOTHING):
            dimension = problem.likelihoods[0].dimension
            return features(dimension) if problem.kind is Kind.SEVERAL and isinstance(dimension, int) else (X,)
        if isinstance(at, str) and at.isidentifier() and is_letter(at) and at not in self.labels:
            return (problem.read(at),)
        observation = read_observation(problem, at)
        return observation if isinstance(observation, tuple) else (observation,)

    @cached_property
    def brought(self) -> dict[str, Symbol]:
        """The symbols of the options, by their keys."""
        names = (name for given in self.options.values() for name in names_in_option(given))
        return {symbol_key(name.name): name for name in names if name.name not in self.labels}

    def symbol(self, name: str) -> Symbol:
        """The spelling that the problem or the options gave the name."""
        key = symbol_key(name)
        own = (symbol for symbol in (*self.problem.symbols, *self.problem.parameters) if symbol_key(symbol.name) == key)
        return next(own, None) or self.brought.get(key) or Symbol(key if feature_number(Symbol(key)) else name)


@dataclass
class _Reader:
    """One pass over a tree. A reader for the inside of a sum shares what is collected with the one outside."""

    lookup: Lookup
    bindings: Mapping[Symbol, Any]
    known: Assumptions
    running: frozenset[Symbol] = frozenset()  # the variables of the enclosing sums that are not written out
    conditions: list[Condition] = field(default_factory=lambda: [()])
    whole: set[Expr] = field(default_factory=set)
    missing: dict[Expr, Absent] = field(default_factory=dict)  # these do no harm where they are multiplied by zero
    totals: Mapping[Symbol, Expr] = field(default_factory=dict)  # the values of the variables of enclosing sums
    strays: list[syntax.Syntax] = field(default_factory=list)  # an x or an x1 that is no name of the observation
    observations: list[Observed] = field(default_factory=list)  # the uses of the observation that goes without saying

    def expression(self, tree: syntax.Syntax) -> Expr:
        return to_expression(tree, self._resolve, self._known_so_far)

    def _known_so_far(self) -> Assumptions:
        """With what the values read so far need, such as an observation inside the supports."""
        first, *others = self.conditions
        shared = (relation for relation in first if all(relation in other for other in others))
        known = replace(self.known.given(shared), whole=self.known.whole | self.whole)
        return known if known.is_possible else self.known

    def _resolve(self, node: Named) -> Expr | None:
        match node:
            case _ if node.name in REPORTED_BY:
                return self._named(node)
            case syntax.Name(name=name) | syntax.Call(name="Symbol", arguments=(syntax.Quoted(text=name),)):
                if isinstance(meaning := self._meaning(node, name), str):
                    raise node.place.error(f"{name} is the outcome '{meaning}', which is not a number")
                return meaning
            case syntax.Call(name="Sum" | "Integral", arguments=(body, *ranges)) if ranges and values_in(body):
                return self._total(node.name, body, ranges)
            case syntax.Indexed():
                raise unknown_name(node, node.name)
        return None

    def _meaning(self, node: syntax.Syntax, name: str) -> Any:
        lookup, symbol = self.lookup, self.lookup.symbol(name)
        if symbol in self.bindings:
            return self.bindings[symbol]
        if (value := lookup.problem.parameters.get(symbol)) is not None:
            check_parameter(node, value, lookup.problem.statement, [*lookup.problem.symbols, *lookup.brought.values()])
            return substitute(value, lookup.fixed) if value.free_symbols else value
        if symbol_key(name) in CONSTANTS and isinstance(node, syntax.Name):
            return CONSTANTS[symbol_key(name)]
        if symbol in lookup.problem.symbols or symbol in lookup.brought.values():
            return symbol
        if symbol != X and not feature_number(symbol):
            raise unknown_name(node, name)
        names = _names_of(self.lookup.observation)
        if symbol in names:
            return self._observation()[names.index(symbol)]
        self.strays.append(node)
        return symbol

    def _observation(self) -> Observed:
        """A sum or an integral over x runs over the observation, whatever `at` is."""
        given = self.lookup.observation
        parts = (part if isinstance(part, str) else substitute(part, self.bindings) for part in given)
        self.observations.append(tuple(map(self.totals.get, _names_of(given), parts)))
        return self.observations[-1]

    def observed(self, node: Named) -> Observed:
        arguments: Sequence[syntax.Syntax] = getattr(node, "arguments", [])
        if len(arguments) == 1 and isinstance(arguments[0], syntax.ListOf | syntax.TupleOf):
            arguments = arguments[0].items
        return tuple(map(self._argument, arguments)) or self._observation()

    def _argument(self, tree: syntax.Syntax) -> Any:
        if (text := tree.place.text.strip("'\"")) in self.lookup.labels:
            return text
        if isinstance(tree, syntax.Name) and tree.name not in REPORTED_BY:
            is_whole_vector = tree.name == "x" and self.lookup.problem.kind is Kind.SEVERAL
            return (replace(self, strays=[]) if is_whole_vector else self)._meaning(tree, tree.name)
        argument = self.expression(tree)
        self._check_is_no_factor(tree, argument)
        return argument

    def _check_is_no_factor(self, tree: syntax.Syntax, argument: Expr) -> None:
        """The brackets of posterior[1](1 - posterior[1]) and likelihood[2](1 - p) hardly hold an observation."""
        of_priors = set().union(*(prior.free_symbols for prior in self.lookup.problem.priors))
        is_prior = argument.free_symbols and argument.free_symbols <= of_priors and not nodes_in(argument)
        is_arithmetic = all(node.name in REPORTED_BY for node in syntax.walk(tree) if isinstance(node, syntax.Call))
        if is_prior or (is_arithmetic and any(not value.name.endswith("boundary") for value in values_in(tree))):
            written = f"({tree.place.text[:50]})"
            raise tree.place.two_ways(written, f"*{written} for a product", "its value after --at for an observation")

    def _index(self, tree: syntax.Syntax) -> int:
        """A position from 1, or the name of a class. A number is a position even if it is also a name."""
        problem, text = self.lookup.problem, tree.place.text.strip("'\"")
        symbol = self.lookup.symbol(text)
        if not isinstance(tree, syntax.Number) and symbol not in self.bindings:
            name = text if symbol in problem.parameters else name_among(text, problem.actions)
            if name in problem.actions:
                return problem.actions.index(name) + 1
        if isinstance(tree, syntax.Number) and text[0] in "+-":  # a position has no sign
            names = [name for name in (text, text.removeprefix("+")) if name in problem.actions]
            if names:
                return problem.actions.index(names[0]) + 1
        index = self.expression(tree)
        if not index.is_Integer:
            raise tree.place.error("an index is a whole number from 1, or the name of a class")
        return int(index.p)

    def _named(self, node: Named) -> Expr:
        problem, question = self.lookup.problem, REPORTED_BY[node.name]
        indices = tuple(map(self._index, getattr(node, "indices", ())))
        if getattr(node, "arguments", ()) and (node.name in _CONSTANTS or not takes_observation(node.name)):
            raise node.place.error(f"{node.name} does not depend on the observation; for a product, write * after it")
        if node.name == "prior" and len(indices) == 1 and 1 <= indices[0] <= len(problem.priors):
            return problem.priors[indices[0] - 1]
        if "at" in question.options:
            return self._at_observation(node, indices, self.observed(node))
        value = _entry(self.lookup.answer(question), node, indices)
        self._require(value.conditions)
        if "alpha" in question.options and (alpha := self.lookup.alpha) is not None and alpha.free_symbols:
            self._require([(Relation(0, "<", alpha), Relation(alpha, "<", 1))])
        if node.name != "discriminant":
            return value.expression
        at, dimension = self.observed(node), problem.likelihoods[0].dimension
        if len(at) != dimension or any(isinstance(part, str) for part in at):
            raise node.place.error(f"a discriminant takes {dimension} numbers")
        return substitute(value.expression, dict(zip(features(dimension), at, strict=True)))

    def _at_observation(self, node: Named, indices: tuple[int, ...], at: Observed) -> Expr:
        problem = self.lookup.problem
        if len(at) == 1 and _needs_the_formula(problem, node, at[0]):
            inner = replace(self, running=frozenset(), conditions=[()], whole=set())
            formula = inner._at_observation(node, indices, (X,))
            conditions = [tuple(substitute(part, {X: at[0]}) for part in each) for each in inner.conditions]
            if at[0].free_symbols:
                self._require(conditions)
            if at[0].free_symbols or any(all(map(holds, each)) for each in conditions):
                return substitute(formula, {X: at[0]})
        observation = at[0] if len(at) == 1 else at
        if symbols_in(at):
            self._require_inside_supports(observation)
        try:
            value = _entry(self.lookup.answer(REPORTED_BY[node.name], at), node, indices)
        except Impossible as error:
            if node.name == "evidence":
                return S.Zero
            if node.name == "likelihood" and len(indices) == 1 and 1 <= indices[0] <= len(problem.names):
                return problem.likelihoods_for(observation)[indices[0] - 1].likelihood(observation)
            self.missing[placeholder := Dummy()] = Absent(str(error))
            return placeholder
        self._require(value.conditions)
        return value.expression

    def _require_inside_supports(self, observation: Any) -> None:
        """The formula at a symbolic observation holds only there, and for counts only at whole numbers."""
        problem = self.lookup.problem
        if problem.kind is Kind.TABLE:
            raise NoClosedForm("a table has no formula in its outcome; give the outcome with --at")
        if problem.kind is Kind.COUNTS and not isinstance(observation, tuple):
            if not is_plainly_whole(problem, observation):
                raise NoClosedForm("cannot tell whether the observation is a whole number")
            self.whole |= observation.free_symbols
        if inside := assumptions_at(problem, observation):
            self.whole |= inside.whole
            self._require([tuple(each for each in inside.relations if each not in problem.assumptions.relations)])

    def _require(self, alternatives: Sequence[Condition]) -> None:
        if any(relation.free_symbols & self.running for condition in alternatives for relation in condition):
            with assuming(self.known):
                if not any(all(map(holds, condition)) for condition in alternatives):
                    raise NoClosedForm("the sum or integral may cover outcomes that cannot occur; narrow its range")
        elif alternatives and not all(any(set(more) <= set(own) for more in alternatives) for own in self.conditions):
            if len(self.conditions) * len(alternatives) > limits.CASES:
                raise LimitError(f"the values exist in more than {limits.CASES} cases, the limit; use --assume")
            self.conditions[:] = [tuple(dict.fromkeys(own + more)) for own in self.conditions for more in alternatives]

    def _total(self, kind: str, body: syntax.Syntax, ranges: Sequence[syntax.Syntax]) -> Expr:
        """A sum of values is taken term by term where it can be, so that each outcome is decided by itself."""
        match ranges:
            case []:
                return self.expression(body)
            case [*inner, syntax.TupleOf(items=(syntax.Name(name=name), first, last))]:
                symbol, low, high = self.lookup.symbol(name), self.expression(first), self.expression(last)
            case _:
                raise ranges[-1].place.error("a range is written (variable, from, to)")
        self._check_reaches(symbol, body, ranges[-1])
        names = self._names_of_variable(symbol, body, ranges[-1])
        if kind == "Sum" and low.is_Integer and high.is_Integer and high.p - low.p < limits.WRITTEN_TERMS:
            readers = (self._inside(names, Integer(r)) for r in range(low.p, high.p + 1))
            return add([reader._total(kind, body, inner) for reader in readers])
        problem = self.lookup.problem
        variable = Symbol(f"{symbol}_") if symbol in (*problem.symbols, *problem.parameters) else symbol
        known = self.known.running(variable, low, high, is_whole=kind == "Sum")
        reader = replace(self._inside(names, variable), known=known, running=self.running | {variable})
        return bind(kind, reader._total(kind, body, inner), variable, low, high)

    def _inside(self, names: Sequence[Symbol], value: Expr) -> "_Reader":
        totals = {**self.totals, **dict.fromkeys(names, value)}
        return replace(self, bindings={**self.bindings, names[0]: value}, totals=totals)

    def _names_of_variable(self, symbol: Symbol, body: syntax.Syntax, span: syntax.Syntax) -> tuple[Symbol, ...]:
        """Reports call a count r. So under a sum over r, a value without an argument is the one at r."""
        lookup = self.lookup
        bare = [value for value in values_in(body) if _is_bare(value)]
        if not bare or symbol != _COUNT or lookup.problem.kind is not Kind.COUNTS or lookup.observation == (_COUNT,):
            return (symbol,)
        if lookup.options.get("at") is not None or X in (*names_in(body), *names_in(span)):
            written = bare[0].place.text
            raise bare[0].place.two_ways(written, f"{written}(r)", f"{written}(x)")
        return symbol, X

    def _check_reaches(self, symbol: Symbol, body: syntax.Syntax, span: syntax.Syntax) -> None:
        """In Sum(error, (n, 1, 3)) the error would be that of the problem's own n in each term."""
        lookup, key = self.lookup, symbol_key(symbol.name)
        inputs = [*lookup.problem.statement.symbols, *lookup.problem.parameters]
        if (alpha := lookup.options.get("alpha")) is not None:
            inputs += [Symbol("alpha"), *names_in_option(alpha)]
        if key not in {symbol_key(each.name) for each in inputs}:
            return
        for value in values_in(body):
            if key not in {symbol_key(name.name) for name in names_in(value)}:
                raise span.place.error(
                    f"{value.name} cannot be summed or integrated over the problem's own {symbol}; "
                    f"list its values with `table`, or give the variable another name"
                )


def _is_bare(value: Named) -> bool:
    """Whether it depends on the observation, and does not say on which."""
    return takes_observation(value.name) and value.name not in _CONSTANTS and not getattr(value, "arguments", ())


def _names_of(observation: Observed) -> tuple[Symbol, ...]:
    return (X,) if len(observation) == 1 else features(len(observation))


def _mixed_notation(stray: syntax.Syntax, lookup: Lookup) -> InputError:
    """Draws and their statistic are not independent symbols."""
    names = ", ".join(map(str, _names_of(lookup.observation)[:3]))
    remedy = "; for a formula in the draws, give them with --at x1,x2,..." if lookup.problem.statistic else ""
    return stray.place.error(f"the observation here is called {names or 'nothing'}, not {stray.place.text}{remedy}")


def _needs_the_formula(problem: Problem, node: Named, point: Any) -> bool:
    """Whether the value is taken from its formula in x, since the point cannot be observed like any other.

    At a boundary without a closed form the tie cannot be proved, and one between two counts is no outcome.
    """
    if not isinstance(point, Expr) or point.is_Integer or point.is_Symbol:
        return False
    if problem.kind is Kind.COUNTS:
        is_boundary = any(getattr(tree, "name", "").endswith("boundary") for tree in getattr(node, "arguments", ()))
        return is_boundary and node.name not in ("likelihood", "evidence")
    return problem.kind is Kind.CONTINUOUS and not has_closed_form(point)


def _entry(answer: Answer, node: Named, indices: tuple[int, ...]) -> Value:
    values = {entry.name: entry.value for entry in answer.entries_of([REPORTED[node.name]])}
    name = indexed_name(node.name, indices)
    if name in answer.left_out:
        raise CannotTell(f"{name}: {answer.left_out[name]}")
    if name not in values:
        kindred = [known for known in values if known.partition("[")[0] == node.name]
        advice = f"; it has {', '.join(kindred[:6])}" * bool(kindred)
        raise Absent(f"this problem has no {name}{advice} ({node.place})")
    values[name].check()
    return values[name]
