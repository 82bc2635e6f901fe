import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exactbayes as eb

COINS = (Path(__file__).parents[2] / "examples" / "coins.toml").read_text("utf-8").partition("\n[[claim]]")[0]
ERROR = Fraction(11129580507, 50000000000)  # Ishii and Ueda, section 3.4


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    def from_text(text, encoding="utf-8", **parameters):
        path = tmp_path_factory.getbasetemp() / "problem.toml"
        path.write_bytes(text.encode(encoding))
        return eb.load(path, **parameters)

    return from_text


@pytest.mark.parametrize(
    "text",
    [
        COINS,
        "\ufeff" + COINS.replace("\n", "\r\n"),
        COINS.replace("prior = 0.1", 'Prior = "10%"').replace("n = 10", "n = 1e1"),
        COINS.replace("prior = 0.", "weight = "),
        COINS.replace("Binomial(n, 0.8)", "binomial（n，\u00a0０.８）"),
        COINS.replace("n = 10", 'n = "2 m"\nm = 5'),
    ],
)
def test_files_as_people_save_them(load, text):
    assert eb.bayes_error(load(text)) == ERROR


def test_a_decimal_is_exact_however_long(load):
    problem = load("[[class]]\nprior = 0.10000000000000000000001\n[[class]]\nprior = 0.89999999999999999999999")
    assert eb.bayes_error(problem) == Fraction(1, 10) + Fraction(1, 10**23)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("prior = 0.1", "pryor = 0.1", "class 1 has the unknown key 'pryor'; did you mean 'prior'"),
        ("prior = 0.4", "", "class 2 has no prior"),
        ("prior = 0.1", "prior = 0,1", "line 8.*decimal point"),
        ("prior = 0.1", "prior = 1/10", "needs quotes"),
        ("prior = 0.1", "prior =\u00a00.1", "no-break space"),
        ("# Ishii", "```toml\n# Ishii", "leave out the lines"),
        ("\n", "\r", "line endings"),
        ("prior = 0.1", "prior = nan", "not a number"),
        ("prior = 0.1", "prior = true", "not a number"),
        ("0.8)", r"\alpha)", "single quotes"),
        ("0.8)", r"\theta)", "single quotes"),
        ("prior = 0.5", "prior = 0.5\nreject = 1", "top of the file"),
        ("n = 10", "n = 10\nreject = 1", "before the first table"),
    ],
)
def test_a_fault_in_a_file_is_named(load, old, new, message):
    with pytest.raises(eb.InputError, match=message):
        load(COINS.replace(old, new))


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16"])
def test_another_encoding_is_named(load, encoding):
    with pytest.raises(eb.InputError, match="UTF-8"):
        load("# café", encoding)


toml_values = st.sampled_from(
    [
        "1",
        "0.5",
        "-1",
        "inf",
        "true",
        '""',
        '"p"',
        '"N(0, 1)"',
        '"x < 1: w1"',
        "[]",
        "[1]",
        "[[1]]",
        '["a"]',
        "{}",
        "{a = 1}",
        "[{}]",
        "2020-01-01",
    ]
)
toml_keys = st.sampled_from(
    [
        "title",
        "assume",
        "loss",
        "reject",
        "rule",
        "parameters",
        "class",
        "claim",
        "name",
        "prior",
        "weight",
        "likelihood",
        "says",
        "set",
        "n",
    ]
)
toml_lines = st.builds("{} = {}".format, toml_keys, toml_values) | st.sampled_from(
    ["[[class]]", "[[claim]]", "[parameters]", "[class]"]
)


@settings(max_examples=500)
@given(
    st.lists(toml_lines, max_size=2),
    st.lists(toml_lines | st.text(st.characters(codec="utf-8"), max_size=5), max_size=3),
)
def test_any_file_gives_a_result_or_a_one_line_message(load, head, tail):
    try:
        problem = load("\n".join([*head, "[[class]]", "weight = 1", *tail]))
    except eb.ExactBayesError as error:
        assert 10 < len(str(error)) < 400
    else:
        assert len(problem.names) == len(problem.priors) >= 1


@pytest.mark.parametrize("executor", [ProcessPoolExecutor, ThreadPoolExecutor])
def test_any_executor_can_map_over_problems(load, executor):
    with executor(2) as pool:
        none, ten = pool.map(eb.bayes_error, [load(COINS, n=0), load(COINS)])
    assert (none, pickle.loads(pickle.dumps(ten))) == (Fraction(1, 2), ERROR)
