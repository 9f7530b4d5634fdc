"""Forward moves: facts about the atoms of a goal, for arithmetic to combine."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from symbounds import kernel, matching
from symbounds.arithmetic import Effort
from symbounds.kernel import Theorem
from symbounds.prover.agreement import case_links, congruences
from symbounds.prover.bounds import of_supremum
from symbounds.prover.clauses import instances
from symbounds.prover.comparison import comparisons
from symbounds.prover.context import Context, Reach, Stuck, follows, unless_stuck
from symbounds.prover.integrability import integrable
from symbounds.prover.integral_bounds import bounds_of, density_sign, plain_sign, stated_sign
from symbounds.prover.maxima import is_finite_maximum, is_supremum, of_defined_terms
from symbounds.prover.normal_form import normal_integral, one_step
from symbounds.prover.shapes import (
    OPAQUE_STATEMENTS,
    RELATIONS,
    aggregates,
    atoms,
    integrals,
    leaves,
    needs_search,
    presupposed,
    related,
)
from symbounds.terms import FALSE, RANGE, Term, conjuncts, defined, definedness, disj, event_of, ordered

MOST_REWRITTEN = 12


def inclusion(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """1{A} ≤ 1{B} from A ⟹ B, where an event has a quantifier, which arithmetic cannot open."""
    small, large = map(event_of, goal.args) if goal.op == "le" else (None, None)
    if small is None or large is None or small == large or OPAQUE_STATEMENTS.isdisjoint(a.op for a in atoms(goal)):
        return
    if implied := ctx.attempt(small >> large, reach):
        yield ctx.given(follows(goal, implied))


def quantified_events(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """Were a comparison of indicators false, some quantified events would hold and others fail. That may be absurd."""
    events = (event for part in goal.walk() if (event := event_of(part)) is not None and part.free <= goal.free)
    quantified = dict.fromkeys(leaf for event in events for leaf in leaves(event) if leaf.op in OPAQUE_STATEMENTS)
    if not quantified or goal.op != "le" or integrals(goal, False):
        return
    denied = ctx.assuming(~goal)
    sides = (unless_stuck(partial(denied.arithmetic, side)) for leaf in quantified for side in (leaf, ~leaf))
    denied = denied.given(*filter(None, sides))
    shown = filter(None, (denied.attempt(leaf) for leaf in quantified if ~leaf in denied.known))
    denied = _with_instances(denied.given(*islice(shown, 1)), atoms(goal))
    if absurd := unless_stuck(partial(denied.arithmetic, FALSE)):
        yield ctx.given(follows(goal, kernel.discharge(absurd, ~goal)))


def evident_sign(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """0 ≤ E exp f is asked so often that it goes before any look at the hypotheses."""
    if theorem := plain_sign(ctx, goal):
        yield ctx.given(theorem)


def instances_of_facts(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    yield _with_instances(ctx, (*atoms(goal), *ordered(goal.free)) if ctx.clauses else atoms(goal))


def _with_instances(ctx: Context, targets: tuple[Term, ...]) -> Context:
    return ctx.given(*instances(ctx, targets), *(density_sign(atom) for atom in targets if atom.op == "density"))


def equal_atoms(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """Instances of congruence, and those of universal facts at the atoms of the other facts."""
    links = congruences(ctx, goal, reach)
    for node in (node for node in integrals(goal, False) if node not in ctx.integrals):
        alike = (n for n in ctx.integrals if n.free == node.free and matching.normal(n) == matching.normal(node))
        links += [link for other in islice(alike, 1) for link in matching.links(node, other)]
    nearby = (s for s in (*(t.conclusion for t in links), *(f.statement for f in ctx.facts)) if s.op != "forall")
    targets = dict.fromkeys(atom for s in nearby if not s.free.isdisjoint(goal.free) for atom in atoms(s))
    yield ctx.given(*links, *instances(ctx, (atom for atom in targets if atom.op not in OPAQUE_STATEMENTS)))


def side_conditions(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """That the goal's atoms are defined, and the quantified statements among its parts."""
    is_atomic = goal.op == "defined" and goal in presupposed(goal) and goal.args[0] in aggregates(goal)
    ctx = ctx.given(*(_finite(ctx, goal.args[0], reach) if is_atomic else _parts(ctx, goal, reach)))
    yield ctx
    for condition in presupposed(goal):
        if condition == goal:
            raise Stuck(goal, False, ctx)
        ctx.prove(condition, reach)


