"""An instance of a theorem as a paper would write it: without a mean that is zero, or a sum of equal terms."""

from collections.abc import Hashable, Iterator
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import links, normal, replace
from symbounds.prover.context import Context, Reach, follows, tried
from symbounds.prover.shapes import atoms
from symbounds.terms import ONE, RANGE, ZERO, Term, add, eq, unbind


def plainer(ctx: Context, theorem: Theorem) -> Theorem:
    """E exp(λ(X − E X)) becomes E exp(λX) where E X = 0, and Σ c over 1 to n becomes n·c."""
    changes: dict[Term, Term] = {}
    facts: list[Theorem] = []
    statement = theorem.conclusion
    for node in dict.fromkeys(_visible(statement)):
        if not node.free <= statement.free:
            continue
        if node.op == "add":
            means = (part.args[0] for part in node.args if part.op == "neg" and part.args[0].op == "integral")
            for mean in means:
                if mean in ctx.integrals and (zero := ctx.attempt(eq(mean, 0), Reach.ARITHMETIC)):
                    facts.append(zero)
                    changes[mean] = ZERO
        elif node.op == "integral" and (total := constant_sum(ctx.given(theorem), node)):
            facts.append(total)
            changes[node] = total.conclusion.args[1]
    if not changes:
        return theorem

    def key(node: Term) -> Hashable:
        return normal(_changed(node, changes))

    plain = _changed(statement, changes)
    linked = links(statement, plain, [*facts, *(f.theorem for f in ctx.facts if not atoms(f.statement))], key)
    return tried(partial(ctx.given(theorem, *facts, *linked).arithmetic, plain)) or theorem


def constant_sum(ctx: Context, node: Term) -> Theorem | None:
    """⊢ Σ c = n·c, for a sum from 1 to n ≥ 1 whose terms do not depend on the index."""
    index, indices, term = unbind(node)
    if indices.sort != RANGE or indices.args[:-1] != (ONE,) or index in term.free:
        return None
    positive = ctx.attempt(indices.args[1] >= 1, Reach.ARITHMETIC)
    value = positive and tried(partial(ctx.given(positive).apply, kernel.constant(node)))
    return positive and value and follows(eq(node, indices.args[1] * term), value, positive)


def _visible(node: Term) -> Iterator[Term]:
    """The parts that are printed. A sum may have bound variables, as X − E X does, so each term comes alone too."""
    yield node
    if node.op == "add" and not node.alias:
        yield from (add(ZERO, part) for part in node.args)
    for arg in node.alias[1] if node.alias else node.args:
        yield from _visible(arg)


def _changed(node: Term, changes: dict[Term, Term]) -> Term:
    for old, new in changes.items():
        for part in list(_visible(node)) if new is ZERO else ():
            if part.op == "add" and -old in part.args:
                node = replace(node, part, add(*(arg for arg in part.args if arg != -old)))
        node = node if new is ZERO else replace(node, old, new)
    return node
