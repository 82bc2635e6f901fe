"""The probability that a multivariate normal falls on one side of a boundary, and the Mahalanobis distance Δ."""

from collections.abc import Iterator

from sympy import Expr, S

from exactbayes.decisions.spaces.gaussian_rules import QuadraticSet
from exactbayes.derivations.context import DerivationContext
from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.steps import Step
from exactbayes.symbolic.functions.exponential import Power
from exactbayes.symbolic.functions.normal import Phi
from exactbayes.symbolic.printing.notation import over, plus
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.notation import named, say


def _distance_letter(context: DerivationContext) -> str:
    """The letter of the Mahalanobis distance."""
    return context.glossary.free_letter("ΔDM")


def mahalanobis_steps(criterion: Criterion) -> Iterator[Step]:
    """The steps that define Δ² = (μ₁ - μ₂)ᵀ Σ⁻¹ (μ₁ - μ₂) for two normal classes with one covariance.

    Later steps write the probabilities of the regions as values of Φ in Δ. If the covariances differ, one sentence says
    so instead.
    """
    context = criterion.context
    if criterion.is_given or len(context.space.normals) != 2:
        return
    first, second = context.space.normals
    if first.covariance != second.covariance:
        yield Step("The covariances differ, so each probability below is that of a quadratic form in normal variables.")
        return
    gap = first.gaussian.mean - second.gaussian.mean
    square = tidy(gap.dot(first.gaussian.covariance.inverse @ gap))
    letter, distance = _distance_letter(context), Power(square, S.Half)
    delta = named(letter, distance)
    yield Step(
        say("The classes share one covariance $Σ$. The Mahalanobis distance {} between their means is given by", delta),
        context.writer.equation(Power(delta, S(2)), named("(𝛍_1 - 𝛍_2)ᵀ Σ^{-1} (𝛍_1 - 𝛍_2)"), value=square),
    )
    if square != 0:
        context.glossary.letters[letter] = distance
        sentence = (
            f"The log-likelihood ratio is then normal, with variance ${letter}^2$ "
            f"and with mean ${letter}^2/2$ in $ω_1$ and $-{letter}^2/2$ in $ω_2$."
        )
        yield Step(say(sentence))


def quadratic_mass_forms(
    context: DerivationContext, index: int, outcomes: QuadraticSet
) -> tuple[Expr | None, Expr | None]:
    """Two ways to write the probability, in the class `index`, of a set that is bounded by a quadratic q(x) = 0.

    The first is like P(q(x) > 0 | ω_i), and needs q to have been named. The second is a value of Φ, and also needs a
    normal class and a single, linear q. One that cannot be written is None.
    """
    spellings = context.glossary.here.quadratic_spellings
    limits = ((outcomes.positive, ">"), (outcomes.excluded, "<"))
    edges = [(quadratic, relation) for quadratic, relation in limits if quadratic is not None]
    if not edges or any(quadratic not in spellings for quadratic, _ in edges):
        return None, None
    event = ",~".join(f"{spellings[quadratic]} {relation} 0" for quadratic, relation in edges)
    definition = named(f"P({event} | ω_{{{index + 1}}})")
    quadratic, relation = edges[0]
    if len(edges) > 1 or not quadratic.is_linear or not context.space.normals:
        return definition, None
    law = context.space.normals[index].gaussian.law_of(quadratic if relation == ">" else -quadratic)
    return definition, _probability_positive(context, tidy(law.constant), tidy(law.shift[0]))


def _probability_positive(context: DerivationContext, mean: Expr, variance: Expr) -> Expr:
    """Φ(mean / sd), the probability that a normal variable is positive.

    If sd is the Mahalanobis distance and has been named Δ, it is written Φ(±Δ/2 + offset/Δ).
    """
    letter, sd = _distance_letter(context), Power(variance, S.Half)
    if context.glossary.letters.get(letter) != sd:
        return Phi(mean if variance is S.One else over(mean, sd))
    delta = named(letter, sd)
    offsets = {sign: tidy(mean - sign * variance / 2) for sign in (1, -1)}
    sign = min(offsets, key=lambda sign: (offsets[sign] != 0, offsets[sign].count_ops()))
    shift = over(offsets[sign], delta) if offsets[sign] != 0 else S.Zero
    return Phi(plus(sign * over(delta, S(2)), shift))
