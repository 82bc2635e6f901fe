"""Reading a sheet from the top at one point of its symbols, as a person would.

A name means what the last equation for it says, among the steps whose case holds; never what the product had in mind.
"""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

import mpmath
from mpmath import inf, mpf
from sympy import Basic, Expr, Rational, Symbol

from exactbayes.derivations.bayes_notation import Likelihood
from exactbayes.parsing.numbers import as_expression
from exactbayes.symbolic.printing.notation import Named
from exactbayes.symbolic.substitution import substitute
from exactbayes.typesetting.text import plain
from tests.derivations.checking import TOLERANCE, Evaluator, NoValue, check_step, equations, is_in_domain

_NEEDS_DEFINING = re.compile(r"([xrtk](\*|[₀-₉]+|_\(.*\))|k|[γη]'*|ε'*[₀-₉]+|P\(R.*|g'*[₀-₉]+\(x\))")
_REGION = re.compile(r"R('*)([₀-₉]+)")
_DIGITS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")


def is_close(left, right):
    return left == right or abs(left - right) <= TOLERANCE * max(abs(left), abs(right)) + 1e-12


def _rational(number):
    return Rational(mpmath.nstr(number, mpmath.mp.dps)) if number != int(number) else Rational(int(number))


def _holds_likelihood(meaning):
    """Then its name depends on the observation, and the densities give its value."""
    inner = (name.meaning for name in meaning.atoms(Named) if name.meaning is not None)
    return meaning.has(Likelihood) or any(map(_holds_likelihood, inner))


@dataclass(frozen=True)
class Reader(Evaluator):
    """`names` maps each spelling to its number or, for a function of the observation, to its formula."""

    names: dict = field(default_factory=dict)

    def _named(self, name):
        if name.text not in self.names:
            assert not _NEEDS_DEFINING.fullmatch(name.text), f"{name.text} has no definition in this case"
            return super()._named(name)
        defined = self.names[name.text]
        if not isinstance(defined, Basic):
            return defined
        found = self(defined)
        assert name.meaning is None or is_close(found, self(name.meaning)), f"{name.text} is not {defined}"
        return found

    def _integral(self, node):
        return self._once(node, super()._integral)

    def _sum(self, node):
        return self._once(node, super()._sum)

    def _root(self, node):
        return super()._root(self._in_numbers(node))

    def opaque(self, node):
        return super().opaque(self._in_numbers(node))

    def _once(self, node, evaluate):
        if node not in self.known:
            self.known[node] = evaluate(node)
        return self.known[node]

    def _in_numbers(self, node):
        if not node.free_symbols <= self.values.keys():
            raise NoValue
        node = node.xreplace({name: _rational(self(name)) for name in node.atoms(Named)})
        return substitute(node, {symbol: _rational(self.values[symbol]) for symbol in node.free_symbols})

    def applies(self, step):
        """Whether the step's case holds, whatever it says of the observation."""
        case = [relation for relation in step.given if relation.free_symbols <= self.values.keys()]
        with suppress(NoValue, ZeroDivisionError, TypeError):  # a logarithm may be complex outside the case
            return all(map(self.holds, case))
        return False

    def define(self, equation):
        name = getattr(equation.left, "expression", None)
        if not isinstance(name, Named) or equation.links[0].relation not in "=≈":
            return
        if not is_in_domain(equation, self):
            return
        exact = (link.side.expression for link in equation.links if link.relation == "=")
        sides = [side for side in exact if isinstance(side, Expr)]
        if re.fullmatch(r"[gq].*\(x\)", name.text) and sides:
            self.names[name.text] = sides[-1]
        if name.meaning is None or _holds_likelihood(name.meaning):
            return
        for side in (*sides, name.meaning):  # where only digits are printed, they are checked against the meaning
            with suppress(NoValue):
                self.names[name.text] = found = self(side)
                assert is_close(found, self(name.meaning)), f"{name.text} is not {side}"
                return

    def number(self, text):
        """The end of a region, from its printed text."""
        if text.lstrip("-") == "oo":
            return -inf if text.startswith("-") else inf
        for name in re.findall(r"[xrtk](?:\*(?![\w(])|[₀-₉]+)|\bk\b", text):
            assert name in self.names, f"{name} has no definition in this case"
            text = text.replace(name, f"({_rational(self.names[name])})")
        return self(as_expression(text))

    def region(self, equation):
        """The mark, the action and the (low, high) parts of a printed region, or None for another equation."""
        if not (found := _REGION.fullmatch(plain(equation.left))):
            return None
        parts = []
        for part in equation.links[0].side.text.split(" ∪ "):
            members = part[1:-1].split(", ")
            if part.startswith("("):
                parts.append(tuple(map(self.number, members)))
            elif "…" in members:
                parts.append((self.number(members[0]), inf if members[-1] == "…" else self.number(members[-1])))
            elif part != "∅":
                parts += [(self.number(member),) * 2 for member in members]
        return found[1], int(found[2].translate(_DIGITS)) - 1, parts


def read(derivation, reader, points):
    """Check each step whose case holds, and yield its section's title, itself, and its count of checks."""
    for section in derivation.sections:
        for step in filter(reader.applies, section.steps):
            for equation in equations(step):
                reader.define(equation)
            yield section.title, step, sum(check_step(step, reader, points))


def at_symbols(densities, edges=(), **values):
    return replace(Reader(densities, edges), values={Symbol(name): mpf(value) for name, value in values.items()})
