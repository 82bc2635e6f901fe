"""What ten times the size costs."""

import random

import exactbayes as eb
from benchmarks.timing import costs, timed


def normals(count, seed):
    chance = random.Random(seed)
    return [eb.Normal(chance.randint(0, 200 * count) / 100, sd=chance.randint(50, 200) / 100) for _ in range(count)]


def classes(count, k):
    return eb.Problem(likelihoods=normals(count, k))


def components(count, k):
    return eb.Problem(likelihoods=[eb.Mixture([f"1/{count}"] * count, normals(count, 2 * k + side)) for side in (0, 1)])


def coins(count, k):
    thetas = random.Random(k).sample(range(1, 10_000), count)
    return eb.Problem(likelihoods=[eb.Binomial(1000, theta / 10_000) for theta in thetas])


def rows():
    for name, make, size in (
        ("normal classes", classes, 100),
        ("mixture components", components, 50),
        ("coins", coins, 1000),
    ):
        large, small = (timed(lambda k, n=n, f=make: eb.bayes_error(f(n, k)).decimal())[0] for n in (size, size // 10))
        yield costs(f"{size} {name}", large, size // 10, small, 30)
