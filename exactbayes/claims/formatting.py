"""A claim written out as it was read: nothing is worked out, and every grouping is plain to see."""

from sympy import S, Symbol

from exactbayes.parsing import syntax
from exactbayes.questions.naming import REPORTED_BY
from exactbayes.symbolic.rationals import integer_text
from exactbayes.typesetting.blocks import RELATIONS, Math, formula
from exactbayes.typesetting.escaping import latex_text

# The LaTeX of a function, with a place for each argument.
_FUNCTIONS = {
    "sqrt": r"\sqrt{{{}}}",
    "abs": r"\left|{}\right|",
    "floor": r"\left\lfloor {}\right\rfloor",
    "ceiling": r"\left\lceil {}\right\rceil",
    "binomial": r"\binom{{{}}}{{{}}}",
}
_FUNCTION_NAMES = {
    "Phi": r"\Phi",
    "Q": "Q",
    "Phi^-1": r"\Phi^{-1}",
    "Q^-1": "Q^{-1}",
    "atan": r"\arctan",
    "log": r"\ln",
}


def spelt(node: syntax.Syntax) -> Math:
    match node:
        case syntax.Number():
            return _number(node)
        case syntax.Name(name=name):
            return _name(name)
        case syntax.Quoted(text=text):
            return Math(f"'{text}'", rf"\text{{{latex_text(text)}}}")
        case syntax.Indexed():
            head = _run(_name(node.name), "[", _listed(node.indices), "]")
            return _run(head, _bracketed(_listed(node.arguments))) if node.arguments else head
        case syntax.Call():
            return _call(node)
        case syntax.Addition(terms=(first, *others)):
            return _run(spelt(first), *map(_signed_term, others))
        case syntax.Negation(operand=operand):
            return _run("-", _factor(operand))
        case syntax.Product() | syntax.Reciprocal():
            return _quotient(node.factors if isinstance(node, syntax.Product) else (node,))
        case syntax.Power():
            return _power(node)
        case syntax.ListOf(items=items) | syntax.TupleOf(items=items):
            return _bracketed(_listed(items))
        case syntax.Comparison(operands=(first, *others)):
            signs = (Math(f" {sign} ", f" {RELATIONS[sign].latex} ") for sign in node.operators)
            return _run(spelt(first), *(_run(sign, spelt(side)) for sign, side in zip(signs, others, strict=True)))
        case syntax.Logical(operator=word):
            return _joined([spelt(part) for part in node.operands], Math(f" {word} ", rf"\text{{ {word} }}"))
    raise node.place.error("a number or a formula is expected here")


def _number(node: syntax.Number) -> Math:
    """With just the digits that were printed."""
    figures, sign = integer_text(abs(node.mantissa)), "-" * (node.mantissa < 0)
    places = -node.exponent - 2 * (node.form == "percentage")
    if node.form == "scientific" or not 0 <= places <= len(node.place.text):
        digits, exponent = (
            f"{sign}{figures[0]}.{figures[1:]}".rstrip("."),
            integer_text(node.exponent + len(figures) - 1),
        )
        return Math(f"{digits}e{exponent}", rf"{digits} \times 10^{{{exponent}}}")
    figures = figures.rjust(places + 1, "0")
    digits = sign + (f"{figures[:-places]}.{figures[-places:]}" if places else figures)
    return Math(f"{digits}%", rf"{digits}\%") if node.form == "percentage" else Math(digits, digits)


def _power(node: syntax.Power) -> Math:
    """With the brackets that keep n^-3/2 and ln(a)^2 to one reading."""
    base, exponent = _atom(node.base), spelt(node.exponent)
    if isinstance(node.base, syntax.Call) and node.base.name.startswith(("ln", "log", "exp")):
        base = Math(base.text, _bracketed(base).latex)
    return Math(f"{base.text}^{_atom(node.exponent).text}", f"{{{base.latex}}}^{{{exponent.latex}}}")


def _name(name: str) -> Math:
    if name in (*REPORTED_BY, "decide", "True"):
        return Math(name, _upright(name))
    return Math(name, formula(S.Infinity if name in ("oo", "inf") else Symbol(name)).latex)


def _upright(name: str) -> str:
    return r"\mathrm{" + name.replace("_", r"\_") + "}"


def _call(node: syntax.Call) -> Math:
    arguments = _listed(node.arguments)
    text, each = f"{node.name}({arguments.text})", [spelt(argument).latex for argument in node.arguments]
    if node.name == "abs" and "|" not in text:
        text = f"|{arguments.text}|"
    match node.name, node.arguments:
        case "Sum" | "Integral", (body, syntax.TupleOf(items=(_, _, _) as parts)):
            variable, low, high = (spelt(part).latex for part in parts)
            if node.name == "Sum":
                return Math(text, rf"\left(\sum_{{{variable} = {low}}}^{{{high}}} {_factor(body).latex}\right)")
            return Math(text, rf"\int_{{{low}}}^{{{high}}} {_factor(body).latex} \, d{variable}")
        case name, _ if name in _FUNCTIONS and _FUNCTIONS[name].count("{}") >= len(each):
            return Math(text, _FUNCTIONS[name].format(*each))
    is_named = node.name in _FUNCTION_NAMES and len(each) == 1
    return Math(text, (_FUNCTION_NAMES[node.name] if is_named else _upright(node.name)) + _bracketed(arguments).latex)


def _signed_term(term: syntax.Syntax) -> Math:
    written = _bracketed(spelt(term)) if isinstance(term, syntax.Addition) else spelt(term)
    if written.text.startswith("-") and written.latex.startswith("-"):
        return _run(" - ", Math(written.text[1:], written.latex[1:]))
    return _run(" + ", written)


def _quotient(factors: tuple[syntax.Syntax, ...]) -> Math:
    above = [factor for factor in factors if not isinstance(factor, syntax.Reciprocal)]
    below = [factor.operand for factor in factors if isinstance(factor, syntax.Reciprocal)]
    top = _product(above)
    if not below:
        return top
    bottom = _atom(below[0]) if len(below) == 1 and not isinstance(below[0], syntax.Power) else _product(below)
    upper, lower = (spelt(parts[0]) if len(parts) == 1 else _product(parts) for parts in (above, below))
    divisor = bottom.text if len(below) == 1 else f"({bottom.text})"
    return Math(f"{top.text}/{divisor}", rf"\frac{{{upper.latex}}}{{{lower.latex}}}")


def _product(factors: list[syntax.Syntax]) -> Math:
    return _joined([_factor(factor) for factor in factors] or [Math("1", "1")], Math("*", r" \cdot "))


def _factor(node: syntax.Syntax) -> Math:
    written = spelt(node)
    return _bracketed(written) if isinstance(node, syntax.Addition) or written.text.startswith("-") else written


def _atom(node: syntax.Syntax) -> Math:
    is_compound = isinstance(node, syntax.Product | syntax.Reciprocal | syntax.Power)
    return _bracketed(spelt(node)) if is_compound or getattr(node, "form", "") == "scientific" else _factor(node)


def _bracketed(inside: Math) -> Math:
    return Math(f"({inside.text})", rf"\left({inside.latex}\right)")


def _listed(nodes: tuple[syntax.Syntax, ...]) -> Math:
    return _joined([spelt(node) for node in nodes], Math(", ", ", "))


def _joined(parts: list[Math], between: Math) -> Math:
    return Math(between.text.join(part.text for part in parts), between.latex.join(part.latex for part in parts))


def _run(*parts: Math | str) -> Math:
    return _joined([Math(part, part) if isinstance(part, str) else part for part in parts], Math("", ""))
