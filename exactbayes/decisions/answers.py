from exactbayes.decisions.case_values import cases_of, values_of  # noqa: F401  # SHIM
