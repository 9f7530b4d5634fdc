"""What the search does with a goal about a process: it simplifies histories, and carries facts to the next draw."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import islice

from symbounds import kernel
from symbounds.derivation.justifying import justify
from symbounds.derivation.reasons import Reason, Situation, by_theorem, rule
from symbounds.kernel import RuleError, Theorem
from symbounds.matching import replace
from symbounds.notation.symbolic import processes_terms
from symbounds.prover.clauses import instance
from symbounds.prover.context import Context, Reach, Stuck, cut, discharged, follows, unless_stuck
from symbounds.prover.directions import algebra_in
from symbounds.prover.normal_form import EVALUATORS
from symbounds.prover.scopes import enter
from symbounds.prover.search import SPECIALISTS
from symbounds.prover.shapes import atoms
from symbounds.tactics.by_letters import in_sight
from symbounds.tactics.choices import stated_goal
from symbounds.tactics.processes.all_times import across_times, sure_at
from symbounds.tactics.processes.histories import (
    Horizon,
    Timeline,
    agree,
    has_history,
    horizon_in,
    is_product,
    library_instance,
    redrawn_times,
    required,
    result_of,
    simplified,
    without_negations,
)
from symbounds.tactics.processes.paths import change_in
from symbounds.tactics.vectors.coordinate_sums import spans
from symbounds.terms import (
    INT,
    PROP,
    RANGE,
    Sort,
    Term,
    almost,
    conj,
    conjuncts,
    defined,
    eq,
    event_of,
    forall,
    fresh,
    integral,
    is_never_negative,
    is_total,
    opened,
    ordered,
    sequence,
    substitute,
    unbind,
    var,
)

Close = Callable[[Context, Term], Theorem]


class LooksAhead(RuleError):
    """What must be known at a time depends on a later draw."""


@lru_cache(maxsize=1 << 11)
def _is_of_interest(goal: Term) -> bool:
    return (
        goal.op in ("process", "forall")
        or is_product(goal)
        or has_history(goal)
        or any(map(_is_of_interest, goal.args))
    )


def about_processes(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    if not _is_of_interest(goal):
        return None
    if goal.op == "defined" and goal.args[0].op == "process":
        start = kernel.process_start(goal.args[0])
        return unless_stuck(partial(ctx.apply, follows(start.conclusion.args[0], start), Reach.DEFINEDNESS))
    if (wider := _with_first_times(ctx, goal)) is not ctx:
        return wider.prove_again(goal, reach)
    if goal.op == "forall":
        _refuse_other_pasts(ctx, goal)
        horizon = horizon_in(goal)
        if horizon and len(horizon.variables) == 1:
            return _sees_only(ctx, horizon, reach)
        return _integrable(ctx, goal) if reach >= Reach.UNFOLDING else None
    if reach > Reach.DEFINEDNESS and (wider := _with_each_draw(ctx, goal)) is not ctx:
        return wider.prove_again(goal, reach)
    if _is_sure(goal) and reach > Reach.ARITHMETIC:
        return _under_process(ctx, goal, partial(_with_the_past_fixed, reach=reach))
    if found := across_times(ctx, goal, reach):
        return found
    is_about_a_path = goal.op not in ("implies", "and", "almost") and _is_about_a_path(ctx, goal)
    if is_about_a_path and _simplified(ctx, goal):
        return _after_simplifying(ctx, goal, lambda inner, claim: inner.prove(claim, reach))
    wider = _with_simpler_facts(ctx, frozenset()) if is_about_a_path and reach == Reach.FULL else ctx
    return None if wider is ctx else wider.prove_again(goal, reach)


SPECIALISTS.append(about_processes)


def _with_first_times(ctx: Context, goal: Term) -> Context:
    """Where it is asked what is known of a first time, the context in which that is a stopping time."""
    horizon = horizon_in(goal) if goal.op == "not" else None
    stated = (part for statement in ctx.known for part in statement.walk() if part.free <= statement.free)
    awaited = dict.fromkeys(filter(None, map(processes_terms.event_awaited, horizon.subject.walk()))) if horizon else ()
    if horizon and awaited and goal not in ctx.known and in_sight("history", "first_time"):
        path = horizon.variables[-1]
        for process in islice((part for part in stated if part.op == "process" and part.sort.parts == (path.sort,)), 1):
            events = (substitute(event, {now: processes_terms.time_of(process)}) for event, now in awaited)
            found = (by_theorem("first_time", ctx, event=e, law=((path, process),)) for e in events)
            return ctx.given(
                *(theorem for theorem in found if not ctx.known.keys() >= {*conjuncts(theorem.conclusion)})
            )
    return ctx


def _is_about_a_path(ctx: Context, goal: Term) -> bool:
    """A sample of independent coordinates is drawn again too, and is left as it is."""
    return _has_cut_or_process(goal) or (has_history(goal) and any(law.op == "process" for _, law in ctx.draws))


@lru_cache(maxsize=1 << 11)
def _has_cut_or_process(node: Term) -> bool:
    change = change_in(node) if node.op == "sequence" else None
    is_cut = change is not None and change.value is None
    return is_cut or node.op == "process" or any(map(_has_cut_or_process, node.args))


def _refuse_other_pasts(ctx: Context, goal: Term) -> None:
    """The search asks if f(X_{≤s}) and f(X_{≤t}) are equal coordinate by coordinate. That is slow unless s = t."""
    index, body = opened(goal)
    if index.sort == INT and body.op == "implies" and body.args[1].op == "eq":
        _, equation = body.args
        first, second = (change_in(sequence(index, side)) if side.op == "ite" else None for side in equation.args)
        if first and second and (first.value is None or second.value is None):
            same_kind = first.value is None and second.value is None and first.earlier == second.earlier
            if not same_kind or not ctx.attempt(eq(first.time, second.time), Reach.ARITHMETIC):
                raise Stuck(goal, False, ctx)


def _with_each_draw(ctx: Context, goal: Term) -> Context:
    """For a sum of means given the past: what holds at each time holds for almost every draw at each time."""
    process = _sums_given_the_past(goal)
    if process is None or any(law == process for _, law in ctx.draws) or not in_sight("history", "still_holds"):
        return ctx
    time = fresh(processes_terms.time_of(process), ctx.variables, goal)
    later = ctx.assuming(time >= 1)
    for theorem, _ in sure_at(ctx, process, time, goal.free):
        path, _, statement = unbind(theorem.conclusion)
        sees = partial(processes_terms.looks_ahead, statement, path, guards=(time >= 1,))
        if any(True for _ in sees(time - 1)) and not any(True for _ in sees(time)):
            drawn = almost(*processes_terms.next_draw(process, time, path, statement))
            plain = result_of(link) if (link := _simplified(later, drawn)) else drawn
            each = almost(path, process, plain)
            if forall(time, (time >= 1) >> each) not in ctx.known and (found := later.attempt(each, Reach.DEFINEDNESS)):
                ctx = ctx.given(kernel.generalise(kernel.discharge(found, time >= 1), time))
    return ctx


@lru_cache(maxsize=1 << 11)
def _sums_given_the_past(goal: Term) -> Term | None:
    """The process, if the goal has a sum over the times whose terms are means over the draw at that time."""
    sums = [node for node in goal.walk() if node.op == "integral" and node.args[1].sort == RANGE]
    means = ((unbind(total)[0], node) for total in sums for node in total.walk() if node.op == "integral")
    if not any(time in redrawn_times(mean) and mean.args[1].sort != RANGE for time, mean in means):
        return None
    return next((node for node in goal.walk() if node.op == "process" and node.free <= goal.free), None)


def _by_the_last_draw(ctx: Context, mean: Term) -> Theorem | None:
    """For the normal form: E f = E E_{t−1} f, if X_t is the last draw that f sees, and f has no sum over the past."""
    if mean.args[1].op != "process" or not in_sight("history", "tower_of_positives"):
        return None
    path, process, body = unbind(mean)
    if event_of(body) is not None or any(path in total.free for total in _closed_sums(body, mean.free | {path})):
        return None
    guards = tuple(filter(processes_terms.is_about_times, ctx.known))
    for time in map(algebra_in(ctx).tidy, processes_terms.times_of(body)):
        sees = partial(processes_terms.looks_ahead, body, path, guards=guards)
        is_last = time.free <= mean.free and next(sees(time - 1), None) is not None and next(sees(time), None) is None
        if is_last and ctx.attempt(time >= 1, Reach.ARITHMETIC):
            ahead = integral(path, process, processes_terms.conditional_mean(process, time, path, body))
            link, tower_rule = _simplified(ctx, ahead), kernel.next_draw(mean, time)
            links, plain = ([link], result_of(link)) if link else ([], ahead)
            if is_never_negative(body):
                tower_rule = required("tower_of_positives", eq(mean, ahead), time=time)
                ctx = ctx.given(*links, *filter(None, [ctx.attempt(defined(plain))]))
            if tower := unless_stuck(partial(ctx.apply, tower_rule, Reach.UNFOLDING)):
                return follows(eq(mean, plain), tower, *links)
    return None


EVALUATORS.append(_by_the_last_draw)


def _is_sure(statement: Term) -> bool:
    return statement.op == "almost" and statement.args[1].op == "process"


def _simplified(ctx: Context, node: Term, ends: frozenset[Term] = frozenset()) -> Theorem | None:
    """⊢ The node agrees with its simplest form here."""
    has_times = any(variable.sort == INT for variable in node.free)
    guards = frozenset(filter(processes_terms.is_about_times, ctx.known) if has_times else ())
    horizons = (horizon_in(statement) for statement in ctx.known if statement.op in ("forall", "not"))
    opaque = tuple(h for h in horizons if h and not has_history(h.subject) and h.subject.free & node.free)
    theorem = simplified(node, Timeline(guards, opaque, ends | redrawn_times(node)))
    for hypothesis in sorted(theorem.hypotheses - ctx.hypotheses, key=repr) if theorem else ():
        theorem = cut(theorem, ctx.prove(hypothesis))  # type: ignore[arg-type]
    return theorem


def _with_simpler_facts(ctx: Context, ends: frozenset[Term]) -> Context:
    facts = (f for f in ctx.facts if _is_about_a_path(ctx, f.statement) and not horizon_in(f.statement))
    links = [(fact, _simplified(ctx, fact.statement, ends)) for fact in facts]
    new = [(fact, link) for fact, link in links if link and result_of(link) not in ctx.known]
    return ctx.given(*(follows(result_of(link), link, fact.theorem) for fact, link in new))


def _after_simplifying(ctx: Context, goal: Term, close: Close) -> Theorem:
    times = processes_terms.times_of(goal)
    ends = redrawn_times(goal).union(time for time in times if time - 1 in times and time.free <= goal.free)
    link, ctx = _simplified(ctx, goal, ends), _with_simpler_facts(ctx, ends)
    return follows(goal, link, close(ctx, result_of(link))) if link else close(ctx, goal)


def _sees_only(ctx: Context, horizon: Horizon, reach: Reach) -> Theorem | None:
    own, body = opened(horizon.statement)
    path = fresh(own, ctx.variables, horizon.statement)
    body = substitute(body, {own: path})
    sides = (body if body.op == "iff" else body.args[1]).args
    for time in filter(processes_terms.is_random_time, _capped_times(horizon.subject)):
        # τ ∧ n has come just if τ has or n has.
        now = fresh(var("t", INT), time, own)
        stops = ctx.prove(processes_terms.known_throughout(own, now, processes_terms.has_stopped(time, now), 0), reach)
        known = ctx.use(follows(without_negations(stops.conclusion), stops), horizon.time)
        return kernel.generalise(follows(body, ctx.instance(known, path)), path)
    links = [_simplified(ctx, side) for side in sides]
    first, second = (result_of(link) if link else side for link, side in zip(links, sides, strict=True))
    if first == second:
        return kernel.generalise(follows(agree(*sides), *filter(None, links)), path)
    guards = tuple(filter(processes_terms.is_about_times, ctx.known))
    parts = processes_terms.looks_ahead(horizon.subject, own, horizon.time, guards)
    # A sum or a history that ends at a random time may well end early enough.
    is_plain = not any(own in time.free for time in processes_terms.times_of(horizon.subject))
    is_plain = is_plain and not any(map(processes_terms.event_awaited, horizon.subject.walk()))
    is_guessed = any(node.op == "forall" for node in horizon.subject.walk())  # As when an event is matched with M₀.
    if reach == Reach.FULL and is_plain and not is_guessed and any(part.op == "index" for part in parts):
        raise LooksAhead(*_not_known(horizon.subject, own, horizon.time))
    raise Stuck(horizon.statement, False, ctx)


def _capped_times(statement: Term) -> list[Term]:
    """τ, if the statement compares τ ∧ n with a time."""
    comparison = conjuncts(statement)[-1] if statement.sort == PROP else statement
    return [side.args[1] for side in comparison.args[:1] if comparison.op == "le" and side.op == "ite"]


def _not_known(subject: Term, path: Term, time: Term) -> tuple[str | Term, ...]:
    if time.op == "add" and time.args[1:] == (time - 1).args[1:]:
        now = time.args[0]
        return subject, " must be predictable, which is to be fixed before ", path[now], " is drawn, and it is not"
    return subject, " must be adapted, which is to be known at time ", time, ", and it looks into the future"


def _integrable(ctx: Context, goal: Term) -> Theorem | None:
    """A supermartingale that is never negative is integrable if it starts so."""
    match opened(goal)[1]:
        case Term(
            op="implies", args=(_, Term(op="defined", args=(Term(op="integral", args=(_, Term(op="process"))),)))
        ):
            found = library_instance("integrable_if_not_negative", goal)
            # The sign is the cheap thing to try first.
            if found and ctx.attempt(next(c for c in conjuncts(found.conclusion.args[0]) if c.op == "forall")):
                return unless_stuck(lambda: follows(goal, ctx.apply(found)))
    return None


def _under_process(ctx: Context, goal: Term, close: Close) -> Theorem:
    """What holds almost surely at each time does so at all at once, and for almost every next draw."""
    times = sorted(redrawn_times(goal), key=repr)
    ctx = ctx.given(*(theorem for time in times for theorem in _carried(ctx, goal, time)))
    others = {*times, *(span.args[-1] for span in spans(goal))}  # A dimension is no time.
    named = (variable for variable in ordered(goal.free) if variable.sort == INT and variable not in others)
    ctx = ctx.given(*(theorem for time in named for theorem in _sure_then(ctx, goal, time)))
    scope = enter(ctx, *unbind(goal))
    return follows(goal, scope.leave(_after_simplifying(scope.ctx, scope.inside(unbind(goal)[2]), close)))


def _with_the_past_fixed(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    """Given the past, a sum over the past is a number. The search is far quicker if it sees no more than that."""
    paths = {variable for variable, law in ctx.draws if law.op == "process"}
    means = [node for node in atoms(goal) if node.op == "integral" and node.args[1].sort != RANGE]
    ctx = ctx.given(*(theorem for mean in means for theorem in _of_its_kernel(ctx, mean.args[1])))
    inside = (node for mean in means for node in _closed_sums(mean, goal.free) if not paths.isdisjoint(node.free))
    sums = [node for node in dict.fromkeys(inside) if ctx.attempt(defined(node))]
    if not sums or reach < Reach.FULL:
        return ctx.prove(goal, reach)
    general, numbers, signs = goal, list[Term](), list[Term]()
    for node in sums:
        numbers.append(fresh(var("a"), ctx.variables, goal, *numbers))
        general = replace(general, node, numbers[-1], under_binders=True)
        signs += [numbers[-1] >= 0] if is_never_negative(node) else []
    if theorem := ctx.reserving(*numbers).assuming(*signs).attempt(general, reach):
        return follows(goal, ctx.use(kernel.generalise(discharged(theorem, *signs), *numbers), *sums))
    return ctx.prove(goal, reach)


def _of_its_kernel(ctx: Context, law: Term) -> Iterator[Theorem]:
    """What is assumed of a kernel at every time and past, at those of this draw."""
    kernel_name, *arguments = law.args if law.op == "app" else (law,)
    for fact in [fact for fact in ctx.facts if arguments and kernel_name in fact.statement.free]:
        sorts, inner = list[Sort](), fact.statement
        while inner.op == "forall" and not inner.alias and len(sorts) < len(arguments):
            variable, inner = opened(inner)
            sorts.append(variable.sort)
        if sorts == [argument.sort for argument in arguments]:
            yield from filter(None, [unless_stuck(partial(ctx.instance, fact.theorem, *arguments))])


def _closed_sums(node: Term, outside: frozenset[Term]) -> Iterator[Term]:
    if node.op in ("integral", "maximum") and node.args[1].sort == RANGE and node.free <= outside:
        yield node
    else:
        yield from (found for arg in node.args for found in _closed_sums(arg, outside))


def _sure_then(ctx: Context, goal: Term, time: Term) -> Iterator[Theorem]:
    for conditional, assumed in sure_at(ctx, goal.args[1], time, goal.free):
        if ctx.attempt(conj(*assumed), Reach.ARITHMETIC):
            yield ctx.apply(discharged(conditional, *assumed))


def _finite_means(ctx: Context, goal: Term, time: Term) -> Iterator[Theorem]:
    """The means under the goal's process that are known to be finite at each time, at this time."""
    for clause in ctx.clauses:
        leaf, holes = clause.route.leaf, clause.route.holes
        is_finite = leaf.op == "defined" and leaf.args[0].op == "integral" and unbind(leaf.args[0])[1] == goal.args[1]
        if is_finite and len(holes) == 1 and min(holes, key=repr).sort == INT and holes <= leaf.free:
            values = dict.fromkeys(holes, time)
            yield from filter(None, [instance(ctx, clause, values, substitute(leaf, values))])


