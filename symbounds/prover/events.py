"""Reasoning on the event that high-probability statements provide, and the union bound."""

from collections.abc import Callable, Sequence

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.kernel import RuleError, Theorem
from symbounds.notation.confidence import Confidence, split_confidence, with_probability
from symbounds.prover.context import Context, discharged, follows, schema
from symbounds.prover.monotone import between, integrated, only
from symbounds.prover.scopes import enter_all, leave_all
from symbounds.prover.shapes import Combination
from symbounds.terms import (
    ONE,
    PROP,
    Draws,
    Term,
    add,
    conj,
    eq,
    fresh,
    indicator,
    lam,
    num,
    opened,
    probability,
    substitute,
    var,
)

OnEvent = Callable[[Context, Term], Theorem]
"""Given the context in which the premises' events hold, and their conjunction, proves the new event."""


def on_events(
    ctx: Context, premises: Sequence[Theorem], draws: Draws, conclude: OnEvent, level: Term | None = None
) -> Theorem:
    """⊢ With the probability that the union bound leaves, what `conclude` proves from the premises' events."""
    stated = [aligned(premise, draws) for premise in premises]
    if level is None:
        level = stated[0].level if len(stated) == 1 else 1 - add(*(failure_share(found.level) for found in stated))
    drawn = [variable for variable, _ in draws]
    witnesses, goods, arguments = [], [], {}
    for premise, found in zip(premises, stated, strict=True):
        if found.event.measurable:
            ctx = ctx.given(premise)
            goods.append(found.event)
        else:
            good, body = opened(premise.conclusion.args[0])
            name = fresh(good, ctx.variables, premise.conclusion, *premise.hypotheses)
            witnesses.append((premise, name, substitute(body.args[0], {good: name})))
            ctx, arguments[witnesses[-1][2]] = ctx.assuming(witnesses[-1][2]), list(dict(found.draws))
            goods.append(name(*dict(found.draws)))
    scopes = enter_all(ctx, draws, *(found.event for found in stated), keep_name=True)
    inner = scopes[-1].ctx.assuming(*goods)
    for _, _, granting in witnesses:
        implies = follows(granting.args[1], kernel.assume(granting))
        inner = inner.given(inner.use(implies, *arguments[granting]))
    proved = conclude(inner, conj(*(found.event for found in stated)))
    # The good set also asks for what holds almost surely, so that it implies the event at every point.
    granted = [s for scope in scopes for s in scope.granted if s in proved.hypotheses]
    good_set = conj(*goods, *granted)
    implication = discharged(proved, *goods, *granted)
    counted = proved.conclusion if proved.conclusion.measurable else good_set
    holds = follows(Term("and", tuple(goods)) >> counted, implication, *map(kernel.assume, granted))
    pointwise = kernel.modus_ponens(inner.instance(_indicators(len(goods)), *goods, counted), holds)
    likely = _union(ctx.given(leave_all(scopes, pointwise)), draws, stated, goods, counted, level)
    if not proved.conclusion.measurable:
        likely = _exists(ctx, draws, good_set, likely, kernel.generalise(implication, *drawn), level)
    for premise, name, granting in reversed(witnesses):
        likely = _choose(premise, name, granting, likely)
    return likely


def failure_share(level: Term) -> Term:
    """δ, for the level 1 − δ."""
    if level.op == "add" and len(level.args) == 2 and ONE in level.args:
        other = level.args[level.args[0] == ONE]
        if other.op == "neg":
            return other.args[0]
    return 1 - level


def aligned(premise: Theorem, draws: Draws) -> Confidence:
    """A high-probability statement in the variables of `draws`, among which its own must come in order."""
    found = split_confidence(premise.conclusion)
    if found is None:
        raise RuleError("the rule needs a statement of the form Pr(…) ≥ …, and was given ", premise.conclusion)
    own = _among(found.draws, draws)
    pairs = zip(found.draws, own, strict=False)
    event = substitute(found.event, {a: b for (a, _), (b, _) in pairs if a.sort == b.sort})
    if len(own) != len(found.draws) or with_probability(own, event, found.level) != premise.conclusion:
        raise RuleError("this statement is under another distribution than the one wanted: ", premise.conclusion)
    return Confidence(own, event, found.level)


def _among(own: Draws, draws: Draws) -> Draws:
    """The draws that have the laws of `own`, in order. Of two with one law, that of the same variable."""
    found: list[tuple[Term, Term]] = []
    names, later = dict[Term, Term](), list(draws)
    for variable, law in own:
        alike = [draw for draw in later if draw[1] == substitute(law, names)]
        if not alike:
            return draws[: len(own)]
        found.append(next((draw for draw in alike if draw[0] is variable), alike[0]))
        names[variable], later = found[-1][0], later[later.index(found[-1]) + 1 :]
    return tuple(found)


def _all_hold(events: Sequence[Term]) -> Combination:
    """A weighted sum of indicators that is 1 where all the events hold, and otherwise not positive."""
    return (*((ONE, indicator(event)) for event in events), *([(num(1 - len(events)), ONE)] if events[1:] else []))


def _indicators(count: int) -> Theorem:
    *events, result = (var(f"p{k}", PROP) for k in range(count + 1))
    bound = (integrated((), _all_hold(events)) <= indicator(result)) & (indicator(result) <= indicator(result))
    return schema((Term("and", tuple(events)) >> result) >> bound, *events, result)


def _union(
    ctx: Context, draws: Draws, stated: list[Confidence], goods: list[Term], event: Term, level: Term
) -> Theorem:
    lower = _all_hold(goods)
    facts = [between(ctx, draws, lower, indicator(event), only(indicator(event)))]
    for found, good in zip(stated, goods, strict=True):
        if len(found.draws) < len(draws):
            facts.append(ctx.prove(eq(probability(draws, good), probability(found.draws, good))))
    return ctx.given(*facts).arithmetic(probability(draws, event) >= level, effort=Effort.FULL)


def _exists(ctx: Context, draws: Draws, good_set: Term, likely: Theorem, implies: Theorem, level: Term) -> Theorem:
    event = implies.conclusion
    for _ in draws:
        _, event = opened(event)
    goal = with_probability(draws, event.args[1], level)
    denial = kernel.assume(goal.args[0])
    refuted = ctx.instance(denial, lam(*(variable for variable, _ in draws), good_set))
    return follows(goal, kernel.discharge(refuted, denial.conclusion), likely, implies)


def _choose(premise: Theorem, name: Term, granting: Term, result: Theorem) -> Theorem:
    """Ends the use of a set that was only known to exist."""
    denial = kernel.assume(~result.conclusion)
    no_such_set = kernel.generalise(follows(~granting, kernel.discharge(result, granting), denial), name)
    return follows(result.conclusion, kernel.discharge(no_such_set, denial.conclusion), premise)
