"""Runs the reasons of a step inside the quantifiers and assumptions of its claim, and closes the gap to the claim."""

from contextlib import suppress
from dataclasses import replace

from symbounds import kernel
from symbounds.derivation.instances.reuse import Close, Reuse
from symbounds.derivation.reasons import (
    Call,
    NamedFact,
    Reason,
    Reasons,
    Situation,
    Stated,
    Trace,
    parts_of,
    rule_named,
)
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Stuck, follows
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import symbols_of
from symbounds.terms import (
    Term,
    opened,
    ordered,
    split_expectation,
    unbind,
)


def justify(at: Situation, claim: Term | None, reasons: Reasons, close: Close = Context.prove) -> Theorem:
    """The claim from the reasons, which run in order, inside the claim's quantifiers and assumptions.

    With no claim, the result is what the last reason gives.
    """
    ctx = at.ctx
    if claim is None:
        if not reasons:
            raise RuleError("a step with no statement needs a rule to give it one")
        return with_results(at.within(ctx), reasons)[1][-1]
    opens = not claim.alias and (close is not Context.prove or not all(_stays_outside(r, claim, ctx) for r in reasons))
    if opens and claim.op == "forall":
        variable, body = opened(claim)
        inside = justify(at.within(ctx.without(variable)), body, reasons, close)
        return follows(claim, kernel.generalise(inside, variable))
    if opens and claim.op == "implies":
        assumption, rest = claim.args
        return kernel.discharge(justify(at.within(ctx.assuming(assumption)), rest, reasons, close), assumption)
    if opens and claim.op == "almost":
        variable, domain, body = unbind(claim)
        outside = [reason for reason in reasons if holds_outside(reason, variable) or _binds(reason, variable)]
        scope = enter(with_results(at.within(ctx), outside)[0].ctx, variable, domain, body, keep_name=True)
        rest_of_them = [reason for reason in reasons if reason not in outside]
        return follows(claim, scope.leave(justify(at.within(scope.ctx), scope.inside(body), rest_of_them, close)))
    reuse = Reuse(claim)
    at, results = with_results(replace(at, goal=claim, claim=claim), reasons, reuse)
    if results:
        at.trace.yielded = results[-1].conclusion
    running, at.trace.running = at.trace.running, []
    theorem = reuse.prove(at.ctx, close)
    at.trace.running = running
    return theorem


def _stays_outside(reason: Reason, claim: Term, ctx: Context) -> bool:
    """Whether a reason needs nothing of what a claim binds or assumes."""
    if isinstance(reason, Call):
        return claim.op in ("forall", "implies", "almost") and reason.rule.gives(claim, reason.arguments)
    return isinstance(reason, NamedFact) and is_in_force(reason, ctx)


def is_in_force(reason: Reason, ctx: Context) -> bool:
    """False for a step with a hypothesis that is not among those here."""
    return not isinstance(reason, NamedFact) or reason.stated().hypotheses <= ctx.hypotheses


def _binds(reason: Reason, variable: Term) -> bool:
    """Whether a rule is given a law that draws the variable, or claims a statement in which it is not free."""
    if not isinstance(reason, Call):
        return False
    if reason.rule.name == "have":
        return variable not in reason.arguments["statement"].free
    laws = (law for law in reason.arguments.values() if isinstance(law, tuple))
    return any(isinstance(draw, tuple) and draw[0] is variable for law in laws for draw in law)


def holds_outside(reason: Reason, drawn: Term) -> bool:
    """Whether a reason does not speak of a drawn variable, and so can be run before the draw."""
    parts = list(parts_of([reason]))
    theorems = [part.stated() for part in parts if isinstance(part, NamedFact)]
    statements = [
        *(p for p in parts if isinstance(p, Term)),
        *(s for t in theorems for s in (t.conclusion, *t.hypotheses)),
    ]
    only_choices = all(part.rule.name == "choose" for part in parts if isinstance(part, Call))
    return only_choices and not isinstance(reason, Stated) and all(drawn not in s.free for s in statements)


def with_results(at: Situation, reasons: Reasons, reuse: Reuse | None = None) -> tuple[Situation, list[Theorem]]:
    results = []
    for reason in reasons:
        if reuse and isinstance(reason, NamedFact):
            *others, result = reuse.offered(at.ctx, reason.stated(), at.adopt)
            at = at.given(*others)
        else:
            result = at.unguarded(_given_the_outer_draws(at, reason))
        results.append(result)
        extra = [
            t
            for t in at.trace.by_products
            if t.hypotheses <= at.ctx.hypotheses and t.conclusion.free <= results[-1].conclusion.free | at.ctx.variables
        ]
        at = at.given(*extra, *_generalised(at.ctx, results[-1]), results[-1])
    return at, results


def _given_the_outer_draws(at: Situation, reason: Reason) -> Theorem:
    """A rule that speaks of what the claim draws first is applied given that draw, and then averaged over it."""
    try:
        return reason.run(at)
    except Stuck as stuck:
        sides = at.goal.args if at.goal is not None and at.goal.op == "le" and isinstance(reason, Call) else ()
        draws = max((split_expectation(side)[0] for side in sides), key=len, default=())
        needed = [k + 1 for k, (variable, _) in enumerate(draws[:-1]) if variable in stuck.goal.free - at.ctx.variables]
        again = replace(at, trace=Trace())
        with suppress(RuleError):
            if needed:
                theorem = rule_named("average").run(again, {"premise": reason, "law": draws[: needed[-1]]})
                at.trace.running.clear()
                return theorem
        raise


def _generalised(ctx: Context, theorem: Theorem) -> list[Theorem]:
    """A result about an arbitrary point is offered to the search for every point."""
    constrained = symbols_of(ctx.hypotheses)
    arbitrary = [v for v in ordered(theorem.conclusion.free - constrained) if v.sort.kind in _GENERAL_KINDS]
    return [kernel.generalise(theorem, *arbitrary)] if arbitrary else []


_GENERAL_KINDS = ("space", "sequence", "pair", "integer")