def _finite(ctx: Context, node: Term, reach: Reach) -> tuple[Theorem, ...]:
    if is_supremum(node):
        return of_supremum(ctx, node, frozenset(), min(reach, Reach.UNFOLDING)).reasons
    theorem = (of_defined_terms if is_finite_maximum(node) else integrable)(ctx, node, reach)
    return (theorem,) if theorem else ()


def _parts(ctx: Context, goal: Term, reach: Reach) -> Iterator[Theorem]:
    wanted: list[Term] = []
    for leaf in leaves(goal):
        if leaf.op in OPAQUE_STATEMENTS or (leaf.op == "defined" and leaf is not goal and needs_search(leaf)):
            wanted.append(leaf)
        elif leaf.op in RELATIONS or leaf.op == "defined":
            wanted += [c for side in leaf.args for c in conjuncts(definedness(side)) if c.op not in RELATIONS]
    wanted += [c for atom in atoms(goal) if atom.op in ("integral", "maximum") for c in presupposed(defined(atom))]
    for condition in dict.fromkeys(wanted):
        is_open = condition != goal and condition not in ctx.known and needs_search(condition)
        if is_open and (theorem := ctx.attempt(condition, reach)):
            yield theorem
            if goal.op == "or" and condition in leaves(goal):
                return


def _targets(ctx: Context, statement: Term, deep: bool = False) -> list[Term]:
    return [node for node in integrals(statement, deep) if ctx.in_focus(node)]


