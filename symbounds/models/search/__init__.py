"""Counterexample search: optimise a model in floats, round it to small rationals, and certify it."""
