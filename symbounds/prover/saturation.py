"""Gives arithmetic more and more facts about the atoms of a goal, the cheap ones first."""

from collections.abc import Callable
from functools import lru_cache, partial
from itertools import islice

from symbounds import kernel, matching
from symbounds.kernel import Theorem
from symbounds.matching import normal
from symbounds.prover.agreement import case_links, congruences
from symbounds.prover.bounds import of_supremum
from symbounds.prover.clauses import instances
from symbounds.prover.comparison import comparisons
from symbounds.prover.context import Context, Reach, Stuck, follows, unless_stuck
from symbounds.prover.greatest import about_maxima, is_finite_maximum
from symbounds.prover.integrability import integrable
from symbounds.prover.integral_bounds import bounds_of, plain_sign, stated_sign
from symbounds.prover.least_bounds import about_suprema, is_supremum
from symbounds.prover.normal_form import normal_integral, one_step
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
    Term,
    conjuncts,
    defined,
    definedness,
    disj,
    fresh,
    integral,
    ordered,
    var,
)

Stage = Callable[[Context, Term, Reach], list[Theorem]]
MOST_REWRITTEN, WORK_OF_STAGE = 12, 70


def saturate(ctx: Context, goal: Term, reach: Reach, patience: int = 1) -> tuple[Theorem | None, Context]:
    """The goal, if arithmetic gets it along the way; and the context with all that was found."""
    if reach >= Reach.COMPARISON and (theorem := plain_sign(ctx, goal)):
        return theorem, ctx
    ctx = _with_instances(ctx, (*atoms(goal), *ordered(goal.free)) if ctx.clauses else atoms(goal))
    theorem = unless_stuck(partial(ctx.arithmetic, goal))
    for level, stage in STAGES:
        if level > reach:
            continue
        # For the author's own goal, the side conditions come first: they name what is missing.
        if theorem or ((reach < Reach.FULL or level > Reach.DEFINEDNESS) and ctx.refutes(goal)):
            break
        extended = ctx
        if stage in (about_suprema, _side_conditions, _last_case):  # These prove parts of the goal, and guess nothing.
            extended = ctx.given(*stage(ctx, goal, reach))
        else:
            with ctx.session.within(patience * WORK_OF_STAGE):
                extended = ctx.given(*stage(ctx, goal, min(reach, Reach.UNFOLDING)))
        if extended is not ctx:
            ctx = extended
            theorem = unless_stuck(partial(ctx.arithmetic, goal))
        if stage is _side_conditions and not theorem:
            _require_defined(ctx, goal, reach)
    return theorem, ctx


def _with_instances(ctx: Context, targets: tuple[Term, ...]) -> Context:
    densities = [_density_sign(atom) for atom in targets if atom.op == "density"]
    return ctx.given(*instances(ctx, targets), *densities)


@lru_cache(maxsize=512)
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
        if is_finite_maximum(node):
            rule = kernel.greatest_term(node)
            return [rule, *filter(None, [ctx.attempt(rule.conclusion.args[0].args[1], reach)])]
        if is_supremum(node):
            return list(of_supremum(ctx, node, frozenset(), min(reach, Reach.UNFOLDING)).reasons)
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
    for node in (node for node in integrals(goal, False) if node not in ctx.integrals):
        alike = (other for other in ctx.integrals if other.free == node.free and normal(other) == normal(node))
        links += [link for other in islice(alike, 1) for link in matching.links(node, other)]
    nearby = (s for s in (*(t.conclusion for t in links), *(f.statement for f in ctx.facts)) if s.op not in ("forall",))
    targets = dict.fromkeys(atom for s in nearby if not s.free.isdisjoint(goal.free) for atom in atoms(s))
    return [*links, *instances(ctx, (atom for atom in targets if atom.op not in OPAQUE_STATEMENTS))]


def _targets(ctx: Context, goal: Term, deep: bool) -> list[Term]:
    return [node for node in integrals(goal, deep) if ctx.in_focus(node)]


