"""The first section of a derivation: the classes, their priors and their likelihoods, and the loss."""

from collections.abc import Iterator, Sequence

from sympy import Expr, S, Symbol

from exactbayes.derivations.coins import Coins
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.outcome_tables import compares_outcomes, table_by_outcome
from exactbayes.derivations.phrases import MOST_WORKED, count_in_words, one_display, range_note
from exactbayes.derivations.steps import Step
from exactbayes.derivations.textbook_forms import density_on, interval_condition
from exactbayes.derivations.vectors import covariance_math, entries_math
from exactbayes.distributions.base import Distribution
from exactbayes.distributions.independent import Independent, Repeated, is_binary
from exactbayes.distributions.multivariate import MultivariateNormal
from exactbayes.distributions.statistics import Statistic
from exactbayes.distributions.tables import Categorical
from exactbayes.errors import CannotTell
from exactbayes.reports.problems import (
    MOST_ROWS,
    Columns,
    assumptions_sentence,
    class_table,
    likelihood_column,
    loss_table,
    number_column,
)
from exactbayes.symbolic.conditions import Cases
from exactbayes.symbolic.functions.exponential import Power
from exactbayes.symbolic.functions.gamma import Choose
from exactbayes.symbolic.printing.notation import minus, times
from exactbayes.typesetting.blocks import Equation, Link, Math, Prose, Table, joined
from exactbayes.typesetting.notation import named, notation, say, typeset


def model_steps(context: DerivationContext) -> Iterator[Step]:
    """What is observed, how it is distributed in each class, and what is assumed of the symbols."""
    problem = context.problem
    if context.coins and problem.stated_likelihoods == problem.likelihoods:
        yield from _coin_steps(context, context.coins)
    else:
        yield from _class_steps(context)
    sentence = assumptions_sentence(problem)
    if sentence:
        yield Step(sentence)


def loss_steps(context: DerivationContext) -> Iterator[Step]:
    """The table of the losses λ_ai."""
    yield Step(say("Taking the action $α_a$ when the class is $ω_i$ costs $λ_{ai}$:"), loss_table(context.problem))


def _one_of(context: DerivationContext, noun: str, plural: str) -> str:
    """The words for the class that the observation comes from, such as "one of three coins" or "a single class"."""
    count = len(context.classes)
    return f"one of {count_in_words(count, noun, plural)}" if count > 1 else f"a single {noun}"


def _remark_on_priors(context: DerivationContext) -> str:
    """A clause, with its leading comma, on where the priors come from if the user did not state them as such."""
    statement = context.problem.statement
    if context.uses_priors and statement.omits_priors:
        return ", taken to be equally likely"
    if context.uses_priors and statement.are_weights:
        return ", whose priors are in proportion to the given weights"
    return ""


def _class_table(context: DerivationContext, columns: Columns) -> Table:
    """A row for each class, with its prior if that plays a part, and these further columns."""
    return class_table(context.problem, columns, context.uses_priors)


def _coin_steps(context: DerivationContext, coins: Coins) -> Iterator[Step]:
    """The model where each class is a coin that is tossed n times: a table of the coins, and the binomial formula."""
    n, theta, r = named(coins.letter), named("θ_i"), context.x
    subject, remark = _one_of(context, "coin", "coins").capitalize(), _remark_on_priors(context)
    sentence = context.notation.say(
        "{} is tossed {} times and shows $@$ heads. Coin $ω_i$ {}shows heads with probability $θ_i$:",
        f"{subject}{remark}," if remark else subject,
        n if coins.n == Symbol("n") else joined(f"{coins.letter} = ", typeset(coins.n)),
        say("is chosen with probability $π_i$, and ") if context.uses_priors else "",
    )
    yield Step(sentence, _class_table(context, {say("heads $θ_i$"): number_column(coins.heads)}))
    binomial = times(Choose(n, r), Power(theta, r), Power(minus(S.One, theta), minus(n, r)))
    counts = context.notation.say(f"for $@ = 0, 1, …, {coins.letter}$")
    equation = Equation(typeset(context.notation.name("ℓ(@ | ω_i)")), (Link("=", typeset(binomial)),), counts)
    yield Step("The tosses are independent, so the count of heads is binomial:", equation)


def _opening(context: DerivationContext) -> tuple[str | Math, ...]:
    """The first sentence, on what is observed and where it comes from, without the closing punctuation."""
    problem = context.problem
    space = problem.space if problem.space.is_tabulated else problem.stated_space
    if isinstance(problem.stated_likelihoods[0], Repeated):
        letter = "x" if problem.statistic is None else problem.statistic.letter
        template = f"Independent draws ${letter}_1, {letter}_2, …$ are observed. They all come from {{}}"
    elif not space.is_observed:
        template = "Nothing is observed of an item that comes from {}"
    elif not space.takes_observation:
        template = "One observation $@$ has been made. It comes from {}"
    else:
        letter = space.letter if space.is_vector else "@"
        template = f"{space.noun.capitalize()} ${letter}$ is observed. It comes from {{}}"
    return context.notation.say(template, _one_of(context, "class", "classes") + _remark_on_priors(context))


