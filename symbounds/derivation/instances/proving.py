"""The instance of a theorem at a match, with its hypotheses shown."""

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from symbounds import kernel
from symbounds.derivation.faults import Unmet
from symbounds.derivation.instances.plain_forms import links_here
from symbounds.derivation.instances.stand_ins import with_images_tied
from symbounds.kernel import Theorem
from symbounds.matching import Match, normal
from symbounds.prover.context import Context, Stuck, follows, unless_stuck
from symbounds.prover.exchange import reordered
from symbounds.prover.shapes import atoms
from symbounds.terms import (
    Draws,
    Term,
    conj,
    conjuncts,
    defined,
    expectation,
    is_total,
    ordered,
    split_expectation,
)


def instance(ctx: Context, match: Match, claim: Term | None = None) -> Theorem:
    """The conclusion at a match, with its hypotheses proved here.

    If a value has a variable that the claim binds, the result is for all its values, and keeps its hypotheses.
    """
    implication = match.implication()
    inside = frozenset[Term]() if claim is None else _bound_in(claim) - claim.free - ctx.variables
    if bound := ordered(implication.conclusion.free & inside & _symbols(match)):
        return kernel.generalise(implication, *bound)
    conditions = conjuncts(implication.conclusion.args[0])
    ctx = with_images_tied(ctx, implication.conclusion.args[0])
    for condition in conditions:
        if condition not in ctx.known or condition.op == "continuous":
            ctx = ctx.given(*_towards(ctx, condition))
    shown = []
    for condition in conditions:
        try:
            shown.append(ctx.prove(condition))
        except Stuck as stuck:
            stated = (part for hypothesis in match.form.hypotheses for part in conjuncts(hypothesis))
            raise Unmet(condition, next((s for s in stated if match.at(s) == condition), condition), stuck) from None
    theorem = kernel.modus_ponens(implication, follows(implication.conclusion.args[0], *shown))
    if not ctx.session.active:
        ctx.note(*(part for hypothesis in match.hypotheses for part in conjuncts(hypothesis)))
    return theorem


def _towards(ctx: Context, condition: Term) -> Iterator[Theorem]:
    """What the facts say of a condition in other words, or what it says of the values that must be defined."""
    if condition.op == "continuous":
        if not all(map(is_total, condition.args)) and (shown := ctx.attempt(condition)):
            yield follows(conj(*map(defined, condition.args)), kernel.absolute_continuity(*condition.args), shown)
    elif atoms(condition):
        draws, f = split_expectation(condition.args[0]) if condition.op == "defined" else ((), condition)
        for order in orders(draws):
            wanted = condition if order == draws else defined(expectation(order, f))
            alike = (fact for s, fact in ctx.known.items() if s.op == wanted.op and normal(s) == normal(wanted))
            if fact := next(alike, None):
                yield (known := as_stated(ctx, fact.theorem, wanted))
                if order != draws and known.conclusion == wanted:
                    yield from filter(
                        None, [unless_stuck(partial(reordered, ctx.given(known), order, f, list(dict(draws))))]
                    )
                return


def orders(draws: Draws) -> Iterator[Draws]:
    """The orders in which each variable is drawn after those that its law depends on. The given one is first."""
    for order in permutations(draws) if len(draws) <= 4 else [draws]:
        if not any(later in law.free for k, (_, law) in enumerate(order) for later, _ in order[k + 1 :]):
            yield order


def _bound_in(statement: Term) -> frozenset[Term]:
    return frozenset(variable for node in statement.walk() if node.op == "lam" for variable in node.args[:-1])


def _symbols(match: Match) -> frozenset[Term]:
    return frozenset[Term]().union(*[value.free for value in match.values.values()])


def as_stated(ctx: Context, theorem: Theorem, statement: Term) -> Theorem:
    """The statement, if it is the theorem's up to arithmetic. Otherwise the theorem as it is."""
    if theorem.conclusion == statement:
        return kernel.arithmetic(statement, [theorem])
    if normal(theorem.conclusion) != normal(statement):
        return theorem
    return (
        unless_stuck(partial(ctx.given(theorem, *links_here(ctx, theorem.conclusion, statement)).arithmetic, statement))
        or theorem
    )
