"""Seeded random cases, each held against an independent oracle. `python -m tests.long_comparison` runs them.

A module lists its checks in `SHARES = {check: share}`, where the share is the count of its cases in a full run.
`check(chance)` makes one case from the `random.Random` that it is given. It raises AssertionError on a false answer,
and lets `CannotTell` escape. Any other exception is a crash.
"""
