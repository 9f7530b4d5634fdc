"""Random terms of any sort, made to trip substitution and the rules.

A few variables serve as both free and bound, and they have the names that the rules choose for their own.
"""

from fractions import Fraction

from symbounds import terms as t
from symbounds.models import draw_model
from symbounds.terms import INT, PROP, RANGE, REAL, Term, function, measure_on, var

S = t.space("S")
LAW, REAL_LAW, SAMPLE, PAIR = measure_on(S), measure_on(REAL), t.sequence_of(S), t.pair_of(S, REAL)
s, z, x, y, i, j = var("x", S), var("z", S), var("x"), var("g"), var("i", INT), var("N", INT)
P, Q, R, Z, p = var("P", LAW), var("Q", LAW), var("R", REAL_LAW), var("Z", SAMPLE), var("p", PROP)
f, h, A = var("f", function(S, REAL)), var("h", function(S, REAL, partial=True)), var("A", function(S, PROP))
u, v = var("u", function(REAL, REAL)), var("v", function(INT, REAL, partial=True))
K, L = var("K", function(S, LAW)), var("L", function(INT, LAW, partial=True))
move, loss = var("m", function(S, S, partial=True)), var("l", function(S, S, REAL))
VARIABLES = {
    S: [s, z, var("x'", S)],
    REAL: [x, y, var("x'")],
    INT: [i, j, var("i'", INT)],
    LAW: [P, Q],
    REAL_LAW: [R],
    SAMPLE: [Z],
    PAIR: [var("c", PAIR)],
    PROP: [p],
}
FUNCTIONS = [f, h, A, u, v, K, L, move, loss]
EVERY_VARIABLE = [*(variable for group in VARIABLES.values() for variable in group), *FUNCTIONS]


