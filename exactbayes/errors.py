"""The ways in which exactbayes declines to answer."""


class ExactBayesError(Exception):
    """The base of all refusals. The message is one line for the user."""


class InputError(ExactBayesError, ValueError):
    """The input is wrong. The message names the value and the remedy."""


class DomainError(InputError):
    """A function or a formula has no real value at these arguments, as ln(-1) and 1/0 have none."""


class CannotTell(ExactBayesError):
    """The input is sound, but no answer could be proved."""


class LimitError(CannotTell):
    """The work is past a stated limit. The message names the limit and the way round it."""


class NoClosedForm(CannotTell):
    """The answer has no formula that exactbayes can find."""


class InternalError(RuntimeError):
    """A fault of exactbayes itself, such as a result that breaks an invariant. No number is given.

    It is not a subclass of `ExactBayesError`, so that code which handles a refusal never hides a fault.
    """
