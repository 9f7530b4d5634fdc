"""Finds the instances of a theorem that a claim needs, and shows their hypotheses."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import Lemma, Match, discharged, links, normal, subterms
from symbounds.prover.context import Context, Stuck, tried
from symbounds.prover.shapes import RELATIONS, atoms
from symbounds.terms import RANGE, ScopeError, Term, conjuncts, ordered

MOST_MATCHES = 6


def matching_claim(match: Match, claim: Term, escapes: list[ScopeError]) -> Iterator[Match]:
    """The ways in which the conclusion, or one of its conjuncts, is the claim or one of the claim's."""
    conclusion = match.form.conclusion
    yield from match.extended(conclusion, claim, escapes=escapes)
    if "and" in (conclusion.op, claim.op):
        for ours in conjuncts(conclusion):
            for theirs in conjuncts(claim):
                yield from match.extended(ours, theirs, escapes=escapes)


def matching_parts(match: Match, claim: Term) -> Iterator[Match]:
    """The ways in which a side or an integral of the conclusion is a part of the claim, perhaps under its binders.

    After one such part, the others give what they can of the holes that are left.
    """
    sides = [side for part in conjuncts(match.form.conclusion) if part.op in RELATIONS for side in part.args]
    parts = dict.fromkeys((*sides, *conjuncts(match.form.conclusion), *atoms(match.form.conclusion)))
    patterns = [part for part in parts if _is_telling(part) and not part.free.isdisjoint(match.missing)]
    targets = [part for part, _ in subterms(claim)]

    def completed(found: Match, later: list[Term]) -> Match:
        for pattern in later:
            if not pattern.free.isdisjoint(found.missing):
                found = next(_among(found, pattern, targets), found)
        return found

    for position, pattern in enumerate(patterns):
        if found := list(islice(_among(match, pattern, targets), MOST_MATCHES)):
            yield from (completed(each, patterns[position + 1 :]) for each in found)
            return


def _is_telling(pattern: Term) -> bool:
    """Whether the pattern has an operator of its own, unlike c/t or f(x), which match any number."""
    return pattern.op not in ("var", "num", "app", "add", "neg", "mul", "div")


def _among(match: Match, pattern: Term, targets: Iterable[Term]) -> Iterator[Match]:
    for target in targets:
        if target.op == pattern.op:
            yield from islice(match.extended(pattern, target), 1)


def matching_facts(match: Match, ctx: Context) -> Iterator[Match]:
    """The match with its open holes read off the facts that have the form of a hypothesis, the latest first."""
    wanted = (part for hypothesis in match.form.hypotheses for part in conjuncts(hypothesis))
    for hypothesis in sorted(wanted, key=lambda part: -len(part.free)):
        if not hypothesis.free.isdisjoint(match.missing) and (atoms(hypothesis) or len(hypothesis.free) > 1):
            found = list(islice(_among(match, hypothesis, reversed(ctx.known)), MOST_MATCHES))
            if found:
                yield from (complete for each in found for complete in matching_facts(each, ctx))
                return
    yield match


def instance(ctx: Context, match: Match, claim: Term | None = None) -> Theorem:
    """The conclusion at a match, with its hypotheses proved here.

    If a value has a variable that the claim binds, the result is for all its values, and keeps its hypotheses.
    """
    implication = match.implication()
    inside = frozenset[Term]() if claim is None else _bound_in(claim) - claim.free - ctx.variables
    if bound := ordered(implication.conclusion.free & inside & _symbols(match)):
        return kernel.generalise(implication, *bound)
    for hypothesis in conjuncts(implication.conclusion.args[0]):
        if hypothesis not in ctx.known and atoms(hypothesis):
            alike = (fact for s, fact in ctx.known.items() if s.op == hypothesis.op and normal(s) == normal(hypothesis))
            ctx = ctx.given(*(as_stated(ctx, fact.theorem, hypothesis) for fact in islice(alike, 1)))
    theorem = ctx.apply(implication)
    if not ctx.session.active:
        ctx.note(*(part for hypothesis in match.hypotheses for part in conjuncts(hypothesis)))
    return theorem


def _bound_in(statement: Term) -> frozenset[Term]:
    return frozenset(variable for node in statement.walk() if node.op == "lam" for variable in node.args[:-1])


