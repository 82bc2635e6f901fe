"""Two multivariate normals, against gx2: the standard benchmarks, and dense problems of 2 to 20 dimensions."""

import math
import random
import warnings
from statistics import geometric_mean

import gx2
import mpmath
import numpy as np
from sympy import Rational, S, sqrt
from sympy.core.cache import clear_cache

import exactbayes as eb
from benchmarks.timing import costs, faster, timed


def numbers(text):
    return [Rational(word) for word in text.split()]


def diagonal(entries):
    return [[S(entry if row == column else 0) for column in range(len(entries))] for row, entry in enumerate(entries)]


def dense(size, chance):
    root = np.array([[chance.randint(-9, 9) for _ in range(size)] for _ in range(size)])
    rows = (root @ root.T * 3 // size + 100 * np.eye(size, dtype=int)).tolist()
    return [Rational(chance.randint(-9, 9), 10) for _ in range(size)], [[Rational(e, 100) for e in row] for row in rows]


def pairs():
    standard, offset = ([S.Zero] * 8, diagonal([1] * 8)), 2 / sqrt(20)
    yield (numbers("3 6"), diagonal([S.Half, 2])), (numbers("3 -2"), diagonal([2, 2]))
    yield standard, (numbers("2.56 0 0 0 0 0 0 0"), diagonal([1] * 8))
    yield standard, (standard[0], diagonal([4] * 8))
    variances = numbers("8.41 12.06 0.12 0.22 1.49 1.77 0.35 2.73")
    yield standard, (numbers("3.86 3.1 0.84 0.84 1.64 1.08 0.26 0.01"), diagonal(variances))
    yield ([offset] * 20, diagonal([1] * 20)), ([-offset] * 20, diagonal([1] * 20))
    yield ([S.Zero] * 20, diagonal([4] * 20)), ([offset] * 20, diagonal([1] * 20))
    chance = random.Random(2027)
    for size in (2, 3, 5, 8, 10, 15, 20):
        yield dense(size, chance), dense(size, chance)


def by_floats(first, second):
    return gx2.norm_err(*first, *second, gx2.norm_class_opt_bd(*first, *second))


def by_mpmath(first, second):
    rule = gx2.norm_class_opt_bd(*first, *second)
    with mpmath.workdps(50):
        laws = [
            (gx2.norm_quad_to_gx2_params(*first, rule), "lower"),
            (gx2.norm_quad_to_gx2_params(*second, rule), "upper"),
        ]
        return sum(float(gx2.cdf(0, *law, side=side, method="imhof", precision="vpa")) for law, side in laws) / 2


def measured(pair):
    """The four times, and the right digits of gx2's two answers."""

    def ours(digits):
        def error(_):
            clear_cache()  # SymPy would hand back the nodes of the last run, with their balls
            return eb.bayes_error(eb.Problem(likelihoods=[eb.MultivariateNormal(*each) for each in pair])).decimal(
                digits
            )

        return timed(error)

    floats = [tuple(np.array(part, dtype=float) for part in normal) for normal in pair]
    (short, _), (long, truth) = ours(15), ours(50)
    (floating, rough), (precise, fine) = timed(lambda _: by_floats(*floats)), timed(lambda _: by_mpmath(*floats), 1)
    right = [-math.log10(min(0.1, max(abs(estimate / float(truth) - 1), 1e-16))) for estimate in (rough, fine)]
    return short, floating, long, precise, *right


def rows():
    warnings.simplefilter("ignore")
    *times, rough, fine = zip(*map(measured, pairs()), strict=True)
    short, floating, long, precise = map(geometric_mean, times)
    yield faster(
        "Two normals, 50 proved digits",
        long,
        f"gx2 with mpmath ({min(fine):.0f} to {max(fine):.0f} right)",
        precise,
        20,
    )
    yield costs(
        "Two normals, 15 proved digits",
        short,
        f"gx2 in floats ({min(rough):.0f} to {max(rough):.0f} right)",
        floating,
        3,
    )
