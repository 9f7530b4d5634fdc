"""Integrals on the line: sympy guesses each antiderivative, and the kernel checks it."""

from symbounds.tactics.densities.line_rules import instance

__all__ = ["instance"]
