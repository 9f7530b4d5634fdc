"""Where random variables lie, and so where their means do."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import permutations

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.bounds import bounded
from symbounds.prover.context import Context, Reach, both, follows, lemma, unless_stuck
from symbounds.prover.monotone import between, only
from symbounds.prover.null_sets import fixed, vanishes
from symbounds.prover.scopes import enter_all, guessing, inside_all, leave_all
from symbounds.prover.shapes import Combination, leaves, linear_parts, presupposed
from symbounds.tactics.jensen_planes import End, applied, plain_arguments
from symbounds.terms import (
    ONE,
    REAL,
    ZERO,
    Draws,
    Sort,
    Term,
    almost,
    conj,
    defined,
    definedness,
    expectation,
    function,
    iterated,
    lam,
    measure_on,
    var,
)


def arbitrary_draws(points: tuple[Sort, ...], functions: int) -> tuple[list[Term], Draws, list[Term]]:
    """The variables of a lemma about any joint law, that law, and some partial functions of all that it draws."""
    drawn = [var(f"x{k}", sort) for k, sort in enumerate(points)]
    laws = [
        var(f"P{k}", function(*points[:k], measure_on(sort), partial=True) if k else measure_on(sort))
        for k, sort in enumerate(points)
    ]
    draws = tuple((x, law(*drawn[:k]) if k else law) for k, (x, law) in enumerate(zip(drawn, laws, strict=True)))
    integrands = [var(f"f{k}", function(*points, REAL, partial=True)) for k in range(functions)]
    return [*laws, *integrands], draws, [f(*drawn) for f in integrands]


def as_values(draws: Draws, *integrands: Term) -> list[Term]:
    """The values that the variables of `arbitrary_draws` take for this law and these integrands."""
    drawn = [variable for variable, _ in draws]
    laws = [lam(*drawn[:k], law) if k else law for k, (_, law) in enumerate(draws)]
    return [*laws, *(lam(*drawn, f) for f in integrands)]


def range_of(ctx: Context, phi: Term, variables: Sequence[Term], law: Draws) -> tuple[Context, list[End]]:
    """Ends that φ's arguments keep to, and the context that says so of them and of their means. There φ is defined."""
    means = [expectation(law, variable) for variable in variables]
    parameters = (c for c in presupposed(defined(phi.args[-1])) if c.free.isdisjoint(phi.args[:-1]))
    ctx = ctx.given(*filter(None, map(ctx.attempt, parameters)))
    found = [pair for position in range(len(variables)) for pair in _ends(ctx, phi, variables, law, position)]
    ctx, ends = ctx.given(*(sure for _, sure in found)), [end for end, _ in found]
    for end in ends:
        general = _mean_within(tuple(drawn.sort for drawn, _ in law), end.lower)
        ctx = ctx.given(ctx.apply(ctx.instance(general, *as_values(law, variables[end.position]), end.value)))
        if end.strict:
            ctx = ctx.given(_outside(ctx, law, end.holds(means)))
    ctx = ctx.require(iterated(almost, law, defined(applied(phi, variables))))
    return ctx.given(_defined_at_means(ctx, phi, variables, law, ends)), ends


def _ends(ctx: Context, phi: Term, variables: Sequence[Term], law: Draws, position: int) -> list[tuple[End, Theorem]]:
    scopes = enter_all(ctx, law, *variables)
    inner, arguments = guessing(scopes), [inside_all(scopes, variable) for variable in variables]
    drawn, own = frozenset(scope.variable for scope in scopes), arguments[position]
    candidates = [
        End(position, statement.args[not lower], lower)
        for statement in inner.known
        for lower in (True, False)
        if statement.op in ("le", "lt") and statement.args[lower] == own
    ]
    candidates = [end for end in candidates if drawn.isdisjoint(end.value.free)]
    if interval := bounded(ctx, expectation(law, variables[position]), Reach.UNFOLDING):
        low, high = interval.conclusion.args[0].args[0], interval.conclusion.args[1].args[1]
        candidates += [End(position, _simplified(ctx, low), True), End(position, _simplified(ctx, high), False)]
    candidates += [End(position, ZERO, True), *_edges_of_domain(phi, position)]
    found: list[tuple[End, Theorem]] = []
    for end in dict.fromkeys(candidates):
        if any(_within(ctx, known, end) for known, _ in found):
            continue
        if weak := inner.attempt(end.holds(arguments)):
            strict = end._replace(strict=True)
            better = inner.attempt(strict.holds(arguments), Reach.DEFINEDNESS)
            found.append((strict if better else end, both(*(leave_all(scopes, t) for t in (weak, better) if t))))
    return found


