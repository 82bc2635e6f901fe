"""Likelihood-ratio tests whose threshold meets a condition: Neyman-Pearson and minimax.

A *balance* is a linear function of a test's two error rates that the wanted test makes zero, such as false alarm - α.
Each line imports only from the lines below it.

- `neyman_pearson`, `minimax`: the two questions. Each states a balance of the two error rates, to be made zero.
- `search`: `balanced_test`, the test at which a balance is zero. `answer`: what the two answers share.
- `equations`: the zero of a balance that is continuous.
- `ratio_intervals`: the likelihood ratio of one feature. `threshold_tests`: `RatioTest` and `Balance`.
"""
