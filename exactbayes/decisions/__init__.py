"""Problems, decision rules, and the functions that answer each question."""