def _comparisons(deep: bool) -> Stage:
    def stage(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
        nodes = _targets(ctx, goal, deep)
        if deep and nodes == _targets(ctx, goal, False):
            return []
        if not deep:
            stated = [_targets(ctx, fact.statement, deep) for fact in ctx.facts]
            for node in nodes:  # The list grows, to all that a chain of facts links to the goal.
                nodes += [other for group in stated if node in group for other in group if other not in nodes]
        return comparisons(ctx, dict.fromkeys(nodes), reach if deep else Reach.COMPARISON)

    return stage


def _bounds(deep: bool) -> Stage:
    def stage(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
        nodes = [node for node in _targets(ctx, goal, deep) if not deep or node not in integrals(goal, False)]
        stated = (integrals(fact.statement) for fact in ctx.facts)
        beside = dict.fromkeys(node for group in stated if not set(group).isdisjoint(nodes) for node in group)
        signs = [stated_sign(ctx, node, reach) for node in beside if node.alias and node not in nodes]
        return list(filter(None, [*signs, *(fact for node in nodes for fact in bounds_of(ctx, node, reach))]))

    return stage


def _last_case(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    """A disjunction, by assuming that all its parts but the last fail."""
    if goal.op != "or" or not needs_search(goal):
        return []
    return list(filter(None, [ctx.attempt(~disj(*goal.args[:-1]) >> goal.args[-1], reach)]))


def _rewritten(rewrite: Callable[[Context, Term], Theorem | None], *, of_facts: bool, deep: bool) -> Stage:
    def stage(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
        nodes = _targets(ctx, goal, deep)
        if of_facts:
            relations = (fact.statement for fact in reversed(ctx.facts) if fact.statement.op in RELATIONS)
            stated = dict.fromkeys(node for relation in relations for node in _targets(ctx, relation, deep))
            nodes = [node for node in stated if node not in nodes and any(related(node, own) for own in nodes)]
        old, new = {*ctx.integrals, *nodes}, list[Term]()
        for node in islice(nodes, MOST_REWRITTEN):  # The list grows.
            if (deep or not node.alias) and (theorem := rewrite(ctx, node)):
                ctx = ctx.given(theorem, *case_links(ctx, theorem.conclusion))
                ctx = _with_instances(ctx, atoms(theorem.conclusion))
                parts = [part for part in integrals(theorem.conclusion, deep) if part not in old]
                old.update(parts)
                new += parts
                nodes += [] if deep else parts
        if new and not unless_stuck(partial(ctx.arithmetic, goal)):
            ctx = ctx.given(*comparisons(ctx, new, Reach.COMPARISON))
            ctx = ctx.given(*(f for node in new if not of_facts for f in bounds_of(ctx, node, Reach.COMPARISON) if f))
        return list(ctx.sources)

    return stage


def _analysis(ctx: Context, goal: Term, reach: Reach) -> list[Theorem]:
    """Arithmetic at full effort, if the facts bound each of the goal's integrals."""
    spoken_of = {node for fact in ctx.facts if fact.statement.op != "defined" for node in integrals(fact.statement)}
    ready = integrals(goal) and spoken_of.issuperset(integrals(goal, False))
    return list(filter(None, [unless_stuck(partial(ctx.analysis, goal)) if ready else None]))


STAGES: tuple[tuple[Reach, Stage], ...] = (
    (Reach.DEFINEDNESS, _congruences),
    (Reach.DEFINEDNESS, about_suprema),
    (Reach.DEFINEDNESS, _side_conditions),
    (Reach.FULL, _analysis),
    (Reach.DEFINEDNESS, about_maxima),
    (Reach.COMPARISON, _comparisons(deep=False)),
    (Reach.LINEARITY, _rewritten(one_step, of_facts=False, deep=False)),
    (Reach.LINEARITY, _rewritten(one_step, of_facts=True, deep=False)),
    (Reach.COMPARISON, _bounds(deep=False)),
    (Reach.FULL, _analysis),
    (Reach.LINEARITY, _last_case),
    (Reach.UNFOLDING, _comparisons(deep=True)),
    (Reach.COMPARISON, _bounds(deep=True)),
    (Reach.UNFOLDING, _rewritten(normal_integral, of_facts=False, deep=True)),
    (Reach.UNFOLDING, _rewritten(normal_integral, of_facts=True, deep=True)),
)
