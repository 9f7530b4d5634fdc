"""Exact positive semidefinite matrices that meet linear equations, from Clarabel's floating-point ones.

Where the polynomial has zeros, every solution is singular and rounding would break it. So the kernel of the first
solution is guessed as rational vectors, the problem is restricted to their complement, and that is solved in turn.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import sqrt
from typing import Any

from symbounds.limits import seconds_left

Matrix = list[list[Fraction]]
_GRID, _NOISE = 2**24, 1e-6


def entries(size: int) -> list[tuple[int, int]]:
    """The upper triangle, in Clarabel's order."""
    return [(i, j) for j in range(size) for i in range(j + 1)]


def solved(columns: Sequence[dict[int, Any]], target: dict[int, Any], sizes: Sequence[int]) -> list[float] | None:
    """x with Σ x·column = target. It starts with the entries of one matrix of each size; the rest of it is free."""
    import clarabel
    import numpy as np
    from scipy import sparse

    rows = 1 + max(row for column in (*columns, target) for row in column)
    cells = [(float(c), row, k) for k, column in enumerate(columns) for row, c in column.items()]
    weights = [1 if i == j else sqrt(2) for size in sizes for i, j in entries(size)]
    cells += [(-weight, rows + k, k) for k, weight in enumerate(weights)]
    values, *places = zip(*cells, strict=True)
    matrix = sparse.csc_matrix((values, places), shape=(rows + len(weights), len(columns)))
    right = np.array([float(target.get(row, 0)) for row in range(matrix.shape[0])])
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads, settings.max_iter = False, 1, 40
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
    cones = [clarabel.ZeroConeT(rows), *map(clarabel.PSDTriangleConeT, sizes)]
    cost = sparse.csc_matrix((len(columns), len(columns)))
    solver = clarabel.DefaultSolver(cost, np.zeros(len(columns)), matrix, right, cones, settings)
    stops: list[BaseException] = []

    def should_stop(_: object) -> bool:
        try:
            seconds_left()
        except BaseException as stop:  # Clarabel would print it and go on.
            stops.append(stop)
        return bool(stops)

    solver.set_termination_callback(should_stop)
    try:
        solution = solver.solve()
    except BaseException as error:
        # Rust's panic, on an eigenvalue that does not converge, is of a class that cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        return None
    if stops:
        raise stops[0]
    x = np.array(solution.x)
    return (
        list(x)
        if np.abs(matrix[:rows] @ x - right[:rows]).max() < _NOISE and "Infeasible" not in str(solution.status)
        else None
    )


def matrices(x: Sequence[Any], sizes: Sequence[int]) -> Iterator[list[list[Any]]]:
    values = iter(x)
    for size in sizes:
        upper = dict(zip(entries(size), values, strict=False))
        yield [[upper[min(i, j), max(i, j)] for j in range(size)] for i in range(size)]


def span(matrix: list[list[float]]) -> Matrix | None:
    """Simple rational vectors that span the range of a singular matrix, or None if it is not singular."""
    import numpy as np
    from scipy.linalg import qr

    values, vectors = np.linalg.eigh(matrix)
    values = np.maximum(values, 1e-14)
    small = int((values < 100 * _NOISE).sum())
    if not small or values[0] > _NOISE:
        return None
    nullity = 1 + int(np.argmax((np.append(values[1:], 1) / values)[:small]))
    if nullity == len(matrix):
        return []
    basis = vectors[:, nullity:].T
    pivots = qr(basis, pivoting=True)[2][: len(basis)]
    error = 30 * sqrt(values[nullity - 1] / values[nullity]) + _NOISE
    return [[_simplest(value, min(error, 0.01)) for value in row] for row in np.linalg.solve(basis[:, pivots], basis)]


def _simplest(value: float, error: float) -> Fraction:
    options = [Fraction(value).limit_denominator(most) for most in (1, 2, 4, 8, 16, 64, 256, 4096)]
    return next((option for option in options if abs(option - value) <= error), options[-1])


def rounded(columns: Sequence[dict[int, Any]], target: dict[int, Any], x: Sequence[float]) -> list[Fraction] | None:
    """An exact solution of the equations near x: the free entries are rounded, and the others are worked out."""
    from flint import fmpq, fmpq_mat

    system = fmpq_mat(1 + max(row for column in (*columns, target) for row in column), len(columns) + 1)
    for k, column in enumerate((*columns, target)):
        for row, c in column.items():
            system[row, k] = fmpq(c.numerator, c.denominator)
    reduced, rank = system.rref()
    exact = [*(Fraction(round(value * _GRID), _GRID) for value in x), Fraction(-1)]
    for row in reduced.tolist()[:rank]:
        seconds_left()
        (pivot, _), *rest = ((k, Fraction(int(c.p), int(c.q))) for k, c in enumerate(row) if c)
        if pivot == len(x):
            return None
        exact[pivot] = -sum((c * exact[k] for k, c in rest), Fraction(0))
    return exact[:-1]


def squares(matrix: Matrix) -> list[tuple[Fraction, list[Fraction]]] | None:
    """Pairs (d, v) with d > 0 and Σ d·vvᵀ = matrix, if it is positive semidefinite."""
    found = []
    for k in range(len(matrix)):
        seconds_left()
        row, d = matrix[k], matrix[k][k]
        if d < 0 or (not d and any(row)):
            return None
        if d:
            found.append((d, [value / d for value in row]))
            matrix = [[value - other[k] * v for value, v in zip(other, found[-1][1], strict=True)] for other in matrix]
    return found
