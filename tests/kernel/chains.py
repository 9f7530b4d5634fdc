"""Applies primitive rules to drawn terms and earlier theorems, and holds each result against a finite model."""

from collections import Counter
from random import Random

from terms.drawn_terms import EVERY_VARIABLE, LAW, PAIR, REAL_LAW, SAMPLE, Drawer, S, Z, s

from symbounds import kernel
from symbounds import terms as t
from symbounds.arithmetic import Effort
from symbounds.errors import SortError
from symbounds.models import evaluate
from symbounds.terms import INT, PROP, RANGE, REAL, Term

RULES = [name for name in kernel.__all__ if name.islower()]
BEYOND_FINITE_MODELS = (
    *("specialise_spaces", "countable_choice", "process_start"),
    *("gaussian_integral", "fundamental_theorem", "affine_substitution"),
)
FINITE_RULES = [name for name in RULES if name not in BEYOND_FINITE_MODELS]
REFUSALS = (kernel.RuleError, t.ScopeError, SortError)


class FalseTheorem(AssertionError):
    pass


class Chain:
    """There is one method for each rule. `confirmed` counts the theorems that had something to say, and were true."""

    def __init__(self, random):
        self.draw = Drawer(random)
        self.pool, self.confirmed = [], Counter()

    def truth(self, statement):
        return evaluate(statement, self.draw.model) if statement.free <= self.draw.model.values.keys() else None

    def step(self, rule):
        try:
            theorem = getattr(self, rule)()
        except REFUSALS:
            return
        if not all(self.truth(statement) for statement in (*theorem.hypotheses, *(c for _, c in theorem.citations))):
            return
        claim = _windowed(theorem.conclusion) if rule == "induction" else theorem.conclusion
        applies = self.truth(claim.args[0]) if claim.op == "implies" else True
        if applies:
            verdict = self.truth(claim.args[1] if claim.op == "implies" else claim)
            if verdict is False:
                raise FalseTheorem(f"{rule} gave {theorem!r}, which is false in {self.draw.model.to_json()}")
            self.confirmed[rule] += verdict is True
        if sum(1 for _ in claim.walk()) < 80:
            self.pool.append(theorem)

    def fact(self, statement=None):
        """Mostly a true statement, so that the theorems that assume it can be put to the test."""
        statement = self.draw.statement() if statement is None else statement
        return ~statement if self.draw.random.random() < 0.9 and self.truth(statement) is False else statement

    def earlier(self, op=None):
        suitable = [theorem for theorem in self.pool if op in (None, theorem.conclusion.op)]
        return self.draw.pick(*suitable[-4:]) if suitable and self.draw.random.random() < 0.7 else None

    def theorem(self):
        return self.earlier() or self.assume()

    def integral(self, domain=None):
        return self.draw.bound(t.integral, self.draw.domain() if domain is None else domain, REAL, self.draw.pick(1, 2))

    def assume(self):
        return kernel.assume(self.fact())

    def cite(self):
        point = self.draw.variable(S)
        other = self.draw.variable(S)
        return kernel.cite(self.draw.pick(t.eq(point, other), t.eq(point, other) | self.draw.leaf(PROP)), "drawn")

    def discharge(self):
        theorem = self.theorem()
        return kernel.discharge(theorem, self.draw.pick(self.draw.statement(), *sorted(theorem.hypotheses, key=repr)))

    def modus_ponens(self):
        implication = self.earlier("implies") or kernel.assume(self.draw.statement() >> self.draw.statement())
        premise = kernel.assume(implication.conclusion.args[0])
        return kernel.modus_ponens(implication, self.draw.pick(premise, premise, self.theorem()))

    def arithmetic(self):
        draw = self.draw
        a, b, c = (draw.term(REAL, draw.pick(0, 1)) for _ in range(3))
        earlier, other = self.theorem(), draw.statement(1)
        stated, goal = draw.pick(
            ([a <= b, b <= c], a <= c),
            ([a <= b], draw.pick(a + c <= b + c, a * c <= b * c, ~(b < a), a <= abs(b))),
            ([~(a <= b)], draw.pick(b < a, ~(a < b))),
            ([t.defined(a)], draw.pick(t.eq(a / a, 1), t.eq(a - a, 0), t.eq(0 * b, 0), t.definedness(a))),
            ([], draw.pick(earlier.conclusion | other, earlier.conclusion & other, other)),
            ([other], earlier.conclusion & other),
        )
        return kernel.arithmetic(goal, [earlier, *map(kernel.assume, stated)], Effort.QUICK)

    def generalise(self):
        theorem = self.theorem()
        if self.draw.pick(True, False):
            theorem = kernel.discharge(theorem, min(theorem.hypotheses, key=repr, default=t.TRUE))
        return kernel.generalise(theorem, self.draw.variable(self.draw.pick(S, S, PROP)))

    def specialise(self):
        """The theorem is generalised here, since a finite model decides few statements about all reals or functions."""
        draw = self.draw
        total = draw.term(REAL, 1)
        theorem = self.earlier() if draw.pick(True, False) else None
        theorem = theorem or kernel.arithmetic(t.definedness(total) >> (total <= total), (), Effort.QUICK)
        while theorem.hypotheses:
            theorem = kernel.discharge(theorem, min(theorem.hypotheses, key=repr))
        present = [variable for variable in EVERY_VARIABLE if variable in theorem.conclusion.free] or [Z]
        variables = draw.random.choices(present, k=draw.pick(1, 1, 2))
        values = [draw.term(variable.sort, draw.pick(1, 2)) for variable in variables]
        return kernel.specialise(kernel.generalise(theorem, *variables), *values)

    def induction(self):
        """The statement is true above 3 and the start is small, so all that matters happens inside a window."""
        m = self.draw.variable(INT)
        return kernel.induction(m, self.draw.term(INT, 1), (m <= 3) >> self.draw.about(m, PROP))

    def congruence(self):
        draw = self.draw
        parts = [part for part in draw.term(draw.pick(REAL, PROP, LAW), 2).walk() if part.args] or [draw.product(0)]
        left = draw.pick(*parts)
        return kernel.congruence(left, self._varied(left))

    def _varied(self, node):
        """The node with one part changed, often to something with the same value."""
        draw, args = self.draw, list(node.args)
        position = len(args) - 1 if node.op in ("lam", "app") else draw.random.randrange(len(args))
        part = args[position]
        if part.op in ("lam", "range"):
            args[position] = self._varied(part)
        elif part.sort == PROP:
            args[position] = draw.pick(part | draw.leaf(PROP), draw.leaf(PROP))
        elif part.op == "product":
            args[position] = draw.product(0)
        else:
            args[position] = t.ite(draw.leaf(PROP), part, draw.term(part.sort, 1))
        return Term(self.draw.pick(*[node.op] * 5, {"add": "mul", "le": "lt"}.get(node.op, node.op)), args, node.value)

    def extensionality(self):
        """Whole sequences cannot be compared in a finite model, so a coordinate of each is."""
        point = self.draw.term(self.draw.pick(PAIR, SAMPLE))
        theorem = kernel.extensionality(point)
        if point.sort == PAIR:
            return theorem
        position = self.draw.term(INT, 0)
        left, right = (Term("index", (side, position)) for side in theorem.conclusion.args[-1].args)
        step = kernel.congruence(left, right)
        return kernel.arithmetic(t.defined(point) >> t.same(left, right), [theorem, step], Effort.QUICK)

    def almost_surely(self):
        draw = self.draw
        domain = draw.domain()
        variable = draw.variable(t.points_of(domain.sort))
        given = draw.bound(t.almost, draw.pick(domain, domain, draw.domain(1, _kind(domain))), PROP)
        inside = kernel.assume(draw.pick(t.body_at(given, variable), draw.about(variable, PROP)))
        theorem = draw.pick(inside, inside, self.theorem())
        stated = draw.pick([given], [given, t.defined(domain)], [t.defined(domain)], [])
        return kernel.almost_surely(theorem, variable, domain, map(kernel.assume, stated))

    def integrability(self):
        return kernel.integrability(self.integral())

    def constant(self):
        domain = self.draw.domain()
        variable = self.draw.variable(t.points_of(domain.sort))
        return kernel.constant(t.integral(variable, domain, self.draw.term(REAL, 1)))

    def linearity(self):
        variable, domain, body = t.unbind(self.integral())
        bodies = [body, self.draw.about(variable)][: self.draw.pick(0, 1, 1, 2, 2, 2)]
        return kernel.linearity(variable, domain, ((self.draw.term(REAL, 1), body) for body in bodies))

    def monotonicity(self):
        variable, domain, body = t.unbind(self.integral())
        below, above = (self.draw.pick(abs, abs, abs, t.term)(self.draw.about(variable, REAL, 0)) for _ in range(2))
        return kernel.monotonicity(variable, domain, body - below, body, body + above)

    def vanishing(self):
        variable, domain, body = t.unbind(self.integral())
        centred = body - t.integral(variable, domain, body)
        return kernel.vanishing(t.integral(variable, domain, self.draw.pick(t.greatest(body, 0), centred, body)))

    def tonelli(self):
        domain = self.draw.domain()
        return kernel.tonelli(t.integral(self.draw.variable(t.points_of(domain.sort)), domain, self.integral()))

    def disintegration(self):
        law = self.draw.bound(t.mixture, self.draw.domain(1, LAW), self.draw.pick(LAW, LAW, REAL_LAW))
        return kernel.disintegration(self.integral(law))

    def independence(self):
        position = self.draw.pick(t.num(1), t.num(2), self.draw.term(INT, 1))
        return kernel.independence(self.integral(self.draw.product(1)), position)

    def undrawn(self):
        return kernel.undrawn(self.draw.product(1), self.draw.product(1))

    def weighting(self):
        draw = self.draw
        variable, domain, body = t.unbind(self.integral(draw.domain(1, draw.pick(LAW, RANGE))))
        weight = draw.pick(abs(body), t.greatest(body, 0), body)
        law = t.weighted(variable, domain, draw.pick(weight, *[weight / t.integral(variable, domain, weight)] * 4))
        return kernel.weighting(self.integral(law))

    def _process(self):
        """Its steps may look at the past, the present or the future."""
        draw, time = self.draw, self.draw.variable(INT)
        step = t.substitute(draw.about(s, LAW), {s: Z[time - draw.pick(1, 1, 2, 0, -1)]})
        return t.process(time, Z, step, draw.term(S, draw.pick(0, 0, 1)))

    def next_draw(self):
        time = self.draw.pick(t.num(1), t.num(2), t.num(2), self.draw.leaf(INT))
        return kernel.next_draw(self.integral(self._process()), time)

    def _from_some_point(self, binder):
        """The terms end in a constant, which is all that a finite model can follow for ever."""
        draw, k = self.draw, self.draw.variable(INT)
        head = draw.pick(abs, t.term)(draw.about(k))
        return binder(k, t.integers(draw.term(INT, 0)), t.ite(k <= 3, head, draw.pick(0, 0, 0, 1)))

    def series(self):
        return kernel.series(self._from_some_point(t.integral), self.draw.term(REAL, 1))

    def least_upper_bound(self):
        return kernel.least_upper_bound(self._from_some_point(t.maximum), self.draw.term(REAL, 1))

    def absolute_continuity(self):
        return kernel.absolute_continuity(self.draw.term(LAW, 1), self.draw.term(LAW, 1))

    def radon_nikodym(self):
        return kernel.radon_nikodym(self.integral(self.draw.term(LAW, 1)), self.draw.term(LAW, 1))

    def two_point_expectation(self):
        return kernel.two_point_expectation(self.integral(self.draw.two_point(self.draw.pick(S, REAL), 1)))

    def counting(self):
        return kernel.counting(self.draw.bound(t.almost, self.draw.domain(1, RANGE), PROP))

    def last_term(self):
        return kernel.last_term(self.integral(self.draw.domain(1, RANGE)))

    def greatest_term(self):
        return kernel.greatest_term(self.draw.bound(t.maximum, self.draw.domain(1, RANGE)))


def _windowed(claim):
    """The claim with its outer quantifiers cut down to a few integers."""
    if claim.op == "forall":
        variable, body = claim.args[0].args
        return t.almost(variable, t.integers(-6, 6), body)
    return Term(claim.op, tuple(map(_windowed, claim.args))) if claim.op in ("and", "implies") else claim


def _kind(domain):
    return SAMPLE if domain.op == "product" else domain.sort


def run_chain(rules, random):
    chain = Chain(random)
    for rule in rules:
        chain.step(rule)
    return chain.confirmed


def run_chains(count, seed=0, favouring=None):
    """Seeded chains of twelve rules. If a rule is favoured, it takes three steps in four."""
    confirmed = Counter()
    for number in range(count):
        random = Random(f"{seed} {number}")
        rules = [favouring if favouring and step % 4 else random.choice(FINITE_RULES) for step in range(12)]
        confirmed += run_chain(rules, random)
    return confirmed
