"""Every limit that a user can meet. docs/proofs.md lists them."""

DIGITS = 100_000  # significant digits or decimal places of a result
INTEGRAL_DIGITS = 1_000  # the same, where the result holds an integral without a closed form
EXACT_DIGITS = 30_000_000  # digits of an exact result, numerator and denominator together
INPUT_DIGITS = 20_000  # digits of a parameter when it is written out, so also its decimal exponent
COUNT = 10**18  # n, and any other count that is a parameter
CLASSES = 2_000
PAIRED_CLASSES = 100  # classes for `bounds`, which takes every pair
DIMENSIONS = 200
FEATURES = 100_000  # independent features or draws, where they are taken one by one
LISTED_VECTORS = 65_536  # outcomes of several finite features, or groups of them, where each must be listed
RATIO_GROUPS = 2**18  # groups of outcomes of equal likelihood ratio in each half of the features
SCORED_GROUPS = 2**25  # such groups of all features, times the classes, for three or more classes
FORMULA_GROUPS = 20_000  # products of such groups, where probabilities are symbolic or irrational
QUADRATIC_DIGITS = 2_000  # digits of a probability of several normals that has no closed form
NESTING = 50  # depth of brackets and operators in an expression
TOKENS = 250_000  # numbers, names and signs in one piece of text
PARAMETER_PARTS = 10_000  # the same in a parameter, once those that it refers to are put in
COMPONENTS = 5_000  # of a mixture
NESTED_SUMS = 3  # sums and integrals inside one another
NESTED_TERMS = 50_000  # terms of sums inside one another, in all
FILE_BYTES = 4_000_000
ROWS = 10_000_000  # points of a sweep
CASES = 100  # cases of a symbolic answer
SEARCH_SECONDS = 15  # of CPU time, in the search for the threshold of a Neyman-Pearson or minimax test
CLAIM_SECONDS = 25  # of trying one claim at points, after which it is undecided
