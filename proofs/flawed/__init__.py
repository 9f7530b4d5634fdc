"""Derivations with known errors, each written as its author would have written it."""
