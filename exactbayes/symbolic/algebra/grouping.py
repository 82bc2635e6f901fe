from exactbayes.symbolic.algebra.length import length, shortest  # noqa: F401  # SHIM
