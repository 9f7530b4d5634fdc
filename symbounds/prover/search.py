"""`prove`: take a goal apart, then give arithmetic more and more facts about its atoms."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.kernel import Theorem
from symbounds.prover import notions
from symbounds.prover.agreement import case_links, congruences
from symbounds.prover.bounds import bounded
from symbounds.prover.clauses import instances
from symbounds.prover.comparison import comparisons, rearranged
from symbounds.prover.context import Context, Reach, Stuck, follows, tried
from symbounds.prover.events import aligned, on_events
from symbounds.prover.exchange import coordinate_of
from symbounds.prover.expansion import by_linearity, by_measure, unrolls
from symbounds.prover.greatest import about_maxima
from symbounds.prover.integrability import integrable
from symbounds.prover.monotone import between, only
from symbounds.prover.pointwise import integrated_goal
from symbounds.prover.scopes import enter
from symbounds.prover.shapes import (
    OPAQUE_STATEMENTS,
    RELATIONS,
    atoms,
    integrals,
    leaves,
    needs_search,
    presupposed,
    related,
)
from symbounds.terms import (
    FALSE,
    Term,
    conjuncts,
    defined,
    definedness,
    disj,
    fresh,
    integral,
    is_total,
    ordered,
    split_confidence,
    substitute,
    unbind,
    var,
)

Stage = Callable[[Context, Term, Reach], list[Theorem]]


def prove(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    if goal in ctx.known:
        return follows(goal, ctx.known[goal].theorem)
    session, key = ctx.session, (goal, ctx.hypotheses)
    for theorem in session.proved.get(goal, ()):
        if theorem.hypotheses <= ctx.hypotheses:
            return follows(goal, theorem)
    if reach == Reach.FULL and goal.op == "defined" and (quick := ctx.attempt(goal)):
        return quick
    if goal in ctx.failures and ctx.failures[goal][0] >= reach:
        raise ctx.failures[goal][1]
    if key in session.active or len(session.active) > DEPTH_LIMIT:
        return ctx.arithmetic(goal, effort=_effort(reach))
    session.active.add(key)
    try:
        theorem = _by_form(ctx, goal, reach)
    except Stuck as stuck:
        ctx.failures[goal] = (reach, stuck)
        raise
    finally:
        session.active.discard(key)
    session.proved.setdefault(goal, []).append(theorem)
    return theorem


def _effort(reach: Reach) -> Effort:
    return Effort.FULL if reach == Reach.FULL else Effort.QUICK


def _by_form(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    if all(part.op == "defined" and is_total(part.args[0]) for part in conjuncts(goal)):
        return follows(goal)
    if goal.op == "and" and (needs_search(goal) or reach == Reach.FULL):
        parts: list[Theorem] = []
        for part in conjuncts(goal):
            parts.append(ctx.prove(part, reach))
        return follows(goal, *parts)
    if goal.op == "implies" and atoms(goal):
        return kernel.discharge(ctx.assuming(goal.args[0]).prove(goal.args[1], reach), goal.args[0])
    if goal.op == "iff" and needs_search(goal):
        first, second = goal.args
        return follows(goal, ctx.prove(first >> second, reach), ctx.prove(second >> first, reach))
    if goal.op == "forall":
        return notions.prove_notion(ctx, goal, reach) or _for_all(ctx, goal, reach)
    if goal.op == "almost":
        scope = enter(ctx, *unbind(goal))
        return follows(goal, scope.leave(scope.ctx.prove(scope.inside(unbind(goal)[2]), reach)))
    if goal.op == "defined" and goal.args[0].op != "integral" and atoms(goal):
        ctx = ctx.given(*(ctx.prove(condition, reach) for condition in presupposed(goal) if condition != goal))
    diagnosis = None
    for directed in (_from_confidence, rearranged) if reach >= Reach.COMPARISON else ():
        try:
            if theorem := directed(ctx, goal, reach):
                return theorem
        except Stuck as stuck:
            diagnosis = stuck
    try:
        return _saturate(ctx, goal, min(reach, Reach.UNFOLDING) if diagnosis else reach)
    except Stuck as stuck:
        raise (diagnosis or stuck) from None


def _for_all(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    bound, body = goal.args[0].args
    variable = fresh(bound, ctx.variables, goal)
    inside = ctx.reserving(variable).prove(substitute(body, {bound: variable}), reach)
    return follows(goal, kernel.generalise(inside, variable))


def _from_confidence(ctx: Context, goal: Term, reach: Reach) -> Theorem | None:
    """A high-probability claim from the latest one under the same measure."""
    wanted = split_confidence(goal)
    if wanted is None:
        return None
    for fact in reversed(ctx.facts):
        stated = split_confidence(fact.statement)
        if stated is None:
            continue
        try:
            event = aligned(fact.theorem, wanted.draws).event
        except kernel.RuleError:
            continue
        enough = ctx.prove(wanted.level <= stated.level, reach)
        if event == wanted.event and event.measurable and len(stated.draws) == len(wanted.draws):
            return follows(goal, enough, fact.theorem)
        return on_events(
            ctx, [fact.theorem], wanted.draws, lambda inner, _: inner.prove(wanted.event, reach), wanted.level
        )
    return None


def _saturate(ctx: Context, goal: Term, reach: Reach) -> Theorem:
    ctx = _with_instances(ctx, (*atoms(goal), *ordered(goal.free)) if ctx.clauses else atoms(goal))
    theorem = tried(partial(ctx.arithmetic, goal))
    pointwise: tuple[Reach, Stage] = (Reach.FULL, partial(integrated_goal, stated=ctx.facts))
    for level, stage in (*STAGES, pointwise, *LAST_STAGES):
        if theorem:
            break
        if level > reach:
            continue
        extended = ctx.given(
            *stage(ctx, goal, reach if stage in (_side_conditions, about_maxima) else min(reach, Reach.UNFOLDING))
        )
        if extended is not ctx:
            ctx = extended
            theorem = tried(partial(ctx.arithmetic, goal))
        if stage is _side_conditions and not theorem:
            _require_defined(ctx, goal, reach)
    if theorem:
        return theorem
    if reach == Reach.FULL and (absurd := tried(partial(ctx.arithmetic, FALSE))):
        return follows(goal, absurd)  # An impossible case, such as a term of an empty sum.
    return ctx.arithmetic(goal, effort=_effort(reach), everything=reach == Reach.FULL)


def _with_instances(ctx: Context, targets: tuple[Term, ...]) -> Context:
    densities = [_density_sign(atom) for atom in targets if atom.op == "density"]
    return ctx.given(*instances(ctx, targets), *densities)


@lru_cache(maxsize=1 << 10)
def _density_sign(atom: Term) -> Theorem:
    p, q, point = atom.args
    rule = kernel.radon_nikodym(integral(fresh(var("x", p.sort.parts[0]), atom), p, 0), q)
    assumption = kernel.assume(defined(atom))
    everywhere = follows(rule.conclusion.args[1].args[0], rule, assumption)
    return kernel.discharge(follows(atom >= 0, kernel.specialise(everywhere, point), assumption), defined(atom))


def _require_defined(ctx: Context, goal: Term, reach: Reach) -> None:
    """Ends the search early, with the more telling obligation, if a side of the goal is not known to be defined."""
    for condition in presupposed(goal):
        if condition == goal:
            raise Stuck(goal, False, ctx)
        ctx.prove(condition, reach)


def _side_conditions(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    """The definedness of the goal's atoms, and the quantified statements among its parts."""
    if goal.op == "defined" and goal in presupposed(goal):
        node = goal.args[0]
        if node.op == "maximum":
            rule = kernel.greatest_term(node)
            return [rule, *filter(None, [ctx.attempt(rule.conclusion.args[0].args[1], reach)])]
        if node.op == "integral":
            return list(filter(None, [integrable(ctx, node, reach)]))
    wanted: list[Term] = []
    for leaf in leaves(goal):
        if leaf.op in OPAQUE_STATEMENTS or (leaf.op == "defined" and leaf is not goal and needs_search(leaf)):
            wanted.append(leaf)
        elif leaf.op in RELATIONS or leaf.op == "defined":
            wanted += [c for side in leaf.args for c in conjuncts(definedness(side)) if c.op not in RELATIONS]
    wanted += [c for atom in atoms(goal) if atom.op in ("integral", "maximum") for c in presupposed(defined(atom))]
    found: list[Theorem] = []
    for condition in dict.fromkeys(wanted):
        if condition != goal and condition not in ctx.known and needs_search(condition):
            found += filter(None, [ctx.attempt(condition, reach)])
            if found and goal.op == "or" and condition in leaves(goal):
                break
    return found


