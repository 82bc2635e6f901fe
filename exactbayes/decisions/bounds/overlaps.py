from exactbayes.decisions.bounds.coefficient import ChernoffCoefficient  # noqa: F401  # SHIM
from exactbayes.decisions.bounds.coefficient import ChernoffCoefficient as Factors  # noqa: F401  # SHIM
