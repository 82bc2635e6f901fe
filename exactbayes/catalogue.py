"""The one table of questions: each command, the function that answers it, and the names of its values.

A question is something to compute for a problem, such as its Bayes error. A row here is enough to give it a command,
every output format, sweeps over parameters and a section in derivations. The names of its values can then be used in
claims (statements that `check` judges, such as "error = 0.25") and in the columns of `table`.

Functions are named as "module:function" and nothing heavy is imported, so that `--help` is quick.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reported:
    """A value that a question reports, or an indexed family of them such as posterior[i]."""

    name: str  # in JSON, CSV, claims and columns
    attribute: str  # the attribute of the answer that holds it: a Value, None, or nested tuples of those
    label: str  # for people; it may use the letters of `indices`
    indices: str = ""  # a letter for each index: i and j are classes, a is an action, k counts from 1
    in_table: bool = True  # whether tables for people show it; CSV and JSON always do
    uses_priors: bool = True  # False if it is independent of the priors, even where its question uses them
    depends_on_observation: bool = False  # then a claim may give it an argument, as in posterior[1](7)
    is_boundary: bool = False  # a point of the line at which the decision changes
    is_count: bool = False  # printed whole, whatever the digits
    # Names a function of the problem that gives the value without answering the whole question, as for the priors.
    from_problem: str | None = None
    # Names a function of the problem and an observation that gives the value where the observation has probability 0.
    where_impossible: str | None = None


@dataclass(frozen=True)
class Question:
    """A command. Its `function` takes a `Problem` and the `options` as keywords, and returns an `Answer`."""

    command: str
    function: str
    summary: str  # for --help
    example: str  # the options of the example in --help
    values: tuple[Reported, ...]
    options: tuple[str, ...] = ()  # the names of the options that it takes, such as "at" or "alpha"
    uses_priors: bool = True
    uses_loss: bool = False  # whether its rule is that of least risk, rather than of least error
    judges_given_rule: bool = False  # whether the user's own rule, if there is one, replaces the best one
    test_name: str | None = None  # the name of its rule, if that is a search for a threshold of the likelihood ratio
    finds: str | None = None  # a parameter whose value is the answer, so that any value given to it is ignored


_COINS = "--prior 0.1,0.4,0.5 --theta 0.8,0.6,0.3 -n 10"
_NORMALS = "-l 'N(0, 1)' -l 'N(2, 1)'"
_BAYES_ERROR = Reported("error", "error", "Bayes error")

_QUESTIONS = (
    Question(
        "error",
        "exactbayes.decisions.error:errors",
        "The Bayes error: the least probability of a wrong decision.",
        _COINS,
        (
            _BAYES_ERROR,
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
            Reported(
                "prior",
                "priors",
                "Prior of {i}",
                "i",
                in_table=False,
                from_problem="exactbayes.decisions.posterior:priors_of",
            ),
            Reported(
                "likelihood",
                "likelihoods",
                "Likelihood of {i}",
                "i",
                in_table=False,
                uses_priors=False,
                depends_on_observation=True,
                where_impossible="exactbayes.decisions.posterior:likelihoods_at",
            ),
            Reported(
                "evidence",
                "evidence",
                "Evidence",
                depends_on_observation=True,
                where_impossible="exactbayes.decisions.posterior:zero_evidence",
            ),
            Reported("posterior", "posteriors", "Posterior of {i}", "i", depends_on_observation=True),
            Reported(
                "log_posterior",
                "log_posteriors",
                "Log posterior of {i}",
                "i",
                in_table=False,
                depends_on_observation=True,
            ),
            Reported("conditional_error", "conditional_error", "Conditional error", depends_on_observation=True),
            Reported(
                "likelihood_ratio",
                "likelihood_ratio",
                "Likelihood ratio",
                uses_priors=False,
                depends_on_observation=True,
            ),
            Reported("ratio_threshold", "ratio_threshold", "Ratio threshold", in_table=False),
            Reported(
                "conditional_risk", "conditional_risks", "Conditional risk of {a}", "a", depends_on_observation=True
            ),
        ),
        options=("at", "between"),
        uses_loss=True,
    ),
    Question(
        "boundary",
        "exactbayes.decisions.boundary:boundary",
        "The decision boundaries, and the regions between them.",
        "--prior p,1-p -l 'N(mu1, sigma^2)' -l 'N(mu2, sigma^2)'",
        (
            Reported("boundary", "boundaries", "Boundary {k}", "k", is_boundary=True),
            Reported("pairwise_boundary", "pairwise", "Crossing {k} of {i} and {j}", "ijk", is_boundary=True),
            Reported("discriminant", "discriminants", "Discriminant of {a}", "a", depends_on_observation=True),
        ),
        options=("between",),
        uses_loss=True,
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
        uses_loss=True,
        judges_given_rule=True,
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
        uses_loss=True,
        judges_given_rule=True,
    ),
    Question(
        "bounds",
        "exactbayes.decisions.bounds.answer:bounds",
        "Bounds on the error, and distances between the classes.",
        "-l 'N(0, 1)' -l 'N(2, variance=3)'",
        (
            Reported("lower_bound", "lower_bound", "Lower bound"),
            Reported("bhattacharyya_lower_bound", "bhattacharyya_lower_bound", "Bhattacharyya lower bound"),
            _BAYES_ERROR,
            Reported("upper_bound", "upper_bound", "Upper bound"),
            Reported("chernoff_bound", "chernoff_bound", "Chernoff bound"),
            Reported("bhattacharyya_bound", "bhattacharyya_bound", "Bhattacharyya bound"),
            Reported("nearest_neighbor_error", "nearest_neighbor_error", "Nearest-neighbour error"),
            Reported("chernoff_s", "chernoff_s", "Chernoff exponent s", in_table=False),
            Reported(
                "chernoff_information",
                "chernoff_information",
                "Chernoff information",
                in_table=False,
                uses_priors=False,
            ),
            Reported(
                "bhattacharyya_distance",
                "bhattacharyya_distance",
                "Bhattacharyya distance",
                in_table=False,
                uses_priors=False,
            ),
            Reported("kl", "kl", "KL({i} || {j})", "ij", in_table=False, uses_priors=False),
            Reported("total_variation", "total_variation", "Total variation", in_table=False, uses_priors=False),
        ),
    ),
    Question(
        "sample-size",
        "exactbayes.decisions.sample_size:sample_size",
        "The least count of draws n at which the error reaches a target.",
        "--prior 0.1,0.4,0.5 --theta 0.8,0.6,0.3 --target 0.001",
        (Reported("sample_size", "sample_size", "Sample size", is_count=True), _BAYES_ERROR),
        options=("target",),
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
            Reported("np_boundary", "boundaries", "Boundary {k}", "k", is_boundary=True),
            Reported("np_ratio_threshold", "ratio_threshold", "Threshold of f2/f1", in_table=False),
            Reported("np_randomization", "randomization", "Randomization"),
        ),
        options=("alpha",),
        uses_priors=False,
        test_name="the Neyman–Pearson test",
    ),
    Question(
        "minimax",
        "exactbayes.decisions.ratio_tests.minimax:minimax",
        "The least favourable prior, and the rule that guards against it.",
        "-l 'N(0, 1)' -l 'N(2, variance=4)'",
        (
            Reported("minimax_risk", "risk", "Minimax risk"),
            Reported("minimax_prior", "priors", "Least favourable prior of {i}", "i"),
            Reported("minimax_boundary", "boundaries", "Boundary {k}", "k", is_boundary=True),
            Reported("minimax_randomization", "randomization", "Randomization"),
        ),
        uses_priors=False,
        uses_loss=True,
        test_name="the minimax rule",
    ),
)

QUESTIONS = {question.command: question for question in _QUESTIONS}

# By the name of a value. Where several questions report one name, the first of them answers for it.
REPORTED_BY = {value.name: question for question in reversed(_QUESTIONS) for value in question.values}
REPORTED = {value.name: value for question in reversed(_QUESTIONS) for value in question.values}
