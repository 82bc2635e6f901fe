"""Exact values and the proofs of their signs and digits. Nothing here knows of probability."""
