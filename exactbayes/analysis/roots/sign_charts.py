from exactbayes.analysis.roots.line_charts import by_sign, line_chart  # noqa: F401  # SHIM
