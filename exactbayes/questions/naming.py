from exactbayes.catalogue import REPORTED_BY  # noqa: F401  # SHIM
from exactbayes.parsing.syntax import Named  # noqa: F401  # SHIM
from exactbayes.questions.settings import check_options  # noqa: F401  # SHIM
from exactbayes.questions.value_names import names_in, names_in_option, takes_observation, values_in  # noqa: F401  # SHIM  # noqa: F401  # SHIM
from exactbayes.questions.value_parsing import parse_with_values  # noqa: F401  # SHIM
