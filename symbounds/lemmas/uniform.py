"""Working inside statements that hold for all posteriors, or all values of a parameter, on one event."""

from collections.abc import Callable

from symbounds import kernel
from symbounds.kernel import RuleError, Theorem
from symbounds.lemmas.automation.context import Context, Reach, discharged
from symbounds.lemmas.automation.events import on_events
from symbounds.lemmas.logic import instantiated
from symbounds.lemmas.rules import Reason, Situation, Values, rule
from symbounds.terms import Term, conjuncts, fresh, split_confidence, substitute

Inference = Callable[[Context, Theorem], Theorem]


def throughout(ctx: Context, theorem: Theorem, infer: Inference) -> Theorem:
    """The theorem with an inference made under its probability, its quantifiers and its assumptions."""
    statement = theorem.conclusion
    if likely := split_confidence(statement):
        return on_events(
            ctx, [theorem], likely.draws, lambda inner, event: throughout(inner, inner.prove(event), infer)
        )
    if statement.op == "forall":
        variable = fresh(statement.args[0].args[0], ctx.variables, statement)
        return kernel.generalise(throughout(ctx.reserving(variable), ctx.instance(theorem, variable), infer), variable)
    if statement.op == "implies":
        inner = ctx.assuming(statement.args[0])
        return discharged(throughout(inner, inner.apply(theorem), infer), statement.args[0])
    return infer(ctx.given(theorem), theorem)


@rule("a choice made after seeing the data")
def choose_on_event(at: Situation, premise: Reason, values: Values) -> Theorem:
    """A likely event that holds for all values of a variable, at one value. That value may depend on the data."""
    theorem = at.get(premise)
    likely = split_confidence(theorem.conclusion)
    if likely is None:
        raise RuleError("the rule needs a statement of the form Pr(…) ≥ …, and was given ", theorem.conclusion)
    quantified, _ = _prefix(likely.event)
    if fixed_before := {variable: value for variable, value in values.items() if variable not in quantified}:
        theorem = instantiated(at, theorem, fixed_before)
    chosen = {variable: value for variable, value in values.items() if variable in quantified}
    return on_events(at.ctx, [theorem], likely.draws, lambda inner, event: _chosen(inner, inner.prove(event), chosen))


def _prefix(statement: Term) -> tuple[list[Term], list[Term]]:
    """The quantified variables and the assumptions that a statement begins with."""
    variables, guards = [], []
    while statement.op in ("forall", "implies") and not statement.alias:
        if statement.op == "forall":
            variable, statement = statement.args[0].args
            variables.append(variable)
        else:
            guard, statement = statement.args
            guards += conjuncts(guard)
    return variables, guards


def _chosen(ctx: Context, theorem: Theorem, values: Values) -> Theorem:
    """Assumptions of finiteness stay, as the values may need them. The others are proved of the values."""
    variables, guards = _prefix(theorem.conclusion)
    kept = {v: fresh(v, ctx.variables) for v in variables if v not in values}
    values = {**{v: substitute(value, kept) for v, value in values.items()}, **kept}
    chosen = frozenset(values).difference(kept)
    remaining = [substitute(g, values) for g in guards if g.op == "defined" or chosen.isdisjoint(g.free)]
    inner, pending = ctx.reserving(*kept.values()).assuming(*remaining), list(variables)
    while theorem.conclusion.op in ("forall", "implies") and not theorem.conclusion.alias:
        if theorem.conclusion.op == "forall":
            theorem = inner.instance(theorem, values[pending.pop(0)])
        else:
            inner.note(*(g for g in conjuncts(theorem.conclusion.args[0]) if g not in remaining))
            theorem = inner.apply(theorem, Reach.FULL)
    theorem = discharged(theorem, *remaining) if remaining else theorem
    return kernel.generalise(theorem, *kept.values()) if kept else theorem
