"""Jensen's inequality as a move: a function of a mean goes inside the integral, or comes out of it."""

from collections.abc import Iterable, Iterator
from functools import partial

from symbounds.kernel import Theorem
from symbounds.matching import replace
from symbounds.prover.averages import Average, by_tangent, ends_kept, mean_within, weights
from symbounds.prover.context import Context, Credit, Fact, Reach
from symbounds.prover.descent import Site
from symbounds.prover.directions import algebra_in, is_nonnegative, is_positive, shows
from symbounds.prover.monotone import mass
from symbounds.prover.moves.goals import Goal, Reduction, bounding
from symbounds.prover.scopes import enter, enter_all, enter_as, inside_all
from symbounds.prover.shapes import OPAQUE, aggregates, has_aggregate, is_integral_over, scaled, size
from symbounds.prover.tangents import End, Tangent, applied, guessed, on_side, tangent_everywhere
from symbounds.rewriting.polynomials import collected, written
from symbounds.terms import (
    ONE,
    RANGE,
    Term,
    add,
    body_at,
    defined,
    eq,
    fresh,
    integral,
    is_numeric,
    lam,
    mul,
    operands,
    unbind,
    var,
)

_LINEAR = ("add", "neg", "mul", "div")
POINT = var("y∙")
"""A function is given by its value at `POINT`."""
LARGEST = 10
"""Arithmetic is slow to decide whether a function with more nodes is convex."""
CREDIT = Credit("jensen", "Jensen's inequality")


def at_sites(goal: Goal) -> Iterator[Reduction]:
    return _steps(goal, goal.sites)


def under_integrals(goal: Goal) -> Iterator[Reduction]:
    return _steps(goal, goal.inner_sites)


def of_two_means(goal: Goal) -> Iterator[Reduction]:
    """φ(E X, E Y) against E φ(X, Y), if the goal has another mean under that law."""
    for site in goal.sites:
        means = aggregates(site.node)
        if len(means) != 2 or site.node.op in ("add", "neg") or means[0].args[1].sort == RANGE:
            continue
        domain = means[0].args[1]
        if (
            sum(is_integral_over(domain, node) for node in goal.in_sight) > 2
            and is_integral_over(domain, means[1])
            and means[0].op == "integral"
        ):
            x, other = fresh(unbind(means[0])[0], site.ctx.variables, site.node), var("z∙")
            phi = lam(POINT, other, replace(replace(site.node, means[0], POINT), means[1], other))
            average = Average(((x, domain),), tuple(body_at(mean, x) for mean in means), means)
            if fact := jensen(site.ctx, average, phi, convex=site.upper):
                yield bounding(goal, site, average.sides(phi)[1], fact)


def _steps(goal: Goal, sites: Iterable[Site]) -> Iterator[Reduction]:
    for site in sites:
        for bound, fact in bounds(site):
            products = (frame.node.args for frame in site.path if frame.node.op == "mul")
            is_factor = any(sum(map(has_aggregate, factors)) > 1 for factors in products)
            # Integrals over other domains stay inside the function, and so does a count that the goal does not have.
            is_mixed = len({node.args[1] for node in aggregates(site.node)}) > 1
            has_new_count = not _plain_variables(bound) <= _plain_variables(goal.gap)
            cost = 0.4 * (site.node.op == "integral") + 0.8 * is_factor + 0.6 * (is_mixed or has_new_count)
            yield bounding(goal, site, bound, fact, cost)


def _plain_variables(node: Term) -> frozenset[Term]:
    """Those outside all integrals and maxima."""
    if node.op in OPAQUE:
        return frozenset()
    return node.free if node.op == "var" else frozenset[Term]().union(*map(_plain_variables, node.args))


def bounds(site: Site) -> Iterator[tuple[Term, Fact]]:
    return _outwards(site) if site.node.op == "integral" else _inwards(site)


def jensen(ctx: Context, average: Average, phi: Term, *, convex: bool) -> Fact | None:
    """That the first of the `sides` is the smaller, if the function is convex where the values lie; or the reverse."""
    ends = dict[End, list[Fact]]()
    if size(phi.args[-1]) > LARGEST or ctx.refutes(on_side(convex, *average.sides(phi))):
        return None
    if not (tangent := tangent_everywhere(phi, convex)):
        if tangent_everywhere(phi, not convex):
            return None
        ends = ends_kept(
            ctx, average, phi, Reach.COMPARISON if any(map(has_aggregate, average.values)) else Reach.ARITHMETIC
        )
        tangent = guessed(ctx, phi, tuple(ends), convex)
    scopes = enter_all(ctx, average.draws, *average.values, average.weight)
    weight, value = (inside_all(scopes, part) for part in (average.weight, applied(phi, average.values)))
    if not tangent or not is_nonnegative(scopes[-1].ctx, weight) or not shows(scopes[-1].ctx, defined(value)):
        return None

    def proof(tangent: Tangent) -> Theorem:
        facts = average.facts(ctx)
        inner = ctx.given(*facts, *(fact.theorem for own in ends.values() for fact in own))
        for end in ends:
            inside = end._replace(strict=end.strict or tangent.edges).holds(average.means)
            known = inner.attempt(inside, Reach.ARITHMETIC)
            inner = inner.given(*([known] if known else mean_within(inner, average, end, facts)))
        theorem = by_tangent(inner, average, phi, tangent, facts)
        ctx.session.credited[theorem] = CREDIT
        return theorem

    return Fact(on_side(convex, *average.sides(phi)), partial(proof, tangent))


