"""Products without a sign that a reader could take in another way. They are refused, never guessed."""

from exactbayes.expressions.functions import BUILT_IN
from exactbayes.expressions.names import symbol_key
from exactbayes.expressions.syntax import Call, Name, Number, Power, Product, Reciprocal, Syntax

_NO_SYMBOLS = set(BUILT_IN) - {"gamma"}  # before a power and a bracket, as in Phi^2(x)


def check_unsigned_product(factors: list[Syntax], right: Syntax) -> None:
    """Raise an InputError unless `right` can only be one more factor."""
    left = factors[-1].operand if isinstance(factors[-1], Reciprocal) else factors[-1]
    touches, is_bracketed = left.place.touches(right.place), left.place.text.endswith((")", "}"))
    first, second = left.place.text[:50], right.place.text[:50]
    match left, right:
        case Number(), Number() if not is_bracketed and second[0] not in "({\\":
            raise right.place.error("a comma or an operator is missing before this number")
        case Name(), Number() if touches and not is_bracketed and second[0] not in "({\\":
            raise right.place.error("an operator is missing before this number")
        case Number(form="whole"), Product(factors=(Number(), Reciprocal(operand=Number()))) if "frac" in second[:6]:
            raise right.place.error(f"{first}{second} is read in two ways; write + or \\cdot between the two")
        case Power(base=Name(name=name)), _ if symbol_key(name) in _NO_SYMBOLS and second.startswith(("(", "\\left(")):
            raise left.place.error(f"{first} is no function; for a power write {name}(x)^2, and for a product write *")
        case Call(name=name, arguments=(argument,)), _ if argument.place.end == left.place.end:  # as in ln 2 x
            is_repeated = isinstance(right, Call) and right.name == name
            if not is_repeated and (touches or name != "sqrt"):
                raise right.place.error(f"{name} may or may not apply to {second}; put its argument in brackets")
    if touches and left is not factors[-1] and not (is_bracketed and isinstance(right, Call)):
        top = factors[0].place.through(factors[-2].place).text[-50:]
        readings = f"({top}/{first})*{second} or {top}/({first}*{second})"
        raise right.place.error(f"{top}/{first}{second} is read in two ways; write {readings}")