def _within(ctx: Context, known: End, other: End) -> bool:
    """Whether one end makes another of no use."""
    inside = other.value <= known.value if known.lower else known.value <= other.value
    return known.lower == other.lower and bool(unless_stuck(partial(ctx.arithmetic, inside)))


def _simplified(ctx: Context, end: Term) -> Term:
    """Interval arithmetic on a mean of n terms leaves 0 and 1 in disguise."""
    plain = (c for c in (ZERO, ONE, -ONE) if end.args and unless_stuck(partial(ctx.arithmetic, Term("eq", (end, c)))))
    return next(plain, end)


def _edges_of_domain(phi: Term, position: int) -> Iterator[End]:
    """The points where a condition for φ to be defined changes, if it is linear in this argument."""
    *points, body = phi.args
    for condition in leaves(definedness(body)):
        if condition.op in ("le", "lt", "ne"):
            parts = {piece: a for a, piece in linear_parts(condition.args[0] - condition.args[1], frozenset(points))}
            if set(parts) - {ONE} == {points[position]}:
                root = -parts.get(ONE, ZERO) / parts[points[position]]
                yield from (End(position, root, lower) for lower in (True, False))


@lru_cache(maxsize=64)
def _mean_within(points: tuple[Sort, ...], lower: bool) -> Theorem:
    """∀law, f, e. f ≥ e almost surely → E f ≥ e, with equality only if f = e almost surely. Likewise for ≤."""
    unknowns, law, (f,) = arbitrary_draws(points, 1)
    end, mean = End(0, var("e"), lower), expectation(law, f)
    gap = f - end.value if lower else end.value - f
    parts: Combination = ((ONE, f), (-end.value, ONE)) if lower else ((-ONE, f), (end.value, ONE))
    sure = iterated(almost, law, end.reached([mean]) >> end.reached([f]))

    def proof(ctx: Context) -> Theorem:
        linear = between(ctx, law, parts, gap, parts)
        sign = between(ctx.given(linear), law, (), gap, only(gap))
        ctx = ctx.given(linear, sign)
        constant = ctx.cases(
            end.reached([mean]), lambda c: c.given(vanishes(c, law, gap)).prove(sure), lambda c: c.prove(sure)
        )
        return both(follows(end.holds([mean]), linear, sign), constant)

    return lemma([*unknowns, end.value], [iterated(almost, law, end.holds([f])), defined(mean)], proof)


def _outside(ctx: Context, law: Draws, statement: Term) -> Theorem:
    """A statement about no drawn variable, from what holds of them almost surely."""
    scopes = enter_all(ctx, law)
    theorem = scopes[-1].ctx.prove(statement)
    for scope in reversed(scopes):
        theorem = fixed(scope.outer, scope.leave(theorem))
    return theorem


def _defined_at_means(ctx: Context, phi: Term, variables: Sequence[Term], law: Draws, ends: list[End]) -> Theorem:
    """kl(q ‖ 0) needs q = 0. So where one mean is at an end another may have to be, and is as its variable is."""
    means, points = [expectation(law, variable) for variable in variables], plain_arguments(ctx, phi, "x")
    within, finite = conj(*(end.holds(points) for end in ends)), defined(applied(phi, points))
    links = []
    for first, second in permutations((end for end in ends if not end.strict), 2):
        link = first.reached(points) >> second.reached(points)
        if first.position != second.position and (
            forced := unless_stuck(partial(ctx.arithmetic, conj(within, finite, first.reached(points)) >> link.args[1]))
        ):
            at_end = ctx.assuming(first.reached(means))
            scopes = enter_all(at_end, law, *variables)
            arguments = [inside_all(scopes, variable) for variable in variables]
            sure = leave_all(scopes, scopes[-1].ctx.use(kernel.generalise(forced, *points), *arguments))
            constant: Combination = ((second.value, ONE),)
            same = between(at_end.given(sure), law, constant, variables[second.position], constant)
            ctx = ctx.given(kernel.discharge(follows(second.reached(means), same), first.reached(means)))
            links.append(link)
    general = kernel.generalise(ctx.prove(conj(within, *links) >> finite), *points)
    return ctx.apply(ctx.instance(general, *means))
