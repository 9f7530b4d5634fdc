"""An instance of a theorem as a paper would write it: without a mean that is zero, or a sum of equal terms."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import links, normal, replace
from symbounds.prover.context import Context, Reach, follows, tried
from symbounds.prover.shapes import atoms
from symbounds.terms import ONE, RANGE, Term, add, eq, event_of, unbind


def links_here(
    ctx: Context,
    first: Term,
    second: Term,
    facts: Sequence[Theorem] = (),
    rewrite: Callable[[Term], Term] | None = None,
) -> list[Theorem]:
    """`links`, with the facts about plain numbers, which say where a quotient or a root is defined."""
    known = [*facts, *(fact.theorem for fact in ctx.facts if not atoms(fact.statement))]
    return links(first, second, known, (lambda node: normal(rewrite(node))) if rewrite else normal)


def plainer(ctx: Context, theorem: Theorem) -> Theorem:
    """E exp(λ(X − E X)) becomes E exp(λX) where E X = 0, and Σ c over 1 to n becomes n·c."""
    statement, facts, changes = theorem.conclusion, list[Theorem](), dict[Term, Term]()
    for node in dict.fromkeys(_printed(statement)):
        for part in node.args if node.op == "add" else ():
            mean = part.args[0] if part.op == "neg" else part
            if mean is not part and mean in ctx.integrals and (zero := ctx.attempt(eq(mean, 0), Reach.ARITHMETIC)):
                facts.append(zero)
                changes[node] = add(*(other for other in node.args if other is not part))
        if node.op == "integral" and node.free <= statement.free and (total := constant_sum(ctx.given(theorem), node)):
            facts.append(total)
            changes[node] = total.conclusion.args[1]
    return _rewritten(ctx, theorem, changes, facts)


def without_idle_powers(ctx: Context, theorem: Theorem) -> Theorem:
    """A power of an indicator becomes the indicator, and (√x)² becomes x."""
    powers = (node for node in _printed(theorem.conclusion) if node.op in ("ipow", "pow"))
    changes = {}
    for node in powers:
        if event_of(base := node.args[0]) is not None or base == ONE:
            changes[node] = base
        elif base.op == "sqrt" and node.value == 2 and node.free <= theorem.conclusion.free:
            changes[node] = base.args[0]
    return _rewritten(ctx, theorem, changes, [])


def constant_sum(ctx: Context, node: Term) -> Theorem | None:
    """⊢ Σ c = n·c, for a sum from 1 to n ≥ 1 whose terms do not depend on the index."""
    index, indices, term = unbind(node)
    if indices.sort != RANGE or indices.args[:-1] != (ONE,) or index in term.free:
        return None
    positive = ctx.attempt(indices.args[1] >= 1, Reach.ARITHMETIC)
    value = positive and tried(partial(ctx.given(positive).apply, kernel.constant(node)))
    count = indices.args[1]
    return positive and value and follows(eq(node, count if term == ONE else count * term), value, positive)


def _printed(node: Term) -> Iterator[Term]:
    yield node
    for arg in node.alias[1] if node.alias else node.args:
        yield from _printed(arg)


def _rewritten(ctx: Context, theorem: Theorem, changes: dict[Term, Term], facts: list[Theorem]) -> Theorem:
    """The theorem with these parts changed, if the facts allow that."""

    def rewrite(node: Term) -> Term:
        for old, new in changes.items():
            node = replace(node, old, new)
        return node

    if not changes:
        return theorem
    plain = rewrite(theorem.conclusion)
    linked = links_here(ctx, theorem.conclusion, plain, facts, rewrite)
    return tried(partial(ctx.given(theorem, *facts, *linked).arithmetic, plain)) or theorem