def _class_steps(context: DerivationContext) -> Iterator[Step]:
    """The table of the classes, then their parameters, probabilities or densities."""
    problem, opening = context.problem, _opening(context)
    if problem.stated_space.normals:
        yield Step((*opening, ":"), _class_table(context, {}))
        yield _normal_parameters(problem.stated_space.normals)
        return
    binary_features = _binary_features(problem.stated_likelihoods)
    if binary_features:
        sentence = opening + say(". The features $x_j$ are independent, and each is 0 or 1:")
        yield Step(sentence, _binary_feature_table(context, binary_features))
        return
    lists_outcomes = compares_outcomes(context) and len(context.classes) <= MOST_ROWS
    are_tables = all(isinstance(likelihood, Categorical) for likelihood in problem.stated_likelihoods)
    columns = {} if lists_outcomes and are_tables else likelihood_column(problem.stated_likelihoods)
    yield Step((*opening, ":"), _class_table(context, columns))
    if problem.statistic:
        yield _statistic_step(context, problem.statistic)
    if lists_outcomes:
        headings = [typeset(context.notation.likelihood(index)) for index in context.classes]
        yield Step("The probabilities of the outcomes in each class are:", table_by_outcome(context, headings, list))
    elif context.space.is_ordered and context.has_few_classes:
        yield from _density_steps(context)


def _normal_parameters(normals: Sequence[MultivariateNormal]) -> Step:
    """The mean and the covariance of each class."""
    rows = []
    for number, normal in enumerate(normals[:MOST_ROWS], 1):
        mean = joined("(", entries_math(normal.mean), notation(")ᵀ"))
        covariance = covariance_math(normal.covariance)
        beside = ("and ", joined(notation(f"Σ_{{{number}}} = "), covariance)) if covariance else ()
        rows.append(Equation(notation(f"𝛍_{{{number}}}"), (Link("=", mean),), beside))
    sentence = say(
        "In class $ω_i$, the {} are normal with mean $𝛍_i$ and covariance $Σ_i$:",
        count_in_words(normals[0].dimension, "feature"),
    )
    return Step(sentence, one_display(rows))


def _binary_features(likelihoods: Sequence[Distribution]) -> list[Sequence[Distribution]]:
    """Each class's features if they are all independent and 0 or 1, and otherwise none."""
    by_class: list[Sequence[Distribution]] = []
    for likelihood in likelihoods:
        if not (isinstance(likelihood, Independent) and all(map(is_binary, likelihood.features))):
            return []
        by_class.append(likelihood.features)
    return by_class


def _binary_feature_table(context: DerivationContext, features: Sequence[Sequence[Distribution]]) -> Table:
    """The classes, with the probability that each feature is 1."""

    def cell(index: int) -> Prose:
        return entries_math([feature.likelihood(S.One) for feature in features[index]])

    return _class_table(context, {say("$P(x_j = 1 | ω_i)$ for $j = 1, 2, …$"): cell})


def _statistic_step(context: DerivationContext, statistic: Statistic) -> Step:
    """Why a sufficient statistic can replace a sample of independent draws, and its distribution in each class."""
    problem, is_vector = context.problem, context.space.is_vector
    sentence = context.notation.say(
        "The draws are independent, and the ratio of any two classes’ likelihoods depends on them only through their "
        "{}, {}. This statistic is therefore sufficient: it gives the same posteriors as all the draws do{}. Its "
        "distribution in each class is:",
        statistic.name,
        statistic.formula if is_vector else context.notation.say("$@$ = {}", statistic.formula),
        say(", and $𝐱$ stands for it from here on") if is_vector else "",
    )
    return Step(sentence, class_table(problem, likelihood_column(problem.likelihoods), with_priors=False))


def _density_steps(context: DerivationContext) -> Iterator[Step]:
    """The formulas of the classes' densities, as far as they can be written."""
    try:
        equations = [_density_equation(context, index) for index in context.classes]
    except CannotTell:  # the order of a mixture's edges may depend on the symbols
        return
    rows = one_display(equation for equation in equations if equation)
    if rows:
        what = "probabilities of the count" if context.space.has_whole_outcomes else "densities"
        yield Step(f"The class-conditional {what} are", rows)


def _density_equation(context: DerivationContext, index: int) -> Equation | None:
    """The equation for p(x | ω_i), with a formula for each interval of the support; None if the intervals are many."""
    distribution, name = context.line_likelihoods[index], context.notation.likelihood(index)
    pieces = distribution.pieces()
    if len(pieces) > MOST_WORKED:
        return None
    spans: list[tuple[Expr, Expr, Expr]] = []  # a formula, and the ends of the neighbouring pieces that share it
    for piece in pieces:
        density = density_on(distribution, context.x, piece.low, piece.high)
        low = piece.low
        if spans and spans[-1][0] == density and spans[-1][2] == low:
            _, low, _ = spans.pop()
        spans.append((density, low, piece.high))
    is_count = context.space.has_whole_outcomes
    rows = [(density, interval_condition(context.x, low, high, is_count)) for density, low, high in spans]
    if len(rows) > 1:
        return context.writer.equation(name, Cases.of(rows))
    density, where = rows[0]
    return Equation(typeset(name), (Link("=", typeset(density)),), range_note(where))
