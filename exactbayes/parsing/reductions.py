"""One function for each rule of the grammar: from the rule's tokens and subtrees to its node."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from flint import fmpz

from exactbayes.parsing.ambiguity import check_quotient, check_raised, check_times, check_unsigned_product
from exactbayes.parsing.scientific import scientific_number
from exactbayes.parsing.stored import doubt
from exactbayes.parsing.syntax import (
    Addition,
    Call,
    Comparison,
    Indexed,
    ListOf,
    Logical,
    MappingOf,
    Name,
    Negation,
    Number,
    Power,
    Product,
    Quoted,
    Reciprocal,
    Syntax,
    TextSpan,
    TupleOf,
)
from exactbayes.parsing.tokens import Token

Parts = Sequence[Any]
Item = Syntax | tuple[Syntax, Token, Syntax]  # the second is `key: value`

_FENCES = {"|": "abs", "⌊": "floor", "⌈": "ceiling"}


def _span(parts: Parts) -> TextSpan:
    span: TextSpan = parts[0].span.through(parts[-1].span)
    return span


def number(parts: Parts) -> Number:
    span, text = parts[0].span, parts[0].text.replace("_", "")
    figures, _, scale = text.split()[0].rstrip("\\,%").lower().partition("e")
    whole, point, decimals = figures.partition(".")
    # Python's int refuses text of more than 4300 digits.
    mantissa, exponent = int(fmpz(whole + decimals)), int(fmpz(scale.lstrip("+") or "0")) - len(decimals)
    if text.endswith("%"):
        return Number(span, mantissa, exponent - 2, "percentage")
    return Number(span, mantissa, exponent, "scientific" if scale else "decimal" if point else "whole")


def name(parts: Parts) -> Syntax:
    return Name(parts[0].span, parts[0].text)


def quoted(parts: Parts) -> Syntax:
    return Quoted(parts[0].span, parts[0].text[1:-1])


def either(parts: Parts) -> Syntax:
    return Logical(_span(parts), "or", tuple(parts))


def both(parts: Parts) -> Syntax:
    return Logical(_span(parts), "and", tuple(parts))


def comparison(parts: Parts) -> Syntax:
    return Comparison(_span(parts), tuple(parts[::2]), tuple(token.text for token in parts[1::2]))


def addition(parts: Parts) -> Syntax:
    return Addition(_span(parts), (parts[0], *map(signed, zip(parts[1::2], parts[2::2], strict=True))))


def signed(parts: Parts) -> Syntax:
    operand: Syntax = parts[1]
    if parts[0].text == "+":  # +1 may be the name of a class
        return replace(operand, span=_span(parts)) if isinstance(operand, Number) else operand
    if isinstance(operand, Number) and operand.mantissa >= 0:
        return Number(_span(parts), -operand.mantissa, operand.exponent, operand.form)
    return Negation(_span(parts), operand)


def product(parts: Parts) -> Syntax:
    if printed := scientific_number(parts):
        return printed
    factors = [parts[0]]
    for before, part in pairwise(parts):
        if isinstance(part, Token):
            continue
        if not isinstance(before, Token):
            check_unsigned_product(factors, part)
        elif before.text == "×":
            check_times(factors[-1], part)
        elif before.text == "/":
            check_quotient(factors[-1], part)
            part = Reciprocal(_span([before, part]), part)
        factors.append(part)
    return Product(_span(parts), tuple(factors))


def power(parts: Parts) -> Syntax:
    raised = Power(_span(parts), *parts)
    check_raised(raised.base, raised)
    return raised


def prefixed(parts: Parts) -> Syntax:
    return Call(_span(parts), parts[0].text, (parts[1],))


def factorial(parts: Parts) -> Syntax:
    whole = Call(_span(parts), "factorial", (parts[0],))
    check_raised(parts[0], whole)
    return whole


def item(parts: Parts) -> Item:
    return parts[0], parts[1], parts[2]


def items(parts: Parts) -> Parts:
    return parts


def _unkeyed(entries: Sequence[Item]) -> tuple[Syntax, ...]:
    for entry in entries:
        if isinstance(entry, tuple):
            raise entry[1].span.error("':' belongs in a table, such as {red: 0.2, blue: 0.8}")
    return tuple(entry for entry in entries if isinstance(entry, Syntax))


def group(parts: Parts) -> Syntax:
    span, bracket, entries = _span(parts), parts[0].text, parts[1]
    if bracket == "{" and all(isinstance(entry, tuple) for entry in entries):
        return MappingOf(span, tuple((key, value) for key, _, value in entries))
    contents = _unkeyed(entries)
    if bracket in _FENCES:
        return Call(span, _FENCES[bracket], contents)
    if bracket == "[":
        return ListOf(span, contents)
    return TupleOf(span, contents) if len(contents) > 1 else replace(contents[0], span=span, is_grouped=True)


def call(parts: Parts) -> Syntax:
    arguments: list[Syntax] = []
    keywords: dict[str, Syntax] = {}
    for entry in _unkeyed(parts[2]):
        match entry:
            case Comparison(operands=(Name(name=keyword), value), operators=("=",)):
                if keyword in keywords:
                    raise entry.span.error(f"{keyword} is given twice")
                keywords[keyword] = value
            case _ if keywords:
                raise entry.span.error("a value without a name cannot follow one with a name")
            case _:
                arguments.append(entry)
    return Call(_span(parts), parts[0].text, tuple(arguments), tuple(keywords.items()))


def indexed(parts: Parts) -> Syntax:
    return Indexed(_span(parts), parts[0].text, _unkeyed(parts[2]), _unkeyed(parts[5]) if len(parts) > 4 else ())


def fraction(parts: Parts) -> Syntax:
    command, top, bottom = parts
    if isinstance(bottom, Number) and bottom.span.text[0].isdigit() and len(bottom.span.text) > 1:
        raise bottom.span.error("put this number in braces, since LaTeX takes only its first digit")
    if command.text == "binomial":
        return Call(_span(parts), "binomial", (top, bottom))
    return Product(_span(parts), (top, Reciprocal(bottom.span, bottom)))


def root(parts: Parts) -> Syntax:
    return Power(_span(parts), parts[2], Reciprocal(parts[1].span, parts[1]))


def incomplete_beta(parts: Parts) -> Syntax:
    return Call(_span(parts), parts[0].text, (*_unkeyed(parts[3]), Number(parts[0].span, 0), parts[1]))


def summation(parts: Parts) -> Syntax:
    command, start, high, term = parts
    if not (isinstance(start, Comparison) and start.operators == ("=",)):
        raise start.span.error(r"a sum is written \sum_{r=0}^{n}")
    return Call(_span(parts), command.text, (term, TupleOf(start.span, (*start.operands, high))))


def integral(parts: Parts) -> Syntax:
    command, low, high, body, variable = parts
    if isinstance(high, Number) and high.span.text.isdecimal() and high.mantissa > 9 and high.span.touches(body.span):
        doubt(high.span, f"^{high.span.text}", f"^{{{high.span.text}}}", f"^{high.span.text[0]} {high.span.text[1:]}")
    return Call(_span(parts), command.text, (body, TupleOf(variable.span, (name([variable]), low, high))))
