from exactbayes.symbolic.cases.identities import NoValue, is_zero  # noqa: F401  # SHIM
from exactbayes.symbolic.cases.identities import resolve_piecewise as one_piece  # noqa: F401  # SHIM
from exactbayes.symbolic.signs.definedness import DEFINED_EVERYWHERE, has_value  # noqa: F401  # SHIM
