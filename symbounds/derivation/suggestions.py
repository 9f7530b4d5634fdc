"""What would close a step that is stuck: a hypothesis, an earlier step or a lemma. Each is tried before it is named."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from symbounds.derivation.reasons import Proved, Situation
from symbounds.derivation.results import Message
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.convexity import jensen
from symbounds.lemmas.holder import holder
from symbounds.lemmas.information import donsker_varadhan
from symbounds.lemmas.probability import markov, markov_tail
from symbounds.prover.context import Context, Reach, Session, Stuck
from symbounds.prover.events import failure_share
from symbounds.prover.shapes import integrals, replace
from symbounds.terms import (
    INT,
    ScopeError,
    Term,
    eq,
    event_of,
    fresh,
    is_numeric,
    lam,
    num,
    ordered,
    split_confidence,
    split_expectation,
    unbind,
    var,
)

Candidate = tuple[Message, Callable[[Situation], Theorem]]
WORK_FOR_EACH = 60
MOST_CANDIDATES = 16


def suggestion_for(stuck: Stuck, claim: Term | None, earlier: Iterable[tuple[str, Theorem]]) -> Message:
    goal = stuck.goal
    if goal.op == "continuous":
        return ("Assume the absolute continuity ", goal, ", in this direction.")
    for hypothesis in _usual_hypotheses(goal, claim):
        if _holds(stuck, partial(_under, hypothesis, goal)):
            return ("The hypothesis ", hypothesis, " would give what is left.")
    steps: list[Candidate] = [((f"Step ({label})",), partial(Situation.adopt, theorem=t)) for label, t in earlier]
    for name, reason in [*steps, *_lemmas(goal, stuck.ctx)][:MOST_CANDIDATES]:
        if _holds(stuck, partial(_after, reason, goal)):
            return (*name, " would give what is left: add it to the reasons.")
    if goal.op == "defined" and goal.args[0].op == "integral":
        return ("If it may be infinite, assume ", goal, " with Defined, or put that before the bound with Implies.")
    return ()


def _holds(stuck: Stuck, test: Callable[[Context], Theorem | None]) -> bool:
    try:
        return test(Context(Session(work_limit=WORK_FOR_EACH)).given(*stuck.ctx.sources)) is not None
    except (RuleError, ScopeError):
        return False


def _under(hypothesis: Term, goal: Term, ctx: Context) -> Theorem | None:
    inner = ctx.assuming(hypothesis)
    # A hypothesis that leaves the variable one value, or none, is no help.
    if ctx.attempt(hypothesis, Reach.ARITHMETIC) or inner.attempt(eq(*hypothesis.args), Reach.ARITHMETIC):
        return None
    return inner.attempt(goal, Reach.ARITHMETIC)


def _after(reason: Callable[[Situation], Theorem], goal: Term, ctx: Context) -> Theorem | None:
    return ctx.given(reason(Situation(ctx))).attempt(goal, Reach.LINEARITY)


def _usual_hypotheses(goal: Term, claim: Term | None) -> Iterator[Term]:
    """The weakest first."""
    parameters = [v for v in ordered(goal.free) if is_numeric(v.sort) and (claim is None or v in claim.free)][:6]
    for v in parameters:
        yield from (v >= 1, v >= 2) if v.sort == INT else (v >= 0, v > 0, v <= 1, v < 1, v >= 1, v > 1)


def _lemmas(goal: Term, ctx: Context) -> Iterator[Candidate]:
    moments = [
        fact for fact in reversed(ctx.facts) if fact.statement.op == "le" and fact.statement.args[0].op == "integral"
    ]
    if found := split_confidence(goal):
        share = failure_share(found.level)
        for fact in moments:
            by_markov = partial(markov.function, premise=Proved(fact.theorem), delta=share)
            yield ("The rule markov, on ", fact.statement, " at ", share, ","), by_markov
    for node in integrals(goal, False):
        draws, f = split_expectation(node)
        if not draws:
            continue
        if (event := event_of(f)) is not None and event.op in ("le", "lt"):
            for fact in moments:
                by_tail = partial(markov_tail.function, premise=Proved(fact.theorem), threshold=event.args[0])
                yield ("The rule markov_tail, on ", fact.statement, ","), by_tail
        for outer in (part for part in goal.walk() if node in part.args and part.op in _CURVED):
            x = fresh(var("x"), goal)
            phi = lam(x, replace(outer, node, x))
            yield ("The rule jensen, for ", phi.args[1], " at x = ", f, ","), _jensen(phi, f, draws)
        if f.op in _CURVED and f.args[0].free.intersection(dict(draws)):
            x = fresh(var("x"), f)
            phi = lam(x, replace(f, f.args[0], x))
            yield ("The rule jensen, for ", phi.args[1], " at x = ", f.args[0], ","), _jensen(phi, f.args[0], draws)
        product = f.args[0] if f.op == "abs" else f
        if product.op == "mul" and len(product.args) == 2:
            yield ("The rule holder, with p = q = 2,",), _with(holder.function, *product.args, draws, num(2), num(2))
        for other in integrals(goal, False):
            x, law, body = unbind(other)
            if body.op == "log" and body.args[0].op == "density" and other != node and draws[-1][1] == law:
                prior = ((draws[-1][0], body.args[0].args[1]),)
                yield ("The rule donsker_varadhan, for ", f, ","), _with(donsker_varadhan.function, f, draws, prior)


_CURVED = ("exp", "log", "sqrt", "abs", "ipow", "pow", "cosh")


def _with(function: Callable[..., Theorem], *arguments: object) -> Callable[[Situation], Theorem]:
    return lambda at: function(at, *arguments)


def _jensen(phi: Term, f: Term, draws: object) -> Callable[[Situation], Theorem]:
    return _with(jensen.function, phi, (f,), draws)
