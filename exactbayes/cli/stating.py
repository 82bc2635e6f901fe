"""From a command's options to the problem and the output that they ask for."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import click
from sympy import Symbol

from exactbayes.catalogue import Question
from exactbayes.decisions.statement import Statement
from exactbayes.distributions.counts import Binomial
from exactbayes.errors import InputError
from exactbayes.parsing.lists import as_items
from exactbayes.parsing.names import symbol_key
from exactbayes.questions.files import ProblemFile, read_file
from exactbayes.questions.requests import Request
from exactbayes.symbolic.decimals import check_digits
from exactbayes.typesetting.equations import Detail

Given = Mapping[str, Any]  # a command's options, by name


def request_of(given: Given, question: Question | None = None, columns: Iterable[str] = ()) -> Request:
    statement = statement_of(problem_file(given["file"]), given)
    return Request.read(statement, question, columns, settings_of(given), question_options(given))


def problem_file(path: str | None) -> ProblemFile:
    return ProblemFile() if path is None else read_file(path)


def statement_of(file: ProblemFile, given: Given) -> Statement:
    """Options replace what the file says, but assumptions add to the file's."""
    arguments = dict(file.arguments)
    if given["priors"] is not None or given["weights"] is not None:
        arguments |= {"priors": given["priors"], "weights": given["weights"]}
    for name in ("likelihoods", "names", "loss", "reject", "rule"):
        if given[name] not in (None, ()):
            arguments[name] = given[name]
    if given["theta"] is not None:
        if given["likelihoods"]:
            raise InputError("give either --theta or -l, not both; a coin is also -l 'Binomial(n, 0.8)'")
        arguments["likelihoods"] = [Binomial(Symbol("n"), theta) for theta in as_items(given["theta"])]
    arguments["assume"] = [arguments.get("assume", ()), given["assume"]]
    return file.statement(arguments, lambda note: click.echo(f"exactbayes: {note}", err=True))


def settings_of(given: Given) -> dict[str, str]:
    """The text of each parameter's value or sweep."""
    settings: dict[str, str] = {}
    for setting in (*([] if given["n"] is None else [f"n={given['n'].removeprefix('=')}"]), *given["settings"]):
        found = re.fullmatch(r"\s*([^\s=＝]+)\s*[=＝]\s*(\S.*)", setting, re.DOTALL)
        if found is None:
            raise InputError(f"--set is '{setting}'; write it as NAME=VALUE, such as n=10")
        if re.search("[=＝]", found[2]):
            raise InputError(f"--set is '{setting}'; give each parameter its own, as in --set n=10 --set p=0.3")
        if symbol_key(found[1]) in map(symbol_key, settings):
            raise InputError(f"the parameter '{found[1]}' is set twice; for a sweep write {found[1]}=10,100")
        settings[found[1]] = found[2]
    return settings


def question_options(given: Given) -> dict[str, Any]:
    found = {name: given[name] for name in ("at", "alpha", "target", "between") if given.get(name) is not None}
    return found | ({"at": re.sub(r"^\s*[xr]\s*[=＝]", "", found["at"])} if "at" in found else {})


def detail_of(given: Given) -> Detail:
    if given["digits"] is not None and given["places"] is not None:
        raise InputError("give either --digits or --places, not both")
    check_digits(given["digits"], given["places"])
    return Detail(given["digits"] or Detail.digits, given["places"], given["exact"])
