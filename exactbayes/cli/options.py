"""The options that commands share."""

from collections.abc import Callable
from typing import Any

import click

Decorator = Callable[[Any], Any]
FORMATS = ("text", "latex", "markdown", "json", "csv")

PROBLEM = (
    click.option("-l", "--likelihood", "likelihoods", multiple=True, metavar="DIST", help="One class's distribution."),
    click.option("--theta", metavar="A,B,...", help="Coins: short for Binomial(n, A), Binomial(n, B), ..."),
    click.option("--prior", "priors", metavar="A,B,...", help="Priors that sum to 1. Left out, they are equal."),
    click.option("--weights", metavar="A,B,...", help="Priors in proportion to these, such as sample counts."),
    click.option("--names", metavar="A,B,...", help="Class names; w1, w2, ... by default."),
    click.option("--set", "settings", multiple=True, metavar="NAME=VALUE", help="A value, or a sweep: n=1..100:5."),
    click.option("-n", metavar="VALUE", help="Short for --set n=VALUE."),
    click.option("--assume", multiple=True, metavar="BOUND", help="A bound on symbols, such as '0 < a < b'."),
    click.option("--loss", metavar="MATRIX", help="A row for each action, a column for each true class: '0,6;1,0'."),
    click.option("--reject", metavar="COST", help="Add the action `reject`, at this loss."),
    click.option("--rule", multiple=True, metavar="CLAUSE", help="Your own rule: 'x < 0.5: w1', then 'else: w2'."),
)
QUESTION = {
    "at": click.option("--at", metavar="X", help="The observation: 7, r, a vector 0,1,1 or a range -3..3:0.5."),
    "between": click.option("--between", metavar="A,B", help="Compare just these two classes."),
    "alpha": click.option("--alpha", metavar="A", help="The false-alarm rate of the Neyman-Pearson test."),
    "target": click.option("--target", metavar="E", help="The error that the sample size must reach."),
}
FILE = click.argument("file", required=False)
OUTPUT_FILE = click.option("-o", "--output", metavar="FILE", help="Write here. The suffix chooses the format.")
DETAIL = (
    click.option("--digits", type=int, metavar="D", help="Significant digits; 20 by default."),
    click.option("--places", type=int, metavar="P", help="Decimal places, in place of --digits."),
    click.option("--exact", is_flag=True, help="Write exact forms in full, however long."),
)
JOBS = click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes for a long sweep; all cores by default."
)


def format_option(formats: tuple[str, ...] = FORMATS) -> Decorator:
    return click.option(
        "--format", "format_name", type=click.Choice(formats, case_sensitive=False), help="text by default."
    )


def with_options(*options: Decorator) -> Decorator:
    def decorate(function: Any) -> Any:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate
