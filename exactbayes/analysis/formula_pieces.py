from exactbayes.analysis.roots.formula_pieces import Undefined, signed_pieces  # noqa: F401  # SHIM
