"""Likelihood-ratio tests whose threshold meets a condition: Neyman-Pearson and minimax."""
