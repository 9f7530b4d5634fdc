"""An instance of a theorem as a paper would write it: without a mean that is zero, or a sum of equal terms."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import discharged, links, normal, replace
from symbounds.matching.groups import PRODUCTS
from symbounds.notation.confidence import split_confidence
from symbounds.prover.context import Context, Reach, follows, unless_stuck
from symbounds.prover.events import on_events
from symbounds.prover.monotone import between, equal
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import atoms, linear_parts
from symbounds.terms import (
    ONE,
    RANGE,
    ZERO,
    Term,
    add,
    body_at,
    conjuncts,
    defined,
    eq,
    expectation,
    fresh,
    integral,
    is_function,
    opened,
    split_expectation,
    unbind,
)


def links_here(
    ctx: Context,
    first: Term,
    second: Term,
    facts: Sequence[Theorem] = (),
    rewrite: Callable[[Term], Term] | None = None,
) -> list[Theorem]:
    return links(
        first, second, [*facts, *plain_facts(ctx)], (lambda node: normal(rewrite(node))) if rewrite else normal
    )


def plain_facts(ctx: Context) -> list[Theorem]:
    """Those about plain numbers, which say where a quotient or a root is defined."""
    return [fact.theorem for fact in ctx.facts if not atoms(fact.statement)]


def plainer(ctx: Context, theorem: Theorem, *, term_by_term: bool = False) -> Theorem:
    """E exp(λ(X − E X)) becomes E exp(λX) where E X = 0, and Σ c over 1 to n becomes n·c."""
    if _has_provisos(theorem.conclusion):
        theorem = throughout(ctx, theorem, lambda _, inside: inside, term_by_term)
    statement, facts, changes = theorem.conclusion, list[Theorem](), dict[Term, Term]()
    for node in _printed(statement):
        for part in node.args if node.op == "add" and not node.alias else ():
            means = (f for _, f in PRODUCTS.split(part, False) if f.op == "integral" and not f.alias)
            for mean in (mean for mean in means if mean.free <= statement.free and mean.args[1].sort != RANGE):
                if zero := unless_stuck(partial(_is_stated, ctx, eq(mean, 0))):
                    facts.append(zero)
                    changes[node] = add(*(other for other in node.args if other is not part))
        if node.alias and node.alias[0].name == "Var" and node.op == "integral" and node.free <= statement.free:
            (x, X), law = node.alias[1][0].args, node.args[1]
            if zero := unless_stuck(partial(_is_stated, ctx, eq(integral(x, law, X), 0))):
                facts += [zero, equal(ctx.given(theorem, zero), ((x, law),), X**2, body_at(node, x))]
                changes[node] = integral(x, law, X**2)
        elif node.op == "integral" and node.free <= statement.free and (total := _plain_sum(ctx.given(theorem), node)):
            facts.append(total)
            changes[node] = total.conclusion.args[1]
    return _rewritten(ctx, theorem, changes, facts)


def throughout(
    ctx: Context, theorem: Theorem, infer: Callable[[Context, Theorem], Theorem], term_by_term: bool = False
) -> Theorem:
    """The theorem with an inference made under its probability, its quantifiers and its assumptions.

    An assumption that a mean is finite is left out where it follows from the facts and those before it.
    With `term_by_term`, one about E(f − g) becomes one about E f and one about E g, and the conclusion speaks of those.
    """
    statement, onwards = theorem.conclusion, partial(throughout, infer=infer, term_by_term=term_by_term)
    if likely := split_confidence(statement):
        return on_events(ctx, [theorem], likely.draws, lambda inner, event: onwards(inner, inner.prove(event)))
    if statement.op == "forall":
        variable = fresh(opened(statement)[0], ctx.variables, statement)
        return kernel.generalise(onwards(ctx.reserving(variable), ctx.instance(theorem, variable)), variable)
    if statement.op != "implies":
        return infer(ctx.given(theorem), theorem)
    kept, equations = list[Term](), list[Theorem]()
    for whole in conjuncts(statement.args[0]):
        draws, f = split_expectation(whole.args[0]) if term_by_term and whole.op == "defined" else ((), ZERO)
        parts = linear_parts(f, frozenset(dict(draws)))
        means = [defined(expectation(draws, piece)) for _, piece in parts if piece is not ONE]
        for condition in means if len(means) > 1 else [whole]:
            shown = ctx.attempt(condition, Reach.FULL) if condition.op == "defined" else None
            ctx, kept = (ctx.given(shown), kept) if shown else (ctx.assuming(condition), [*kept, condition])
        equations += [between(ctx, draws, parts, f, parts)] if len(means) > 1 else []
    ctx, changes = (
        ctx.given(*equations),
        {each.conclusion.args[0]: each.conclusion.args[1] for each in equations},
    )
    inside = onwards(ctx, _rewritten(ctx, ctx.apply(theorem), changes, equations))
    return discharged(inside, *kept) if kept else inside


def _has_provisos(statement: Term) -> bool:
    """Whether it assumes that something is finite."""
    if likely := split_confidence(statement):
        return _has_provisos(likely.event)
    if statement.op == "forall" and not statement.alias:
        return _has_provisos(opened(statement)[1])
    return statement.op == "implies" and any(part.op == "defined" for part in conjuncts(statement.args[0]))


def _is_stated(ctx: Context, equation: Term) -> Theorem | None:
    """The equation, if it follows at once or is about a known law. Most others cost no search."""
    if not any(is_function(v.sort) or v.sort.kind == "distribution" for v in equation.free):
        return ctx.prove(equation, Reach.UNFOLDING)
    statements = chain(ctx.known, (clause.route.leaf for clause in ctx.clauses))
    return ctx.prove(equation, Reach.ARITHMETIC) if any(s.op == "eq" and ZERO in s.args for s in statements) else None


def _plain_sum(ctx: Context, node: Term) -> Theorem | None:
    """E D is D, and Σ (√x)² is Σ x. A sum of means is 0 if each is, as for a difference it may be."""
    index, indices, mean = unbind(node)
    if indices.sort != RANGE and index not in mean.free and mean.alias:
        return unless_stuck(partial(ctx.apply, kernel.constant(node)))
    if mean.op == "ipow" and mean.value == 2 and (root := mean.args[0]).op == "sqrt":
        parts = linear_parts(root.args[0], frozenset({index}))
        return unless_stuck(partial(between, ctx, ((index, indices),), parts, mean, parts))
    if indices.sort == RANGE and mean.op == "integral" and not mean.alias:
        x, law, f = unbind(mean)
        likely = law.op == "two_point" or len(linear_parts(f, frozenset({x}))) > 1
        scope = enter(ctx, index, indices, mean)
        if zero := scope.ctx.attempt(eq(scope.inside(mean), 0), Reach.LINEARITY if likely else Reach.ARITHMETIC):
            return between(ctx.given(scope.leave(zero)), ((index, indices),), (), mean, ())
    return constant_sum(ctx, node)


def constant_sum(ctx: Context, node: Term) -> Theorem | None:
    """⊢ Σ c = n·c, for a sum from 1 to n ≥ 1 whose terms do not depend on the index."""
    index, indices, term = unbind(node)
    if indices.sort != RANGE or indices.args[:-1] != (ONE,) or index in term.free:
        return None
    positive = ctx.attempt(indices.args[1] >= 1, Reach.ARITHMETIC)
    value = positive and unless_stuck(partial(ctx.given(positive).apply, kernel.constant(node)))
    count = indices.args[1]
    return positive and value and follows(eq(node, count if term == ONE else count * term), value, positive)


def _printed(statement: Term) -> Iterable[Term]:
    """Its parts as a reader sees them: of a named term, the arguments."""
    parts = [statement]
    for node in parts:
        parts += node.alias[1] if node.alias else node.args
    return dict.fromkeys(parts)


def _rewritten(ctx: Context, theorem: Theorem, changes: dict[Term, Term], facts: list[Theorem]) -> Theorem:
    """The theorem with these parts changed, if the facts allow that."""

    def rewrite(node: Term) -> Term:
        for old, new in changes.items():
            node = replace(node, old, new, under_binders=True)
        return node

    if not changes:
        return theorem
    plain = rewrite(theorem.conclusion)
    linked = links_here(ctx, theorem.conclusion, plain, facts, rewrite)
    return unless_stuck(partial(ctx.given(theorem, *facts, *linked).arithmetic, plain)) or theorem
