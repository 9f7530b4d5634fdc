"""Showing that an integral is defined, by comparing its integrand with integrable ones."""

from collections.abc import Iterator
from functools import partial
from math import prod

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.bounds import bounded, floor_of
from symbounds.prover.clauses import instances
from symbounds.prover.context import Context, Reach, schema, unless_stuck
from symbounds.prover.monotone import between, common_draws, equal, integrated
from symbounds.prover.normal_form import by_linearity, in_stages, normal_integral, one_step
from symbounds.prover.scopes import enter_all, guessing, inside_all, leave_all
from symbounds.prover.shapes import (
    Combination,
    Depth,
    all_draws,
    atoms,
    linear_parts,
    related,
    varying_atoms,
)
from symbounds.prover.theorems import INTEGRABLE, about, envelopes
from symbounds.rewriting.polynomials import Algebra
from symbounds.terms import (
    ONE,
    RANGE,
    Draws,
    Term,
    add,
    body_at,
    defined,
    eq,
    exp,
    expectation,
    integral,
    is_never_negative,
    is_total,
    num,
    substitute,
    unbind,
    var,
)

BRIEF_WORK, WORK = 250, 2000
_x = var("x")
_TELLING = ("defined", "almost", "forall", "continuous")


def integrable(ctx: Context, node: Term, reach: Reach) -> Theorem | None:
    """Some relation about the integral, which shows in passing that it is defined."""
    session = ctx.session
    # A failure is tried again only with new facts. Those that this function gave do not count.
    news = (s for s in ctx.known if not s.free.isdisjoint(node.free) and s.op in _TELLING)
    key = node, ctx.hypotheses, frozenset(s for s in news if s.op != "defined" or s.args[0] not in session.integrable)
    if session.not_integrable.get(key, -1) >= reach:
        return None
    theorem = None
    with session.briefly(WORK if reach == Reach.FULL else BRIEF_WORK):
        theorem = session.once(("integrable", node), partial(next, filter(None, _attempts(ctx, node, reach)), None))
    if theorem:
        session.integrable.add(node)
    else:
        session.not_integrable[key] = reach
    return theorem


def known_integrals(ctx: Context) -> list[Term]:
    """The integrals known to be defined, the latest first."""
    stated = [s.args[0] for s in ctx.known if s.op == "defined" and s.args[0].op == "integral"]
    return [*reversed(stated), *(node for node in ctx.integrals if is_total(node))]


def _attempts(ctx: Context, node: Term, reach: Reach) -> Iterator[Theorem | None]:
    x, domain, body = unbind(node)
    if x not in body.free:
        yield unless_stuck(lambda: ctx.apply(kernel.constant(node), reach))
        return
    if body.op == "abs" and defined(signed := integral(x, domain, body.args[0])) in ctx.known:
        yield ctx.apply(kernel.integrability(signed))
    if domain.op == "two_point":
        yield unless_stuck(lambda: ctx.apply(kernel.two_point_expectation(node), reach))
    peers = [other for other in known_integrals(ctx) if other.args[1] == domain and related(node, other)]
    pairs = [common_draws(node, other) for other in peers]
    for draws, f, g in pairs:
        if f == abs(g) and is_never_negative(g):  # As Tonelli's theorem asks.
            yield unless_stuck(partial(equal, ctx, draws, f, g, Reach.DEFINEDNESS))
    yield bounded(ctx, node, min(reach, Reach.COMPARISON))
    for draws, f, g in pairs:
        if Algebra().polynomial(f) == Algebra().polynomial(g) or (
            f.op == g.op and varying_atoms(f, draws) == varying_atoms(g, draws)
        ):
            yield unless_stuck(partial(equal, ctx, draws, f, g, min(reach, Reach.COMPARISON)))
    yield by_linearity(ctx, node, min(reach, Reach.UNFOLDING))
    is_named = reach >= Reach.UNFOLDING and bool(body.alias)  # A theorem about that notion is quicker than a guess.
    yield from about(ctx, INTEGRABLE, node, Reach.UNFOLDING) if is_named else ()
    yield _dominated(ctx, node, peers, reach)
    if body.op == "abs" and (inner := ctx.attempt(defined(signed), reach)):
        yield ctx.given(inner).apply(kernel.integrability(signed))
    if reach >= Reach.LINEARITY:
        yield one_step(ctx, node) if domain.op == "product" else None
        moved = ctx.given(*envelopes(ctx, domain)) if _is_compared(ctx, node) else ctx
        if moved is not ctx:
            yield _dominated(moved, node, [n for n in known_integrals(moved) if n.args[1] == domain], reach)
    if reach >= Reach.UNFOLDING:
        yield normal_integral(ctx, node)
        yield from () if is_named else about(ctx, INTEGRABLE, node, Reach.UNFOLDING)
    if reach == Reach.FULL:
        yield in_stages(ctx, node)


def _is_compared(ctx: Context, node: Term) -> bool:
    """Whether its law has a density, or is the reference of one in its integrand."""
    _, law, body = unbind(node)
    is_reference = any(part.op == "density" and part.args[1] == law for part in atoms(body))
    return is_reference or any(statement.op == "continuous" and statement.args[0] == law for statement in ctx.known)


