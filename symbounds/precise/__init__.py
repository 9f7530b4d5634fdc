"""Proved bounds as functions of numbers, to any number of digits. Nothing here makes a theorem."""

from symbounds.precise.bound import Input, ProvedBound, bound_of

__all__ = ["Input", "ProvedBound", "bound_of"]
