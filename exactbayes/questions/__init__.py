"""The table of questions and value names, problem files and sweeps."""