def _inwards(site: Site) -> Iterator[tuple[Term, Fact]]:
    """√(a + E f) is at least E √(a + f)."""
    for function, argument in _as_function_of_means(site.node):
        for average in _averages(site.ctx, argument):
            if fact := jensen(site.ctx, average, lam(POINT, function), convex=site.upper):
                spread = average.sides(lam(POINT, function))[1]
                yield (spread if average.mass is ONE else spread / average.mass), fact


def _as_function_of_means(node: Term) -> Iterator[tuple[Term, Term]]:
    """By its top operator, or else as a whole in its only integral, as x·log x is."""
    varying = [arg for arg in node.args if has_aggregate(arg)]
    if node.op in OPAQUE or node.op in ("add", "neg", "ite") or not varying:
        return
    if len(varying) == 1 and (node.op not in _LINEAR or (node.args == (ONE, varying[0]) and node.op == "div")):
        yield replace(node, varying[0], POINT), varying[0]
    (mean, *others), nested = aggregates(node), not _is_affine(varying[0])
    if not others and (len(varying) > 1 or (nested and node.op not in _LINEAR)):
        yield replace(node, mean, POINT), mean


def _is_affine(node: Term) -> bool:
    varying = [arg for arg in node.args if has_aggregate(arg)]
    if node.op in OPAQUE or not varying:
        return True
    single = node.op == "add" or (len(varying) == 1 and (node.op != "div" or varying[0] is node.args[0]))
    return node.op in _LINEAR and single and all(map(_is_affine, varying))


def _averages(ctx: Context, node: Term) -> Iterator[Average]:
    """A term that is affine in integrals over one domain, as a weighted mean."""
    algebra = algebra_in(ctx, keeping=True)
    polynomial = algebra.polynomial(node)
    for domain in dict.fromkeys(mean.args[1] for mean in aggregates(node) if mean.op == "integral"):
        groups = collected(polynomial, partial(is_integral_over, domain))
        offset = written(groups.pop(ONE, {}))
        if not groups or any(piece.op != "integral" for piece in groups):
            continue
        x = fresh(unbind(next(iter(groups)))[0], ctx.variables, node)
        terms = [(written(a), body_at(piece, x)) for piece, a in groups.items()]
        inside = add(*(scaled(a, piece) for a, piece in terms))
        scope = enter(ctx, x, domain, inside)
        for weight, total in weights(ctx, x, domain):
            value = algebra_in(scope.ctx, keeping=True).tidy(offset + total * inside / weight)
            parts = ((offset, weight), *((scaled(total, a), piece) for a, piece in terms))
            yield Average(((x, domain),), (value,), (node,), weight, total, parts)


def _outwards(site: Site) -> Iterator[tuple[Term, Fact]]:
    """E log f is at most log E f, and Σ p·log u at most log Σ p·u where Σ p = 1."""
    ctx, node = site.ctx, site.node
    scope = enter_as(ctx, unbind(node)[0], node)
    x, domain = scope.variable, scope.domain
    for weight, function, value in _as_function_of_values(body_at(node, x), x, domain.sort == RANGE):
        summed = integral(x, domain, weight)
        total = mass(ctx, domain) if weight is ONE else ONE if ctx.attempt(eq(summed, 1), Reach.ARITHMETIC) else summed
        mean = integral(x, domain, scaled(weight, value))
        average = Average(((x, domain),), (value,), (mean if total is ONE else mean / total,), weight, total)
        if is_positive(ctx, total) and (fact := jensen(ctx, average, lam(POINT, function), convex=not site.upper)):
            yield average.sides(lam(POINT, function))[0], fact


def _as_function_of_values(body: Term, x: Term, weighted: bool) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to read an integrand as weight·φ(value)."""
    factors = operands(body, "mul") if weighted else [body]
    if weighted and body.op == "div" and x in body.args[1].free and x in body.args[0].free:
        factors = [body.args[0], ONE / body.args[1]]
    for position, factor in enumerate(factors):
        varying = [arg for arg in factor.args if x in arg.free]
        curved = factor.op not in _LINEAR or (factor.op == "div" and varying == [factor.args[1]])
        if len(varying) == 1 and curved and factor.op not in OPAQUE and factor.op != "ite":
            yield mul(*factors[:position], *factors[position + 1 :]), replace(factor, varying[0], POINT), varying[0]
    unknowns = {part for part in body.walk() if part.op in OPAQUE and is_numeric(part.sort) and x in part.free}
    if len(unknowns) == 1 and body.op in ("mul", "div") and sum(x in arg.free for arg in body.args) > 1:
        function = replace(body, value := unknowns.pop(), POINT)
        if x not in function.free and not any(part.op == "ite" for part in function.walk()):
            yield ONE, function, value
