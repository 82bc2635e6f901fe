"""Proofs of signs."""
