from exactbayes.decisions.discriminants import discriminants, pairwise_surfaces, savings, surfaces_of  # noqa: F401  # SHIM
