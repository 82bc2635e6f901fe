"""Exceptions for what cannot be computed, where a caller must tell one reason from the others."""

from exactbayes.errors import CannotTell


class NoExactRule(CannotTell):
    """No method finds the best rule. The message gives the reason, and then the questions that need no rule."""

    def __init__(self, reason: str, still_working: str) -> None:
        super().__init__(reason, still_working)
        self.reason, self.still_working = reason, still_working

    def __str__(self) -> str:
        return f"{self.reason}; {self.still_working}"
