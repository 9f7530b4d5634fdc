"""Integrals on the line: sympy guesses each antiderivative, and the kernel checks it."""
