"""Which names in an expression are values that the questions report, such as `error`, and what those depend on.

All of it is read from the catalogue, the table of questions (commands) and their values. `decide`, the decision at an
observation, is the one name that is not a number, and so has no row there. A tree is a parsed expression.
"""

from difflib import get_close_matches

from sympy import Expr, Symbol

from exactbayes.catalogue import REPORTED, REPORTED_BY
from exactbayes.errors import ExactBayesError, InputError
from exactbayes.parsing import syntax
from exactbayes.parsing.reading import parse_list
from exactbayes.questions.sweeps import is_range


def uses_priors(name: str) -> bool:
    """Whether the value of this name depends on the priors."""
    return REPORTED[name].uses_priors and REPORTED_BY[name].uses_priors


def depends_on_observation(name: str) -> bool:
    """Whether the name is that of a function of the observation, as `posterior` and `decide` are."""
    return name == "decide" or (name in REPORTED and REPORTED[name].depends_on_observation)


def takes_observation(name: str) -> bool:
    """Whether brackets after the name hold an observation, as in `posterior[1](7)`, rather than a factor.

    That is so if the value depends on the observation, or if its question takes one, as that of `prior` does.
    """
    return depends_on_observation(name) or (name in REPORTED_BY and "at" in REPORTED_BY[name].options)


def needs_observation(name: str) -> bool:
    """Whether the value can be computed only when some observation is given.

    `ratio_threshold` is such a value, since only the question `posterior` reports it. `prior` is not, since it can be
    read from the problem.
    """
    return takes_observation(name) and not (name in REPORTED and REPORTED[name].from_problem)


def is_at_implicit_observation(node: syntax.Syntax) -> bool:
    """Whether the node depends on the observation and does not say which, as `posterior[1]` does not."""
    return depends_on_observation(node.head) and not node.call_arguments


def is_boundary_name(name: str) -> bool:
    """Whether the name is that of a boundary point, such as `np_boundary`."""
    return name in REPORTED and REPORTED[name].is_boundary


def values_in(tree: syntax.Syntax) -> list[syntax.Named]:
    """The nodes that name values, from left to right."""
    return [node for node in syntax.walk(tree) if isinstance(node, syntax.Named) and node.name in REPORTED]


def names_in(tree: syntax.Syntax) -> list[Symbol]:
    """The plain names that are not those of values, as symbols."""
    names = (node.name for node in syntax.walk(tree) if isinstance(node, syntax.Name))
    return [Symbol(name) for name in names if name not in REPORTED]


def names_in_option(option: object) -> list[Symbol]:
    """The symbols in an option's value, such as the r of `--at r`, or in a list of such values."""
    if isinstance(option, list | tuple):
        return [name for item in option for name in names_in_option(item)]
    if isinstance(option, Expr):
        return [symbol for symbol in option.free_symbols if isinstance(symbol, Symbol)]
    return [name for tree in trees_in_option(option) for name in names_in(tree)]


def trees_in_option(option: object) -> tuple[syntax.Syntax, ...]:
    """The parsed expressions in an option's text. Empty for a range, for anything but text, or if it does not parse."""
    if not isinstance(option, str) or is_range(option):
        return ()
    try:
        return parse_list(option)
    except ExactBayesError:  # it may be the name of an outcome or of a class
        return ()


def unknown_name(node: syntax.Syntax, name: str) -> InputError:
    """The refusal of a name that means nothing, with the nearest name of a value."""
    nearest = get_close_matches(name.lower(), REPORTED, 1)
    advice = f"did you mean {nearest[0]}?" if nearest else "give it a value with --set, or observe it with --at"
    return node.span.error(f"'{name}' is neither a value nor a symbol of this problem; {advice}")
