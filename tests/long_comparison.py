"""Hold the product against independent oracles on seeded random cases: the checks in tests/comparison.

The run fails on a false answer, on a crash, when a check has no answer in more than half of its cases, and when a run
of a thousand or more has none in more than 3% of all.
`1 --only CHECK --first SEED` repeats one case.
"""

import argparse
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

from tests.comparison.running import FAULTS, SECONDS_PER_CASE, Verdict, checks, run_case


def plan(shares, count, first):
    """The check and the seed of each case: `count` in all, in proportion to the shares, and at least one of each."""
    total = sum(shares.values())
    scale = (count or total) / total
    sizes = {name: max(1, round(share * scale)) for name, share in shares.items()}
    return [(name, seed) for name, size in sizes.items() for seed in range(first, first + size)]


def has_passed(outcomes):
    """Whether one check's cases hold no fault, and at least half of them agree."""
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    return not any(verdicts[fault] for fault in FAULTS) and 2 * verdicts[Verdict.AGREES] >= len(outcomes)


def _row(name, outcomes):
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    counts = "".join(f"{verdicts[verdict]:>13}" for verdict in Verdict)
    return f"{name:<48}{counts}{sum(outcome.seconds for outcome in outcomes):>9.1f}"


def report(outcomes):
    """Print each case that does not agree as it ends, then a row for each check. Return the exit status."""
    by_check = defaultdict(list)
    for outcome in outcomes:
        by_check[outcome.check].append(outcome)
        if outcome.verdict is not Verdict.AGREES:
            print(outcome, flush=True)
    print(f"{'check':<48}{''.join(f'{verdict.value:>13}' for verdict in Verdict)}{'CPU s':>9}")
    for name, own in by_check.items():
        print(_row(name, own))
    everything = [outcome for own in by_check.values() for outcome in own]
    print(_row("all", everything))
    failed = [name for name, own in by_check.items() if not has_passed(own)]
    unanswered = sum(outcome.verdict in (Verdict.CANNOT_TELL, Verdict.TIMED_OUT) for outcome in everything)
    if len(everything) >= 1000 and unanswered > 0.03 * len(everything):
        failed.append("too few answers in all")
    if failed:
        print("failed:", ", ".join(failed))
        return 1
    return 0


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.long_comparison", description=__doc__)
    parser.add_argument("count", type=int, nargs="?", help="cases in all; by default each check's full share")
    parser.add_argument("--first", type=int, default=0, metavar="SEED", help="the first seed of each check")
    parser.add_argument("--only", action="append", metavar="CHECK", help="a module or module.check; may be repeated")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="processes")
    parser.add_argument("--seconds", type=float, default=SECONDS_PER_CASE, help="the CPU time allowed for a case")
    options = parser.parse_args(arguments)

    shares = {}
    for wanted in options.only or [None]:
        chosen = {name: share for name, (_, share) in checks().items() if wanted in (None, name, name.split(".")[0])}
        if not chosen:
            parser.error(f"no check is called {wanted}; there are {', '.join(checks())}")
        shares |= chosen
    names, seeds = zip(*plan(shares, options.count, options.first), strict=True)
    run = partial(run_case, seconds=options.seconds)
    if options.jobs == 1:
        return report(map(run, names, seeds))
    with ProcessPoolExecutor(options.jobs) as pool:
        return report(pool.map(run, names, seeds))


if __name__ == "__main__":
    sys.exit(main())
