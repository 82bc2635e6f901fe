"""Products, powers and signs that books read in two ways. They are refused with both readings, never guessed.

In a problem file, each `doubt` has a fixed reading instead.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from exactbayes.parsing.functions import BUILT_IN
from exactbayes.parsing.names import symbol_key
from exactbayes.parsing.scientific import is_times_letter, power_of_ten, run_together_power_of_ten
from exactbayes.parsing.stored import doubt
from exactbayes.parsing.syntax import (
    Addition,
    Call,
    Name,
    Negation,
    Number,
    Power,
    Product,
    Reciprocal,
    Syntax,
    walk,
)
from exactbayes.parsing.tokens import Token

_NO_SYMBOLS = set(BUILT_IN) - {"gamma"}  # before a power and a bracket, as in Phi^2(x)
_LOGARITHMS = ("ln", "log", "log2", "log10")
_OFTEN_BARE = (*_LOGARITHMS, "exp")  # books print these without brackets too
# After a bracketed divisor these start a new factor. Roots, moduli and gammas are as often a part of the divisor.
_NEW_FACTORS = (*_OFTEN_BARE, "tan", "atan", "arctan", "erf", "erfc", "Phi", "Q", "Phi^-1", "Q^-1", "Sum", "Integral")


def check_tokens(tokens: Sequence[Token]) -> None:
    """Raise an InputError for a name that may be a call, as ln2, and for a != that may hold a factorial."""
    for token in tokens:
        if token.type == "NAME" and (found := re.fullmatch(r"(ln|sqrt)(\d+)", token.span.text)):
            doubt(token.span, found[0], "the name of a symbol", f"{found[1]}({found[2]})")
    has_factorials = any(token.type == "BANG" or token.text == "gamma" for token in tokens)
    for before, token in pairwise(tokens):
        is_joined = token.span.text == "!=" and before.span.touches(token.span)
        if is_joined and (has_factorials or token.span.next_character.isspace()):
            doubt(token.span, "!=", "≠ for unequal", "! = for a factorial")


def check_unsigned_product(factors: Sequence[Syntax], right: Syntax) -> None:
    """Raise an InputError unless `right` can only be one more factor."""
    left = _last_operand(factors[-1])
    touches = left.span.touches(right.span)
    first, second = _text(left), _text(right)
    is_bare_number = isinstance(right, Number) and not right.is_grouped
    if len(factors) > 1 and is_times_letter(left) and (is_bare_number or power_of_ten(right) is not None):
        doubt(left.span, f"{first} {second}", f"*{first}*{second} for the symbol", f"× {second} for times")
    match left, right:
        case Number(is_grouped=False), Number(is_grouped=False):
            raise right.span.error("a comma or an operator is missing before this number")
        case Name(is_grouped=False), Number(is_grouped=False) if touches and not first.endswith("}"):
            raise right.span.error("an operator is missing before this number")
        case Number(), _ if run_together_power_of_ten(right) is not None:
            doubt(right.span, second, f"*{second} for a feature", f"× {second[1:]} for times")
        case Number(form="whole"), Product(factors=(Number(), Reciprocal(operand=Number()))) if "frac" in second[:6]:
            raise right.span.two_ways(f"{first}{second}", f"{first} + {second}", rf"{first} \cdot {second}")
        case Power(base=Name(name=name)), _ if symbol_key(name) in _NO_SYMBOLS and second.startswith(("(", "\\left(")):
            raise left.span.error(f"{first} is no function; for a power write {name}(x)^2, and for a product write *")
        case Power(), _ if _exponent_may_go_on(left, right):
            doubt(
                right.span,
                _text(left, right),
                f"({first})*{second}",
                f"{_text(left.base)}^({_text(left.exponent, right)})",
            )
        case Call(name=name), Addition(is_grouped=True) if _is_logarithm_of_sum(left):
            whole = _text(left.arguments[0])
            doubt(right.span, _text(left, right), f"{name}({whole})*{second}", f"{name}(({whole})*{second})")
        case Call(name=name, arguments=(argument,)), _ if _is_bare_call(left):
            is_repeated = isinstance(right, Call) and right.name == name
            if not is_repeated and (touches or name != "sqrt"):
                readings = f"{name}({_text(argument)})*{second}", f"{name}({_text(argument, right)})"
                if not _is_negated(factors[-1]):  # not even a file may hold ln 2 x
                    raise right.span.two_ways(_text(left, right), *readings)
                doubt(right.span, _text(left, right), *readings)
    if isinstance(factors[-1], Reciprocal) and _divisor_may_go_on(factors, left, right):
        top = factors[0].span.through(factors[-2].span).text[-50:]
        readings = f"({top}/{first})*{second}", f"{top}/({first}*{second})"
        if touches and not (first.endswith((")", "}")) and isinstance(right, Call)):  # nor 1/2x
            raise right.span.two_ways(f"{top}/{_text(left, right)}", *readings)
        doubt(right.span, f"{top}/{_text(left, right)}", *readings)


def check_quotient(factor: Syntax, divisor: Syntax) -> None:
    """Raise an InputError if the slash may belong to the factor's argument or exponent, as in ln a/b and e^-x/2."""
    left, below = _last_operand(factor), _text(divisor)
    is_close = left.span.is_latex or not left.span.next_character.isspace()
    is_ratio = isinstance(left, Call) and any(_function_name(part) == "ln" for part in walk(divisor))
    match left:
        case Call(name=name, arguments=(argument,)) if _is_logarithm_of_sum(left) and not is_ratio:
            if _names(argument) & _names(divisor):  # as in the odds, \ln(1-p)/p
                above = _text(argument)
                doubt(divisor.span, _text(left, divisor), f"({name}({above}))/{below}", f"{name}(({above})/{below})")
        case Call(name=name, arguments=(argument,)) if _is_bare_call(left) and name != "sqrt" and is_close:
            if not (is_ratio and name in _LOGARITHMS) and not isinstance(argument, Product):  # that is a \frac
                above = _text(argument)
                doubt(divisor.span, _text(left, divisor), f"{name}({above})/{below}", f"{name}({above}/{below})")
        case Power(base=base, exponent=exponent) if _has_bare_exponent(left) and is_close:
            if _is_fractional_power(left, divisor) or _is_scaled_decay(left, divisor):
                doubt(
                    divisor.span,
                    _text(left, divisor),
                    f"({_text(left)})/{below}",
                    f"{_text(base)}^({_text(exponent)}/{below})",
                )


def check_times(factor: Syntax, right: Syntax) -> None:
    """Raise an InputError if the × of 1/3.17 × 10^-5 may be a part of the divisor."""
    match factor:
        case Reciprocal(operand=Number(form="decimal", is_grouped=False) as number) if power_of_ten(right) is not None:
            written = _text(number, right)
            doubt(right.span, f"/{written}", f"/{_text(number)}*{_text(right)}", f"/({written})")


def check_raised(operand: Syntax, whole: Syntax) -> None:
    r"""Raise an InputError if the power or factorial of \ln(a/b)^2 may be that of the argument."""
    match operand:
        case Call(name=name, arguments=(argument,), is_grouped=False) if operand.span.is_latex and name in _OFTEN_BARE:
            inside, mark = _text(argument), whole.span.text[len(operand.span.text) :].strip()[:50]
            doubt(whole.span, _text(whole), f"({name}({inside})){mark}", f"{name}(({inside}){mark})")


def _divisor_may_go_on(factors: Sequence[Syntax], divisor: Syntax, right: Syntax) -> bool:
    """In plain text a space ends a divisor. In LaTeX a space means nothing."""
    if not (divisor.span.is_latex or divisor.span.touches(right.span)) or _is_distribution(right):
        return False
    function = _function_name(right)
    if function not in _NEW_FACTORS or not divisor.span.text.endswith((")", "}")):
        return True
    # In p exp(a)/(1 - p) exp(b) the two sides of the slash have one shape.
    return any(_function_name(_last_operand(factor)) == function for factor in factors)


def _exponent_may_go_on(power: Power, right: Syntax) -> bool:
    """In x^2y and p^r(1-p) it cannot. In e^-2x, e^2x and 2^2n it may."""
    if not _has_bare_exponent(power):
        return False
    touches, is_exponential = power.span.touches(right.span), _function_name(power) == "exp"
    if _is_negative(power.exponent):
        if is_exponential and _function_name(right) == "exp":
            return False
        lacks_x = is_exponential and "x" not in _names(power) and _is_power_of_x(right)
        return touches or power.span.is_latex or lacks_x
    if power.span.is_latex or not touches or right.is_grouped:  # LaTeX itself raises only one character
        return False
    return is_exponential or (isinstance(power.base, Number) and isinstance(power.exponent, Number))


def _is_fractional_power(power: Power, divisor: Syntax) -> bool:
    """As n^1/2 and n^-3/2 may be, but not x^3/2 or 10^-3/2."""
    match power.exponent:
        case Number(form="whole", mantissa=1):
            return True
        case Number(form="whole", mantissa=numerator) if numerator < 0 and isinstance(divisor, Number):
            return numerator == -1 or not isinstance(power.base, Number)
    return False


def _is_scaled_decay(power: Power, divisor: Syntax) -> bool:
    """As e^-x/2 may be, but not e^-x/(1 + e^-x)."""
    is_decay = _function_name(power) == "exp" and _is_negative(power.exponent)
    return is_decay and not any(_function_name(part) == "exp" for part in walk(divisor))


def _has_bare_exponent(power: Power) -> bool:
    is_root = isinstance(power.exponent, Reciprocal)
    return not (power.is_grouped or power.exponent.is_grouped or is_root)


def _is_bare_call(call: Call) -> bool:
    """As in ln 2."""
    return call.arguments[0].span.end == call.span.end and not call.is_grouped


def _is_logarithm_of_sum(call: Call) -> bool:
    """In LaTeX, where the brackets that a sum needs anyway need not end the argument."""
    is_open = call.span.is_latex and not call.is_grouped and not call.span.text.endswith("}")
    return is_open and call.name in _LOGARITHMS and isinstance(call.arguments[0], Addition)


def _is_negative(node: Syntax) -> bool:
    return isinstance(node, Negation) or (isinstance(node, Number) and node.mantissa < 0)


def _is_negated(factor: Syntax) -> bool:
    return isinstance(factor.operand if isinstance(factor, Reciprocal) else factor, Negation)


def _is_distribution(node: Syntax) -> bool:
    """Apart from those of functions, only the names of families start with a capital."""
    return isinstance(node, Call) and node.name[0].isupper() and node.name not in BUILT_IN


def _names(node: Syntax) -> set[str]:
    return {symbol_key(part.name) for part in walk(node) if isinstance(part, Name)}


def _is_power_of_x(node: Syntax) -> bool:
    base = node.base if isinstance(node, Power) else node
    return isinstance(base, Name) and base.name == "x"


def _function_name(node: Syntax) -> str | None:
    match node:
        case Power(base=Name(name="e")):
            return "exp"
        case Call(name=name):
            return "ln" if name in _LOGARITHMS else name
    return None


def _last_operand(factor: Syntax) -> Syntax:
    """The factor without the slash or the minus sign before it."""
    while isinstance(factor, Reciprocal | Negation) and not factor.is_grouped:
        factor = factor.operand
    return factor


def _text(first: Syntax, last: Syntax | None = None) -> str:
    return first.span.through((last or first).span).text[:50]
