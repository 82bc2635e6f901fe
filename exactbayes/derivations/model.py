"""The first section: the classes, their priors and their likelihoods."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, cast

from sympy import Expr, S, Symbol

from exactbayes.decisions.displays import MOST_ROWS, abridged, assumed, class_table, likelihood_column, numbers
from exactbayes.decisions.partition import are_normals
from exactbayes.derivations.densities import density_on, within
from exactbayes.derivations.parameters import normal_parameters, row_of
from exactbayes.derivations.sheet import MOST_WORKED, Sheet, in_words, together
from exactbayes.derivations.steps import Step
from exactbayes.distributions.base import Kind, common_outcomes
from exactbayes.distributions.independent import Independent, Repeated, is_binary
from exactbayes.distributions.tables import Categorical
from exactbayes.errors import CannotTell
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions import Choose, Power
from exactbayes.symbolic.printing.notation import minus, times
from exactbayes.typesetting.blocks import Equation, Link, Prose, Table, joined, parts_of
from exactbayes.typesetting.equations import conditions_math
from exactbayes.typesetting.notation import named, say, typeset

_OBSERVATIONS = {
    Kind.COUNTS: "A count $@$ is observed. It comes from {}",
    Kind.TABLE: "An outcome $@$ is observed. It comes from {}",
    Kind.CONTINUOUS: "A real number $@$ is observed. It comes from {}",
    Kind.SEVERAL: "A vector of features $𝐱$ is observed. It comes from {}",
    Kind.GIVEN: "One observation $@$ has been made. It comes from {}",
    Kind.NOTHING: "Nothing is observed of an item that comes from {}",
}


def model(sheet: Sheet) -> Iterator[Step]:
    problem = sheet.problem
    if sheet.are_coins and problem.stated_likelihoods == problem.likelihoods:
        yield from _coins(sheet)
    else:
        yield from _classes(sheet)
    if sentence := assumed(problem):
        yield Step(sentence)


def is_tabular(sheet: Sheet) -> bool:
    """Whether the outcomes are better compared one by one than by a formula."""
    likelihoods = sheet.problem.likelihoods
    if not sheet.is_counted:
        return sheet.problem.kind is Kind.TABLE
    each = [likelihood.outcomes() for likelihood in likelihoods]
    pairs = zip(likelihoods, each, strict=True)
    return (
        None not in each
        and any(isinstance(one, Categorical) or len(own or ()) <= 2 for one, own in pairs)
        and (max(len(own or ()) for own in each) <= 100)
    )


def _origin(sheet: Sheet, noun: str, plural: str) -> str:
    count = len(sheet.classes)
    origin = f"one of {in_words(count, noun, plural)}" if count > 1 else f"a single {noun}"
    statement = sheet.problem.statement
    if not sheet.uses_priors:
        return origin
    if statement.omits_priors:
        return f"{origin}, taken to be equally likely"
    return f"{origin}, whose priors are in proportion to the given weights" if statement.are_weights else origin


def _coins(sheet: Sheet) -> Iterator[Step]:
    coins: Any = sheet.problem.likelihoods
    n, theta = coins[0].n, named("θ_i")
    origin, tosses = _origin(sheet, "coin", "coins"), named(sheet.tosses_letter)
    sentence = sheet.say(
        "{} is tossed {} times and shows $@$ heads. Coin $ω_i$ {}shows heads with probability $θ_i$:",
        origin.capitalize() + "," * ("," in origin),
        tosses if n == Symbol("n") else joined(f"{sheet.tosses_letter} = ", typeset(n)),
        say("is chosen with probability $π_i$, and ") if sheet.uses_priors else "",
    )
    yield Step(
        sentence,
        class_table(sheet.problem, {say("heads $θ_i$"): numbers([coin.p for coin in coins])}, sheet.uses_priors),
    )
    binomial = times(Choose(tosses, sheet.x), Power(theta, sheet.x), Power(minus(S.One, theta), minus(tosses, sheet.x)))
    counts = sheet.say(f"for $@ = 0, 1, …, {sheet.tosses_letter}$")
    equation = Equation(typeset(sheet.name("ℓ(@ | ω_i)")), (Link("=", typeset(binomial)),), counts)
    yield Step("The tosses are independent, so the count of heads is binomial:", equation)


def _classes(sheet: Sheet) -> Iterator[Step]:
    problem = sheet.problem
    stated = problem.stated_likelihoods
    template = _OBSERVATIONS[stated[0].kind if problem.kind is not Kind.TABLE else Kind.TABLE]
    if isinstance(stated[0], Repeated):
        template = "Independent draws $x_1, x_2, …$ are observed. They all come from {}"
    sentence = (*parts_of(sheet.say(template, _origin(sheet, "class", "classes"))), ":")
    if are_normals(stated):
        yield Step(sentence, class_table(problem, {}, sheet.uses_priors))
        yield from normal_parameters(sheet)
        return
    if all(isinstance(each, Independent) and all(map(is_binary, each.features)) for each in stated):
        yield Step(
            sentence[:-1] + say(". The features $x_j$ are independent, and each is 0 or 1:"), _binary_features(sheet)
        )
        return
    is_listed = is_tabular(sheet) and len(sheet.classes) <= MOST_ROWS
    are_tables = is_listed and all(isinstance(each, Categorical) for each in stated)
    yield Step(sentence, class_table(problem, {} if are_tables else likelihood_column(stated), sheet.uses_priors))
    if problem.statistic:
        yield _statistic(sheet)
    if is_listed:
        yield Step("The probabilities of the outcomes in each class are:", _outcome_table(sheet))
    elif problem.kind in (Kind.COUNTS, Kind.CONTINUOUS) and sheet.has_few_classes:
        with suppress(CannotTell):  # the order of a mixture's edges may depend on the symbols
            what = "probabilities of the count" if sheet.is_counted else "densities"
            rows = together(row for place in sheet.classes if (row := _density(sheet, place)))
            if rows:
                yield Step(f"The class-conditional {what} are", rows)


def _binary_features(sheet: Sheet) -> Table:
    def chances(place: int) -> Prose:
        features = cast(Independent, sheet.problem.stated_likelihoods[place]).features
        return row_of([feature.likelihood(S.One) for feature in features])

    return class_table(sheet.problem, {say("$P(x_j = 1 | ω_i)$ for $j = 1, 2, …$"): chances}, sheet.uses_priors)


def _statistic(sheet: Sheet) -> Step:
    problem, statistic = sheet.problem, sheet.problem.statistic
    assert statistic is not None
    sentence = sheet.say(
        "The draws are independent, and the ratio of any two classes’ likelihoods depends on them only through their "
        "{}, {}. This statistic is therefore sufficient: it gives the same posteriors as all the draws do{}. Its "
        "distribution in each class is:",
        statistic.name,
        sheet.say("$@$ = {}", statistic.formula) if problem.kind is not Kind.SEVERAL else statistic.formula,
        say(", and $𝐱$ stands for it from here on") if problem.kind is Kind.SEVERAL else "",
    )
    return Step(sentence, class_table(problem, likelihood_column(problem.likelihoods), with_priors=False))


def _outcome_table(sheet: Sheet) -> Table:
    likelihoods = sheet.problem.likelihoods
    outcomes = common_outcomes(likelihoods) or ()

    def row(place: int) -> tuple[Prose, ...]:
        chances = numbers([likelihood.likelihood(outcomes[place]) for likelihood in likelihoods])
        return sheet.observed(outcomes[place]), *map(chances, sheet.classes)

    header = (sheet.observed(None), *(typeset(sheet.likelihood(place)) for place in sheet.classes))
    return Table(header, abridged(len(outcomes), row))


def _density(sheet: Sheet, place: int) -> Equation | None:
    distribution: Any = sheet.problem.likelihoods[place]
    rows: list[tuple[Expr, Any]] = [
        (
            density_on(distribution, sheet.x, piece.low, piece.high),
            within(sheet.x, piece.low, piece.high, sheet.is_counted),
        )
        for piece in distribution.pieces()
    ]
    if len(rows) > MOST_WORKED:
        return None
    if len(rows) > 1:
        return sheet.equation(sheet.likelihood(place), Cases.of(rows))
    note = ("for ", conditions_math((rows[0][1],))) if rows[0][1] else ()
    return Equation(typeset(sheet.likelihood(place)), (Link("=", typeset(rows[0][0])),), note)
