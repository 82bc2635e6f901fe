"""A coprime base: it tells whether a product of powers is 1 without forming the powers or factoring large numbers."""

from flint import fmpz

_FACTORED_BITS = 50  # a number of this size is split into its primes


def _divide_out(number: fmpz, factor: fmpz) -> tuple[fmpz, int]:
    """(m, k) with number = m factor^k and k as large as possible, by repeated squaring."""
    if number % factor:
        return number, 0
    rest, squares = _divide_out(number, factor * factor)
    if rest % factor:
        return rest, 2 * squares
    return rest // factor, 2 * squares + 1


class CoprimeBase:
    """Pairwise coprime integers above 1, such that each number given so far is a product of their powers.

    `splits` counts the times that a member was split, which puts the exponents given earlier out of date.
    """

    def __init__(self) -> None:
        self.members: list[fmpz] = []
        self.splits = 0

    def exponents(self, number: int) -> list[tuple[int, int]]:
        """The pairs (member, k) with number = Π member^k, for a positive number. The base grows as needed."""
        self._include(fmpz(number))
        powers = ((int(member), _divide_out(fmpz(number), member)[1]) for member in self.members)
        return [(member, exponent) for member, exponent in powers if exponent]

    def _include(self, number: fmpz) -> None:
        """Add members, and split those that share a factor with the number, until it is a product of their powers."""
        pending = [number]
        while pending:
            number = pending.pop()
            for member in self.members:
                number = _divide_out(number, member)[0]
            shared = next((member for member in self.members if member.gcd(number) > 1), None)
            if shared is not None:
                self.members.remove(shared)
                self.splits += 1
                pending += [shared, number, shared.gcd(number)]  # the last is taken first, and divides the others
            elif number.bit_length() <= _FACTORED_BITS:
                self.members += [prime for prime, _ in number.factor()]
            else:
                self.members.append(number)
