"""The one table of questions: each command, the function that answers it, and the names of its values.

It imports nothing heavy, so that `--help` is quick.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reported:
    """A value's name in JSON, CSV and claims; the attribute of the answer that holds it; and its label for people.

    `indices` has a letter for each index, which `label` may use: i and j are classes, a is an action, k a count.
    """

    name: str
    attribute: str
    label: str
    indices: str = ""
    in_table: bool = True  # whether a table for people has room for it


@dataclass(frozen=True)
class Question:
    command: str
    function: str
    summary: str
    example: str
    values: tuple[Reported, ...]
    options: tuple[str, ...] = ()  # keyword arguments of the function
    finds: str | None = None  # a parameter whose value is the answer, so that any value given to it is ignored
    is_lazy: bool = False  # the answer works out a value when it is read, and lists in `left_out` those that fail


_COINS = "--prior 0.1,0.4,0.5 --theta 0.8,0.6,0.3 -n 10"
_NORMALS = "-l 'N(0, 1)' -l 'N(2, 1)'"

_QUESTIONS = (
    Question(
        "error",
        "exactbayes.decisions.error:errors",
        "The Bayes error: the least probability of a wrong decision.",
        _COINS,
        (
            Reported("error", "error", "Bayes error"),
            Reported("accuracy", "accuracy", "Accuracy"),
            Reported("prior_error", "prior_error", "Priors only"),
        ),
    ),
    Question(
        "posterior",
        "exactbayes.decisions.posterior:posterior",
        "Posteriors and the decision, at one observation or at each.",
        f"{_COINS} --at 7",
        (
            Reported("prior", "priors", "Prior of {i}", "i", in_table=False),
            Reported("likelihood", "likelihoods", "Likelihood of {i}", "i", in_table=False),
            Reported("evidence", "evidence", "Evidence"),
            Reported("posterior", "posteriors", "Posterior of {i}", "i"),
            Reported("log_posterior", "log_posteriors", "Log posterior of {i}", "i", in_table=False),
            Reported("conditional_error", "conditional_error", "Conditional error"),
            Reported("likelihood_ratio", "likelihood_ratio", "Likelihood ratio"),
            Reported("ratio_threshold", "ratio_threshold", "Ratio threshold", in_table=False),
            Reported("conditional_risk", "conditional_risks", "Conditional risk of {a}", "a"),
        ),
        ("at", "between"),
    ),
    Question(
        "boundary",
        "exactbayes.decisions.boundary:boundary",
        "The decision boundaries, and the regions between them.",
        "--prior p,1-p -l 'N(mu1, sigma^2)' -l 'N(mu2, sigma^2)'",
        (
            Reported("boundary", "boundaries", "Boundary {k}", "k"),
            Reported("pairwise_boundary", "pairwise", "Crossing {k} of {i} and {j}", "ijk"),
            Reported("discriminant", "discriminants", "Discriminant of {a}", "a"),
        ),
        ("between",),
    ),
    Question(
        "confusion",
        "exactbayes.decisions.risk:confusion",
        "The probability of each action given each class.",
        f"{_NORMALS} --rule 'x < 0.5: w1' --rule 'else: w2'",
        (
            Reported("confusion", "matrix", "P(decide {a} | {i})", "ai"),
            Reported("class_error", "class_errors", "Error given {i}", "i"),
        ),
    ),
    Question(
        "risk",
        "exactbayes.decisions.risk:risk",
        "The mean loss of the best rule, or of your own.",
        f"{_NORMALS} --loss '0,6;1,0'",
        (
            Reported("risk", "risk", "Risk"),
            Reported("rule_error", "rule_error", "Wrong decisions"),
            Reported("reject_rate", "reject_rate", "Reject rate"),
            Reported("bayes_risk", "bayes_risk", "Least risk"),
            Reported("excess_risk", "excess_risk", "Excess risk"),
        ),
    ),
    Question(
        "bounds",
        "exactbayes.decisions.bounds.answer:bounds",
        "Bounds on the error, and distances between the classes.",
        "-l 'N(0, 1)' -l 'N(2, variance=3)'",
        (
            Reported("lower_bound", "lower_bound", "Lower bound"),
            Reported("bhattacharyya_lower_bound", "bhattacharyya_lower_bound", "Bhattacharyya lower bound"),
            Reported("error", "error", "Bayes error"),
            Reported("upper_bound", "upper_bound", "Upper bound"),
            Reported("chernoff_bound", "chernoff_bound", "Chernoff bound"),
            Reported("bhattacharyya_bound", "bhattacharyya_bound", "Bhattacharyya bound"),
            Reported("nearest_neighbor_error", "nearest_neighbor_error", "Nearest-neighbour error"),
            Reported("chernoff_s", "chernoff_s", "Chernoff exponent s", in_table=False),
            Reported("chernoff_information", "chernoff_information", "Chernoff information", in_table=False),
            Reported("bhattacharyya_distance", "bhattacharyya_distance", "Bhattacharyya distance", in_table=False),
            Reported("kl", "kl", "KL({i} || {j})", "ij", in_table=False),
            Reported("total_variation", "total_variation", "Total variation", in_table=False),
        ),
        is_lazy=True,
    ),
    Question(
        "sample-size",
        "exactbayes.decisions.sample_size:sample_size",
        "The least count of draws n at which the error reaches a target.",
        "--prior 0.1,0.4,0.5 --theta 0.8,0.6,0.3 --target 0.001",
        (Reported("sample_size", "sample_size", "Sample size"), Reported("error", "error", "Bayes error")),
        ("target",),
        finds="n",
    ),
    Question(
        "neyman-pearson",
        "exactbayes.decisions.ratio_tests.neyman_pearson:neyman_pearson",
        "The most powerful test at a false-alarm rate; the first class is the null.",
        f"{_NORMALS} --alpha 0.05",
        (
            Reported("false_alarm", "false_alarm", "False alarm"),
            Reported("detection", "detection", "Detection"),
            Reported("np_boundary", "boundaries", "Boundary {k}", "k"),
            Reported("np_ratio_threshold", "ratio_threshold", "Threshold of f2/f1", in_table=False),
            Reported("np_randomization", "randomization", "Randomization"),
        ),
        ("alpha",),
    ),
    Question(
        "minimax",
        "exactbayes.decisions.ratio_tests.minimax:minimax",
        "The least favourable prior, and the rule that guards against it.",
        "-l 'N(0, 1)' -l 'N(2, variance=4)'",
        (
            Reported("minimax_risk", "risk", "Minimax risk"),
            Reported("minimax_prior", "priors", "Least favourable prior of {i}", "i"),
            Reported("minimax_boundary", "boundaries", "Boundary {k}", "k"),
            Reported("minimax_randomization", "randomization", "Randomization"),
        ),
    ),
)
QUESTIONS = {question.command: question for question in _QUESTIONS}
