from exactbayes.symbolic.signs.factoring import sign_factors  # noqa: F401  # SHIM
