"""The arbitrary vectors that the theorems speak of."""

from symbounds.library.arbitrary import *

d = Symbol("d", integer=True)
space, axes = Vectors(d), (j, 1, d)
u, v, w = space.points("u v w")
"""For a quantifier to bind, or a law to draw."""
U, V, W = (space(j, partial_function(name, Integers)(j)) for name in "UVW")
"""Any formula for a vector, which may be undefined."""
