"""Decides what follows from Shannon's inequalities, as a linear problem in the entropies of all sets of values."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import combinations

from symbounds.arithmetic import Effort
from symbounds.derivation.reasons import by_theorem
from symbounds.kernel import Theorem
from symbounds.matching import tagged
from symbounds.notation.symbolic.entropy import entropy_parts, entropy_term
from symbounds.prover.bounds import INFINITE, ends_of
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Credit, Fact, Reach, Stuck, follows, unless_stuck
from symbounds.prover.scopes import enter_all, inside_all
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import integrals
from symbounds.rewriting.polynomials import Algebra, Polynomial, scaled
from symbounds.terms import INT, Draws, Term, almost, conj, conjuncts, defined, is_numeric, iterated, substitute

MOST_VALUES = 6
"""The number of inequalities doubles with each."""
FEW_FACTS = 16
"""Arithmetic is given so many at once, and may use them inside any function. Of more, it gets only those needed."""
Values = frozenset[Term]
"""Each value is known by the statement that two outcomes agree on it."""


@lru_cache(maxsize=1 << 11)
def _entropies(statement: Term) -> tuple[Term, ...]:
    return tuple(node for node in integrals(statement) if entropy_parts(node))


def by_shannon(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """It waits until the last theorem that it rests on is in sight, so that no proof is circular."""
    is_wanted = reach == Reach.FULL if goal.op in ("le", "lt", "eq") else goal.op == "defined"
    if not is_wanted or not _entropies(goal) or all(lemma.name != "entropy_of_range" for lemma in tagged()):
        return None
    return ctx.session.once(by_shannon, partial(_in_lattice, ctx, goal))


def _in_lattice(ctx: Context, goal: Term) -> Theorem | None:
    if goal.op != "defined" and (plain := ctx.attempt(goal, Reach.DEFINEDNESS)):
        return plain
    own = _entropies(goal)
    theorem = unless_stuck(partial(_Lattice.of(ctx.given(*instances(ctx, own)), own).prove, goal))
    if theorem and goal.op != "defined":
        ctx.session.credited[theorem] = Credit("shannon", "Shannon's inequalities")
    return theorem


@dataclass
class _Lattice:
    ctx: Context
    draws: Draws
    twin: Draws
    written: dict[Term, Values] = field(default_factory=dict)
    """The entropies that the goal and the facts mention."""

    @classmethod
    def of(cls, ctx: Context, own: tuple[Term, ...]) -> "_Lattice":
        draws, twin, _ = entropy_parts(own[0]) or ((), (), own[0])
        lattice = cls(ctx, draws, twin)
        for node in (*own, *(node for fact in ctx.facts for node in _entropies(fact.statement))):
            theirs, their_twin, alike = entropy_parts(node) or ((), (), node)
            names = list(zip(dict((*theirs, *their_twin)), dict((*draws, *twin)), strict=False))
            if len(theirs) == len(draws) and all(old.sort == new.sort for old, new in names):
                alike = substitute(alike, dict(names))
                if entropy_term(draws, twin, alike) == node:
                    lattice.written[node] = frozenset(conjuncts(alike))
        for value in sorted(frozenset[Term]().union(*lattice.written.values()), key=repr):
            if bound := unless_stuck(partial(lattice.of_range, value)):
                lattice.ctx = lattice.ctx.given(bound)
                lattice.written[lattice.entropy(frozenset({value}))] = frozenset({value})
        return lattice

    def entropy(self, values: Values) -> Term:
        known = (node for node, own in self.written.items() if own == values)
        return next(known, entropy_term(self.draws, self.twin, conj(*sorted(values, key=repr))))

    def of_range(self, value: Term) -> Theorem | None:
        """⊢ H ≤ log of the number of values, for an integer whose range the facts show."""
        if value.op != "eq" or (number := value.args[0]).sort != INT:
            return None
        scopes = enter_all(self.ctx, self.draws, number)
        drawn = frozenset(scope.variable for scope in scopes)
        low, high, _ = ends_of(scopes[-1].ctx, inside_all(scopes, number), drawn, Reach.COMPARISON)
        if low is INFINITE or high is INFINITE or {low.sort, high.sort} != {INT}:
            return None
        entropy = self.entropy(frozenset({value}))
        return by_theorem("entropy_of_range", self.ctx, entropy=entropy, low=low, high=high, law=self.draws)

    def blocks(self) -> list[Values]:
        """Values that only appear together count as one."""
        found: dict[tuple[bool, ...], Values] = {}
        for value in sorted(frozenset[Term]().union(*self.written.values()), key=repr):
            key = tuple(value in values for values in self.written.values())
            found[key] = found.get(key, frozenset()) | {value}
        return list(found.values())

    def prove(self, goal: Term) -> Theorem:
        if goal.op == "defined":
            return self.ctx.given(*(self.finite(node) for node in _entropies(goal))).arithmetic(goal)
        blocks = self.blocks()
        if len(blocks) > MOST_VALUES:
            raise Stuck(goal, False, self.ctx)
        self.ctx = self.ctx.given(self.finite(self.entropy(frozenset[Term]().union(*blocks))))
        facts = list(self.elemental(blocks))
        found = unless_stuck(partial(self.from_some, goal, facts))
        return found or self.from_some(goal, [*facts, *self.determined(blocks)])

    def from_some(self, goal: Term, facts: list[Fact]) -> Theorem:
        if len(facts) > FEW_FACTS:
            facts = _needed(goal, facts, [fact.statement for fact in self.ctx.facts if _entropies(fact.statement)])
        return self.ctx.arithmetic(goal, facts, Effort.FULL)

    def finite(self, node: Term) -> Theorem:
        """⊢ An entropy is finite: it is at most a sum of those that are known to be."""
        if defined(node) in self.ctx.known:
            return self.ctx.known[defined(node)].theorem
        wanted = self.written.get(node) or frozenset(conjuncts((entropy_parts(node) or ((), (), node))[2]))
        known = [each for each in self.written if self.ctx.attempt(defined(each), Reach.ARITHMETIC)]
        ctx, covered, cover = self.ctx, frozenset[Term](), None
        for each in sorted(known, key=lambda each: -len(self.written[each] & wanted)):
            if wanted <= covered or (cover is not None and (self.written[each] & wanted) <= covered):
                continue
            covered |= self.written[each]
            if cover is not None:
                sides = {"first": cover, "second": each, "union": self.entropy(covered)}
                ctx = ctx.given(by_theorem("subadditivity", ctx, law=self.draws, **sides))
            cover = each if cover is None else self.entropy(covered)
        if cover is None:
            raise Stuck(defined(node), False, ctx)
        if cover != node:
            ctx = ctx.given(by_theorem("entropy_of_function", ctx, smaller=node, larger=cover, law=self.draws))
        return ctx.arithmetic(defined(node))

    def lazily(self, statement: Term, name: str, finite: tuple[str, ...], **entropies: Term) -> Fact:
        def proof() -> Theorem:
            ctx = self.ctx.given(*(self.finite(entropies[name]) for name in finite))
            return follows(statement, by_theorem(name, ctx, law=self.draws, **entropies))

        return Fact(statement, proof)

    def below(self, smaller: Term, larger: Term) -> Fact:
        statement = (smaller >= 0) & (smaller <= larger)
        return self.lazily(statement, "entropy_of_function", ("larger",), smaller=smaller, larger=larger)

    def elemental(self, blocks: list[Values]) -> Iterator[Fact]:
        """H(X | all others) ≥ 0 and I(X; Y | some others) ≥ 0, from which the rest follow."""
        everything = frozenset[Term]().union(*blocks)
        self.written = {self.entropy(everything): everything} | self.written
        for node, values in self.written.items():
            if node != (same := self.entropy(values)):
                yield from (self.below(node, same), self.below(same, node))
        for block in blocks:
            yield self.below(self.entropy(everything - block or block), self.entropy(everything))
            yield self.below(self.entropy(block), self.entropy(everything))
        for one, other in combinations(blocks, 2):
            for known in _unions([block for block in blocks if block not in (one, other)]):
                first, second, union = (self.entropy(known | more) for more in (one, other, one | other))
                sides = {"first": first, "second": second, "union": union}
                if known:
                    statement, sides["common"] = union + self.entropy(known) <= first + second, self.entropy(known)
                    yield self.lazily(statement, "submodularity", ("first", "second"), **sides)
                else:
                    yield self.lazily(union <= first + second, "subadditivity", ("first", "second"), **sides)

    def determined(self, blocks: list[Values]) -> Iterator[Fact]:
        """A value that is a function of some others adds nothing to their entropy."""
        for block in blocks:
            others, found = [other for other in blocks if other != block], list[Values]()
            for known in _unions(others) if others and self.implies(frozenset[Term]().union(*others), block) else ():
                if known and not any(less <= known for less in found) and self.implies(known, block):
                    found.append(known)
                    yield self.below(self.entropy(known | block), self.entropy(known))

    def implies(self, known: Values, block: Values) -> bool:
        given, wanted = (conj(*sorted(values, key=repr)) for values in (known, block))
        return self.ctx.attempt(iterated(almost, (*self.draws, *self.twin), given >> wanted)) is not None


def _slacks(statement: Term) -> Iterator[Polynomial]:
    """What the statement says is not negative."""
    for part in conjuncts(statement):
        if part.op in ("le", "lt", "eq") and is_numeric(part.args[0].sort):
            slack = Algebra().polynomial(part.args[1] - part.args[0])
            yield from (slack, scaled(slack, -1)) if part.op == "eq" else (slack,)


def _needed(goal: Term, facts: list[Fact], known: list[Term]) -> list[Fact]:
    """The facts in a sum of multiples of them, and of what is known, that has the goal's terms; or its entropies."""
    from scipy.optimize import linprog

    rows = [(fact, slack) for fact in facts for slack in _slacks(fact.statement)]
    slacks = [*(slack for _, slack in rows), *(slack for statement in known for slack in _slacks(statement))]
    needed: dict[Fact, None] = {}
    for target in _slacks(goal):
        every = [monomial for monomial in dict.fromkeys(m for slack in (target, *slacks) for m in slack) if monomial]
        for monomials in (every, [monomial for monomial in every if any(entropy_parts(base) for base, _ in monomial)]):
            *columns, wanted = ([float(slack.get(m, 0)) for m in monomials] for slack in (*slacks, target))
            solved = linprog([1] * len(slacks), A_eq=list(zip(*columns, strict=True)), b_eq=wanted)
            if solved.success:
                needed |= {fact: None for (fact, _), weight in zip(rows, solved.x, strict=False) if weight > 1e-9}
                break
    return list(needed)


def _unions(blocks: list[Values]) -> Iterator[Values]:
    """The smallest first."""
    return (frozenset[Term]().union(*some) for count in range(len(blocks) + 1) for some in combinations(blocks, count))


SPECIALISTS.append(by_shannon)
