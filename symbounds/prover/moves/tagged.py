"""Moves by tagged theorems: a bound on one site, or a reduction of the whole goal.

A theorem is looked up by its triggers, which are the terms that its conclusion compares. The tag `upper` keeps to the
left side, and `lower` to the right; `equation` rewrites from left to right. With any other tag each is a trigger.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import NamedTuple

from symbounds.kernel import Theorem
from symbounds.matching import Form, Lemma, Match, replace, tagged
from symbounds.matching.groups import PRODUCTS, SUMS
from symbounds.prover.context import Context, Reach
from symbounds.prover.descent import Site
from symbounds.prover.directions import sign
from symbounds.prover.moves.equalities import by_equation
from symbounds.prover.moves.goals import Goal, Reduction, bounding, is_comparison
from symbounds.prover.moves.premises import solved
from symbounds.prover.shapes import aggregates, atoms, has_aggregate
from symbounds.prover.theorems import (
    REDUCTION,
    ROLES,
    Instance,
    completions,
    forms,
    heads,
    matches,
    on_account,
    restated,
)
from symbounds.rewriting.polynomials import scaled, written
from symbounds.terms import INT, ONE, RANGE, REAL, ZERO, Term, conjuncts, integral, ordered, unbind

UPPER, LOWER, EQUATION, LOSSY, SLIGHT = "upper", "lower", "equation", "lossy", "slight"
SCALED = "scaled"
MOST_INSTANCES = 4


class Trigger(NamedTuple):
    """A part of one conjunct of a conclusion. `upper` says which way that bounds it, where its place shows that."""

    relation: Term
    pattern: Term
    upper: bool | None


@lru_cache(maxsize=1 << 10)
def _triggers(form: Form) -> tuple[Trigger, ...]:
    tags, found = form.lemma.tags, []
    for relation in filter(is_comparison, conjuncts(form.conclusion)):
        left, right = relation.args
        if not tags.isdisjoint((UPPER, LOWER, EQUATION)):
            sides = [(left, True)] * (UPPER in tags) + [(right, False)] * (LOWER in tags)
            found += [Trigger(relation, *side) for side in sides] + [Trigger(relation, left, None)] * (EQUATION in tags)
            continue
        products = (PRODUCTS.split(part, True) for side in relation.args for _, part in SUMS.split(side, True))
        pieces = (PRODUCTS.join([factor for factor in factors if atoms(factor[1])]) for factors in products)
        patterns = dict.fromkeys((*pieces, *atoms(relation)))
        found += [Trigger(relation, pattern, None) for pattern in patterns if pattern.args]
    return tuple(found)


def _is_bare(pattern: Term) -> bool:
    """Whether it matches every integral, as E X does."""
    if pattern.op != "integral" or heads(pattern) != {"integral"}:
        return False
    _, domain, body = unbind(pattern)
    is_triangle = body.op == "integral" and body.args[1].sort == RANGE
    return domain.sort != RANGE or (len(domain.args) == 2 and not is_triangle)


def _marks(node: Term) -> frozenset[str]:
    """Its telling operators, and its name if it has one, as a divergence does."""
    return heads(node) | {node.alias[0].name} if node.alias else heads(node)


@lru_cache(maxsize=64)
def _index(lemmas: tuple[Lemma, ...]) -> dict[str, list[tuple[Lemma, frozenset[str]]]]:
    """By the top operator of each trigger, with the operators that its target must have."""
    found = defaultdict(list)
    for lemma in lemmas:
        for trigger in () if lemma.tags <= ROLES | {LOSSY} else _triggers(lemma.form()):
            found[trigger.pattern.op].append((lemma, heads(trigger.pattern)))
    return found


def by_theorems(ctx: Context, node: Term, attempt: Callable[[Lemma], Iterator[Reduction]]) -> Iterator[Reduction]:
    """The steps that come of each theorem with a trigger of this shape."""
    entries = _index(tagged()).get(node.op, ())
    for lemma in dict.fromkeys(lemma for lemma, needed in entries if needed <= heads(node)):
        yield from on_account(ctx, lemma, attempt(lemma))


def conclusions(
    ctx: Context, lemma: Lemma, node: Term, upper: bool | None, in_sight: Iterable[Term], indices: list[Term]
) -> Iterator[tuple[Term, Instance]]:
    """Comparisons that speak of a term, each with the instance behind it, whose hypotheses are not yet checked."""
    in_sight, seen = [other for other in in_sight if other != node], set()
    for form, (relation, pattern, way) in ((f, t) for f in lemma.forms(node) for t in _triggers(f)):
        if pattern.op != node.op or (way is not None and way != upper):
            continue
        others = [atom for atom in aggregates(relation) if atom not in aggregates(pattern)]
        is_bare = way is None and _is_bare(pattern)
        if is_bare and not _are_spoken_of(ctx, others, (node, *in_sight)):
            continue
        for match in matches(ctx, Match(form), pattern, node):
            if EQUATION not in lemma.tags and _has_unit_factor(match, pattern):
                continue
            chosen = (
                each for found in _seeing(ctx, match, others, in_sight, is_bare) for each in _indexed(found, indices)
            )
            for instance in islice((i for found in chosen for i in completions(ctx, found)), MOST_INSTANCES):
                statement = replace(instance.match.at(relation), instance.match.at(pattern), node)
                if statement not in seen:
                    seen.add(statement)
                    yield statement, instance


def _are_spoken_of(ctx: Context, patterns: list[Term], in_sight: Iterable[Term]) -> bool:
    """Whether the goal or the facts have the operators and the names that these patterns have."""
    stated = (*in_sight, *(part for fact in ctx.known for part in aggregates(fact)))
    marks = frozenset[str]().union(*map(_marks, stated), *map(heads, ctx.known))
    marks |= {"density" for fact in ctx.known if fact.op == "continuous"}
    return all(_marks(pattern) <= marks for pattern in patterns)


def _has_unit_factor(match: Match, pattern: Term) -> bool:
    """Whether E XY was matched with Y = 1, as it could be with any mean."""
    is_product = any(node.op == "integral" and unbind(node)[2].op == "mul" for node in aggregates(pattern))
    return is_product and any(value.op == "lam" and value.args[-1] == ONE for value in match.values.values())


def _seeing(ctx: Context, match: Match, patterns: list[Term], in_sight: list[Term], must: bool) -> Iterator[Match]:
    """The match with the other integrals of its conclusion taken from those in sight, where that fills a hole.

    A trigger such as E X matches every mean, so it `must` have another in sight, or a hole for a fact to fill.
    """
    for pattern in sorted(patterns, key=_is_bare):
        if not match.missing.isdisjoint(pattern.free) or (must and not _is_bare(pattern)):
            rest = [other for other in patterns if other is not pattern]
            for target in (target for target in in_sight if target.op == pattern.op):
                for found in islice(matches(ctx, match, pattern, target), 1):
                    if not (must and _is_bare(pattern)):
                        yield from _seeing(ctx, found, rest, in_sight, must=False)
    if not must or match.missing or not patterns:
        yield match


def _indexed(match: Match, indices: list[Term]) -> Iterator[Match]:
    """An integer that is still open, as j is in uⱼ ≤ Σ uᵢ, takes each index that the goal has.

    With the tag `scaled`, an open rate likewise takes each number that the goal divides by.
    """
    sorts = (INT, REAL) if SCALED in match.form.lemma.tags else (INT,)
    holes = [hole for hole in ordered(match.missing) if hole.sort in sorts][:1]
    if not holes:
        yield match
    for hole, value in product(holes, indices):
        yield from islice(match.extended(hole, value), 1) if value.sort == hole.sort else ()


def indices_of(node: Term) -> list[Term]:
    inside = (part for part in node.walk() if part.op in ("app", "index"))
    return list(dict.fromkeys(a for part in inside for a in part.args[1:] if a.sort == INT and a.free <= node.free))


def at_sites(goal: Goal) -> Iterator[Reduction]:
    return _bounds(goal, lossy=False)


def lossy_at_sites(goal: Goal) -> Iterator[Reduction]:
    return _bounds(goal, lossy=True)


def _bounds(goal: Goal, *, lossy: bool) -> Iterator[Reduction]:
    divisors = {b for monomial in goal.polynomial for b, k in monomial if k < 0 and b.op == "var" and b.sort == REAL}

    def steps(site: Site, in_sight: tuple[Term, ...], lemma: Lemma) -> Iterator[Reduction]:
        if lossy != (LOSSY in lemma.tags):
            return
        indices, cost = [*indices_of(goal.gap), *ordered(divisors)], -0.7 * (SLIGHT in lemma.tags)
        for statement, instance in conclusions(site.ctx, lemma, site.node, site.upper, in_sight, indices):
            bound = solved(site, statement)
            if bound is not None and not goal.is_spoilt(site, bound) and (fact := instance.giving(site.ctx, statement)):
                yield bounding(goal, site, bound, fact, cost)

    for site in goal.sites:
        if site.node.op not in ("add", "neg", "var") and has_aggregate(site.node):
            yield from by_theorems(site.ctx, site.node, partial(steps, site, (*_rescaled(goal, site), *goal.in_sight)))


def _rescaled(goal: Goal, site: Site) -> Iterator[Term]:
    """In E f ≤ D/λ + …, the divergence D is compared with E λf."""
    if site.node in goal.parts:
        for piece, coefficient in goal.parts.items():
            if piece.op == "integral" and piece != site.node:
                ratio = goal.algebra.quotient(scaled(coefficient, -1), goal.parts[site.node])
                x, domain, body = unbind(piece)
                if x not in (factor := written(ratio)).free and factor != ONE:
                    yield integral(x, domain, factor * body)


def equations(goal: Goal) -> Iterator[Reduction]:
    """These need no direction, so they reach every integral of the goal."""

    def steps(node: Term, lemma: Lemma) -> Iterator[Reduction]:
        if all(trigger.relation.op != "eq" for trigger in _triggers(lemma.form())):
            return
        for statement, instance in conclusions(goal.ctx, lemma, node, None, goal.in_sight, indices_of(goal.gap)):
            if statement.op == "eq" and node in statement.args and (fact := instance.giving(goal.ctx, statement)):
                equation = Term("eq", statement.args[:: 1 if statement.args[0] == node else -1])
                if theorem := fact.entailing(equation).attempt():
                    yield by_equation(goal, theorem)

    for node in aggregates(goal.gap):
        yield from by_theorems(goal.ctx, node, partial(steps, node))


def reductions(goal: Goal) -> Iterator[Reduction]:
    """With one piece alone on its side, a ≤ log U becomes exp a ≤ U. The last hypothesis is the new goal."""
    for piece, coefficient in goal.parts.items():
        way = sign(goal.ctx, written(coefficient), strict=True) if piece is not ONE and goal.op != "eq" else 0
        if not way:
            continue
        statement = Term(goal.op, (goal.isolating(piece), piece)[::way])
        for form in forms(REDUCTION, statement):
            if (own := form.conclusion.args[way > 0]).op == piece.op:
                starts = matches(goal.ctx, Match(form), own, piece)
                yield from on_account(goal.ctx, form.lemma, _completed(goal, starts, statement))


def _completed(goal: Goal, starts: Iterator[Match], statement: Term) -> Iterator[Reduction]:
    for start in starts:
        for match in islice(matches(goal.ctx, start, start.form.conclusion, statement), 1):
            for instance in islice(completions(goal.ctx, match), 1):
                yield from _reduced(goal, instance, statement)


def _reduced(goal: Goal, instance: Instance, statement: Term) -> Iterator[Reduction]:
    """Any other hypothesis that needs a search gets it on the way back, once the last one has been proved."""
    ctx, match = goal.ctx, instance.match
    *others, last = (match.at(pattern) for pattern in match.form.hypotheses if pattern not in instance.facts)
    if all(has_aggregate(other) or ctx.attempt(other, Reach.COMPARISON) for other in others):

        def back(result: Theorem) -> list[Theorem]:
            inner = ctx.given(ctx.deduce(last, result) if is_comparison(last) else ctx.prove(last))
            theorem = instance.proved(inner.given(*map(inner.prove, others)))
            return [restated(ctx, theorem, statement)]

        yield Reduction(
            goal.becoming(last if is_comparison(last) else ZERO <= ZERO), back, 0.8 * (LOSSY in match.form.lemma.tags)
        )
