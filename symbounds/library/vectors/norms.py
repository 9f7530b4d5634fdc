"""Norms and inner products. The search applies the theorems tagged `vectors` by itself."""

import symbounds.tactics.vectors.search  # noqa: F401
from symbounds.library.arbitrary import *
from symbounds.library.moments import cauchy_schwarz_sum
from symbounds.library.sums import term_below_sum
from symbounds.library.vectors.arbitrary import U, V, W, axes, d, space, u, v
from symbounds.notation.symbolic.processes import variable_about
from symbounds.tactics.primitives import congruence

CAUCHY_SCHWARZ, TRIANGLE = "the Cauchy–Schwarz inequality", "the triangle inequality"


@theorem("direct calculation", tags=["vectors"])
def square_sign() -> Proof:
    """A squared norm is not negative."""
    given(Defined(Norm(U) ** 2))
    return step(shows(Norm(U) ** 2 >= 0), by=algebra(sandwich(0, U[j] ** 2, U[j] ** 2, axes)))


@theorem("bounding a coordinate by the norm", tags=["vectors"])
def coordinate() -> Proof:
    """No coordinate exceeds the norm."""
    given(Defined(Norm(U) ** 2), k >= 1, k <= d)
    return step(shows(U[k] ** 2 <= Norm(U) ** 2), by=term_below_sum(U[j] ** 2, axes, k))


@theorem(CAUCHY_SCHWARZ, tags=["vectors"])
def inner_below_norms() -> Proof:
    """An inner product is at most the product of the norms."""
    given(Defined(Norm(U) ** 2), Defined(Norm(V) ** 2))
    return step(shows(Abs(Inner(U, V)) <= Norm(U) * Norm(V)), by=cauchy_schwarz_sum(U[j], V[j], axes))


@theorem("Hölder's inequality", tags=["vectors"])
def inner_below_dual_norms() -> Proof:
    """The same for the ℓ₁ and ℓ∞ norms."""
    total, largest = Norm(U, 1), Norm(V, oo)
    given(Defined(total), Defined(largest))
    claim, each = shows(Abs(Inner(U, V)) <= total * largest), step(ForEach(Abs(V[j]) <= largest, axes))
    size = largest * Abs(U[j])
    return step(claim, by=algebra(sandwich(-size, U[j] * V[j], size, axes, each)))


@theorem("direct calculation")
def _root_of_square(a: Real, b: Real, first: Real, second: Real, cross: Real, whole: Real) -> Proof:
    given(first >= 0, second >= 0, whole >= 0, Abs(cross) <= first * second)
    given(Eq(whole**2, a**2 * first**2 + 2 * a * b * cross + b**2 * second**2))
    claim = shows(whole <= Abs(a) * first + Abs(b) * second)
    mixed = step(a * b * cross <= Abs(a) * Abs(b) * first * second)
    return step(claim, by=step(whole**2 <= (Abs(a) * first + Abs(b) * second) ** 2, by=mixed))


@theorem(TRIANGLE, tags=["vectors"])
def triangle(a: Real, b: Real) -> Proof:
    """The norm is homogeneous and subadditive."""
    given(Eq(W, a * U + b * V))
    claim = shows(Norm(W) <= Abs(a) * Norm(U) + Abs(b) * Norm(V))
    square = termwise(W[j] ** 2, a**2 * U[j] ** 2 + 2 * a * b * (U[j] * V[j]) + b**2 * V[j] ** 2, axes)
    facts = [square, cauchy_schwarz_sum(U[j], V[j], axes)]
    return step(claim, by=algebra(facts, _root_of_square(a, b, Norm(U), Norm(V), Inner(U, V), Norm(W))))


@theorem("direct calculation", tags=["vectors"])
def cut_coordinate() -> Proof:
    """Cutting a vector at d keeps its coordinates."""
    given(k >= 1, k <= d)
    claim = shows(Eq(space.as_argument(u)[k], u[k]))
    return step(claim, by=algebra(congruence(*claim.args)))


@theorem("congruence", tags=["vectors"])
def equal_cuts() -> Proof:
    """A function cannot tell equal vectors apart."""
    given(Eq(u, v))
    first, second = space.as_argument(u), space.as_argument(v)
    claim = shows(Eq(first, second))
    inside, zero = And(Le(1, j), j <= d), Sequence(j, 0)
    chosen = [If(inside, to_sympy(to_term(vector)), zero)[j] for vector in (u, v)]
    cases = [congruence(own, vector[j]) for own, vector in zip(chosen, (u, v), strict=True)]
    same = algebra(cases, congruence(*chosen), Implies(inside, Eq(u[j], v[j])))
    agree = ForAll(j, Implies(Or(*map(Defined, chosen)), Eq(*chosen)))
    return step(claim, by=algebra(have(agree, same), congruence(first, second)))


def random_vector(name: str, law: Any) -> Any:
    """An arbitrary vector that depends on all that the law draws."""
    return space(j, variable_about(name, j, *law.variables))


@theorem("bounding a coordinate by the norm", tags=["vectors"])
def finite_coordinates(law: Law, *, squared: bool = False) -> Proof:
    """A vector with a finite moment has coordinates that have one."""
    X = random_vector("X", law)
    size, own = Norm(X) ** 2 if squared else Norm(X), X[k]
    given(Defined(E(size, law)))
    wanted = [own, Abs(own), *[own**2] * squared]
    claim = shows(ForEach(And(*(Defined(E(f, law)) for f in wanted)), (k, 1, d)))
    below = term_below_sum(X[j] ** 2, axes, k)
    return step(claim, by=algebra([sandwich(-1 - size, f, 1 + size, law, below) for f in wanted]))


@theorem(TRIANGLE, tags=["upper"])
def norm_of_mean(law: Domain) -> Proof:
    """The norm of a mean is at most the mean norm, and likewise for a sum."""
    X = random_vector("X", law)
    mean, size = E(X, law), E(Norm(X), law)
    given(Defined(size))
    claim = shows(Norm(mean) <= size)
    finite = step(ForEach(Defined(mean[j]), axes), by=sandwich(-Norm(X), X[j], Norm(X), law))
    square = step(Eq(Norm(mean) ** 2, E(Inner(mean, X), law)), by=finite)
    below = sandwich(Inner(mean, X), Inner(mean, X), Norm(mean) * Norm(X), law)
    return step(claim, by=[square, below, size >= 0])


@theorem(TRIANGLE, tags=["upper"])
def norm_of_shifted_mean(law: Domain, a: Real) -> Proof:
    """The same for a point plus a multiple of a mean."""
    X = random_vector("X", law)
    given(Defined(E(Norm(X), law)), Defined(Norm(U)))
    claim, mean = shows(Norm(U + a * E(X, law)) <= Norm(U) + Abs(a) * E(Norm(X), law)), Norm(E(X, law))
    inner = step(mean <= E(Norm(X), law))
    return step(claim, by=algebra(inner, Norm(U + a * E(X, law)) <= Norm(U) + Abs(a) * mean))


@theorem("comparing two norms", tags=["upper"])
def below_sum_of_sizes() -> Proof:
    """The Euclidean norm is at most the ℓ₁ norm."""
    total = Norm(U, 1)
    given(Defined(total))
    claim = shows(Norm(U) <= total)
    each = sandwich(0, U[j] ** 2, total * Abs(U[j]), axes, term_below_sum(Abs(U[k]), (k, 1, d), j))
    return step(claim, by=algebra(each, total >= 0))
