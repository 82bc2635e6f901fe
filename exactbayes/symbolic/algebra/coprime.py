"""A coprime base: it tells whether a product of powers is 1 without forming the powers or factoring large numbers."""

from flint import fmpz

_FACTORED_BITS = 50


def _removed(number: fmpz, factor: fmpz) -> tuple[fmpz, int]:
    """The number without any power of the factor, and the exponent of that power."""
    if number % factor:
        return number, 0
    rest, squares = _removed(number, factor * factor)
    return (rest, 2 * squares) if rest % factor else (rest // factor, 2 * squares + 1)


class CoprimeBase:
    """Pairwise coprime integers above 1. `splits` counts the times that exponents given earlier went out of date."""

    def __init__(self) -> None:
        self.members: list[fmpz] = []
        self.splits = 0

    def exponents(self, number: int) -> list[tuple[int, int]]:
        """The positive number as powers of members, which are added and split as needed."""
        self._include(fmpz(number))
        counts = ((int(member), _removed(fmpz(number), member)[1]) for member in self.members)
        return [(member, count) for member, count in counts if count]

    def _include(self, number: fmpz) -> None:
        pending = [number]
        while pending:
            number = pending.pop()
            for member in self.members:
                number = _removed(number, member)[0]
            shared = next((member for member in self.members if member.gcd(number) > 1), None)
            if shared is not None:
                self.members.remove(shared)
                self.splits += 1
                pending += [shared, number, shared.gcd(number)]  # the last is taken first, and divides the others
            elif number.bit_length() <= _FACTORED_BITS:
                self.members += [prime for prime, _ in number.factor()]
            else:
                self.members.append(number)
