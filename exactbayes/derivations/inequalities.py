"""The condition under which one action is preferred to another, as an inequality between weighted likelihoods."""

from collections.abc import Mapping
from dataclasses import dataclass

from sympy import Expr, S

from exactbayes.derivations.criteria import Criterion
from exactbayes.derivations.phrases import equivalences
from exactbayes.derivations.steps import Step
from exactbayes.symbolic.conditions import Relation
from exactbayes.symbolic.printing.notation import plus, times
from exactbayes.symbolic.signs.proved import known_sign
from exactbayes.symbolic.simplify.tidy import tidy
from exactbayes.typesetting.notation import as_written_weights, say


@dataclass(frozen=True)
class PairInequality:
    """Σ weight * likelihood on the `left` > the same on the `right`. Each side maps classes to their weights."""

    left: Mapping[int, Expr]
    right: Mapping[int, Expr]

    @classmethod
    def of(cls, weights: Mapping[int, Expr]) -> "PairInequality":
        """Σ weight * likelihood > 0, with the terms whose weights are known to be negative moved to the right."""
        negative = {index for index, weight in weights.items() if known_sign(weight) == -1}
        left = {index: tidy(weight) for index, weight in weights.items() if index not in negative}
        return cls(left, {index: tidy(-weights[index]) for index in sorted(negative)})

    @property
    def classes(self) -> list[int]:
        """The classes that it mentions, from left to right."""
        return [*self.left, *self.right]

    def relation(self, likelihoods: Mapping[int, Expr]) -> Relation:
        """The inequality with these expressions for the classes' likelihoods. Terms that are zero are left out."""
        written = dict(zip(self.classes, as_written_weights([*self.left.values(), *self.right.values()]), strict=True))

        def total(side: Mapping[int, Expr]) -> Expr:
            return plus(*(times(written[index], likelihoods[index]) for index in side if likelihoods[index] != 0))

        return Relation(total(self.left), ">", total(self.right))


def preference_step(criterion: Criterion, first: int, second: int, *, is_brief: bool = False) -> Step:
    """The step that says where one action is preferred to another, and restates that in priors and likelihoods.

    The preferred action has the smaller conditional risk if a loss is used, and otherwise the larger posterior. `first`
    and `second` are indices into `criterion.actions`. With `is_brief`, one sentence gives only the result.
    """
    context = criterion.context
    problem, terms = context.problem, context.notation
    action, other = criterion.actions[first], criterion.actions[second]
    if criterion.uses_loss:
        definition = Relation(terms.conditional_risk(action), "<", terms.conditional_risk(other))
        savings = {index: problem.loss_of(other, index) - problem.loss_of(action, index) for index in context.classes}
    else:
        definition = Relation(terms.posterior(action), ">", terms.posterior(other))
        savings = {action: S.One, other: S.NegativeOne}
    inequality = PairInequality.of({index: saving for index, saving in savings.items() if known_sign(saving) != 0})
    weighted = inequality.relation({index: times(terms.prior(index), terms.likelihood(index)) for index in savings})
    letters = criterion.choice_letter(first), criterion.choice_letter(second)
    if is_brief:
        sentence = say("Likewise, {} is preferred to {} where {}.", *letters, weighted)
        return Step(sentence, restates=definition, opens_paragraph=True)
    lead = "Then" if len(criterion.cases) > 1 and len(criterion.actions) > 2 else "So"
    sentence = say("{} {} is preferred to {} where", lead, *letters)
    return Step(sentence, equivalences([definition, weighted]), restates=definition)
