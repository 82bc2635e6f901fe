"""Problems that are awkward to write out: each has its arguments, its questions and their options."""

import exactbayes as eb


def coins(n, thetas=("0.8", "0.6", "0.3"), priors=("0.1", "0.4", "0.5"), **more):
    return {"priors": priors, "likelihoods": [f"Binomial({n}, {theta})" for theta in thetas], **more}


def of(*likelihoods, **more):
    return {"likelihoods": likelihoods, **more}


NORMALS = "N(0, 1)", "N(2, variance=4)"
PLANE = "MultivariateNormal([3, 6], diag(1/2, 2))", "MultivariateNormal([3, -2], [[2, 1], [1, 2]])"
TABLES = "Categorical({red: 0.2, 'a&b 50%': 0.8})", "Categorical({red: 0.7, 'a&b 50%': 0.3})"
NAMES = ["50% a&b x_1# $5", r"\input{f} Łódź", "硬貨"]
EVERYTHING = "posterior boundary error confusion risk"

AWKWARD = {
    "huge-n": (coins(10**12), "boundary error", {}),
    "many-coins": (
        coins(300, [f"{step}/101" for step in range(1, 101)], None),
        "posterior boundary error",
        {"at": 100},
    ),
    "names": (coins(3, names=NAMES, title=" ".join(NAMES)), EVERYTHING, {"at": 2}),
    "certain-coins": (coins(4, ["0", "1/2", "1"], None), "boundary error", {}),
    "same-coins": (coins(4, ["1/2", "1/2"], None), "boundary error", {}),
    "zero-prior": (coins(30, priors=[0, 0.5, 0.5]), "error", {}),
    "one-class": (of("N(0, 1)"), EVERYTHING, {"at": 0}),
    "symbolic-coins": (coins("n", "ab", ["p", "1 - p"]), "posterior boundary error", {}),
    "symbolic-variances": (of("N(0, s^2)", "N(0, t^2)", assume="s < t"), "boundary error", {}),
    "defining-integral": (of("N(0, 1)", "Cauchy(m, 1)"), "error", {}),
    "symbolic-table": (of("Categorical([a, 1 - a])", "Categorical([b, 1 - b])"), "error", {}),
    "symbolic-rule": (of(*NORMALS, rule=["x < t: w1", "else: w2"]), "confusion risk", {}),
    "other-counts": (of("Poisson(3)", "Geometric(0.25, start=0)"), "boundary error", {}),
    "rayleigh": (of("Rayleigh(1)", "Rayleigh(2)"), "posterior error", {"at": "1/3"}),
    "beta": (of("Beta(1, 3)", "Beta(1, 2)"), "error", {}),
    "laplace": (of("Laplace(0, 1)", "N(1, 1)", "Uniform(-1, 3)"), "boundary error", {}),
    "tables": (of(*TABLES, loss="0,3;1,0"), EVERYTHING, {"at": "red"}),
    "numbers": (of(0.2, 0.4, priors=[0.9, 0.1], loss="0,10;1,0"), "posterior", {}),
    "priors-alone": ({"priors": [0.2, 0.8], "loss": "0,1;5,0"}, EVERYTHING, {}),
    "reject": (of(*NORMALS, reject=0.2), EVERYTHING, {"at": 1}),
    "own-rule": (of(*NORMALS, rule=["|x| < 1: w1", "else: w2"], loss="0,2;1,0"), "confusion risk", {}),
    "ratio-tests": (of(*NORMALS), "neyman-pearson minimax bounds", {"alpha": 0.05, "digits": 8}),
    "randomised": (coins(5, ["0.5", "0.7"], None), "neyman-pearson minimax", {"alpha": 0.1}),
    "power-curve": (of("Exponential(1)", "Exponential(rate=1/2)"), "neyman-pearson", {"alpha": "alpha"}),
    "more-bounds": (coins(5), "bounds", {}),
    "sample-size": (of("Repeated(N(0, 1), n)", "Repeated(N(1, 1), n)"), "sample-size", {"target": 0.01}),
    "draws": (of("Repeated(Poisson(1), 3)", "Repeated(Poisson(2), 3)"), "posterior error", {"at": "1,0,4"}),
    "binary": (of(*(f"Independent(Bernoulli({p}), Bernoulli(0.6))" for p in (0.2, 0.7))), "boundary error", {}),
    "plane": (of(*PLANE), "posterior boundary error", {"at": "1,2", "digits": 10}),
    "plane-with-loss": (of(*PLANE, reject=0.1), "boundary risk", {"digits": 10}),
    "three-in-the-plane": (of(*PLANE, "MultivariateNormal([0, 0], diag(1, 1))"), "posterior boundary", {}),
    "exact": (coins(120), "error", {"exact": True, "digits": 150}),
}


def derived(name):
    stated, questions, options = AWKWARD[name]
    return eb.derive(eb.Problem(**stated), *questions.split(), **options)
