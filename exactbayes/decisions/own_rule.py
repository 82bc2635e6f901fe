from exactbayes.decisions.partition import user_rule as own_rule  # noqa: F401  # SHIM
