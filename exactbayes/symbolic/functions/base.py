"""`Function`, the base class of exp, Φ, Γ and the rest: the list of the rules that a function may state about itself.

The rest of the project asks for these rules. By name it knows only exp, ln, powers, |t|, min and max, and has some
shortcuts for Φ and the factorials. A rule that is not stated means "unknown", and whatever needs it refuses.

Below, f is the function and t its first argument. A node is f(t) held unevaluated in a SymPy expression. A ball is an
interval that is proved to hold a value, and to enclose a value is to compute such a ball. `Signs` is a subset of {-1,
0, 1}.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import Any, ClassVar, NamedTuple

import sympy
from flint import acb, arb
from sympy import Expr, S

from exactbayes.caching import cached_property
from exactbayes.symbolic.conditions import Condition
from exactbayes.symbolic.functions.registry import LATEX_COMMANDS, Constructor, typed_as
from exactbayes.symbolic.nodes import INFINITIES, BallOf, nodes_in
from exactbayes.symbolic.printing.written import Layout, Written
from exactbayes.symbolic.signs.sign_sets import ANY, NONNEGATIVE, POSITIVE, Signs

Rewrite = Callable[[Expr], Expr]  # brings an expression into the algebra's normal form
RationalOf = Callable[[Expr], Expr | None]  # the rational that an expression cancels to, if it does

FUNCTION_CLASSES: list[type["Function"]] = []  # all that have a constructor


class Parity(Enum):
    """How f(-t) follows from f(t)."""

    EVEN = auto()  # f(-t) = f(t)
    ODD = auto()  # f(-t) - f(0) = -(f(t) - f(0)), so Φ is odd about 1/2


class ValueRange(NamedTuple):
    """Finite bounds on all values: low < f < high, or low <= f <= high if the ends are attained."""

    low: Expr
    high: Expr
    is_attained: bool = False


class AsymptoticSeries(NamedTuple):
    """f(t) = limit + weight exp(-decay t²) (1/|t| + a₁/|t|³ + a₂/|t|⁵ + ...), for all t of one sign.

    a₀ is 1, and aₖ₊₁ = aₖ ratio(k). The series need not converge: wherever it is cut off, the error lies between 0 and
    the first term left out.
    """

    limit: Expr
    weight: Expr
    decay: Expr
    ratio: Callable[[int], Expr]


class Function(Written):
    """A function of its arguments' values. `F(t)` is the bare node, and `F.of(t)` is checked and simplified.

    One that users can type gives `name`, `of` and `apply`; having `of` registers it. Every other rule is optional.
    """

    # Names. `name` is SymPy's name for the function; users may type it, `text_name` and the aliases.

    aliases: ClassVar[tuple[str, ...]] = ()
    latex_commands: ClassVar[tuple[str, ...]] = ()  # that are read as this function, without the backslash
    starts_new_factor: ClassVar[bool] = True  # 1/(a) f(t) is read as f(t)/a; if False, it is refused as ambiguous
    layout = Layout()

    # Construction

    of: ClassVar[Constructor]  # a static method, which checks the arguments and knows the special values

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "of" not in vars(cls):
            return
        FUNCTION_CLASSES.append(cls)
        for name in filter(None, (*cls.aliases, cls.text_name, cls.name)):
            typed_as(name, latex=cls.latex_name, starts_new_factor=cls.starts_new_factor)(cls.of)
        for command in cls.latex_commands:
            LATEX_COMMANDS[command] = command if command == cls.text_name else cls.name

    def rebuilt(self, *args: Expr) -> Expr:
        """The same function at other arguments, checked and simplified as `of` does it."""
        return type(self).of(*args)

    @property
    def argument(self) -> Expr:
        """t, the first argument."""
        return self.args[0]

    @cached_property
    def _symbols(self) -> frozenset[Expr]:
        """The free symbols, remembered, since SymPy walks the whole tree each time."""
        return frozenset().union(*(argument.free_symbols for argument in self.args))

    @property
    def free_symbols(self) -> set[Expr]:
        """The symbols in the arguments."""
        return set(self._symbols)

    # Values

    has_fixed_rest: ClassVar[bool] = False  # the arguments after the first are numbers, which `apply` encloses itself
    is_analytic: ClassVar[bool] = False  # at each real point inside its domain, and `apply` takes power series

    def apply(self, *balls: Any) -> Any:
        """A ball that holds f at real balls. Where f is analytic, complex balls and power series may be given too."""
        raise NotImplementedError

    def enclose(self, ball_of: BallOf) -> arb:
        """A ball that holds the value; `ball_of` encloses its parts."""
        ball: arb = self.apply(*map(ball_of, self.args))
        return ball

    def is_analytic_on(self, box: arb | acb) -> bool:
        """True only if `apply` is analytic in t on the whole box, and continues the real function there."""
        return False

    # Domain

    @property
    def is_domain_exact(self) -> bool:
        """Whether `domain` is necessary as well as sufficient, so that f has no value where it fails."""
        return False

    @property
    def has_scattered_gaps(self) -> bool:
        """Whether f has values outside `domain` too, where no relation describes them, as Γ has between its poles."""
        return False

    def domain(self) -> Condition | None:
        """Relations among the arguments under which f has a real value: () if it always has one, None if unknown."""
        return None

    @property
    def is_defined_everywhere(self) -> bool:
        """Whether f is known to have a value for all real arguments."""
        return self.domain() == ()

    @property
    def is_analytic_everywhere(self) -> bool:
        """Whether f has a value, and a power series, at every real argument."""
        return self.is_analytic and self.is_defined_everywhere

    def edges(self) -> tuple[Expr, ...]:
        """Formulas that are zero where f has a kink or a step, or loses its value. They guide a search, not a proof."""
        return ()

    # Range and sign. The inherited `evident_sign` belongs here too: the sign that f has whatever its arguments.

    value_range: ClassVar[ValueRange | None] = None
    is_whole_valued: ClassVar[bool] = False  # whatever the arguments
    keeps_whole_numbers: ClassVar[bool] = False  # its value is whole if its arguments are

    def signs_from_arguments(self) -> Signs:
        """The signs that f may have, given what can be proved of its arguments."""
        return ANY

    def same_sign_as(self) -> Expr | None:
        """A simpler expression that has the sign of f wherever f has a value, as t - 1 has that of ln t."""
        return None

    def inequalities(self) -> Iterator[tuple[Expr, Signs]]:
        """Inequalities that f obeys, for proofs of signs: pairs (a formula in f and its arguments, its possible signs).

        By default they state the `value_range`.
        """
        if self.value_range is None:
            return
        low, high, is_attained = self.value_range
        signs = NONNEGATIVE if is_attained else POSITIVE
        if high.has(S.Pi) or low.has(S.Pi):
            yield S.Pi, POSITIVE
        yield high - self, signs
        if low != 0 or not self.evident_sign():
            yield self - low, signs

    # Shape, for a function of one argument

    monotonicity: ClassVar[int] = 0  # 1 if f never falls on its domain, and -1 if it never rises
    parity: ClassVar[Parity | None] = None
    period: ClassVar[Expr | None] = None
    # For an f with infinitely many zeros: between consecutive multiples of this step, f is strictly monotone and not 0.
    monotone_step: ClassVar[Expr | None] = None
    # For a one-to-one function: a static method that gives the t with f(t) = value, for a value that f takes.
    inverse: ClassVar[Constructor | None] = None

    def solutions_in_period(self, value: Expr) -> tuple[Expr, ...] | None:
        """For a periodic f: some t with f(t) = value, such that every such t is one of them plus whole periods."""
        return None

    def partial_derivative(self, index: int) -> Expr | None:
        """The derivative with respect to the argument at this index, where f has a value."""
        return None

    # Behaviour at infinity, for a function of one argument. `side` is -1 or 1.

    limits: ClassVar[Mapping[int, Expr]] = {}  # by side: the limit as t goes to side * ∞, if there is one

    @property
    def levels_off(self) -> bool:
        """Whether f has a finite limit on some side, so that it is flat far out there, as exp and Φ are."""
        return any(limit not in INFINITIES for limit in self.limits.values())

    def asymptotic_series(self, side: int) -> AsymptoticSeries | None:
        """How f nears its limit as t goes to side * ∞."""
        return None

    def tail_form(self, side: int) -> Expr | None:
        """f, for t of this sign, as its limit on that side plus another function that is small there."""
        return None

    # Identities, by which the algebra reduces an expression to few independent parts

    reference_values: ClassVar[Mapping[Expr, Expr]] = {}  # known values {t: f(t)}, for `in_terms_of` and parity

    def in_simpler_functions(self, rewrite: Rewrite = lambda part: part) -> Expr | None:
        """The same value by more basic functions, each passed through `rewrite`: erf t is 2Φ(√2 t) - 1."""
        return None

    def in_terms_of(self, new: Expr, old: Expr, value: Expr, rational_of: RationalOf) -> Expr | None:
        """f(new) in terms of value = f(old), by an identity other than parity, such as Γ(t + 1) = t Γ(t); or None.

        `new` is t in the algebra's normal form. `rational_of` tells whether a formula such as new - old is a rational.
        """
        return None

    @staticmethod
    def identities_among(functions: Sequence["Function"]) -> dict[Expr, Expr]:
        """Replacements for some of the functions in one expression, which are useful only because others occur there.

        If sin t occurs, it helps to write sin 2t as 2 sin t cos t. No replacement may hold a function that is replaced.
        """
        return {}

    def product_as_sum(self, other: Expr) -> Expr | None:
        """f * other as a sum of single functions, as sin a sin b is (cos(a - b) - cos(a + b))/2."""
        return None

    def square(self) -> Expr | None:
        """f², where that can be written without f, as |t|² is t²."""
        return None

    def antilogarithm(self) -> Expr | None:
        """exp(f), where f is the logarithm of something."""
        return None

    # Conversion to SymPy's own function

    is_expanded_by_sympy: ClassVar[bool] = False  # SymPy works it out at rational arguments at once, however large

    def to_sympy(self, *args: Expr) -> Expr:
        """SymPy's function of the same name, at these arguments."""
        twin: Constructor = vars(sympy)[self.name]
        return twin(*args)


def identities_in(expression: Expr) -> dict[Expr, Expr]:
    """Equal replacements that relate the expression's functions to each other, as sin 2t = 2 sin t cos t does.

    They are gathered from `identities_among` of each kind of function in the expression.
    """
    functions = [node for node in nodes_in(expression) if isinstance(node, Function)]
    identities: dict[Expr, Expr] = {}
    for rule in {function.identities_among for function in functions}:
        identities |= rule(functions)
    return identities
