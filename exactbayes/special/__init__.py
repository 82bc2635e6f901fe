"""Special functions, with proved digits."""
