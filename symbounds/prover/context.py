"""`Context`: the facts in force at one point of a proof, indexed for the search."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache, partial
from typing import ClassVar

from symbounds import arithmetic, kernel
from symbounds.arithmetic import Effort, seconds_left, work_limit
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import cut as cut
from symbounds.matching import discharged as discharged
from symbounds.prover.hidden import hidden_condition, hidden_conditions
from symbounds.prover.routes import Route, routes
from symbounds.prover.session import Credit as Credit
from symbounds.prover.session import SearchExhausted as SearchExhausted
from symbounds.prover.session import Session as Session
from symbounds.prover.shapes import RELATIONS, aggregates, integrals, needs_search, presupposed, size, unknowns
from symbounds.terms import FALSE, TRUE, Draws, Term, conjuncts, is_total, same
from symbounds.terms.caching import cached_property

ANALYSIS_TURNS, ANALYSIS_WORK = 6000, 250


class Reach(IntEnum):
    """How far the search goes. Each level includes those before it."""

    ARITHMETIC = 0
    DEFINEDNESS = 1
    COMPARISON = 2
    LINEARITY = 3
    UNFOLDING = 4
    FULL = 5


class Stuck(RuleError):
    """An obligation was not proved. `decided` says that it does not follow, not that the search gave up."""

    def __init__(self, goal: Term, decided: bool, ctx: Context) -> None:
        Exception.__init__(self, "an obligation was not proved")
        self.goal, self.decided, self.ctx = goal, decided, ctx
        self.parts = ("could not show that ", goal)


class Fact:
    """A statement whose proof is made only if it is used."""

    def __init__(self, statement: Term, source: Theorem | Callable[[], Theorem]) -> None:
        self.statement, self._source = statement, source
        self._stand_in: Theorem | None = None

    @classmethod
    def of(cls, theorem: Theorem) -> Fact:
        return cls(theorem.conclusion, theorem)

    @cached_property
    def unknowns(self) -> frozenset[Term]:
        return unknowns(self.statement)

    @property
    def theorem(self) -> Theorem:
        if not isinstance(self._source, Theorem):
            self._source = self._source()
        return self._source

    @property
    def stand_in(self) -> Theorem:
        """The theorem if it is made already, else the statement as an assumption."""
        if isinstance(self._source, Theorem):
            return self._source
        self._stand_in = self._stand_in or kernel.assume(self.statement)
        return self._stand_in

    def attempt(self) -> Theorem | None:
        """The theorem, or None if its proof fails after all."""
        return unless_stuck(lambda: self.theorem)

    def then(self, statement: Term, step: Callable[[Theorem], Theorem]) -> Fact:
        return Fact(statement, lambda: step(self.theorem))

    def entailing(self, statement: Term) -> Fact:
        return self if statement is self.statement else Fact(statement, lambda: follows(statement, self.theorem))


@dataclass(frozen=True, eq=False)
class Clause:
    """A quantified fact, with the way to one statement inside it."""

    fact: Fact
    route: Route


class Context:
    """Every part of the prover asks for its side conditions through `prove`, so none imports the search.
    The package sets `search` and `support` when it is imported."""

    search: ClassVar[Callable[[Context, Term, Reach], Theorem]]
    support: ClassVar[Callable[[Context, Term, Term], Iterable[Fact]]]
    """What holds almost surely of a variable because of the kind of its law."""

    def __init__(self, session: Session | None = None) -> None:
        self.session = session or Session()
        self.sources: tuple[Theorem, ...] = ()
        self.hypotheses: frozenset[Term] = frozenset()
        self.variables: frozenset[Term] = frozenset()
        self.draws: Draws = ()
        """The binders that it is inside, outermost first."""
        self.focus: frozenset[Term] | None = None
        self.facts: list[Fact] = []
        self.known: dict[Term, Fact] = {}
        self.clauses: list[Clause] = []
        self.integrals: dict[Term, None] = {}
        self.failures: dict[Term, tuple[Reach, Stuck]] = {}
        self.sure: dict[tuple[Term, Term], list[Fact]] = {}
        self._children: dict[object, Context] = {}

    def given(self, *theorems: Theorem) -> Context:
        theorems = tuple(theorem for theorem in theorems if theorem.conclusion not in self.known)
        if not theorems:
            return self
        key = tuple((theorem.conclusion, theorem.hypotheses) for theorem in theorems)
        if key in self._children:
            return self._children[key]
        child = self._children[key] = Context(self.session)
        child.sources, child.focus, child.draws = self.sources + theorems, self.focus, self.draws
        child.hypotheses = self.hypotheses.union(*[theorem.hypotheses for theorem in theorems])
        mentioned = [*(child.hypotheses - self.hypotheses), *(theorem.conclusion for theorem in theorems)]
        child.variables = self.variables.union(*[statement.free for statement in mentioned])
        child.facts, child.known = list(self.facts), dict(self.known)
        child.clauses, child.integrals = list(self.clauses), dict(self.integrals)
        for theorem in theorems:
            child._digest(Fact.of(theorem))
        return child

    def assuming(self, *statements: Term) -> Context:
        return self.given(*map(kernel.assume, statements))

    def reserving(self, *variables: Term) -> Context:
        """The context in which fresh variables avoid these too."""
        if self.variables.issuperset(variables):
            return self
        if variables not in self._children:
            child = self._children[variables] = copy(self)
            child.variables, child._children = self.variables.union(variables), {}
        return self._children[variables]

    def drawing(self, variable: Term, domain: Term) -> Context:
        """The context inside a binder."""
        key = ("drawing", variable, domain)
        if key not in self._children:
            child = self._children[key] = copy(self)
            child.variables, child._children = self.variables | {variable}, {}
            child.draws = (*self.draws, (variable, domain))
        return self._children[key]

    def focused(self, variables: frozenset[Term]) -> Context:
        """The context for a guess under a binder, where the search looks only at what these variables touch."""
        if variables not in self._children:
            child = self._children[variables] = copy(self)
            child.focus, child._children, child.failures = variables, {}, {}
        return self._children[variables]

    def in_focus(self, node: Term) -> bool:
        return self.focus is None or not self.focus.isdisjoint(node.free)

    def without(self, variable: Term) -> Context:
        """The context with a variable's name freed for a new use."""
        if variable not in self.variables:
            return self
        kept = (t for t in self.sources if all(variable not in s.free for s in (t.conclusion, *t.hypotheses)))
        outside = self._children[object()] = Context(self.session)  # So that `close` reaches it.
        outside.draws = tuple(draw for draw in self.draws if variable is not draw[0] and variable not in draw[1].free)
        return outside.given(*kept)

    def close(self) -> None:
        """Forgets what this context and those made from it have found.

        That refers back to them, and collecting such cycles would take a tenth of a check's time.
        """
        contexts = [self]
        for ctx in contexts:
            contexts += ctx._children.values()
            for memory in (ctx._children, ctx.failures, ctx.sure):
                memory.clear()
        self.session.refused.clear()

    def prove(self, goal: Term, reach: Reach = Reach.FULL) -> Theorem:
        """The goal as a theorem, or `Stuck`."""
        return Context.search(self, goal, reach)

    def prove_again(self, goal: Term, reach: Reach = Reach.FULL) -> Theorem:
        """A goal that is under way, now that there are more facts. That is no loop."""
        self.session.active.discard((goal, self.hypotheses))
        return self.prove(goal, reach)

    def attempt(self, goal: Term, reach: Reach = Reach.UNFOLDING) -> Theorem | None:
        return unless_stuck(lambda: self.prove(goal, reach))

    def refutes(self, statement: Term) -> bool:
        """Whether a glance at some finite models shows that there is no use in looking for a proof."""
        oracle = self.session.oracle
        return oracle is not None and oracle(self.hypotheses, self.draws, statement)

    def apply(self, implication: Theorem, reach: Reach = Reach.FULL) -> Theorem:
        """The consequent of an implication, whose antecedent is proved here."""
        condition = antecedent(implication)
        return kernel.modus_ponens(implication, _TRUTH if condition is TRUE else self.prove(condition, reach))

    def instance(self, theorem: Theorem, *values: Term, reach: Reach = Reach.FULL) -> Theorem:
        """A universal theorem at some values, which are proved defined here."""
        return self.apply(kernel.specialise(theorem, *values), reach)

    def use(self, lemma: Theorem, *values: Term, reach: Reach = Reach.FULL) -> Theorem:
        """The conclusion of a lemma of the form ∀…. assumptions → conclusion."""
        instance = self.instance(lemma, *values, reach=reach)
        theorem = self.apply(instance, reach)
        if not self.session.active:
            self.note(*conjuncts(antecedent(instance)))
        return theorem

    def require(self, *conditions: Term) -> Context:
        """The context with a rule's side conditions proved, and noted for the report."""
        ctx = self.given(*map(self.prove, conditions))
        self.note(*conditions)
        return ctx

    def note(self, *conditions: Term) -> None:
        telling = (c for c in conditions if c.op != "defined" or not is_total(c.args[0]))
        self.session.side_conditions.update(dict.fromkeys(c for c in telling if c.free))

    def cases(
        self, condition: Term, when: Callable[[Context], Theorem], unless: Callable[[Context], Theorem]
    ) -> Theorem:
        """Two proofs of one statement, with and without a condition."""
        first, second = when(self.assuming(condition)), unless(self.assuming(~condition))
        return follows(first.conclusion, kernel.discharge(first, condition), kernel.discharge(second, ~condition))

    def arithmetic(
        self, goal: Term, more: Sequence[Fact] = (), effort: Effort = Effort.QUICK, everything: bool = False
    ) -> Theorem:
        """The goal by arithmetic alone, or `Stuck`. Unless `everything`, only the facts about its atoms count."""
        self.session.spend(1 + min(size(goal) // 100, 10))
        facts = [*more, *(self.facts if everything or goal is FALSE else _about(goal, more, self.facts))]
        offered = {fact.stand_in: fact for fact in facts}
        try:
            theorem = kernel.arithmetic(goal, offered, effort)
        except kernel.NotEntailed as failure:
            raise Stuck(goal, failure.outcome.verdict == "refuted", self) from None
        for premise in theorem.premises:
            real = offered[premise].theorem
            if real is not premise:
                theorem = cut(theorem, real)
        return theorem

    def analysis(self, goal: Term, patience: int = 1) -> Theorem:
        """As `arithmetic` at full effort, for a goal that may well be false: it gives up early."""
        try:
            with work_limit(patience * ANALYSIS_TURNS):
                return self.arithmetic(goal, effort=Effort.FULL)
        except arithmetic.OutOfWork:
            seconds_left()
            self.session.work += ANALYSIS_WORK
            raise Stuck(goal, False, self) from None

    def conclude(self, goal: Term, *theorems: Theorem) -> Theorem:
        """The goal by arithmetic, from these theorems and those facts here that mention no other integral."""
        shown = {node for statement in (goal, *(t.conclusion for t in theorems)) for node in integrals(statement)}
        narrow = copy(self)
        narrow.facts = [fact for fact in self.facts if shown.issuperset(integrals(fact.statement))]
        return narrow.arithmetic(goal, list(map(Fact.of, theorems)), Effort.FULL)

    def deduce(self, goal: Term, *theorems: Theorem) -> Theorem:
        """As `conclude`, for a goal that may also need facts about its atoms, such as that they are defined."""
        if len(theorems) == 1 and theorems[0].conclusion == goal:
            return theorems[0]
        finite = (self.known[c] for c in presupposed(goal) if c in self.known)
        narrow = copy(self)
        narrow.facts = [fact for fact in self.facts if not aggregates(fact.statement)]
        try:
            return narrow.arithmetic(goal, [*map(Fact.of, theorems), *finite])
        except Stuck:
            return self.given(*theorems).prove(goal, Reach.COMPARISON)

    def _digest(self, source: Fact, implied: bool = False) -> None:
        """Index a fact. Arithmetic sees what a relation presupposes without being told."""
        for statement in conjuncts(source.statement):
            if statement in self.known:
                continue
            fact = self.known[statement] = source.entailing(statement)
            if not implied:
                self.facts.append(fact)
                self.integrals.update(dict.fromkeys(integrals(statement)))
            ways = () if _is_link(statement) else routes(statement)
            self.clauses += [Clause(fact, way) for way in ways if not implied or way.leaf.op not in RELATIONS]
            for condition in presupposed(statement):
                self._digest(fact.entailing(condition), implied=True)
            for condition in hidden_conditions(statement):
                self._digest(Fact(condition, partial(_hidden, fact, condition)))


def _is_link(statement: Term) -> bool:
    """Whether it is an instance of congruence. That is no clause: proving its condition from others would loop."""
    if statement.op != "implies" or statement.args[1].op != "implies":
        return False
    condition, agreement = statement.args
    equation = agreement.args[1]
    return equation.op == "eq" and agreement == same(*equation.args) and not needs_search(condition)


def _hidden(fact: Fact, condition: Term) -> Theorem:
    return hidden_condition(fact.theorem, condition)


def _about(goal: Term, more: Sequence[Fact], facts: list[Fact]) -> list[Fact]:
    """The facts that shared atoms link to the goal, and those about plain numbers alone."""
    seen = unknowns(goal).union(*[fact.unknowns for fact in more])
    while linked := [f.unknowns for f in facts if not f.unknowns <= seen and not f.unknowns.isdisjoint(seen)]:
        seen = seen.union(*linked)
    return [fact for fact in facts if fact.unknowns <= seen]


def follows(goal: Term, *premises: Theorem) -> Theorem:
    """The goal by arithmetic from just these premises."""
    if len(premises) == 1 and premises[0].conclusion is goal:
        return premises[0]
    try:
        return kernel.arithmetic(goal, premises)
    except kernel.NotEntailed as failure:
        raise Stuck(goal, failure.outcome.verdict == "refuted", Context().given(*premises)) from None


def antecedent(implication: Theorem) -> Term:
    return implication.conclusion.args[0]


def consequent(implication: Theorem) -> Term:
    return implication.conclusion.args[1]


def both(*theorems: Theorem) -> Theorem:
    return theorems[0] if len(theorems) == 1 else follows(Term("and", tuple(t.conclusion for t in theorems)), *theorems)


def lemma(variables: Iterable[Term], assumptions: Iterable[Term], proof: Callable[[Context], Theorem]) -> Theorem:
    """⊢ ∀variables. assumptions → what `proof` shows. Lemmas are proved once, for arbitrary functions and laws."""
    assumptions = tuple(assumptions)
    return kernel.generalise(discharged(proof(Context().assuming(*assumptions)), *assumptions), *variables)


@lru_cache(maxsize=256)
def schema(statement: Term, *variables: Term) -> Theorem:
    """⊢ ∀variables. statement, by arithmetic. Its instances cost nothing, however large the values are."""
    return kernel.generalise(follows(statement), *variables)


def unless_stuck(proof: Callable[[], Theorem | None]) -> Theorem | None:
    try:
        return proof()
    except Stuck as stuck:
        stuck.__traceback__ = None  # A context remembers the failure, and would keep every frame alive with it.
        return None


_TRUTH = kernel.arithmetic(TRUE)


def follows_at(theorem: Theorem, *values: Term) -> Theorem:
    """A universal theorem at values that are plainly defined."""
    instance = kernel.specialise(theorem, *values)
    return kernel.modus_ponens(instance, follows(antecedent(instance)))
