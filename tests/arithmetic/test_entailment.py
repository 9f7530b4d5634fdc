import os
import subprocess
import sys
import time
from fractions import Fraction

import pytest

from symbounds.arithmetic import Effort, Undecided, Undefined, balls, contradictory, enclose, entails, truth
from symbounds.errors import SortError
from symbounds.notation.printing import text
from symbounds.notation.vocabulary import binary_kl
from symbounds.terms import (
    FALSE,
    INT,
    PROP,
    REAL,
    Definition,
    Term,
    ceil,
    conj,
    defined,
    eq,
    exp,
    floor,
    forall,
    function,
    greatest,
    iff,
    indicator,
    integral,
    ite,
    log,
    measure_on,
    ne,
    num,
    space,
    sqrt,
    var,
)

a, b, c, m, p, q, r, s, t, x, y, delta, rate = map(var, [*"abcmpqrstxy", "delta", "lambda"])
n = var("n", INT)
A, B, C = (var(name, PROP) for name in "ABC")
z, z2, P = var("z", space("Z")), var("z2", space("Z")), var("P", measure_on(space("Z")))
f, g = (var(name, function(space("Z"), REAL)) for name in "fg")
F, G = integral(z, P, f(z)), integral(z, P, g(z))
HALF = num(Fraction(1, 2))
TINY = num(Fraction(1, 10**10))

ROUTINE = {
    "modus ponens": ([A >> B, B >> C, A], C),
    "excluded middle": ([], iff(A & B, ~(~A | ~B))),
    "opaque quantifier": ([forall(z, f(z) > 0), forall(z2, f(z2) > 0) >> A], A),
    "definedness": ([n >= 2, delta > 0], defined(exp(c * x**2) / sqrt(n - 1) + log(1 / delta))),
    "a premise gives definedness": ([F <= 1], defined(F)),
    "ring": ([], eq(a * (b + c), a * b + a * c)),
    "field": ([a > 0, b > 0], eq(1 / a + 1 / b, (a + b) / (a * b))),
    "transitivity": ([a * G >= F, b >= G, a >= 0], a * b >= F),
    "indicators": ([A >> B], indicator(A) <= indicator(B)),
    "markov": ([x >= 0, a > 0], a * indicator(x >= a) <= x),
    "points": ([eq(z, z2)], eq(ite(ne(z, z2), 1, 0), 0)),
    "exp and log": (
        [r > 0, n >= 2, s > 0, defined(F)],
        eq(
            exp((n - 1) / (2 * s**2) * F**2 - log(sqrt(n)) - log(r)) * r,
            exp((1 - 1 / n) * F**2 / (2 * (s / sqrt(n)) ** 2)) / sqrt(n),
        ),
    ),
    "inverting a tail": (
        [c > 0, n >= 2, delta > 0],
        (exp(c * F**2 - log(sqrt(n)) - G) < 1 / delta) >> (abs(F) <= sqrt((G + log(sqrt(n) / delta)) / c)),
    ),
    "logarithms of a chain": ([exp(a) <= F, 1 / delta >= F], a <= -log(delta)),
    "tangent to exp": ([], exp(m) * (1 + x - m) <= exp(x)),
    "tangent to log": ([x > 0, m > 0], log(x) <= log(m) + (x - m) / m),
    "tangent to sqrt": ([x >= 0, m > 0], sqrt(x) <= sqrt(m) + (x - m) / (2 * sqrt(m))),
    "domination": ([], abs(x) <= exp(x) + exp(-x)),
    "powers": ([t >= 1, delta > 0, m >= 0], (abs(F) ** t < m / delta) >> (m ** (1 / t) / delta ** (1 / t) >= F)),
    "monotone power": ([x >= 0, x <= y, t > 0], x**t <= y**t),
    "best rate": ([a > 0, b > 0, eq(rate, sqrt(a / b)), rate**2 * b - rate * G + a >= 0], 2 * sqrt(a * b) >= G),
    "grid": ([x > 0], (2 ** ceil(log(x) / log(2)) >= x) & (2 ** ceil(log(x) / log(2)) < 2 * x)),
    "floor": ([], (floor(x) <= x) & (x < floor(x) + 1)),
    "integers": ([n > 0, n < 2], eq(n, 1)),
}
UNIT = [q >= 0, q <= 1, p > 0, p < 1]
DEEPER = {
    "bernoulli": ([t >= 1, y >= 0, m > 0], (y / m) ** t >= 1 + t * (y / m - 1)),
    "young": ([x >= 0, y >= 0, p > 1, eq(1 / p + 1 / q, 1)], x * y <= x**p / p + y**q / q),
    "rademacher": ([abs(c) <= 1], (exp(rate * c) + exp(-rate * c)) / 2 <= exp(rate**2 / 2)),
    "hoeffding": (
        [a <= 0, b >= 0, a < b],
        (b * exp(rate * a) - a * exp(rate * b)) / (b - a) <= exp(rate**2 * (b - a) ** 2 / 8),
    ),
    "chord": ([a <= x, x <= b, a < b], exp(t * x) <= ((b - x) * exp(t * a) + (x - a) * exp(t * b)) / (b - a)),
    "bennett": ([x <= b, b > 0, t >= 0], exp(t * x) <= 1 + t * x + x**2 * (exp(t * b) - 1 - t * b) / b**2),
    "pinsker": (UNIT, binary_kl(q, p) >= 2 * (p - q) ** 2),
    "refined pinsker": ([*UNIT, q <= p], binary_kl(q, p) >= (p - q) ** 2 / (2 * p)),
    "variational": (UNIT, binary_kl(q, p) >= t * q - log(1 - p + p * exp(t))),
}
# Each of these is accepted by sympy, z3 or mpmath's intervals.
FALSE_CLAIMS = {
    "log near one": ([], log(1 + TINY) <= 0),
    "log of a tiny exponential": ([], log(1 + exp(-22)) <= 0),
    "maximum of tiny numbers": ([], eq(greatest(log(1 + TINY), TINY / 10), TINY / 10)),
    "ceiling just above one": ([], eq(ceil(exp(exp(-300))), 1)),
    "exp near zero": ([], exp(num(Fraction(1, 2**40))) <= 1 + num(Fraction(1, 2**40))),
    "x over x": ([], x / x >= 1),
    "square of a root": ([], eq(sqrt(x) ** 2, x)),
    "exp of log": ([], eq(exp(log(x)), x)),
    "zero times log": ([], eq(0 * log(x), 0)),
    "negative power of zero": ([eq(x, 0)], x**-2 <= 1),
    "root of anything": ([], sqrt(x) >= 0),
    "zero times a quotient": ([], eq(0 * (x / y), 0)),
    "division by zero": ([], x / 0 < x / 0 + 1),
    "integer division": ([n >= 2], 1 / n <= 0),
    "log is positive or not": ([], (log(x) > 0) | (log(x) <= 0)),
    "logs of negatives": ([], log(-2) - log(-1) > 0),
    "undefined equals undefined": ([], eq(log(0), num(1) / 0)),
    "a negated relation is no relation": ([~(x <= sqrt(y))], x > sqrt(y)),
    "real power of a negative": ([], eq(num(-8) ** HALF, num(-8) ** HALF)),
    "real power with a whole exponent": ([], x ** num(2) >= 0),
    "large integers": ([], eq(num(10**20 + 1), num(10**20))),
    "a tiny summand": ([], x + TINY**2 + 1 <= x + 1),
    "root of a product": ([x * y >= 0], eq(sqrt(x * y), sqrt(x) * sqrt(y))),
    "root of a square": ([], eq(sqrt(x**2), x)),
    "a hidden sign": ([x**2 * y >= 0], sqrt(x**2 * y) <= abs(x) * sqrt(y)),
    "the undefined term": ([], defined(ite(x > 0, x, Term("undefined", value=REAL)))),
    "a real is not an integer": ([x > 0], x >= 1),
}


