"""The arbitrary points, laws and indices that the theorems speak of. Each is a hole, to be filled on use."""

from symbounds.library.language import *

points, outputs = Space("X"), Space("Y")
(x, other), y = points.points("x x'"), outputs.point("y")
P: Any = Distribution("P", x)
Q: Any = Distribution("Q", x)
M: Any = Distribution("M", x)
K: Any = kernel_of("K", y, x)
R: Any = Distribution("R", y)
i, j, k, m, n = symbols("i j k m n", integer=True)
rate = Symbol("lambda", real=True)
"""The λ in the definitions of a sub-Gaussian and a sub-gamma variable."""

Z, ghost = points.sequences.points("Z Z'")
factor = kernel_of("mu", x, i)
sample: Any = Independent(Z, factor, n, index=i)
coordinates = (i, 1, n)
g = partial_function("g", Integers, points)


def within(low: Any, value: Any, high: Any) -> Any:
    return And(Le(low, value), Le(value, high))


def redrawn(sequence: Any, index: Any, value: Any) -> Any:
    """The sequence with another value at one index."""
    return Sequence(j, If(Eq(j, index), value, sequence[j]))


def first_terms(count: Any, sequence: Any = Z) -> Any:
    """g(1, Z₁) + … + g(count, Z_count)."""
    return Sum(g(i, sequence[i]), (i, 1, count))