def _carried(ctx: Context, goal: Term, time: Term) -> Iterator[Theorem]:
    guards = tuple(filter(processes_terms.is_about_times, ctx.known))
    if not is_total(goal.args[1]):
        found = library_instance("steps_exist", None, premise=defined(goal.args[1]), time=time)
        yield from filter(None, [found and unless_stuck(partial(ctx.apply, found, Reach.DEFINEDNESS))])
    for finite in _finite_means(ctx, goal, time):
        found = library_instance("finite_given_the_past", None, premise=finite.conclusion, time=time)
        yield from filter(None, [found and unless_stuck(partial(ctx.given(finite).apply, found, Reach.DEFINEDNESS))])
    for theorem in _sure_then(ctx, goal, time):
        yield theorem
        path, _, statement = unbind(theorem.conclusion)
        sees = partial(processes_terms.looks_ahead, statement, path, guards=guards)
        if any(True for _ in sees(time - 1)) and not any(part.op == "index" for part in sees(time)):
            found = library_instance("still_holds", None, premise=theorem.conclusion, time=time)
            yield from filter(
                None, [found and unless_stuck(partial(ctx.given(theorem).apply, found, Reach.DEFINEDNESS))]
            )


@rule("conditioning on the past", whole=True)
def given_the_past(at: Situation, *by: Reason) -> Theorem:
    """A claim about each time, such as that M is a supermartingale, with the reasons run where the past is fixed."""

    def inside(ctx: Context, goal: Term) -> Theorem:
        if goal.op == "and":
            for part in goal.args:
                ctx = ctx.given(inside(ctx, part))
            return ctx.prove(goal)
        if _is_sure(goal):
            return _under_process(ctx, goal, lambda inner, claim: justify(at.within(inner), claim, by))
        if goal.op == "forall" and any(map(_is_sure, goal.walk())):
            variable, body = opened(goal)
            return kernel.generalise(inside(ctx.without(variable), body), variable)
        if goal.op == "implies":
            return kernel.discharge(inside(ctx.assuming(goal.args[0]), goal.args[1]), goal.args[0])
        return ctx.prove(goal)

    return follows(stated_goal(at), inside(at.ctx, stated_goal(at)))
