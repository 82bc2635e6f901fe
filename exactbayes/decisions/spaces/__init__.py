"""Sample spaces: all that depends on what kind of thing is observed.

A `SampleSpace` (`base`) holds the classes' likelihoods. It finds the best rule and the user's rule, totals a function
over its outcomes, and reads an observation. `choice` lists the spaces, and picks the one for a problem.

    line         a real number                     ordered: what these two share
    counts       a whole number
    table        an outcome from a list
    gaussian     a normal vector                   vectors: what these two share
    product      any other vector of features
    unobserved   nothing, or one observation whose likelihoods are given as numbers

A new kind of observation is one more such module, and one more entry in `choice.SPACES`. The methods behind them:

    line_rules       the best rule for one feature, as the upper envelope of the scores
    gaussian_rules   the best rule for two normal vectors; normal_draws: for many draws of them
    product_rules    the best rule for many finite features; tallies: its sums, in integers
    rule_reading     what the user's clauses decide at an outcome; feature_rules: their regions for a vector
    cells            the outcomes split into parts over which a total can be taken
    steps            step functions on the line
    symmetry         whether a reflection swaps two distributions
"""
