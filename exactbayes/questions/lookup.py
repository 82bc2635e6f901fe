"""Expressions in the values that the questions report, such as `log(error)` or `posterior[1](r)`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from sympy import Expr, Symbol

from exactbayes.decisions.problem import Problem
from exactbayes.decisions.statement import Statement
from exactbayes.expressions import syntax
from exactbayes.expressions.meaning import to_expression
from exactbayes.expressions.reading import parse
from exactbayes.questions.asking import Answer, ask, indexed_name
from exactbayes.questions.catalogue import QUESTIONS, Question
from exactbayes.values.conditions import Condition
from exactbayes.values.value import Value

# The first question that reports a name answers for it.
REPORTED_BY = {value.name: question for question in reversed(QUESTIONS.values()) for value in question.values}


def parse_with_values(text: str, statement: Statement) -> syntax.Syntax:
    names = [*REPORTED_BY, "decide", *map(str, (*statement.symbols, *statement.parameters))]
    return parse(text, lambda name: name in REPORTED_BY and "at" in REPORTED_BY[name].options, names)


def names_in(tree: syntax.Syntax) -> list[Symbol]:
    """The names in it that are not those of values."""
    names = (node.name for node in syntax.walk(tree) if isinstance(node, syntax.Name))
    return [Symbol(name) for name in names if name not in REPORTED_BY]


@dataclass
class Lookup:
    """Asks each question of a problem once. `options` are the `at`, `alpha` and `target` that some questions need."""

    problem: Problem
    options: Mapping[str, Any] = field(default_factory=dict)
    _answers: dict[tuple[str, Any], Answer] = field(default_factory=dict)

    def answer(self, question: Question, at: tuple[Expr, ...] = ()) -> Answer:
        if (question.command, at) not in self._answers:
            options = {**self.options, "at": at} if at else self.options
            self._answers[question.command, at] = ask(question, self.problem, **options)
        return self._answers[question.command, at]

    def value(self, tree: syntax.Syntax) -> Value:
        """It exists where all the values named in it do."""
        conditions: list[Condition] = [()]

        def resolve(node: syntax.Syntax) -> Expr | None:
            found = self._named(node, resolve)
            if found is None:
                return self._symbol(node) if isinstance(node, syntax.Name) else None
            if found.conditions:
                conditions[:] = [tuple(dict.fromkeys(own + more)) for own in conditions for more in found.conditions]
            return found.expression

        expression = to_expression(tree, resolve)
        return Value(expression, tuple(filter(None, conditions)))

    def _symbol(self, node: syntax.Name) -> Expr | None:
        symbol = self.problem.statement.symbol(node.name)
        return self.problem.parameters.get(symbol, symbol if symbol in self.problem.symbols else None)

    def _named(self, node: syntax.Syntax, resolve: Any) -> Value | None:
        if not isinstance(node, syntax.Name | syntax.Call | syntax.Indexed):
            return None
        if node.name not in REPORTED_BY:
            if isinstance(node, syntax.Indexed):
                raise unknown_name(node)
            return None
        indices = tuple(self._index(index, resolve) for index in getattr(node, "indices", ()))
        at = tuple(to_expression(argument, resolve) for argument in getattr(node, "arguments", ()))
        values = {
            entry.name: entry.value
            for entry in self.answer(REPORTED_BY[node.name], at).entries
            if entry.value is not None
        }
        name = indexed_name(node.name, indices)
        if name not in values:
            kindred = [known for known in values if known.partition("[")[0] == node.name]
            raise node.place.error(f"this problem has no {name}" + f"; it has {', '.join(kindred[:6])}" * bool(kindred))
        return values[name]

    def _index(self, tree: syntax.Syntax, resolve: Any) -> int:
        """A number from 1, or the name of a class."""
        if tree.place.text.strip("'\"") in self.problem.actions and not isinstance(tree, syntax.Number):
            return self.problem.actions.index(tree.place.text.strip("'\"")) + 1
        index = to_expression(tree, resolve)
        if not index.is_Integer:
            raise tree.place.error("an index is a whole number from 1, or the name of a class")
        return int(index.p)


def unknown_name(node: syntax.Name | syntax.Indexed) -> Exception:
    nearest = get_close_matches(node.name.lower(), REPORTED_BY, 1)
    advice = f"; did you mean {nearest[0]}?" if nearest else ""
    return node.place.error(f"'{node.name}' is neither a value nor a symbol of this problem{advice}")
