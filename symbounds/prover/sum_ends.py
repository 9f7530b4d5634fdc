"""Moving the ends of a sum. Each equation is stated here, and recalled from the theorems tagged `ranges`."""

from collections.abc import Callable, Iterator
from functools import partial

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.prover.context import Context, Reach, consequent, follows, unless_stuck
from symbounds.prover.directions import shows
from symbounds.prover.monotone import between
from symbounds.prover.shapes import atoms, range_ends
from symbounds.prover.theorems import RANGES, recalled
from symbounds.rewriting.polynomials import Algebra, collected, literal, written
from symbounds.terms import FALSE, INT, ONE, ZERO, Term, body_at, defined, eq, integers, integral, rebound, unbind

FEW_TERMS = 10
_plain = Algebra().tidy


def distance(low: Term, high: Term) -> int | None:
    """high − low, if that is a literal."""
    gap = literal(Algebra().polynomial(high - low))
    return None if gap is None else int(gap)


def over(node: Term, *ends: Term) -> Term:
    """The sum of the same terms between other ends."""
    return Term("integral", (node.args[0], integers(*map(_plain, ends))))


def last_term(ctx: Context, node: Term, high: Term | None) -> tuple[Theorem, Term]:
    """⊢ A sum is its last term plus the sum up to `high`, where that is defined; and that shorter sum."""
    rule = ctx.apply(kernel.last_term(node), Reach.ARITHMETIC)
    _, split = consequent(rule).args
    first, last = split.args
    shorter = first if high is None else Term("integral", (first.args[0], integers(range_ends(first)[0], high)))
    renamed = [ctx.apply(kernel.congruence(first, shorter), Reach.ARITHMETIC)] if shorter != first else []
    return follows(defined(shorter + last) >> eq(node, shorter + last), rule, *renamed), shorter


def empty_sum(ctx: Context, node: Term) -> Theorem:
    """⊢ A sum with no terms is 0."""
    index, domain, body = unbind(node)

    def absurd(inner: Context, here: Callable[[Term], Term]) -> Theorem:
        return follows(here(eq(body, 0)), inner.arithmetic(FALSE))

    nothing = ()
    return between(ctx, ((index, domain),), nothing, body, nothing, pointwise=absurd)


def unrolled(ctx: Context, node: Term) -> Theorem | None:
    """⊢ A sum of a few terms is its last plus the others."""
    ends = range_ends(node)
    length = distance(*ends) if len(ends) == 2 else None
    if length is None or length >= FEW_TERMS:
        return None
    if length < 0:
        return empty_sum(ctx, node)
    return unless_stuck(lambda: ctx.apply(last_term(ctx, node, _plain(ends[1] - 1))[0], Reach.UNFOLDING))


def shifted(ctx: Context, node: Term) -> Theorem | None:
    """⊢ Σ u(i + 1) from a to b is Σ u(i) from a + 1 to b + 1, and Σ u(n − i) is Σ u(i) from n − b to n − a."""
    index, domain, body = rebound(node)
    lines = list(dict.fromkeys(line for atom in atoms(body) for line in _lines(atom, index, under_binders=True)))
    if len(lines) != 1:  # Unless all the unknowns are at one place, the index as it is written counts too.
        lines = list(dict.fromkeys(_lines(body, index, under_binders=False)))
    if not lines or len(domain.args) != 2 or len({slope for slope, _ in lines}) > 1:
        return None
    slope, offset = lines[0]
    gaps = [distance(offset, other) for _, other in lines]
    if None in gaps:
        return None
    offset = _plain(offset + min(gap or 0 for gap in gaps))
    if slope == 1 and offset.op == "num" and not offset.value:
        return None
    low, high = domain.args
    ends, position = (
        ((low + offset, high + offset), index - offset)
        if slope == 1
        else ((offset - high, offset - low), offset - index)
    )
    return recalled(ctx, RANGES, eq(node, integral(index, integers(*ends), body_at(node, position))))


def _lines(node: Term, index: Term, *, under_binders: bool) -> Iterator[tuple[int, Term]]:
    """The slope and offset of each largest part of the form ±index + offset."""
    if index not in node.free:
        return
    if node.sort == INT:
        parts = collected(Algebra().polynomial(node), lambda base: index in base.free)
        if parts.keys() - {ONE} == {index} and literal(parts[index]) in (1, -1):
            offset = written(parts.get(ONE, {}))
            yield (1 if literal(parts[index]) == 1 else -1), offset
            return
    for line in (line for arg in node.args for line in _lines(arg, index, under_binders=under_binders)):
        yield line if node.op != "lam" or (under_binders and line[1].free <= node.free) else (1, ZERO)


def split_at(ctx: Context, node: Term, last: Term) -> Theorem | None:
    """⊢ The sum is the one up to `last` plus the rest."""
    low, high = range_ends(node)
    if not shows(ctx, (low - 1 <= last) & (last <= high)):
        return None
    if distance(last, high) == 1:
        return unless_stuck(lambda: ctx.apply(last_term(ctx, node, _plain(last))[0], Reach.UNFOLDING))
    return recalled(ctx, RANGES, eq(node, over(node, low, last) + over(node, last + 1, high)))


def is_few(low: Term, high: Term) -> bool:
    gap = distance(low, high)
    return gap is not None and abs(gap) < FEW_TERMS


def towards(ctx: Context, node: Term, domain: Term) -> Theorem | None:
    """⊢ The sum in terms of one that shares one more end with another range. It may gain only a few terms."""
    (low, high), (other_low, other_high) = range_ends(node), domain.args
    if low != other_low:
        ends, cut, whole, last = (low, other_low), other_low - 1, over(node, other_low, high), low - 1
    else:
        ends, cut, whole, last = (high, other_high), other_high, over(node, low, other_high), high
    if (shorter := split_at(ctx, node, cut)) or not is_few(*ends):
        return shorter
    longer = split_at(ctx, whole, last)
    if longer is None:
        return None
    _, split = longer.conclusion.args
    rest = next(part for part in split.args if part != node)
    return unless_stuck(partial(ctx.deduce, eq(node, whole - rest), longer))
