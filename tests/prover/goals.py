"""Terms that the prover's tests share."""

from symbounds.terms import INT, REAL, almost, defined, function, integers, integral, measure_on, space, var

POINTS = space("A")
x, y, P = var("x", POINTS), var("y", POINTS), var("P", measure_on(POINTS))
f, g = (var(name, function(POINTS, REAL)) for name in "fg")
u, w = (var(name, function(INT, REAL)) for name in "uw")
i, n = var("i", INT), var("n", INT)
a, b, t = var("a"), var("b"), var("t")


def mean(body):
    return integral(x, P, body)


def total(body, low=1, high=n):
    return integral(i, integers(low, high), body)


def surely(statement):
    return almost(x, P, statement)


def finite(body):
    return defined(mean(body))
