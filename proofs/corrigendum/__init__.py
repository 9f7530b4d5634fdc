"""Hellström and Durisi, Corrections to "Generalization Bounds via Information Density and Conditional
Information Density": every claim in it, with its verdict."""
