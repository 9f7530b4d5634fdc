"""Moves that spend a premise: put its bound in at a site, or take a multiple of it from the goal."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import partial

from symbounds.kernel import Theorem
from symbounds.matching import replace
from symbounds.prover.bounds import INFINITE, ends_of
from symbounds.prover.clauses import instances_with
from symbounds.prover.context import Context, Fact, Reach
from symbounds.prover.descent import Site
from symbounds.prover.directions import algebra_in, sign
from symbounds.prover.moves.goals import Goal, Reduction, bounding, gap_of, grouped, premises_about
from symbounds.prover.shapes import aggregates, atoms, has_aggregate, related
from symbounds.rewriting.polynomials import UNIT, Polynomial, collected, constant, literal, scaled, total, written
from symbounds.terms import ONE, ZERO, Term, defined, event_of, split_expectation, var

_UNKNOWN = var("unknown∙")
MOST_PREMISES = 6
BRIEF = Reach.COMPARISON


def solved(site: Site, statement: Term) -> Term | None:
    """The bound that a comparison puts on a site, if it is linear in that term and goes the right way."""
    algebra, gap = algebra_in(site.ctx, keeping=True), gap_of(statement)
    if not site.node.free <= gap.free:
        return None
    hidden = replace(gap, site.node, _UNKNOWN)
    if _UNKNOWN not in hidden.free and has_aggregate(gap):
        hidden = replace(grouped(algebra.polynomial(gap)), site.node, _UNKNOWN)
    if _UNKNOWN not in hidden.free:
        return None
    parts = collected(algebra.polynomial(hidden), lambda base: _UNKNOWN in base.free)
    if parts.keys() - {ONE} != {_UNKNOWN}:
        return None
    way = sign(site.ctx, written(parts[_UNKNOWN]), strict=True)
    if not way or (statement.op != "eq" and site.upper != (way < 0)):
        return None
    return grouped(algebra.quotient(scaled(parts.get(ONE, {}), -1), parts[_UNKNOWN]))


def _substitutions(goal: Goal, site: Site, premises: Iterable[Fact]) -> Iterator[Reduction]:
    if site.node.op in ("add", "neg", "num"):
        return
    for premise in premises:
        if premise.statement not in goal.used and (bound := solved(site, premise.statement)) is not None:
            yield bounding(goal, site, bound, premise, 0.7 * bool(site.scopes and not bound.free), premise.statement)


def at_sites(goal: Goal) -> Iterator[Reduction]:
    for site in goal.sites:
        yield from _substitutions(goal, site, goal.premises)


def under_integrals(goal: Goal) -> Iterator[Reduction]:
    """A premise about every point, such as aᵢ ≤ bᵢ + ε, bounds a part of an integrand."""
    parts = (part for part in goal.gap.walk() if part.sort.kind == "space" and part.free <= goal.gap.free)
    points = tuple(dict.fromkeys(parts))
    for site in goal.inner_sites:
        drawn = {scope.variable for scope in site.scopes}
        if site.node.op in ("app", "index", "integral", "maximum", "abs", "density", "ipow"):
            rivals = (found for point in points for found in instances_with(site.ctx, point, (site.node,)))
            premises = (*premises_about(site.ctx, site.node), *map(Fact.of, rivals))
            yield from _substitutions(goal, site, (fact for fact in premises if fact.statement.free & drawn))


def by_range(goal: Goal) -> Iterator[Reduction]:
    """The unknown factors of an integrand give way to an end of their range, as in Σ bᵢ²/i ≤ Σ B²/i."""
    for site in goal.inner_sites:
        drawn = frozenset(scope.variable for scope in site.scopes)
        is_factor = site.path[-1].node.op in ("mul", "div") and not drawn.isdisjoint(site.node.free)
        if is_factor and site.node.op in ("ipow", "abs", "app") and atoms(site.node) and not has_aggregate(site.node):
            found = ends_of(site.ctx, site.node, drawn, Reach.ARITHMETIC)
            if (end := found.high if site.upper else found.low) is not INFINITE and end != ZERO:
                statement = site.relation(end := algebra_in(site.ctx).tidy(end))
                proof = partial(site.ctx.given(*found.reasons).prove, statement, Reach.DEFINEDNESS)
                yield bounding(goal, site, end, Fact(statement, proof))


def multiples(goal: Goal) -> Iterator[Reduction]:
    """From E X⁴ ≤ B, the goal Pr(|X| ≥ t) ≤ B/t⁴ becomes Pr(|X| ≥ t) ≤ E X⁴/t⁴."""
    usable = [p for p in goal.premises if p.statement.op == "eq" or goal.op != "eq"]
    usable = [premise for premise in usable if _bears_on(goal, premise.statement)][:MOST_PREMISES]
    ctx = goal.ctx.given(*(theorem for premise in usable for theorem in _signs_from(goal, premise)))
    bounds = tuple(premise for premise in usable if premise.statement.op != "eq")
    for premises in filter(None, dict.fromkeys((tuple(usable), bounds if bounds[1:] else (), *zip(usable)))):
        slack = total(_slack(goal, premise.statement) for premise in premises)
        op = "eq" if all(premise.statement.op == "eq" for premise in premises) else "le"
        used, seen = [premise.statement for premise in premises], list[Polynomial]([{}])
        for factor, gap, cost in _multipliers(goal, slack, op == "eq"):
            weight = grouped(factor)
            if factor not in seen and (allowed := ctx.attempt(defined(weight) if op == "eq" else weight >= 0, BRIEF)):
                seen.append(factor)
                back = partial(_with_multiple, ctx, Term(op, (ZERO, grouped(slack))), premises, weight, allowed)
                yield Reduction(goal.restated(Term(goal.op, (ZERO, grouped(gap))), ctx, *used, gap=gap), back, cost)


def _signs_from(goal: Goal, premise: Fact) -> Iterator[Theorem]:
    """E exp f ≤ c shows that c is positive."""
    ctx, slack = goal.ctx, goal.algebra.polynomial(gap_of(premise.statement))
    fixed = collected(slack, has_aggregate).get(ONE, {})
    small, large = grouped(total([fixed, scaled(slack, -1)])), written(fixed)
    for op in ("lt", "le") if large.free and premise.statement.op != "eq" else ():
        if ctx.attempt(wanted := Term(op, (ZERO, large)), Reach.ARITHMETIC):
            return
        if found := ctx.attempt(Term(op, (ZERO, small)), BRIEF):
            yield ctx.deduce(wanted, found, premise.theorem)
            return


def _bears_on(goal: Goal, statement: Term) -> bool:
    domains = {node.args[1] for node in aggregates(goal.gap)}
    return any(node.args[1] in domains or related(node, goal.gap) for node in aggregates(statement))


def _slack(goal: Goal, statement: Term) -> Polynomial:
    """Its gap. An equation is turned so that its constant is the positive one."""
    slack = goal.algebra.polynomial(gap_of(statement))
    fixed = collected(slack, has_aggregate).get(ONE)
    return scaled(slack, -1) if statement.op == "eq" and fixed and sign(goal.ctx, written(fixed)) < 0 else slack


def _multipliers(goal: Goal, slack: Polynomial, is_equation: bool) -> Iterator[tuple[Polynomial, Polynomial, float]]:
    """Factors that cancel something, each with the gap that it leaves and its cost."""
    algebra, theirs = goal.algebra, collected(slack, has_aggregate)

    def leaving(factor: Polynomial, cancelled: Polynomial, own: Polynomial) -> Polynomial:
        rest = algebra.product(factor, total([slack, scaled(own, -1)]))
        return total([goal.polynomial, scaled(cancelled, -1), scaled(rest, -1)])

    shared = [piece for piece in theirs if piece is not ONE and piece in goal.parts]
    for piece in shared:
        factor, unit = algebra.quotient(goal.parts[piece], theirs[piece]), algebra.polynomial(piece)
        yield factor, leaving(factor, *(algebra.product(p[piece], unit) for p in (goal.parts, theirs))), 0
    fixed = theirs.get(ONE, {})
    if shared:
        return
    for monomial, coefficient in fixed.items():
        # The terms of the goal that have this one for a factor.
        own = {monomial: coefficient}
        ours = {m: c for m, c in goal.polynomial.items() if monomial != UNIT and monomial <= m}
        yield (factor := algebra.quotient(ours, own)), leaving(factor, ours, own), 0
    domains = {node.args[1] for node in aggregates(grouped(slack))}
    linear = [piece for piece in goal.parts if piece.op == "integral" and piece.args[1] in domains]
    rest = grouped(goal.without(*linear))
    mine = {piece: goal.parts[piece] for piece in linear}
    likely = total([goal.without(*linear), *_certainties(goal, mine)]), total([fixed, *_certainties(goal, theirs)])
    for ours, own in (likely, (goal.without(*linear), fixed)) if linear else ():
        if own and not any(piece.op == "integral" and own.keys() == {UNIT} for piece in aggregates(rest)):
            yield (factor := algebra.quotient(ours, own)), leaving(factor, ours, own), 0.2
    if linear:
        sizes = dict.fromkeys((Fraction(1), *(abs(c) for c in map(literal, mine.values()) if c)))
        for c in (c for size in sizes for c in (size, -size)) if is_equation else (Fraction(1),):
            yield constant(c), leaving(constant(c), {}, {}), 0.6


def _certainties(goal: Goal, parts: dict[Term, Polynomial]) -> Iterator[Polynomial]:
    """Pr(A) − 1 + δ is δ − Pr(not A), so a probability that helps counts towards the constant."""
    for piece, coefficient in parts.items():
        draws, body = split_expectation(piece)
        if draws and event_of(body) is not None and sign(goal.ctx, written(coefficient)) > 0:
            yield coefficient


def _with_multiple(
    ctx: Context, slack: Term, premises: Iterable[Fact], weight: Term, allowed: Theorem, result: Theorem
) -> list[Theorem]:
    known = ctx.deduce(slack, *(premise.theorem for premise in premises))
    return [result, allowed, ctx.deduce(Term(slack.op, (ZERO, weight * slack.args[1])), known, allowed)]
