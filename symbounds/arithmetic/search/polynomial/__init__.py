"""Inequalities between polynomials, fractions and radicals, of the kind on which z3 runs too long."""

from symbounds.arithmetic.search.polynomial.planning import prove

__all__ = ["prove"]
