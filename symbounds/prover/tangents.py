"""Tangent planes, on plain variables: what Jensen's inequality asks of arithmetic."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import permutations, product
from typing import NamedTuple, cast

from symbounds import kernel
from symbounds.arithmetic import Effort
from symbounds.kernel import RuleError, Theorem
from symbounds.prover.context import Context, Fact, SearchExhausted, Stuck, discharged, schema, unless_stuck
from symbounds.prover.slopes import slope_of
from symbounds.terms import ZERO, Term, add, conj, defined, eq, fresh, is_total, ite, log, substitute, var

Decide = Callable[[Context, Term], Theorem]


class End(NamedTuple):
    """A bound on the argument at `position`."""

    position: int
    value: Term
    lower: bool
    strict: bool = False

    def holds(self, arguments: Sequence[Term]) -> Term:
        sides = (self.value, arguments[self.position])
        return Term("lt" if self.strict else "le", sides if self.lower else sides[::-1])

    def reached(self, arguments: Sequence[Term]) -> Term:
        return eq(arguments[self.position], self.value)


class Tangent(NamedTuple):
    """`theorem` is ∀points, centres. conditions → the plane of these `slopes` at the centres lies on one side of φ."""

    convex: bool
    centres: list[Term]
    slopes: list[Term]
    theorem: Theorem
    edges: bool
    """Whether a condition says that the point is at an end if the centre is."""


def applied(phi: Term, arguments: Sequence[Term]) -> Term:
    return substitute(phi.args[-1], dict(zip(phi.args[:-1], arguments, strict=True)))


def plane(value: Term, slopes: Sequence[Term], points: Sequence[Term], centres: Sequence[Term]) -> Term:
    return add(value, *(s * (x - m) for s, x, m in zip(slopes, points, centres, strict=True)))


def on_side(convex: bool, linear: Term, curved: Term) -> Term:
    return linear <= curved if convex else curved <= linear


def plain_arguments(ctx: Context, phi: Term, stem: str) -> list[Term]:
    count = len(phi.args) - 1
    return [fresh(var(f"{stem}{k + 1}" if count > 1 else stem), ctx.variables, phi) for k in range(count)]


def _at_full_effort(ctx: Context, goal: Term) -> Theorem:
    return ctx.arithmetic(goal, effort=Effort.FULL)


def tangent_everywhere(phi: Term, convex: bool) -> Tangent | None:
    """For a function with no parameter that is convex, or concave, on the whole line."""
    return None if phi.free or not is_total(phi.args[-1]) else guessed(Context(), phi, (), convex)


def guessed(ctx: Context, phi: Term, ends: tuple[End, ...], convex: bool) -> Tangent | None:
    """As `tangent_within`, for a function that may well curve the other way."""
    if not phi.free and not any(end.value.free for end in ends):
        return _guessed_outright(phi, ends, convex)
    if (key := (phi, ends, convex, ctx.hypotheses)) not in ctx.session.tangents:
        ctx.session.tangents[key] = _guessed(ctx, phi, ends, convex)
    return cast("Tangent | None", ctx.session.tangents[key])


@lru_cache(maxsize=256)
def _guessed_outright(phi: Term, ends: tuple[End, ...], convex: bool) -> Tangent | None:
    return _guessed(Context(), phi, ends, convex)


def _guessed(ctx: Context, phi: Term, ends: tuple[End, ...], convex: bool) -> Tangent | None:
    try:
        return tangent_within(ctx, phi, ends, (convex,), Context.analysis)
    except SearchExhausted:
        raise
    except RuleError:
        return None


def tangent_within(
    ctx: Context, phi: Term, ends: Sequence[End], ways: Sequence[bool] = (True, False), decide: Decide = _at_full_effort
) -> Tangent:
    """The tangent inequality between these ends, where the context says what is known of φ's parameters.

    At an end there may be no tangent. But a mean is at an end only if the variable always is, and any slope will do.
    """
    points, centres = plain_arguments(ctx, phi, "x"), plain_arguments(ctx, phi, "m")
    values = (applied(phi, points), applied(phi, centres))
    ranges = [end.holds(arguments) for end in ends for arguments in (points, centres)]
    conditions = [*ranges, *(defined(value) for value in values if not is_total(value))]
    edges = [end.reached(centres) >> end.reached(points) for end in ends if not end.strict]
    inside, failures = ctx.assuming(*conditions), []
    # A sum of convex functions is convex, and arithmetic finds each term easier than the whole.
    splits = [values[0].args] if values[0].op == "add" and len(points) > 1 else []
    for summands, convex in product([*splits, values[:1]], ways):
        try:
            slopes, theorem = _summed(
                partial(_pointwise, inside, edges, decide), inside, summands, points, centres, convex
            )
        except Stuck as stuck:
            failures += [stuck] if len(summands) == 1 else []
            continue
        used = [edge for edge in edges if edge in theorem.hypotheses]
        general = kernel.generalise(discharged(theorem, *conditions, *used), *points, *centres)
        return Tangent(convex, centres, slopes, general, bool(used))
    if undecided := [stuck for stuck in failures if not stuck.decided]:
        raise undecided[0]
    where = (" where ", conj(*(end.holds(points) for end in ends))) if ends else (" on its domain",)
    raise RuleError("the hypotheses make ", values[0], " neither convex nor concave", *where)


def _summed(
    prove: Callable[[Term, list[Fact]], Theorem],
    ctx: Context,
    summands: Sequence[Term],
    points: list[Term],
    centres: list[Term],
    convex: bool,
) -> tuple[list[Term], Theorem]:
    centred = dict(zip(points, centres, strict=True))
    rows, theorems, values = [], [], [substitute(summand, centred) for summand in summands]
    for summand, value in zip(summands, values, strict=True):
        rows.append([_finite(ctx, substitute(slope_of(summand, x), centred)) for x in points])
        goal = on_side(convex, plane(value, rows[-1], points, centres), summand)
        theorems.append(prove(goal, _logarithms(summand, centred)))
    if len(summands) == 1:
        return rows[0], theorems[0]
    addition = _addition(len(summands), len(points), convex)
    arguments = (*summands, *values, *(slope for row in rows for slope in row), *points, *centres)
    return [add(*column) for column in zip(*rows, strict=True)], ctx.given(*theorems).use(addition, *arguments)


def _pointwise(ctx: Context, edges: list[Term], decide: Decide, goal: Term, hints: list[Fact]) -> Theorem:
    """The easier questions come first: each case at an end costs arithmetic time."""
    at_edges = ctx.assuming(*edges) if any(part.op == "ite" for part in goal.walk()) else ctx
    quick = (
        unless_stuck(partial(where.arithmetic, goal, hints))
        for where in dict.fromkeys((ctx, at_edges))
        if hints or at_edges is not ctx
    )
    return next(filter(None, quick), None) or decide(at_edges, goal)


def _logarithms(node: Term, centred: dict[Term, Term]) -> list[Fact]:
    """The tangents of log itself, between the two values of each of its arguments."""
    a, b = var("a"), var("b")
    concave = ((a > 0) & (b > 0)) >> (log(a) - log(b) <= (a - b) / b)
    varying = dict.fromkeys(p.args[0] for p in node.walk() if p.op == "log" and not p.free.isdisjoint(centred))
    pairs = (pair for u in varying for pair in permutations((u, substitute(u, centred))))
    return [Fact.of(kernel.specialise(schema(concave, a, b), *pair)) for pair in pairs]


def _finite(ctx: Context, slope: Term) -> Term:
    known = is_total(slope) or unless_stuck(partial(ctx.arithmetic, defined(slope)))
    return slope if known else ite(defined(slope), slope, ZERO)


def _addition(terms: int, arguments: int, convex: bool) -> Theorem:
    curves, values = ([var(f"{stem}{j}") for j in range(terms)] for stem in "fv")
    points, centres = ([var(f"{stem}{k}") for k in range(arguments)] for stem in "xm")
    rows = [[var(f"s{j}_{k}") for k in range(arguments)] for j in range(terms)]
    each = (on_side(convex, plane(v, row, points, centres), f) for f, v, row in zip(curves, values, rows, strict=True))
    whole = plane(add(*values), [add(*column) for column in zip(*rows, strict=True)], points, centres)
    slopes = (slope for row in rows for slope in row)
    return schema(conj(*each) >> on_side(convex, whole, add(*curves)), *curves, *values, *slopes, *points, *centres)
