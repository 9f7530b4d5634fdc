"""Brings a premise, as its author stated it, to the hypothesis of a theorem that it stands for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from symbounds import kernel
from symbounds.derivation.faults import WrongForm
from symbounds.derivation.instances.guessing import is_drawn
from symbounds.derivation.instances.proving import as_stated, orders
from symbounds.derivation.justifying import holds_outside
from symbounds.derivation.reasons import NamedFact, Proved, Reason, Situation, by_theorem
from symbounds.kernel import Theorem
from symbounds.matching import Match, discharged
from symbounds.prover.context import Context, Reach, follows
from symbounds.prover.exchange import reordered
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import symbols_of
from symbounds.terms import (
    ONE,
    RANGE,
    REAL,
    Draws,
    ScopeError,
    Term,
    conjuncts,
    expectation,
    opened,
    ordered,
    split_expectation,
)

Bound = Mapping[Term, Term]
"""The user's variable for each that a pattern binds around the part in hand."""


def fitted(
    ctx: Context, match: Match, pattern: Term, premise: Theorem, bound: Bound | None = None, laws: Draws = ()
) -> Iterator[tuple[Match, Callable[[], Theorem]]]:
    """Each reading of the premise that has the pattern's form, with the proof of the hypothesis. `WrongForm` ends it.

    A bound on a mean for each value of a variable is also read as averaged over that variable's law among `laws`.
    """

    def proved(proof: Callable[[], Theorem], wanted: Term) -> Theorem:
        return ctx.given(as_stated(ctx, proof(), wanted)).prove(wanted)

    escapes: list[ScopeError] = []
    for target, proof in _readings(ctx, premise, pattern, laws):
        if found := next(match.extended(pattern, target, bound, escapes), None):
            yield found, partial(proved, proof, found.at(pattern, bound))
    for escape in escapes:
        if escape.value.sort.kind == "distribution" and is_drawn(escape.drawn, premise.conclusion):
            raise escape
    raise WrongForm("it needs a premise of the form ", match.at(pattern, bound), ", and was given ", premise.conclusion)


def _readings(
    ctx: Context, premise: Theorem, pattern: Term, laws: Draws = ()
) -> Iterator[tuple[Term, Callable[[], Theorem]]]:
    """Each conjunct; an equation as a bound; a mean with its draws in another order; and last, its average."""
    parts = dict.fromkeys((premise.conclusion, *conjuncts(premise.conclusion)))
    for part in parts:
        yield part, partial(follows, part, premise)
    for part in parts if pattern.op == "le" else ():
        if part.op in ("le", "lt", "eq"):
            (draws, f), bound = split_expectation(part.args[0]), part.args[1]
            for order in orders(draws):
                yield expectation(order, f) <= bound, partial(_in_order, ctx, premise, draws, f, order, bound)
            missing = tuple((x, law) for x, law in laws if x not in dict(draws) and law not in dict(draws).values())
            if draws and missing and len(draws) + len(missing) == len(split_expectation(pattern.args[0])[0]):
                yield from _readings(
                    ctx, by_theorem("average", ctx, premise=follows(part, premise), law=missing), pattern
                )


def _in_order(ctx: Context, premise: Theorem, draws: Draws, f: Term, order: Draws, bound: Term) -> Theorem:
    swapped = [] if order == draws else [reordered(ctx.given(premise), draws, f, list(dict(order)))]
    return follows(expectation(order, f) <= bound, premise, *swapped)


def is_indexed(pattern: Term) -> bool:
    """Whether a premise is wanted for each integer of a range, or for each point."""
    return not pattern.alias and (pattern.op == "forall" or (pattern.op == "almost" and pattern.args[1].sort == RANGE))


def for_each(
    at: Situation, match: Match, pattern: Term, reason: Reason, bound: Bound, points: tuple[Term, ...] = ()
) -> tuple[Match, Theorem]:
    """Runs a premise under the quantifiers of its pattern. `points` are the variables of those that are "for all"."""
    if pattern.op == "implies":
        condition = match.at(pattern.args[0], bound)
        inside = at.within(at.ctx.assuming(condition))
        match, theorem = for_each(inside, match, pattern.args[1], reason, bound, points)
        return match, kernel.discharge(theorem, condition)
    if not is_indexed(pattern):
        premise = about_points(at, reason, points, match.values.values()) if points else at.get(reason)
        match, proof = next(fitted(at.ctx, match, pattern, at.unconditional(premise, *bound.values()), bound))
        return match, proof()
    ours, body = opened(pattern)
    if pattern.op == "forall" and ours not in match.names:  # Only the premise can tell which variable is meant.
        premise = at.get(reason)
        variables = dict.fromkeys((*arbitrary(premise), *ordered(premise.conclusion.free)))
        alike = (_for_all(premise, v) for v in variables if v.sort.kind == ours.sort.kind)
        general = next((each for each in alike if any(match.extended(pattern, each.conclusion, bound))), premise)
        match, proof = next(fitted(at.ctx, match, pattern, general, bound))
        return match, proof()
    theirs = match.names.get(ours, match.at(ours))
    bound = {**bound, ours: theirs}
    if pattern.op == "forall":
        match, theorem = for_each(at.within(at.ctx.without(theirs)), match, body, reason, bound, (*points, theirs))
        return match, kernel.generalise(theorem, theirs)
    outside = [at.get(reason)] if holds_outside(reason, theirs) else []
    scope = enter(at.ctx.given(*outside), theirs, match.at(pattern.args[1], bound), keep_name=True)
    match, theorem = for_each(at.within(scope.ctx), match, body, Proved(*outside) if outside else reason, bound, points)
    return match, scope.leave(theorem)


def _for_all(theorem: Theorem, variable: Term) -> Theorem:
    """What it assumes of the variable, such as n ≥ 1, becomes a condition."""
    about = sorted((h for h in theorem.hypotheses if variable in h.free), key=repr)
    return kernel.generalise(discharged(theorem, *about) if about else theorem, variable)


def about_points(at: Situation, reason: Reason, points: Iterable[Term], laws: Iterable[Term]) -> Theorem:
    """A premise about an arbitrary w, perhaps under a hypothesis on w, as one about the W that a law draws."""
    theorem = at.opened(reason.stated()) if isinstance(reason, NamedFact) else at.get(reason)
    fixed = symbols_of((*points, *laws, *theorem.hypotheses & at.ctx.hypotheses))
    for point in points:
        alike = [variable for variable in theorem.conclusion.free - fixed if variable.sort == point.sort != REAL]
        if point not in theorem.conclusion.free and len(alike) == 1:
            about = sorted((h for h in theorem.hypotheses if alike[0] in h.free), key=repr)
            renamed = at.ctx.instance(kernel.generalise(discharged(theorem, *about), *alike), point)
            theorem = Context().assuming(*conjuncts(renamed.conclusion.args[0])).apply(renamed)
    return at.get(Proved(theorem))


def mirrored(ctx: Context, premise: Theorem) -> list[Theorem]:
    """A premise that holds for every real λ, at the other sign; or at ±1, if λ may be zero."""
    rates = (variable for variable in arbitrary(premise) if variable.sort == REAL)
    values = ((v, value) for v in rates for value in ([-v] if ctx.attempt(v > 0, Reach.ARITHMETIC) else [ONE, -ONE]))
    return [ctx.instance(kernel.generalise(premise, rate), value) for rate, value in values]


def arbitrary(theorem: Theorem) -> list[Term]:
    """The variables of which it assumes nothing."""
    return list(ordered(theorem.conclusion.free - symbols_of(theorem.hypotheses)))
