"""The union bound over events with quantifiers, each of which only says that some likely set implies it."""

from collections.abc import Callable

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.notation.confidence import Confidence, with_probability
from symbounds.prover.context import Context, follows, follows_at
from symbounds.prover.events import on_events
from symbounds.terms import FALSE, Term, almost, body_at, defined, forall, fresh, lam, opened, unbind, within


def join_quantified(
    ctx: Context, each: Theorem, found: Confidence, level: Term, join: Callable[[Context, Theorem], Theorem]
) -> Theorem:
    """⊢ With probability `level`, the event holds for every index. `join` is the union bound for measurable events."""
    index, domain, _ = unbind(each.conclusion)
    drawn, in_range = [variable for variable, _ in found.draws], within(index, domain)
    chosen = _all_sets(each, found)
    (no_family,) = chosen.conclusion.args
    family = fresh(opened(no_family)[0], ctx.variables, *chosen.hypotheses)
    (sets,) = body_at(no_family, family).args
    own = kernel.modus_ponens(follows_at(kernel.assume(sets), index), kernel.assume(in_range))
    likely, implies = (follows(part, own) for part in own.conclusion.args)
    counted = kernel.counting(almost(index, domain, likely.conclusion))
    for_all = kernel.generalise(kernel.discharge(likely, in_range), index)
    for_each = follows(counted.conclusion.args[0], counted, for_all, ctx.prove(defined(domain)))
    inside = ctx.assuming(sets)
    joined = join(inside.given(for_each), for_each)

    def conclude(inner: Context, all_inside: Term) -> Theorem:
        member = kernel.modus_ponens(follows_at(inner.prove(all_inside), index), kernel.assume(in_range))
        return kernel.generalise(
            kernel.discharge(kernel.modus_ponens(follows_at(implies, *drawn), member), in_range), index
        )

    result = on_events(inside, [joined], found.draws, conclude, level)
    denial = kernel.assume(~result.conclusion)
    no_such_sets = kernel.generalise(follows(~sets, kernel.discharge(result, sets), denial), family)
    return follows(result.conclusion, kernel.discharge(no_such_sets, denial.conclusion), chosen)


def _all_sets(each: Theorem, found: Confidence) -> Theorem:
    """⊢ One family of sets has, for each index of the range, a likely set that implies the event."""
    index, domain, _ = unbind(each.conclusion)
    in_range, counted = within(index, domain), kernel.counting(each.conclusion)
    some_set = follows_at(follows(forall(index, in_range >> body_at(each.conclusion, index)), counted, each), index)
    good, denied = opened(*with_probability(*found).args)
    none = kernel.assume(forall(good, ~(in_range >> denied.args[0])))
    no_set = kernel.generalise(follows(denied, follows_at(none, good)), good)
    empty = follows_at(none, lam(*(variable for variable, _ in found.draws), FALSE))
    exists = follows(~none.conclusion, kernel.discharge(follows(FALSE, some_set, no_set, empty), none.conclusion))
    for_all = kernel.generalise(exists, index)
    return kernel.modus_ponens(kernel.countable_choice(for_all.conclusion), for_all)
