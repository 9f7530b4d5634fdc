""" "For all t" and "for some t", inside an event and outside it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from symbounds import kernel
from symbounds.derivation.bound_parts import tail_event
from symbounds.derivation.reasons import by_theorem
from symbounds.kernel import Theorem
from symbounds.notation.confidence import split_confidence
from symbounds.notation.symbolic.processes_terms import event_awaited, is_about_times, next_draw, time_of, times_of
from symbounds.prover.clauses import at_every_index
from symbounds.prover.context import Context, Fact, Reach, discharged, follows, follows_at, unless_stuck
from symbounds.prover.events import aligned, failure_share, on_events
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import atoms
from symbounds.prover.supports import SUPPORTS
from symbounds.prover.theorems import RANGES, about
from symbounds.rewriting.parts import subterms
from symbounds.tactics.by_letters import in_sight
from symbounds.tactics.likely_events import as_confidence, complement
from symbounds.tactics.processes.histories import library_instance, required, without_negations
from symbounds.terms import (
    INT,
    RANGE,
    REAL,
    ZERO,
    Draws,
    Term,
    add,
    almost,
    body_at,
    conj,
    defined,
    eq,
    forall,
    fresh,
    opened,
    substitute,
    unbind,
)

Conditional = tuple[Theorem, tuple[Term, ...]]
"""A theorem, and the conditions on the time that were assumed for it."""


def _is_for_all_times(statement: Term) -> bool:
    return statement.op == "forall" and opened(statement)[0].sort == INT


def sure_at(ctx: Context, process: Term, time: Term, fixed: frozenset[Term]) -> Iterator[Conditional]:
    """What holds almost surely under the process, with each "for all" taken at this time or at its namesake."""

    def taken(theorem: Theorem, assumed: tuple[Term, ...]) -> Iterator[Conditional]:
        statement = theorem.conclusion
        if not _is_sure_under(statement, process):
            return
        if statement.op == "and":
            for part in statement.args:
                yield from taken(follows(part, theorem), assumed)
        elif statement.op == "implies" and is_about_times(guard := statement.args[0]):
            yield from taken(kernel.modus_ponens(theorem, kernel.assume(guard)), (*assumed, guard))
        elif statement.op == "forall" and (_is_for_all_times(statement) or opened(statement)[0] in fixed):
            value = time if _is_for_all_times(statement) else opened(statement)[0]
            yield from taken(follows_at(theorem, value), assumed)
        elif statement.op == "almost" and statement.args[1].sort == RANGE:
            yield from taken(at_every_index(theorem), assumed)
        elif statement.op == "almost" and statement.args[1] == process:
            yield theorem, assumed

    for fact in list(ctx.facts):
        if _is_sure_under(fact.statement, process):
            yield from taken(fact.theorem, ())


def _is_sure_under(statement: Term, process: Term) -> bool:
    if statement.op == "almost" and statement.args[1].sort != RANGE:
        return statement.args[1] == process
    parts = statement.args[:1] if statement.op == "almost" else statement.args
    return statement.op in ("and", "implies", "forall", "lam", "almost") and any(
        _is_sure_under(p, process) for p in parts
    )


def throughout_the_path(ctx: Context, path: Term, process: Term) -> Iterator[Fact]:
    """What holds of each step, or almost surely at each time, holds almost surely at all times at once."""
    if process.op != "process" or not in_sight("history", "holds_once_drawn"):
        return
    time = fresh(time_of(process), ctx.variables, process)

    def fact(guard: Term, statement: Term, proof: Callable[[], Theorem]) -> Fact:
        return Fact(almost(path, process, forall(time, guard >> statement)), partial(_at_once, ctx, time, proof))

    for theorem, assumed in sure_at(ctx, process, time, ctx.variables):
        if time in theorem.conclusion.free and Context().assuming(*assumed).attempt(time >= 0, Reach.ARITHMETIC):
            yield fact(conj(*assumed), body_at(theorem.conclusion, path), partial(discharged, theorem, *assumed))
    x, law, _ = next_draw(process, time, path, path)
    later, (_, origin) = ctx.assuming(time >= 1), process.args
    if path in law.free and path.sort.parts[0] == REAL and law.op != "app":
        yield Fact(almost(path, process, eq(path[0], origin)), partial(_at_the_start, ctx, path, process))
    stated = (clause.route.leaf for clause in ctx.clauses)
    is_told = law.op == "app" and any(s.op == "almost" and unbind(s)[1].args[:1] == law.args[:1] for s in stated)
    is_known = is_told or path not in law.free or (law.op != "app" and later.attempt(defined(law), Reach.ARITHMETIC))
    for statement in enter(later, x, law, keep_name=True).granted if is_known else ():
        if path in statement.free and not is_told:
            continue
        drawn = substitute(statement, {x: path[time]})
        yield fact(time >= 1, drawn, partial(_once_drawn, ctx, time, almost(path, process, drawn)))


SUPPORTS.append(throughout_the_path)


def _at_the_start(ctx: Context, path: Term, process: Term) -> Theorem:
    start = kernel.process_start(process)
    sure = ctx.apply(follows(start.conclusion.args[1], start))
    return kernel.almost_surely(
        follows(eq(path[0], process.args[1]), follows_at(kernel.assume(body_at(sure.conclusion, path)), ZERO)),
        path,
        process,
        [sure],
    )


def _at_once(ctx: Context, time: Term, proof: Callable[[], Theorem]) -> Theorem:
    each = kernel.generalise(proof(), time)
    return ctx.given(each).apply(required("surely_at_all_times", None, premise=each.conclusion))


def _once_drawn(ctx: Context, time: Term, claim: Term) -> Theorem:
    path, process, statement = unbind(claim)
    ctx = ctx.without(path).assuming(time >= 1)
    given_the_past = ctx.prove(almost(*next_draw(process, time, path, statement)))
    sure = kernel.almost_surely(given_the_past, path, process, [ctx.prove(defined(process))])
    return kernel.discharge(ctx.given(sure).apply(required("holds_once_drawn", claim, time=time)), time >= 1)


def across_times(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """A bound on a probability, from one on an event about all times."""
    if goal.op == "not" and goal.args[0].op == "not":
        return follows(goal, ctx.prove(without_negations(goal), reach))
    if reach < Reach.FULL or ctx.focus is not None:
        return None
    if tail := tail_event(goal):
        proofs = (unless_stuck(partial(_rare, ctx, likely, goal, *tail)) for likely in _alone_or_joined(ctx, tail[0]))
        return next(filter(None, proofs), None)
    wanted = split_confidence(goal)
    if wanted and (_is_for_all_times(wanted.event) or wanted.draws[0][1].op == "process"):
        for likely in _alone_or_joined(ctx, wanted.draws):
            known, level = _together(likely, wanted.draws)
            enough = ctx.attempt(wanted.level <= level, reach)
            conclude = partial(_at_each if _is_for_all_times(wanted.event) else _at_its_times, known, wanted.event)
            inside = ctx.given(enough) if enough else None
            if inside and (
                theorem := unless_stuck(partial(on_events, inside, likely, wanted.draws, conclude, wanted.level))
            ):
                return theorem
    horizons = any(clause.route.holes and split_confidence(clause.route.leaf) for clause in ctx.clauses)
    if wanted and horizons and _is_for_all_times(wanted.event):
        limit = library_instance("all_times", goal, len(wanted.draws))
        return limit and unless_stuck(lambda: follows(goal, ctx.apply(limit)))
    return None


def _alone_or_joined(ctx: Context, draws: Draws) -> Iterator[list[Theorem]]:
    """Each, and then all together, as for the two sides of a bound."""
    found = dict[Term, Theorem]()
    for likely in _likely_throughout(ctx, draws):
        found.setdefault(aligned(likely, draws).event, likely)
        yield [likely]
    if len(found) > 1:
        yield list(found.values())


def _together(likely: list[Theorem], draws: Draws) -> tuple[list[Term], Term]:
    """Their events, and the level that the union bound leaves."""
    found = [aligned(theorem, draws) for theorem in likely]
    level = 1 - add(*(failure_share(each.level) for each in found)) if found[1:] else found[0].level
    return [each.event for each in found], level


def _likely_throughout(ctx: Context, draws: Draws) -> Iterator[Theorem]:
    """The facts "with probability …, for all t, …" under these draws, the latest first."""
    for fact in reversed(ctx.facts):
        likely, tail = split_confidence(fact.statement), tail_event(fact.statement)
        own = likely.draws if likely else tail[0] if tail else ()
        if [law for _, law in own] != [law for _, law in draws]:
            continue
        if likely and _is_for_all_times(likely.event):
            yield fact.theorem
        elif tail and tail[1].op == "not" and _is_for_all_times(tail[1].args[0]):
            spared = as_confidence(ctx, fact.theorem)
            yield on_events(ctx, [spared], own, lambda inner, event: inner.arithmetic(without_negations(event)))


def _at_each(known: list[Term], wanted: Term, ctx: Context, _: Term) -> Theorem:
    """One statement about all times from others, time by time."""
    time = fresh(opened(wanted)[0], ctx.variables, *known, wanted)
    inside = ctx.given(*(follows_at(ctx.prove(each), time) for each in known)).reserving(time)
    return follows(wanted, kernel.generalise(inside.prove(body_at(wanted, time)), time))


def _at_its_times(known: list[Term], wanted: Term, ctx: Context, _: Term) -> Theorem:
    """A statement about a few times from those about all. A first time counts where it is finite."""
    for time, _event in _first_times(wanted):
        if defined(time) not in ctx.known:
            return ctx.cases(defined(time), lambda at: _at_its_times(known, wanted, at, _), lambda at: at.prove(wanted))
    ends = dict.fromkeys((*times_of(wanted), *dict(_first_times(wanted))))
    for time, each in product([t for t in ends if t.free and t.free <= wanted.free and ctx.attempt(defined(t))], known):
        one = ctx.instance(ctx.prove(each), time)
        is_guarded = one.conclusion.op == "implies"
        ctx = ctx.given((unless_stuck(partial(ctx.apply, one, Reach.ARITHMETIC)) if is_guarded else None) or one)
        sums = (node for node in atoms(one.conclusion) if node.op == "integral" and node not in atoms(wanted))
        ctx = ctx.given(*(theorem for node in sums for theorem in about(ctx, RANGES, node, Reach.UNFOLDING)))
    return ctx.prove(wanted)


def _first_times(statement: Term) -> Iterator[tuple[Term, tuple[Term, Term]]]:
    return ((part, found) for part, bound in subterms(statement) if not bound and (found := event_awaited(part)))


def _rare(ctx: Context, likely: list[Theorem], goal: Term, draws: Draws, bad: Term) -> Theorem:
    known, level = _together(likely, draws)
    enough = ctx.prove(failure_share(level) <= goal.args[1])
    for _, (awaited, now) in _first_times(bad) if draws[0][1].op == "process" else ():
        each_time = substitute(awaited, {now: time_of(draws[0][1])})
        ctx = ctx.given(by_theorem("first_time", ctx, event=each_time, law=draws[:1]))

    def excluded(inner: Context, event: Term) -> Theorem:
        if bad.op == "not" and _is_for_all_times(bad.args[0]):
            return follows(~bad, _at_each(known, bad.args[0], inner, event))
        for top in (atom for atom in atoms(bad) if atom.op == "maximum" and len(unbind(atom)[1].args) == 2):
            index, domain, term = unbind(top)  # A maximum is one of its terms, so it cannot be above them all.
            below = inner.attempt(bad >> almost(index, domain, term < top), Reach.FULL)
            inner = inner.given(kernel.greatest_term(top), *filter(None, [below]))
        return _at_its_times(known, ~bad, inner, event)

    spared = on_events(ctx, likely, draws, excluded)
    return follows(goal, spared, complement(ctx, draws, bad), enough)
