"""Uses a step's premises at other functions, laws and spaces, where its claim asks for that."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import islice

from symbounds.derivation.faults import MissingHypothesis
from symbounds.derivation.instances.guessing import first_instance, first_instances, is_drawn, is_telling
from symbounds.derivation.instances.plain_forms import links_here
from symbounds.derivation.instances.proving import as_stated, instance
from symbounds.derivation.instances.stand_ins import Image, joint_laws, made_total, with_images_tied, with_totals_tied
from symbounds.kernel import Theorem
from symbounds.matching import Lemma, Match, discharged, normal
from symbounds.prover.context import Context, Stuck, unless_stuck
from symbounds.terms import ScopeError, Term, conj

Close = Callable[[Context, Term], Theorem]
"""Proves a claim once its reasons are among the facts."""


@dataclass
class Reuse:
    """`unmet` is the first hypothesis of a premise that was not shown, to be reported if the claim is not either."""

    claim: Term
    premises: list[Match] = field(default_factory=list)
    escapes: list[ScopeError] = field(default_factory=list)
    unmet: Stuck | None = None

    def offered(self, ctx: Context, theorem: Theorem, adopt: Callable[[Theorem], Theorem]) -> list[Theorem]:
        """The premise, under its hypotheses if they do not hold here, and last its instance that is the claim."""
        try:
            own = adopt(theorem)
        except Stuck as stuck:
            self.unmet = self.unmet or stuck
            own = discharged(theorem, *sorted(theorem.hypotheses - ctx.hypotheses, key=repr))
        if own.conclusion == self.claim:
            return [own]
        self.premises.append(start := Match(_as_lemma(theorem).form()))
        if not any(map(is_telling, theorem.conclusion.args)):
            return [own]
        whole = islice(start.extended(theorem.conclusion, self.claim, escapes=self.escapes), 1)
        found = [own]
        for match in whole:
            first_instance(ctx, match, partial(self._attempt, ctx, self.claim, None, found), True)
        return found

    def prove(self, ctx: Context, close: Close) -> Theorem:
        """The claim, from the premises as they stand or else from their other instances.

        The instances come first if a premise does not hold as it stands, since it is then meant for other values.
        """
        is_foreign = self.unmet is not None and self.claim not in ctx.known
        if is_foreign and (theorem := self._from_instances(ctx, close)):
            return theorem
        try:
            return close(with_images_tied(ctx, self.claim), self.claim)
        except Stuck as stuck:
            failure = stuck
        if not is_foreign and (theorem := self._from_instances(ctx, close)):
            return theorem
        for escape in self.escapes:
            if is_drawn(escape.drawn, self.claim):
                raise escape
        raise self.unmet or failure

    def _from_instances(self, ctx: Context, close: Close) -> Theorem | None:
        proofs = (
            unless_stuck(partial(close, more, self.claim)) for more in self._with_instances(ctx) if more is not ctx
        )
        return next(filter(None, proofs), None)

    def _with_instances(self, ctx: Context) -> Iterator[Context]:
        found = self._all_instances(ctx, self.claim)
        yield ctx.given(
            *found, *(link for theorem in found for link in links_here(ctx, theorem.conclusion, self.claim))
        )
        for draws in islice(joint_laws(self.claim), 2 if self.premises else 0):
            pairing = Image.of_tuple(draws)
            if found := self._all_instances(ctx, pairing.packed(self.claim), pairing):
                yield pairing.facts_for(ctx.given(*found), conj(*(theorem.conclusion for theorem in found)))

    def _all_instances(self, ctx: Context, claim: Term, pairing: Image | None = None) -> list[Theorem]:
        found: list[Theorem] = []
        for start in self.premises:
            first_instances(ctx, start, claim, partial(self._attempt, ctx, claim, pairing, found), self.escapes)
        return found

    def _attempt(
        self, ctx: Context, claim: Term, pairing: Image | None, found: list[Theorem], match: Match, _: bool
    ) -> Theorem | None:
        """The instance, which is added to `found` after the facts that tie its stand-ins to the claim's terms."""
        if all(_is_itself(hole, value) for hole, value in match.values.items()):
            return None
        total = made_total(ctx, match)
        known = pairing.facts_for(ctx, conj(*match.hypotheses)) if pairing else ctx
        known = known if total.values == match.values else with_totals_tied(known, conj(*total.hypotheses))
        try:
            theorem = instance(known, total, claim)
        except Stuck as stuck:
            if not pairing and normal(match.conclusion) == normal(claim):
                self.unmet = MissingHypothesis(stuck.goal, stuck.decided, stuck.ctx)
            return None
        tied = with_totals_tied(known.given(theorem), theorem.conclusion) if known is not ctx else known
        found += [*tied.sources[len(ctx.sources) :], as_stated(ctx, theorem, claim)]
        return theorem


@lru_cache(maxsize=1 << 6)
def _as_lemma(theorem: Theorem) -> Lemma:
    return Lemma.from_theorem("premise", "a premise", theorem)


def _is_itself(hole: Term, value: Term) -> bool:
    match value:
        case Term(op="lam", args=(*variables, body)):
            return body.args == (hole, *variables)
    return value is hole
