"""Checks the derivations in papers on generalization bounds."""
