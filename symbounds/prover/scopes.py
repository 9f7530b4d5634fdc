"""Going under a binder: what holds almost surely of a drawn variable, and the way back out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Fact, follows
from symbounds.prover.shapes import atoms, match, symbols_of
from symbounds.terms import (
    RANGE,
    Draws,
    Term,
    almost,
    body_at,
    defined,
    density,
    eq,
    fresh,
    integers,
    is_total,
    rebound,
    substitute,
    unbind,
    var,
    within,
)


@dataclass(frozen=True)
class Scope:
    """Inside one binder. `granted` maps each assumption made there to the "almost surely" behind it."""

    outer: Context
    ctx: Context
    original: Term
    variable: Term
    domain: Term
    granted: dict[Term, Fact]

    def inside(self, node: Term) -> Term:
        return substitute(node, {self.original: self.variable})

    def leave(self, theorem: Theorem) -> Theorem:
        premises = [fact.theorem for statement, fact in self.granted.items() if statement in theorem.hypotheses]
        if not premises and not is_total(self.domain):
            premises = [self.outer.prove(defined(self.domain))]
        return kernel.almost_surely(theorem, self.variable, self.domain, premises)


def enter(ctx: Context, variable: Term, domain: Term, *about: Term, keep_name: bool = False) -> Scope:
    """Draw `variable`, in order to reason about the terms `about`. It is renamed if the context mentions it."""
    keep_name = keep_name and variable not in domain.free
    inner = ctx.without(variable) if keep_name else ctx
    drawn = variable
    if not keep_name:
        drawn = fresh(variable, ctx.variables, domain, symbols_of(about) - {variable})
    targets = tuple(atom for node in about for atom in atoms(substitute(node, {variable: drawn})))
    facts = [*_sure(inner, drawn, domain), *_instances(inner, drawn, domain, targets)]
    granted = {body_at(fact.statement, drawn): fact for fact in facts}
    return Scope(ctx, inner.assuming(*granted).reserving(drawn), variable, drawn, domain, granted)


def enter_all(ctx: Context, draws: Draws, *about: Term, keep_name: bool = False) -> list[Scope]:
    scopes: list[Scope] = []
    for position, (variable, domain) in enumerate(draws):
        later = [inside_all(scopes, node) for node in (*about, *(law for _, law in draws[position + 1 :]))]
        scopes.append(enter(ctx, variable, inside_all(scopes, domain), *later, keep_name=keep_name))
        ctx = scopes[-1].ctx
    return scopes


def guessing(scopes: Sequence[Scope]) -> Context:
    """The innermost context, for trying something that may well be false."""
    return scopes[-1].ctx.focused(frozenset(scope.variable for scope in scopes))


def inside_all(scopes: Sequence[Scope], node: Term) -> Term:
    return substitute(node, {scope.original: scope.variable for scope in scopes})


def leave_all(scopes: Sequence[Scope], theorem: Theorem) -> Theorem:
    for scope in reversed(scopes):
        theorem = scope.leave(theorem)
    return theorem


def _sure(ctx: Context, x: Term, domain: Term) -> list[Fact]:
    if (x, domain) not in ctx.sure:
        ctx.sure[x, domain] = [*_stated(ctx, domain), *_support(ctx, x, domain)]
    return ctx.sure[x, domain]


def _stated(ctx: Context, domain: Term) -> Iterator[Fact]:
    for statement, fact in ctx.known.items():
        if statement.op == "almost" and statement.args[1] == domain:
            yield fact
        elif statement.op == "defined" and statement.args[0].op == "integral" and statement.args[0].args[1] == domain:
            variable, _, body = unbind(statement.args[0])
            if not is_total(body):
                yield _integrand_defined(fact, almost(variable, domain, defined(body)))


def _integrand_defined(fact: Fact, statement: Term) -> Fact:
    return Fact(statement, lambda: follows(statement, kernel.integrability(fact.statement.args[0]), fact.theorem))


def _support(ctx: Context, x: Term, domain: Term) -> Iterator[Fact]:
    """What the kind of measure implies, and what carries over from a measure that dominates it."""
    from symbounds.prover import null_sets

    def fact(body: Term, proof: Callable[..., Theorem], *arguments: object) -> Fact:
        return Fact(almost(x, domain, body), lambda: proof(ctx, *arguments))

    if domain.sort == RANGE:
        yield fact(within(x, domain), null_sets.in_range, x, domain)
    elif domain.op == "two_point":
        yield fact(eq(x, domain.args[1]) | eq(x, domain.args[2]), null_sets.two_points, x, domain)
    elif domain.op == "product":
        for coordinate in _of_coordinates(ctx, x, domain):
            i, indices, each = rebound(coordinate.statement, x)
            yield fact(almost(i, indices, body_at(each, x[i])), null_sets.in_coordinates, coordinate, domain)
    for statement, continuity in ctx.known.items():
        if statement.op == "continuous" and statement.args[0] == domain:
            yield fact(density(domain, statement.args[1], x) > 0, null_sets.positive_density, statement)
            for sure in _stated(ctx, statement.args[1]):
                yield fact(body_at(sure.statement, x), null_sets.transferred, continuity, sure)


def _of_coordinates(ctx: Context, sample: Term, law: Term) -> Iterator[Fact]:
    """Facts of the form "for each i, almost surely under the i-th factor"."""
    i, count, factor = unbind(law)
    leaves = (*ctx.known, *(clause.route.leaf for clause in ctx.clauses))
    if factor.op != "two_point" and not any(s.op == "almost" and s.args[1].sort == factor.sort for s in leaves):
        return
    index = enter(ctx.reserving(sample), i, integers(1, count), factor)
    coordinate = enter(index.ctx, var("x", factor.sort.parts[0]), index.inside(factor))
    for statement in coordinate.granted:
        yield _lifted(index, coordinate, statement)


def _lifted(index: Scope, coordinate: Scope, statement: Term) -> Fact:
    whole = almost(index.variable, index.domain, almost(coordinate.variable, coordinate.domain, statement))
    return Fact(whole, lambda: leave_all([index, coordinate], kernel.assume(statement)))


def _instances(ctx: Context, x: Term, domain: Term, targets: tuple[Term, ...]) -> Iterator[Fact]:
    """Instances of "for all w, almost surely". The value of w is fixed before x is drawn, so cannot mention it."""
    from symbounds.prover.clauses import covering, instance

    for clause in ctx.clauses:
        leaf, holes = clause.route.leaf, clause.route.holes
        found = match(leaf.args[1], domain, holes, {}) if leaf.op == "almost" else None
        if found is None:
            continue
        own = leaf.args[0].args[0]
        for values in islice(covering(clause.route.triggers, targets, holes | {own}, leaf, found | {own: x}), 4):
            values = {hole: value for hole, value in values.items() if hole is not own}
            if x not in symbols_of(values.values()):
                theorem = instance(ctx, clause, values, substitute(leaf, values))
                if theorem:
                    yield Fact.of(theorem)
