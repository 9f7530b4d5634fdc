"""Random well-sorted terms that use every operator, for holding the evaluators against each other."""

from fractions import Fraction

from models.statements import (
    K2,
    P_S,
    P_W,
    P_Z,
    K,
    P,
    P_Zt,
    Q,
    S,
    W,
    Ws,
    X,
    Z,
    Zs,
    Zt,
    a,
    ell,
    h,
    i,
    n,
    prior,
    t,
    train,
    w,
    x,
    z,
)

from symbounds.notation.vocabulary import kl_divergence, sub_gaussian
from symbounds.terms import (
    INT,
    PI,
    PROP,
    REAL,
    Term,
    almost,
    continuous,
    defined,
    density,
    eq,
    exp,
    forall,
    function,
    integers,
    integral,
    ite,
    maximum,
    measure_on,
    mixture,
    ne,
    num,
    pair,
    product,
    sequence,
    sequence_of,
    two_point,
    var,
    weighted,
)
from symbounds.terms.functions import FUNCTIONS

j = var("j", INT)
good, step = var("A", function(Ws, Zs, PROP)), var("g", function(REAL, INT, REAL))
laws, picks = var("M", function(INT, measure_on(REAL))), var("f", function(Zs, Ws))
scales = var("b", sequence_of(REAL))


class Terms:
    def __init__(self, random):
        self.random = random

    def one_of(self, *makers):
        return self.random.choice(makers)()

    def hypothesis(self):
        return self.random.choice([w, W, W, picks(z)])

    def example(self):
        return self.random.choice([z, Z[i], Z[i], Z[1], Z[n], Z[j], train])

    def leaf(self):
        constants = [num(0), num(1), num(2), num(Fraction(1, 3)), num(-1), PI, a, t, x, x, n, i, S[i], scales[j]]
        return self.one_of(
            lambda: self.random.choice(constants),
            lambda: ell(self.hypothesis(), self.example()),
            lambda: h(self.hypothesis()),
        )

    def law_of_w(self, depth):
        plain = [Q, prior, P_W, K(Z), K(Z), K2(Zt, S), K(sequence(i, train))]
        if depth <= 0:
            return self.random.choice(plain)
        return self.one_of(
            lambda: self.random.choice(plain),
            lambda: mixture(*self.draw(depth - 1), self.law_of_w(depth - 1)),
            lambda: two_point(self.number(0), self.hypothesis(), self.hypothesis()),
            lambda: weighted(
                W, Q, self.random.choice([h(W), exp(h(W)) / integral(W, Q, exp(h(W))), density(prior, Q, W)])
            ),
            lambda: ite(self.statement(depth - 1), self.law_of_w(0), self.law_of_w(0)),
        )

    def draw(self, depth):
        return self.one_of(
            lambda: self.random.choice([(z, P), (Z, P_Z), (Z, P_Z), (x, X), (x, laws(i)), (S, P_S), (Zt, P_Zt)]),
            lambda: self.random.choice([(Z, P_Z), (S, product(i, n, laws(i))), (S, product(i, n, X))]),
            lambda: (W, self.law_of_w(depth)),
            lambda: (x, two_point(self.random.choice([a, Fraction(1, 4), 1, 0]), self.number(depth), self.number(0))),
        )

    def number(self, depth):
        if depth <= 0:
            return self.leaf()

        def inner():
            return self.number(depth - self.random.choice((1, 1, 2)))

        unary = ("neg", "abs", "floor", "ceil", "exp", "log", "sqrt")
        row = self.random.choice(list(FUNCTIONS.values()))
        return self.one_of(
            lambda: Term(self.random.choice(("add", "add", "mul", "div", "min", "max", "pow")), (inner(), inner())),
            lambda: Term(self.random.choice(unary), (inner(),)),
            lambda: Term(row.name, tuple(inner() for _ in range(row.arity))),
            lambda: inner() ** self.random.randint(-2, 3),
            lambda: Term("zpow", (inner(), self.random.choice([n, i, i - n, -j]))),
            lambda: integral(*self.draw(depth - 1), inner()),
            lambda: integral(*self.draw(0), inner()),
            lambda: integral(i, integers(1, n), inner()),
            lambda: self.random.choice([integral, maximum])(j, integers(self.random.choice([0, 1, i]), n), inner()),
            lambda: ite(self.statement(depth - 1), inner(), inner()),
            lambda: density(self.law_of_w(depth - 1), self.law_of_w(0), self.hypothesis()),
            lambda: kl_divergence(self.law_of_w(0), self.law_of_w(0)),
            lambda: self.random.choice([step(self.leaf(), i), density(X, laws(j), x)]),
        )

    def statement(self, depth):
        def inner():
            return self.statement(depth - 1)

        relations = (
            lambda: Term(self.random.choice(("le", "lt", "eq", "ne")), (self.number(depth), self.number(depth - 1))),
            lambda: self.random.choice([eq, ne])(pair(w, self.example()), pair(W, self.example())),
            lambda: good(self.hypothesis(), self.example()),
            lambda: defined(self.number(depth)),
            lambda: continuous(self.law_of_w(depth - 1), self.law_of_w(0)),
        )
        if depth <= 0:
            return self.one_of(*relations)
        return self.one_of(
            *relations,
            lambda: Term(self.random.choice(("and", "or", "implies", "iff")), (inner(), inner())),
            lambda: ~inner(),
            lambda: almost(*self.draw(depth - 1), inner()),
        )

    def closed(self):
        """A number, an average over the sample, or a statement."""
        return self.one_of(
            lambda: self.number(3),
            lambda: integral(Z, P_Z, integral(W, K(Z), self.number(2))),
            lambda: integral(Z, P_Z, integral(W, K(Z), ite(self.statement(1), 1, 0))),
            lambda: self.statement(2),
            lambda: forall(w, self.statement(1)),
            lambda: forall(w, sub_gaussian(z, P, ell(w, z), self.number(0))),
        )
