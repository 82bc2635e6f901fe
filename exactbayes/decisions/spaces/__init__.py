"""Rules and discriminants for several features."""
