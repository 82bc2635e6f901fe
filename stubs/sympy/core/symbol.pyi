from typing import Self

from sympy import Atom

class Str(Atom):
    name: str
    def __new__(cls, name: str) -> Self: ...