@pytest.mark.parametrize("name", ROUTINE)
def test_quick_proves_routine_steps(name):
    assert entails(*ROUTINE[name], Effort.QUICK).proved


@pytest.mark.parametrize("name", DEEPER)
def test_full_proves_the_steps_of_lemmas(name):
    assert entails(*DEEPER[name]).proved


@pytest.mark.parametrize("name", FALSE_CLAIMS)
def test_traps_are_refuted(name):
    premises, goal = FALSE_CLAIMS[name]
    assert entails(premises, goal, Effort.QUICK).verdict == "unknown"
    assert entails(premises, goal).verdict == "refuted"


@pytest.mark.parametrize("name", ROUTINE)
def test_the_premises_reported_are_enough_and_noise_is_left_out(name):
    premises, goal = ROUTINE[name]
    noise = [var("u") > 0, var("D", PROP), var("v") <= x + F]
    offered = [*noise, *premises]
    used = entails(offered, goal, Effort.QUICK).used
    assert min(used, default=len(noise)) >= len(noise)
    assert entails([offered[position] for position in used], goal).proved


def test_a_premise_about_the_same_variable_is_dropped_if_not_needed():
    assert entails([delta < 1, n >= 1, delta > 0], n / delta > 0).used == (1, 2)


def test_opaque_terms_may_be_undefined_and_never_refute():
    for goal in (F <= F, F < F + 1, eq(0 * F, 0), f(z) >= 0, A):
        assert entails([], goal).verdict == "independent"
    outcome = entails([F <= 2], F <= 1)
    assert outcome.verdict == "independent"
    assert 1 < outcome.witness[F] <= 2


