"""Text and LaTeX, read by a grammar and never run as Python."""
