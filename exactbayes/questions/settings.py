"""Checks that a parameter or an option is not set in terms of a reported value such as `error`, or of a stray symbol.

In --set J=error, `error` would become a free symbol that only looks like the value.
"""

from collections.abc import Collection, Iterable, Mapping

from sympy import Expr, Symbol

from exactbayes.catalogue import REPORTED
from exactbayes.decisions.statement import Statement
from exactbayes.distributions.outcomes import labels_of
from exactbayes.errors import InputError
from exactbayes.parsing import syntax
from exactbayes.questions.value_names import trees_in_option, values_in


def check_no_values(settings: Mapping[str, Iterable[Expr]], statement: Statement) -> None:
    """Refuse a setting such as J=error, which uses the name of a reported value as a symbol.

    `settings` maps each parameter or option to the symbols in its value. The name is allowed if the problem has a
    symbol or a parameter that is called so.
    """
    declared = {*map(str, statement.symbols), *map(str, statement.parameters), *settings}
    for name, symbols in settings.items():
        for symbol in symbols:
            if symbol.name in REPORTED and symbol.name not in declared:
                raise InputError(
                    f"{name} cannot be given in terms of the value '{symbol}'; give it a number, "
                    f"or write {symbol} itself in a claim or a column"
                )


def check_options(options: Mapping[str, object], statement: Statement) -> None:
    """Refuse an option such as `--at error`, unless an outcome is called so."""
    for option in ("at", "alpha", "target"):
        names = [node.name for tree in trees_in_option(options.get(option)) for node in values_in(tree)]
        if names:
            labels = labels_of(statement.likelihoods)
            check_no_values({f"--{option}": [Symbol(name) for name in names if name not in labels]}, statement)


def check_parameter(node: syntax.Syntax, value: Expr, statement: Statement, known: Collection[Expr]) -> None:
    """Refuse a parameter that a claim or a table's column uses, if its `value` has symbols that are not `known`.

    `node` is the parameter's name where it was typed, which the message points to.
    """
    foreign = sorted((symbol for symbol in value.free_symbols if symbol not in known), key=str)
    if foreign:
        check_no_values({node.span.text: foreign}, statement)
        raise node.span.error(
            f"{node.span.text} is set in terms of '{foreign[0]}', which is no symbol of this problem; "
            "give it a value, or write the formula in its place"
        )