def compared(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """How the goal's integrals, and all that a chain of facts links to them, compare with the others in sight."""
    nodes = _targets(ctx, goal)
    stated = [_targets(ctx, fact.statement) for fact in ctx.facts] if nodes else []
    for node in nodes:  # The list grows.
        nodes += [other for group in stated if node in group for other in group if other not in nodes]
    for only_twins in (True, False):  # The other pairs may use up the work.
        yield (ctx := ctx.given(*comparisons(ctx, dict.fromkeys(nodes), Reach.COMPARISON, only_twins=only_twins)))


def ranges(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """Of the goal's integrals, then of its suprema, and then of sums that bound it, from those of their terms."""
    yield (ctx := _with_ranges(ctx, _targets(ctx, goal), reach))
    suprema = (node for node in aggregates(goal) if is_supremum(node) and ctx.in_focus(node))
    yield (ctx := ctx.given(*(r for node in suprema for r in of_supremum(ctx, node, frozenset(), reach).reasons)))
    if reach >= Reach.UNFOLDING and not ctx.session.searching:
        sums = [*_sums_above(ctx, goal), *_sums_of_equals(ctx, goal)]
        yield ctx.given(*filter(None, (fact for node in sums for fact in bounds_of(ctx, node, reach))))


def _sums_of_equals(ctx: Context, goal: Term) -> list[Term]:
    """The sums in equations, over a range on which a fact equates terms with a part of the goal, as by symmetry."""

    def is_alike(side: Term) -> bool:
        return side.free <= goal.free and side.op in ("app", "integral") and related(side, goal)

    alike = (clause.route for clause in ctx.clauses if clause.route.leaf.op == "eq")
    routes = (route for route in alike if any(is_alike(side) for side in route.leaf.args if side.args))
    spans = {span for route in routes for kind, span in route.moves if kind == "range"}
    stated = (node for fact in ctx.facts if spans and fact.statement.op == "eq" for node in integrals(fact.statement))
    return [node for node in stated if node.args[1] in spans]


def _sums_above(ctx: Context, goal: Term) -> list[Term]:
    """The sums of means by which a fact bounds the smaller side of the goal, where the larger is a formula."""
    if goal.op != "le" or aggregates(goal.args[1]) or not integrals(goal):
        return []
    bounds = (s.args[1] for s in reversed(ctx.known) if s.op == "le" and s.args[0] == goal.args[0])
    return [node for bound in islice(bounds, 2) for node in integrals(bound, False) if node.args[1].sort == RANGE]


def _with_ranges(ctx: Context, nodes: list[Term], reach: Reach) -> Context:
    """With the sign of each named integral, such as a divergence, that a fact sets beside them."""
    stated = (integrals(fact.statement) for fact in ctx.facts) if nodes else ()
    beside = dict.fromkeys(node for group in stated if not set(group).isdisjoint(nodes) for node in group)
    signs = [stated_sign(ctx, node, reach) for node in beside if node.alias and node not in nodes]
    return ctx.given(*filter(None, [*signs, *(fact for node in nodes for fact in bounds_of(ctx, node, reach))]))


def inside_definitions(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """The same two for the integrals that a name hides, as gen(w, Z) does a risk."""
    nodes = _targets(ctx, goal, deep=True)
    if hidden := [node for node in nodes if node not in integrals(goal, False)]:
        yield (ctx := ctx.given(*comparisons(ctx, nodes, reach)) if reach >= Reach.UNFOLDING else ctx)
        yield _with_ranges(ctx, hidden, reach)


def last_case(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """A disjunction, by assuming that all its parts but the last fail."""
    if (
        goal.op == "or"
        and needs_search(goal)
        and (theorem := ctx.attempt(~disj(*goal.args[:-1]) >> goal.args[-1], reach))
    ):
        yield ctx.given(theorem)


def linearity(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    return _rewritten(ctx, goal, one_step, deep=False)


def normal_forms(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    return _rewritten(ctx, goal, normal_integral, deep=True)


def _rewritten(
    ctx: Context, goal: Term, rewrite: Callable[[Context, Term], Theorem | None], deep: bool
) -> Iterator[Context]:
    """Equations for the goal's integrals, and then for those of the facts about the same functions."""
    own = _targets(ctx, goal, deep)
    for is_of_facts in (False, True) if own else ():
        relations = (fact.statement for fact in reversed(ctx.facts) if is_of_facts and fact.statement.op in RELATIONS)
        stated = dict.fromkeys(node for relation in relations for node in _targets(ctx, relation, deep))
        nodes = [n for n in stated if n not in own and any(related(n, o) for o in own)] if is_of_facts else list(own)
        old, new = {*ctx.integrals, *nodes}, list[Term]()
        for node in islice(nodes, MOST_REWRITTEN):  # The list grows.
            if (deep or not node.alias) and (theorem := rewrite(ctx, node)):
                ctx = _with_instances(
                    ctx.given(theorem, *case_links(ctx, theorem.conclusion)), atoms(theorem.conclusion)
                )
                parts = [part for part in integrals(theorem.conclusion, deep) if part not in old]
                old.update(parts)
                new += parts
                nodes += [] if deep else parts
        yield ctx
        ctx = ctx.given(*comparisons(ctx, new, Reach.COMPARISON))
        bounds = (fact for node in new if not is_of_facts for fact in bounds_of(ctx, node, Reach.COMPARISON))
        yield (ctx := ctx.given(*filter(None, bounds)))


def analysis(ctx: Context, goal: Term, reach: Reach) -> Iterator[Context]:
    """Arithmetic at full effort. A mere guess gets it only once it has no integral left."""
    if reach < Reach.FULL:
        if all(node.op == "maximum" for node in aggregates(goal)):
            yield ctx.given(ctx.analysis(goal))
    elif absurd := unless_stuck(partial(ctx.arithmetic, FALSE)):  # As for a term of an empty sum.
        yield ctx.given(follows(goal, absurd))
    elif aggregates(goal):
        yield ctx.given(ctx.analysis(goal, patience=5))
    else:
        yield ctx.given(ctx.arithmetic(goal, effort=Effort.FULL, everything=True))
