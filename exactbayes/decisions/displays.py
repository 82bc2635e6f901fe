from exactbayes.reports.problems import MOST_ROWS, action_label, action_table, class_table  # noqa: F401  # SHIM
from exactbayes.reports.problems import abridged_rows as abridged  # noqa: F401  # SHIM
from exactbayes.reports.problems import assumptions_sentence as assumed  # noqa: F401  # SHIM
from exactbayes.reports.problems import has_given_names as has_own_names  # noqa: F401  # SHIM
from exactbayes.reports.problems import likelihood_column, loss_table, omega, rule_table  # noqa: F401  # SHIM
from exactbayes.reports.problems import number_column as numbers  # noqa: F401  # SHIM
from exactbayes.reports.problems import problem_call, problem_document  # noqa: F401  # SHIM
