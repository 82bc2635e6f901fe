from exactbayes.analysis.sums.summation import LongSum  # noqa: F401  # SHIM