def _symbols(match: Match) -> frozenset[Term]:
    return frozenset[Term]().union(*[value.free for value in match.values.values()])


def links_here(ctx: Context, first: Term, second: Term) -> list[Theorem]:
    """`links`, with the facts about plain numbers, which say where a quotient or a root is defined."""
    return links(first, second, [fact.theorem for fact in ctx.facts if not atoms(fact.statement)])


def as_stated(ctx: Context, theorem: Theorem, statement: Term) -> Theorem:
    """The statement, if it is the theorem's up to arithmetic. Otherwise the theorem as it is."""
    if theorem.conclusion == statement:
        return kernel.arithmetic(statement, [theorem])
    if normal(theorem.conclusion) != normal(statement):
        return theorem
    return (
        tried(partial(ctx.given(theorem, *links_here(ctx, theorem.conclusion, statement)).arithmetic, statement))
        or theorem
    )


def is_drawn(variable: Term, statement: Term) -> bool:
    """Whether the statement draws the variable from a law, as opposed to summing or quantifying over it."""
    binders = (node for node in statement.walk() if node.op in ("integral", "almost"))
    return any(node.args[0].args[0] is variable and node.args[1].sort != RANGE for node in binders)


@lru_cache(maxsize=1 << 8)
def _as_lemma(theorem: Theorem) -> Lemma:
    return Lemma.from_theorem("premise", "a premise", theorem)


@dataclass
class Reuse:
    """Uses a step's premises at other functions, laws and spaces, where its claim asks for that."""

    claim: Term | None
    premises: list[Match] = field(default_factory=list)
    escapes: list[ScopeError] = field(default_factory=list)
    unmet: Stuck | None = None

    def offered(self, ctx: Context, theorem: Theorem, adopt: Callable[[Theorem], Theorem]) -> list[Theorem]:
        """The premise, under its hypotheses if they do not hold here, and last its instance that is the claim."""
        assert self.claim is not None
        start = Match(_as_lemma(theorem).form())
        try:
            own = adopt(theorem)
        except Stuck as stuck:
            self.unmet = self.unmet or stuck
            own = discharged(theorem, *sorted(theorem.hypotheses - ctx.hypotheses, key=repr))
        if own.conclusion == self.claim or not any(map(_is_telling, theorem.conclusion.args or ())):
            self.premises += [] if own.conclusion == self.claim else [start]
            return [own]
        self.premises.append(start)
        whole = islice(start.extended(theorem.conclusion, self.claim, escapes=self.escapes), 1)
        return [own, *self._instances(ctx, whole)]

    def prove(self, ctx: Context) -> Theorem:
        """The claim. If the premises as they stand do not give it, their other instances are tried."""
        assert self.claim is not None
        try:
            return ctx.prove(self.claim)
        except Stuck as stuck:
            failure = stuck
        found: list[Theorem] = []
        for start in self.premises:
            whole = list(islice(matching_claim(start, self.claim, self.escapes), MOST_MATCHES))
            found += self._instances(ctx, whole) or self._instances(ctx, matching_parts(start, self.claim))
        linked = [link for theorem in found for link in links_here(ctx, theorem.conclusion, self.claim)]
        if (extended := ctx.given(*found, *linked)) is not ctx and (
            theorem := tried(partial(extended.prove, self.claim))
        ):
            return theorem
        for escape in self.escapes:
            if is_drawn(escape.drawn, self.claim):
                raise escape
        raise self.unmet or failure

    def _instances(self, ctx: Context, matches: Iterable[Match]) -> list[Theorem]:
        assert self.claim is not None
        found = []
        for match in matches:
            if all(_is_itself(hole, value) for hole, value in match.values.items()):
                continue
            for complete in islice(matching_facts(match, ctx), MOST_MATCHES):
                try:
                    found.append(as_stated(ctx, instance(ctx, complete, self.claim), self.claim))
                    break
                except Stuck as stuck:
                    if normal(complete.conclusion) == normal(self.claim):
                        self.unmet = MissingHypothesis(stuck.goal, stuck.decided, stuck.ctx)
        return found


class MissingHypothesis(Stuck):
    """A premise was proved under a hypothesis that is not in force where it is used."""


def _is_itself(hole: Term, value: Term) -> bool:
    return value is hole or (value.op == "lam" and value.args[-1].args == (hole, *value.args[:-1]))
