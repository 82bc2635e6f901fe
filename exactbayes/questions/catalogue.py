from exactbayes.catalogue import QUESTIONS, Question, Reported  # noqa: F401  # SHIM