def test_a_named_term_agrees_with_its_body():
    gap = Definition("gap", (a,), a * F - G / n)
    assert entails([gap(x) <= 1], x * F <= 1 + G / n, Effort.QUICK).proved
    assert entails([defined(gap(x))], exp(gap(x)) >= 1 + gap(x) + gap(x) ** 2 / 2 + gap(x) ** 3 / 6).proved


def test_zero_to_the_zero_is_one():
    assert entails([], eq(x**0, 1)).proved


def test_a_refutation_has_a_simple_point_and_the_values_of_the_sides():
    outcome = entails([a >= 1, b >= 1], log(a + b) <= log(a) + log(b))
    assert outcome.witness == {a: 1, b: 1}
    assert outcome.sides == ("0.693147", "0")


def test_a_refutation_names_the_undefined_term():
    outcome = entails([n >= 1], 1 / (n - 1) <= 2 / n)
    assert (outcome.witness, outcome.undefined) == ({n: 1}, 1 / (n - 1))


def test_a_witness_is_a_term_where_no_rational_serves():
    assert entails([eq(rate, sqrt(2))], rate**2 < 2).witness == {rate: sqrt(2)}


def test_the_explanation_names_the_ideas():
    lines = entails(*DEEPER["rademacher"]).explanation
    words = " ".join(piece if isinstance(piece, str) else text(piece) for line in lines for piece in line)
    assert "grows as" in words


def test_contradictory_premises():
    assert contradictory([y > 0, x > 1, A, x**2 < 1]) == (1, 3)
    assert contradictory([x > 1, y < x]) is None
    assert entails([exp(x) < 1 + x], FALSE).proved
    assert entails([y > 0, exp(x) < 1 + x], y > 1).used == (1,)


def test_terms_that_are_not_statements_are_refused():
    with pytest.raises(SortError):
        entails([x], x > 0)


def nested(step, start, depth):
    for level in range(depth):
        start = step(start, level)
    return start


HUGE = {
    "tower": lambda: num(9) ** (num(9) ** (num(9) ** num(9))) <= x,
    "high power": lambda: (x + 1) ** (10**9) >= x ** (10**9) + y**2,
    "expansion": lambda: (a + b + c + x + 1) ** 23 * (a - b + y + 2) ** 20 >= x,
    "deep": lambda: nested(lambda inner, _: exp(inner) + 1, x, 5000) > y,
    "shared": lambda: nested(lambda inner, _: inner * inner + inner, x, 60) >= y,
    "equivalences": lambda: nested(lambda inner, k: iff(inner, var(f"y{k}") > 0), x > 0, 60),
}


@pytest.mark.parametrize("name", HUGE)
def test_huge_claims_end_within_the_limit(name):
    goal = HUGE[name]()
    start = time.process_time()
    assert entails([], goal, timeout=0.2).verdict in ("refuted", "unknown")
    assert time.process_time() - start < 20  # Guards against a hang, and is no measure of speed.


def test_results_do_not_depend_on_the_hash_seed_and_quick_steps_load_no_solver():
    program = (
        "import sys; from symbounds.arithmetic import entails; from symbounds.terms import var, log, sqrt\n"
        "p, q = var('p'), var('q')\n"
        "entails([p >= 0, q >= p], q >= 0); print([m for m in ('z3', 'flint', 'sympy') if m in sys.modules])\n"
        "print(entails([p > 0, q > 0, p < 1], log(p + q) * sqrt(p) <= q / 7 + 1).witness)"
    )
    environments = [os.environ | {"PYTHONHASHSEED": seed} for seed in "12"]
    first, second = (subprocess.check_output([sys.executable, "-c", program], env=e, text=True) for e in environments)
    assert first == second
    assert first.startswith("[]\n{p:")


def test_closed_terms_are_enclosed_and_precision_is_put_back():
    import flint

    before = flint.ctx.prec
    low, high = balls.ends(enclose(num(1) / 3 + log(x), {x: Fraction(1)}))
    assert low < Fraction(1, 3) < high
    assert flint.ctx.prec == before
    with pytest.raises(Undefined):
        enclose(sqrt(-1) ** 0)
    with pytest.raises(Undecided):
        enclose(F)


def test_overlapping_balls_decide_nothing():
    close = sqrt(2) * sqrt(2)
    assert [truth(claim) for claim in (close < 2, close >= 2, ne(close, 2))] == [None] * 3
    assert truth(conj(close < 2, num(1) < 0)) is False