class Drawer:
    """Draws one model of all the variables, and then any number of terms."""

    def __init__(self, random):
        self.random = random
        self.model = draw_model(EVERY_VARIABLE, random, sizes={"S": random.choice((1, 2, 2, 3))})

    def pick(self, *options):
        return self.random.choice(options)

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def variable(self, sort):
        return self.random.choices(VARIABLES[sort], (6, 3, 1)[: len(VARIABLES[sort])])[0]

    def term(self, sort, depth=2):
        if t.is_function(sort):
            return self.function(sort, depth)
        if depth <= 0 or self.random.random() < 0.15:
            return self.leaf(sort)

        def sub(wanted=sort):
            return self.term(wanted, depth - 1)

        if sort != PROP and self.random.random() < 0.12:
            return t.ite(sub(PROP), sub(), self.one_of(sub, lambda: Term("undefined", value=sort)))
        makers = {REAL: self._real, INT: self._integer, PROP: self._event, LAW: self._law, REAL_LAW: self._law}
        return makers.get(sort, self._point)(sort, sub, depth - 1)

    def leaf(self, sort):
        if sort == REAL:
            number = t.num(self.pick(0, 1, -1, 2, Fraction(1, 3)))
            return self.pick(number, self.variable(REAL), self.variable(INT), self.pick(f, f, h)(self.variable(S)))
        if sort == INT:
            return self.pick(t.num(self.random.randint(0, 3)), self.variable(INT))
        if sort == PROP:
            return self.pick(p, A(self.variable(S)), self.leaf(REAL) <= self.leaf(REAL), self.leaf(REAL) > 0)
        return self.variable(sort)

    def _real(self, sort, sub, depth):
        return self.one_of(
            lambda: Term(self.pick("add", "add", "mul", "mul", "div", "div", "min", "max"), (sub(), sub())),
            lambda: Term(self.pick("neg", "abs", "abs", "sqrt", "log", "exp", "tanh"), (sub(),)),
            lambda: sub() ** self.pick(-2, -1, 2, self.leaf(INT)),
            lambda: self.pick(f, h)(sub(S)),
            lambda: self.one_of(lambda: u(sub()), lambda: v(sub(INT)), lambda: loss(sub(S), sub(S))),
            lambda: self.bound(t.integral, self.domain(depth), REAL, depth),
            lambda: self.one_of(
                lambda: self.bound(t.maximum, self.domain(depth, RANGE), REAL, depth),
                lambda: t.density(sub(LAW), sub(LAW), sub(S)),
                lambda: t.indicator(sub(PROP)),
                lambda: Term("second", (sub(PAIR),)),
            ),
        )

    def _integer(self, sort, sub, depth):
        # Values stay small, since they set the lengths of sums and samples.
        clamped = t.least(3, t.greatest(-1, self.pick(t.floor, t.ceil)(sub(REAL))))
        return self.pick(clamped, self.leaf(INT) + self.pick(1, -1))

    def _event(self, sort, sub, depth):
        points = self.pick(S, S, REAL, LAW, PAIR)
        return self.one_of(
            lambda: Term(self.pick("le", "lt"), (sub(REAL), sub(REAL))),
            lambda: self.pick(t.eq, t.ne)(sub(points), sub(points)),
            lambda: Term(self.pick("and", "or", "implies", "iff"), (sub(), sub())),
            lambda: ~sub(),
            lambda: t.defined(sub(points)),
            lambda: self.one_of(lambda: A(sub(S)), lambda: t.continuous(sub(LAW), sub(LAW))),
            lambda: self.bound(t.almost, self.domain(depth), PROP, depth),
        )

    def _law(self, sort, sub, depth):
        points = sort.parts[0]
        return self.one_of(
            lambda: self.two_point(points, depth),
            lambda: self.bound(t.mixture, sub(LAW), sort, max(depth, self.pick(0, 1))),
            lambda: self.pick(K(sub(S)), L(sub(INT))) if sort == LAW else R,
        )

    def _point(self, sort, sub, depth):
        if sort == S:
            return self.one_of(
                lambda: move(sub()), lambda: Term("index", (sub(SAMPLE), sub(INT))), lambda: Term("first", (sub(PAIR),))
            )
        return t.pair(sub(S), sub(REAL)) if sort == PAIR else t.sequence(i, self.pick(Z[i], Z[i], sub(S)))

    def two_point(self, points, depth):
        chance = self.pick(0, 1, Fraction(1, 3), Fraction(1, 3), self.leaf(REAL))
        return t.two_point(chance, self.term(points, depth), self.term(points, depth))

    def product(self, depth):
        return t.product(i, self.pick(1, 2, 2, t.least(j, 2)), self.pick(P, L(i), self.term(LAW, depth)))

    def domain(self, depth=1, sort=None):
        sort = sort or self.pick(LAW, LAW, LAW, REAL_LAW, RANGE, RANGE, SAMPLE)
        if sort == RANGE:
            return t.integers(self.pick(1, self.term(INT, depth)), self.pick(2, self.term(INT, depth)))
        return self.product(depth - 1) if sort == SAMPLE else self.term(sort, depth)

    def about(self, variable, sort=REAL, depth=1):
        """A term that is likely to mention the variable."""
        for _ in range(6):
            body = self.term(sort, depth)
            if variable in body.free:
                return body
        if variable.sort == SAMPLE:
            return t.substitute(self.about(s, sort, depth), {s: variable[self.pick(1, 2, j)]})
        return body

    def bound(self, binder, domain, sort=REAL, depth=1):
        variable = self.variable(t.points_of(domain.sort))
        return binder(variable, domain, self.about(variable, sort, depth))

    def function(self, sort, depth):
        declared = [one for one in FUNCTIONS if t.fits(one.sort, sort)]
        if self.random.random() < 0.2:
            return self.pick(*declared)
        *arguments, result = sort.parts
        variables = self.random.sample(VARIABLES[arguments[0]], len(arguments))
        return t.lam(*variables, self.term(result, depth))

    def statement(self, depth=2):
        """An event, or now and then one that is quantified over the finite space."""
        event = self.term(PROP, depth)
        return t.forall(self.variable(S), event) if self.random.random() < 0.15 else event
