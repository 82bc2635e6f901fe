"""Assumptions and cases, proofs of signs and identities, and textbook forms."""
