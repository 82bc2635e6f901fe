from exactbayes.symbolic.value_domain import declared_range as declared_range  # SHIM
