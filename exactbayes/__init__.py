"""Exact Bayes decision theory: every digit and formula is true, or exactbayes says that it cannot tell."""

import pkgutil
from typing import Any

from exactbayes.distributions.families import FAMILIES

# Names are imported on first use, so that the command starts without SymPy.
_MODULES = {
    "errors": "ExactBayesError InputError CannotTell LimitError NoClosedForm InternalError",
    "symbolic.value": "Value",
    "distributions.mixture": "Mixture",
    "decisions.problem": "Problem",
    "decisions.error": "bayes_error accuracy prior_error",
    "decisions.posterior": "posterior posterior_table",
    "decisions.boundary": "boundary",
    "decisions.bounds.answer": "bounds",
    "decisions.risk": "confusion risk",
    "decisions.sample_size": "sample_size",
    "decisions.ratio_tests.neyman_pearson": "neyman_pearson",
    "decisions.ratio_tests.minimax": "minimax",
    "derivations.deriving": "derive",
    "questions.files": "load",
    "questions.requests": "table",
    "claims.checking": "check",
    "plots.figures": "plot",
}
_EXPORTS = FAMILIES | {
    name: f"exactbayes.{module}:{name}" for module, names in _MODULES.items() for name in names.split()
}
__all__ = sorted(_EXPORTS)


def __getattr__(name: str) -> Any:
    if name not in _EXPORTS:
        raise AttributeError(f"module 'exactbayes' has no attribute '{name}'")
    globals()[name] = pkgutil.resolve_name(_EXPORTS[name])
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
