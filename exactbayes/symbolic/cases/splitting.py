from exactbayes.analysis.splitting import Case, ImpossibleCase, in_cases  # noqa: F401  # SHIM
from exactbayes.symbolic.cases.merging import merge_cases as merged  # noqa: F401  # SHIM
