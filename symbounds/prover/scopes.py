"""Going under a binder: what holds almost surely of a drawn variable, and the way back out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import match
from symbounds.prover.clauses import covering, instance
from symbounds.prover.context import Context, Fact, follows
from symbounds.prover.shapes import atoms, is_integral_over, symbols_of
from symbounds.terms import (
    Draws,
    Term,
    almost,
    body_at,
    defined,
    fresh,
    is_total,
    substitute,
    unbind,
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
    return Scope(ctx, inner.assuming(*granted).drawing(drawn, domain), variable, drawn, domain, granted)


def enter_as(ctx: Context, name: Term, node: Term) -> Scope:
    """Go under the binder of an integral, with a variable that is called like `name`."""
    variable = fresh(name, ctx.variables, node)
    return enter(ctx, variable, node.args[1], body_at(node, variable))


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
        ctx.sure[x, domain] = [*stated_under(ctx, domain), *Context.support(ctx, x, domain)]
    return ctx.sure[x, domain]


def stated_under(ctx: Context, domain: Term) -> Iterator[Fact]:
    """The facts that say "almost surely" under this domain, or that an integral over it is defined."""
    for statement, fact in ctx.known.items():
        if statement.op == "almost" and statement.args[1] == domain:
            yield fact
        elif statement.op == "defined" and is_integral_over(domain, statement.args[0]):
            variable, _, body = unbind(statement.args[0])
            if not is_total(body):
                yield _integrand_defined(fact, almost(variable, domain, defined(body)))


def _integrand_defined(fact: Fact, statement: Term) -> Fact:
    return Fact(statement, lambda: follows(statement, kernel.integrability(fact.statement.args[0]), fact.theorem))


def _instances(ctx: Context, x: Term, domain: Term, targets: tuple[Term, ...]) -> Iterator[Fact]:
    """Instances of "for all w, almost surely". The value of w is fixed before x is drawn, so cannot mention it."""
    for clause in ctx.clauses:
        leaf, holes = clause.route.leaf, clause.route.holes
        found = match(leaf.args[1], domain, holes, {}) if leaf.op == "almost" else None
        if found is None:
            continue
        own, _, _ = unbind(leaf)
        for values in islice(covering(clause.route.triggers, targets, holes | {own}, leaf, found | {own: x}), 4):
            values = {hole: value for hole, value in values.items() if hole is not own}
            if x not in symbols_of(values.values()):
                theorem = instance(ctx, clause, values, substitute(leaf, values))
                if theorem:
                    yield Fact.of(theorem)
