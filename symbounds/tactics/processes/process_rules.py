"""The kernel's rules for processes and suprema, and the use of a statement about all times at one of them."""

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Situation, rule
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, follows
from symbounds.prover.null_sets import swapped
from symbounds.prover.scopes import enter
from symbounds.prover.sum_ends import empty_sum
from symbounds.tactics.primitives import primitive
from symbounds.terms import RANGE, Term, same, unbind

next_draw = primitive("the definition of a process", kernel.next_draw, applied=True)
process_start = primitive("the definition of a process", kernel.process_start)
upper_bound = primitive("the definition of a supremum", kernel.least_upper_bound)
last_term_of = primitive("the definition of a sum", kernel.last_term, applied=True)
"""A sum agrees with its last term plus the others, whether or not they are defined."""


def for_all_in_range(theorem: Theorem) -> Theorem:
    """What holds almost surely over a range holds for all its integers."""
    counted = kernel.counting(theorem.conclusion)
    _, (_, every) = (side.args for side in counted.conclusion.args)
    return follows(every, counted, theorem)


@rule("a choice of the time")
def at_value(at: Situation, statement: Term, value: Term) -> Theorem:
    """If a statement holds for all values, or for each in a range, then it holds for this one."""
    theorem = kernel.assume(statement)
    if statement.op == "almost":
        theorem = for_all_in_range(theorem)
    return kernel.discharge(at.ctx.instance(theorem, value), statement)


@rule("the union of countably many null sets")
def surely_for_all(at: Situation, premise: Reason) -> Theorem:
    """What holds almost surely for each integer of a range holds almost surely for all of them at once."""
    return _range_inside(at.ctx, premise.run(at))


def _range_inside(ctx: Context, theorem: Theorem) -> Theorem:
    inner = unbind(theorem.conclusion)[2]
    if inner.op != "almost" or inner.args[1].sort == RANGE:
        return theorem
    outside = swapped(ctx, theorem)
    scope = enter(ctx.given(outside), *unbind(outside.conclusion))
    each = scope.ctx.prove(scope.inside(unbind(outside.conclusion)[2]))
    return scope.leave(_range_inside(scope.ctx, each))


@rule("the definition of a sum")
def only_term(at: Situation, total: Term) -> Theorem:
    """A sum from an index to itself agrees with its term."""
    split = at.ctx.apply(kernel.last_term(total))
    _, equation = split.conclusion.args
    _, parts = equation.args
    none, term = parts.args
    return follows(same(total, term), split, empty_sum(at.ctx, none))
