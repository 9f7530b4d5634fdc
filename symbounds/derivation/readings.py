"""Proving a claim as its reader takes it, from hypotheses as their reader takes them. See `terms.meaning`."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from symbounds import kernel
from symbounds.derivation.instances.stand_ins import with_images_tied
from symbounds.derivation.justifying import justify
from symbounds.derivation.reasons import Reasons, Situation
from symbounds.derivation.verdict import assumable, read
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.symbolic.processes_terms import is_random_time, times_of
from symbounds.prover.context import Context, Reach, Stuck, follows, unless_stuck
from symbounds.prover.maxima import is_supremum
from symbounds.prover.shapes import RELATIONS, aggregates
from symbounds.terms import (
    Extended,
    Reading,
    Term,
    almost,
    conj,
    conjuncts,
    defined,
    disj,
    is_total,
    lam,
    opened,
    unbind,
)

_WORK_FOR_A_CONDITION = 400


class Unsettled(Stuck):
    """The claim as typed holds, but perhaps only because a term in it is undefined or infinite."""


class Meant(NamedTuple):
    """`theorem` is the claim as later steps use it, and `conditions` is what more was shown for its reading."""

    theorem: Theorem
    conditions: tuple[Theorem, ...] = ()


def assumed(hypotheses: Sequence[Term], claim: Term | None = None) -> tuple[Context, dict[Term, Term]]:
    """The context in which they hold, and for each statement assumed there, the hypothesis behind it."""
    origins = assumable(hypotheses, claim)
    weakened = [hypothesis for hypothesis in hypotheses if hypothesis not in origins]
    ctx = Context().assuming(*origins)
    for hypothesis in (*weakened, *weakened[:-1]):  # One may show that the divergence in another is finite.
        ctx = ctx.given(*filter(None, [ctx.attempt(hypothesis, Reach.COMPARISON)]))
    return ctx, origins


def spelled_out(used: tuple[Term, ...]) -> tuple[Term, ...]:
    """The hypotheses that were used, each with the finiteness that it was taken to assert.

    E f² ≥ 1 is read as a statement about a finite mean, and sup f ≥ 1 as one about a finite supremum. A report says so,
    unless the other hypotheses do.
    """
    listed = list(used)
    asserted = {h: (*read(h, lenient=True).finite, *_finite_suprema(h), *_existing(h)) for h in listed}
    doubtful = {h: finite for h, finite in asserted.items() if finite}
    plain = (
        Context().assuming(*(hypothesis for hypothesis in listed if hypothesis not in doubtful)) if doubtful else None
    )
    for hypothesis, finite in doubtful.items():
        unassumed = read(hypothesis, lenient=True, moments=False).finite
        listed += (c for c in finite if plain and c not in unassumed and not plain.attempt(c, Reach.COMPARISON))
    return tuple(dict.fromkeys(listed))


def _existing(statement: Term) -> Iterator[Term]:
    """That the time in M_τ comes, and that a law which is made with its own density or masses is one."""
    parts = list(statement.walk())
    for node in (node for node in parts if node.op in ("integral", "almost") and node.args[1].free <= statement.free):
        variable, law, body = unbind(node)
        if law.op == "weighted" and not law.alias:
            yield defined(law)
        for time in filter(is_random_time, times_of(body)) if law.op == "process" else ():
            if time.free <= statement.free | {variable} and defined(time) not in parts:
                yield almost(variable, law, defined(time))


def _finite_suprema(statement: Term) -> list[Term]:
    """That its suprema, and its means of suprema, are finite. Of sup f ≤ c a reader would say so too."""
    match statement:
        case Term(op="forall" | "almost", args=(Term(args=(variable, body)), *domain)):
            return [Term(statement.op, (lam(variable, finite), *domain)) for finite in _finite_suprema(body)]
        case Term(op="implies", args=(assumption, rest)):
            return [assumption >> finite for finite in _finite_suprema(rest)]
        case Term(op="and" | "or", args=parts):
            others = [disj(*(other for other in parts if other is not part)) for part in parts]
            found = [
                (rest, finite) for rest, part in zip(others, parts, strict=True) for finite in _finite_suprema(part)
            ]
            return [finite if statement.op == "and" else finite | rest for rest, finite in found]
    sides = [side for side in statement.args if statement.op in RELATIONS and not Extended(False).sources(side)]
    suprema = [node for side in sides for node in aggregates(side) if any(map(is_supremum, node.walk()))]
    is_bounded = statement.op in ("le", "lt") and suprema == [statement.args[0]] and is_supremum(suprema[0])
    return [] if is_bounded else list(map(defined, suprema))


def prove(at: Situation, claim: Term, reasons: Reasons, conditions_from: Callable[[Term], Theorem]) -> Meant:
    """The kernel proves the claim with the conditions of its reading, or else the reading itself."""
    meant = read(claim)
    for side in _assumed_terms(claim):
        if at.ctx.attempt(~defined(side), Reach.ARITHMETIC):
            raise Unsettled(defined(side), True, at.ctx)
    try:
        theorem = justify(at, claim, reasons)
    except Stuck as stuck:
        return _weaker(at, claim, reasons, stuck)
    try:
        return with_conditions(at.ctx, theorem, meant, conditions_from)
    except Unsettled:
        if whole := unless_stuck(lambda: at.ctx.given(theorem).prove(meant.statement)):
            return Meant(follows(claim, follows(claim & meant.statement, theorem, whole)), (whole,))
        raise


def _assumed_terms(claim: Term) -> Iterator[Term]:
    """What its assumptions take to be defined. The claim must not hold just because one of them never is."""
    if claim.op == "forall":
        variable, body = opened(claim)
        yield from (term for term in _assumed_terms(body) if variable not in term.free)
    elif claim.op in ("and", "implies", "iff"):
        assumptions = {"and": (), "implies": claim.args[:1], "iff": claim.args}[claim.op]
        relations = (part for whole in assumptions for part in conjuncts(whole) if part.op in RELATIONS)
        yield from (side for relation in relations for side in relation.args if not is_total(side))
        yield from (term for part in claim.args[claim.op == "implies" :] for term in _assumed_terms(part))


def with_conditions(ctx: Context, theorem: Theorem, meant: Reading, last_resort: Callable[[Term], Theorem]) -> Meant:
    shown: list[Theorem] = []
    for condition in (part for whole in meant.conditions for part in conjuncts(whole)):
        ctx = with_images_tied(ctx.given(theorem, *shown), condition)
        found = ctx.attempt(condition, Reach.COMPARISON)
        with ctx.session.within(_WORK_FOR_A_CONDITION):
            found = found or ctx.given(*derived_facts(ctx, theorem)).attempt(condition)
        try:
            shown.append(found or last_resort(condition))
        except RuleError:
            raise Unsettled(condition, False, ctx) from None
    if shown:  # So that it lists the hypotheses that they need.
        together = Term("and", (theorem.conclusion, *(condition.conclusion for condition in shown)))
        theorem = kernel.arithmetic(theorem.conclusion, [kernel.arithmetic(together, [theorem, *shown])])
    return Meant(theorem, tuple(shown))


def _weaker(at: Situation, claim: Term, reasons: Reasons, stuck: Stuck) -> Meant:
    """The reading of a claim that holds of itself where a divergence is infinite. The first failure is reported."""
    meant = read(claim, moments=False)
    if not meant.is_weaker:
        raise stuck
    try:
        again, (first, *others) = Situation(at.ctx), conjuncts(meant.statement)
        rest = [at.ctx.attempt(part) or justify(again, part, reasons) for part in others]
        whole = conj(meant.statement, *(c for c in read(claim).conditions if c not in meant.conditions))
        more = (at.ctx.prove(part) for part in conjuncts(whole) if part != first and part not in others)
        theorem = follows(whole, justify(again, first, reasons), *rest, *more)
    except RuleError:
        raise stuck from None
    at.trace.events = again.trace.events
    return Meant(follows(meant.statement, theorem), (theorem,) * (whole != meant.statement))


def derived_facts(ctx: Context, theorem: Theorem) -> Iterator[Theorem]:
    """What a proof showed on its way from the context's hypotheses, outside any case or scope of its own."""
    seen, pending = {theorem}, [theorem]
    while pending:
        node = pending.pop()
        if node.hypotheses <= ctx.hypotheses and node.conclusion.op not in ("implies", "true"):
            yield node
        if node.hypotheses:  # The rest is a lemma, proved for arbitrary values.
            pending += (premise for premise in node.premises if premise not in seen)
            seen.update(node.premises)
