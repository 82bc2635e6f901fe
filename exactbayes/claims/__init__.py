"""Verdicts on what a book or a program claims of a problem, such as `error = Q(|d|/2)`.

The package offers `checking.check` and `checking.judge_claims`, their results in `judgements`, and `verdicts.Verdict`.

A claim is cut into single comparisons (`relations`), which `judging` takes one by one. Two numbers are compared in
`numbers`. A comparison with symbols goes through the steps of `inquiry`: algebra (`proofs`), root isolation (`slices`,
`lines`, `cells`), and trials at points (`trials`, `probing`, `descents`). Points can refute a claim or let it agree,
but never prove it.
"""
