from exactbayes.symbolic.cases.identities import NoValue, is_zero  # noqa: F401  # SHIM
from exactbayes.symbolic.cases.identities import resolve_piecewise as one_piece  # noqa: F401  # SHIM
from exactbayes.symbolic.domains import has_value  # noqa: F401  # SHIM
from exactbayes.symbolic.functions import Atan, Ceiling, Erf, Erfc, Exp, Floor, Phi  # SHIM

DEFINED_EVERYWHERE = (Exp, Phi, Erf, Erfc, Atan, Floor, Ceiling)  # SHIM
