"""The error of the nearest-neighbour rule as the sample grows: ∫ evidence * (1 - Σ posterior²) (Cover and Hart)."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from sympy import Add, Expr, S

from exactbayes.decisions.cells import divided
from exactbayes.decisions.partition import are_normals
from exactbayes.decisions.problem import Problem
from exactbayes.distributions.continuous import Normal
from exactbayes.values.build import divide, sqrt
from exactbayes.values.signs import known_sign


def nearest_neighbor_error(problem: Problem) -> Expr:
    """Classes of one likelihood share its formula."""
    shares: dict[Any, list[Expr]] = {}
    for prior, likelihood in zip(problem.priors, problem.likelihoods, strict=True):
        if prior != 0:
            shares.setdefault(likelihood, []).append(prior)
    if len(shares) == 1:
        return _disagreement(*shares.values())
    lumps, cells = divided(_on_one_line(list(shares)))

    def at(heights: Sequence[Expr]) -> Expr:
        return _disagreement([a * height for own, height in zip(shares.values(), heights, strict=True) for a in own])

    totals = (cell.total(at([cell.height(term) if term else S.Zero for term in cell.terms])) for cell in cells)
    return Add(*map(at, lumps), *totals)


def _disagreement(joint: Sequence[Expr]) -> Expr:
    products = Add(*(first * second for first, second in combinations(joint, 2)))
    return S.Zero if products is S.Zero else divide(2 * products, Add(*joint))


def _on_one_line(likelihoods: list[Any]) -> list[Any]:
    """Two multivariate normals of one covariance differ only along one direction, by the Mahalanobis distance."""
    if len(likelihoods) != 2 or not are_normals(likelihoods):
        return likelihoods
    first, second = (likelihood.gaussian for likelihood in likelihoods)
    rows = zip(*(likelihood.covariance for likelihood in likelihoods), strict=True)
    if any(known_sign(a - b) != 0 for ours, theirs in rows for a, b in zip(ours, theirs, strict=True)):
        return likelihoods
    gap = second.mean - first.mean
    return [Normal(0, 1), Normal(sqrt(gap.dot(first.covariance.inverse @ gap)), 1)]
