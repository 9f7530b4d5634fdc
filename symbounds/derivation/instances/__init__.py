"""The instances of a theorem, or of an earlier step, that a claim needs."""