def _dominated(ctx: Context, node: Term, peers: list[Term], reach: Reach) -> Theorem | None:
    """Looks for an integrable function on each side of the integrand."""
    groups: dict[int, tuple[Draws, Term, list[Term]]] = {}
    for other in peers:
        draws, f, g = common_draws(node, other)
        first_draws, _, bodies = groups.setdefault(len(draws), (draws, f, []))
        bodies.append(substitute(g, {a: b for (a, _), (b, _) in zip(draws, first_draws, strict=True)}))
    for draws, f, bodies in (*(groups[count] for count in sorted(groups, reverse=True)), *_by_coordinate(ctx, node)):
        lowers, uppers = _envelopes(draws, f, bodies)
        for body in bodies:
            if solved := _solved(ctx, draws, f, body):
                parts, fact, sides = solved
                ctx = ctx.given(fact)
                lowers[1:1], uppers[:0] = [parts] * (-1 in sides), [parts] * (1 in sides)
        upper = _first_that_holds(ctx, draws, f, uppers, reach, above=True)
        lower = None if upper is None else _first_that_holds(ctx, draws, f, lowers, reach, above=False)
        if upper is not None and lower is None:
            ctx, lower = floor_of(ctx, draws, f)
        if lower is not None and upper is not None:
            return unless_stuck(partial(between, ctx, draws, lower, f, upper, reach))
    return None


def _by_coordinate(ctx: Context, node: Term) -> Iterator[tuple[Draws, Term, list[Term]]]:
    """Under a joint law, what is integrable in one of its variables: |f(x) − f(y)| ≤ |f(x)| + |f(y)|."""
    draws, f = all_draws(node)
    known = [other for other in known_integrals(ctx) if related(node, other) and unbind(other)[2].op != "integral"]
    bodies = [abs(body_at(other, x)) for x, law in draws for other in known if other.args[1] == law]
    if len(draws) > 1 and all(law.sort != RANGE for _, law in draws) and any(draws[-1][0] in g.free for g in bodies):
        yield draws, f, bodies


def _solved(ctx: Context, draws: Draws, f: Term, body: Term) -> tuple[Combination, Theorem, tuple[int, ...]] | None:
    """If k is a·f + rest, or the exponential of that, then a·f ≤ k − rest. The sides say where that puts f."""
    exponent = body.args[0] if body.op == "exp" else body
    options = ({p: a for a, p in linear_parts(exponent, frozenset(dict(draws)), depth)} for depth in list(Depth)[:2])
    parts = next((option for option in options if f in option), {})
    slope = parts.pop(f, None)
    side = next((s for s in (1, -1) if slope is not None and ctx.attempt(s * slope > 0, Reach.ARITHMETIC)), None)
    if slope is None or side is None:
        return None
    scopes = enter_all(ctx, draws, body)
    inner, values = scopes[-1].ctx, (body, f, slope, *(term for piece, a in parts.items() for term in (a, piece)))
    if exponent is not body:
        inner = inner.given(inner.instance(schema(_x <= exp(_x), _x), inside_all(scopes, exponent)))
    lemma = _solved_for(len(parts), side, exact=exponent is body)
    fact = unless_stuck(
        lambda: inner.use(lemma, *(inside_all(scopes, value) for value in values), reach=Reach.DEFINEDNESS)
    )
    bound = _remainder(body, slope, [(a, piece) for piece, a in parts.items()])
    return None if fact is None else (bound, leave_all(scopes, fact), (1, -1) if exponent is body else (side,))


def _remainder(k: Term, slope: Term, rest: list[tuple[Term, Term]]) -> Combination:
    return ((1 / slope, k), *((-a / slope, piece) for a, piece in rest))


def _solved_for(count: int, side: int, *, exact: bool) -> Theorem:
    k, f, a = var("k"), var("f"), var("a")
    rest = [(var(f"a{j}"), var(f"g{j}")) for j in range(count)]
    total, bound = add(a * f, *(b * g for b, g in rest)), integrated((), _remainder(k, a, rest))
    given, solved = (eq(total, k), eq(f, bound)) if exact else (total <= k, f <= bound if side > 0 else bound <= f)
    return schema(((side * a > 0) & given) >> solved, k, f, a, *(term for pair in rest for term in pair))


def _envelopes(draws: Draws, f: Term, bodies: list[Term]) -> tuple[list[Combination], list[Combination]]:
    sizes = [body if is_never_negative(body) or len(draws) > 1 else abs(body) for body in bodies]
    above: list[Combination] = [((ONE, ONE), (ONE, size)) for size in sizes]
    above += [((ONE, ONE), *((ONE, size) for size in sizes))] if len(sizes) > 1 else []
    growth = prod(abs(part.value) for part in f.walk() if part.op == "num" and abs(part.value) > 1)
    above += [tuple((num(growth), piece) for _, piece in above[-1])] if growth > 1 else []
    below = [tuple((-a, piece) for a, piece in parts) for parts in above]
    plain: list[Combination] = [((ONE, body),) for body in bodies if not is_never_negative(body)]
    return [(), *below, *plain], [*above, *plain]


def _first_that_holds(
    ctx: Context, draws: Draws, f: Term, candidates: list[Combination], reach: Reach, *, above: bool
) -> Combination | None:
    scopes = enter_all(ctx, draws, f)
    for parts in candidates:
        bound = integrated((), parts)
        pointwise = inside_all(scopes, f <= bound if above else bound <= f)
        pieces = (expectation(draws, piece) for _, piece in parts if piece is not ONE)
        inner = guessing(scopes)
        holds = inner.attempt(pointwise, Reach.DEFINEDNESS if reach < Reach.FULL else Reach.COMPARISON)
        if reach == Reach.FULL and not holds:
            holds = unless_stuck(partial(inner.given(*instances(inner, atoms(pointwise))).analysis, pointwise))
        if holds and all(ctx.attempt(defined(piece), reach) for piece in pieces):
            return parts
    return None