def _congruences(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    """With the instances that speak of the atoms in the facts."""
    links = congruences(ctx, goal, reach)
    nearby = (s for s in (*(t.conclusion for t in links), *(f.statement for f in ctx.facts)) if s.op not in ("forall",))
    targets = dict.fromkeys(atom for s in nearby if not s.free.isdisjoint(goal.free) for atom in atoms(s))
    return [*links, *instances(ctx, (atom for atom in targets if atom.op not in OPAQUE_STATEMENTS))]


def _targets(ctx: Context, goal: Term, deep: bool) -> list[Term]:
    return [node for node in integrals(goal, deep) if ctx.in_focus(node)]


def _comparisons(deep: bool, alike_only: bool) -> Stage:
    def stage(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
        nodes = _targets(ctx, goal, deep)
        if alike_only and not deep:
            stated = [_targets(ctx, fact.statement, deep) for fact in ctx.facts]
            for node in nodes:  # The list grows, to all that a chain of facts links to the goal.
                nodes += [other for group in stated if node in group for other in group if other not in nodes]
        return comparisons(ctx, dict.fromkeys(nodes), reach if deep else Reach.COMPARISON, alike_only=alike_only)

    return stage


def _bounds(deep: bool) -> Stage:
    def stage(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
        nodes = [node for node in _targets(ctx, goal, deep) if not deep or node not in integrals(goal, False)]
        beside = (
            n for f in ctx.facts if not set(integrals(f.statement)).isdisjoint(nodes) for n in integrals(f.statement)
        )
        signs = [notions.facts_about(ctx, n, reach) for n in dict.fromkeys(beside) if notions.named(n, "KL")]
        return list(filter(None, [*signs, *(fact for node in nodes for fact in bounds_of(ctx, node, reach))]))

    return stage


def bounds_of(ctx: Context, node: Term, reach: Reach) -> Iterator[Theorem | None]:
    known = notions.facts_about(ctx, node, reach) or bounded(ctx, node, reach)
    yield known
    x, domain, body = unbind(node)
    if known is None or (known.conclusion.op == "and" and known.conclusion.args[0].args[0].op != "num"):
        yield (sign := tried(partial(between, ctx, ((x, domain),), (), body, only(body), Reach.COMPARISON)))
        if sign and reach >= Reach.UNFOLDING and ctx.focus is None and body.op != "ite" and domain.op != "range":
            yield notions.positive(ctx, node, Reach.DEFINEDNESS)
        if not sign and any(s.op == "almost" and s.args[1] == domain for s in ctx.known):
            yield tried(partial(between, ctx, ((x, domain),), only(body), body, (), Reach.COMPARISON))


def _expansions(deep: bool, of_facts: bool) -> Stage:
    def stage(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
        pending = _targets(ctx, goal, deep)
        if of_facts:
            pending = [n for n in reversed(ctx.integrals) if ctx.in_focus(n) and any(related(n, p) for p in pending)]
        seen, found = set(ctx.integrals).union(pending), list[Theorem]()
        new: list[Term] = []
        for node in pending:
            if len(found) >= EXPANSION_LIMIT:
                break
            direct = node.args[1].op == "two_point" or coordinate_of(node) is not None or unrolls(ctx, node)
            step = by_measure(ctx, node, reach) if direct else None
            step = step or (by_linearity(ctx, node, reach, deep=False) if deep or not node.alias else None)
            if deep and not direct:
                step = step or by_measure(ctx, node, reach) or by_linearity(ctx, node, reach, deep=True)
            if step and step.conclusion not in ctx.known:
                found.append(step)
                ctx = _with_instances(ctx.given(step, *case_links(ctx, step.conclusion)), atoms(step.conclusion))
                fresh_nodes = [n for n in integrals(step.conclusion, deep) if n not in seen]
                seen.update(fresh_nodes)
                pending += fresh_nodes
                new += fresh_nodes
        if new and not tried(lambda: ctx.arithmetic(goal)):
            found += comparisons(ctx, new, Reach.LINEARITY if deep else Reach.COMPARISON, alike_only=True)
            found += [t for node in new for t in bounds_of(ctx, node, Reach.COMPARISON) if t] if not of_facts else []
        return [*found, *ctx.sources]

    return stage


def _full_arithmetic(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    """Worth its cost once the facts say something of each of the goal's integrals."""
    bounded_somehow = {
        node for fact in ctx.facts if fact.statement.op != "defined" for node in integrals(fact.statement)
    }
    ready = bounded_somehow.issuperset(integrals(goal, False))
    return list(filter(None, [tried(partial(ctx.arithmetic, goal, effort=Effort.FULL)) if ready else None]))


def _last_case(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    """A disjunction, by assuming that all its parts but the last fail."""
    if goal.op != "or" or not needs_search(goal):
        return []
    return list(filter(None, [ctx.attempt(~disj(*goal.args[:-1]) >> goal.args[-1], reach)]))


DEPTH_LIMIT = 24
EXPANSION_LIMIT = 12
STAGES: tuple[tuple[Reach, Stage], ...] = (
    (Reach.DEFINEDNESS, _congruences),
    (Reach.DEFINEDNESS, _side_conditions),
    (Reach.FULL, _full_arithmetic),
    (Reach.DEFINEDNESS, about_maxima),
    (Reach.COMPARISON, _comparisons(deep=False, alike_only=True)),
    (Reach.LINEARITY, _expansions(deep=False, of_facts=False)),
    (Reach.LINEARITY, _expansions(deep=False, of_facts=True)),
    (Reach.COMPARISON, _bounds(deep=False)),
    (Reach.FULL, _full_arithmetic),
    (Reach.LINEARITY, _last_case),
    (Reach.UNFOLDING, _expansions(deep=True, of_facts=False)),
    (Reach.UNFOLDING, _comparisons(deep=True, alike_only=True)),
)
LAST_STAGES: tuple[tuple[Reach, Stage], ...] = (
    (Reach.UNFOLDING, _expansions(deep=True, of_facts=True)),
    (Reach.UNFOLDING, _bounds(deep=True)),
    (Reach.FULL, _comparisons(deep=False, alike_only=False)),
)
