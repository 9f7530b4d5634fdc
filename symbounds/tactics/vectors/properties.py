"""What the library says of functions that are convex or smooth, and of projections."""

from collections.abc import Iterator

from symbounds import kernel
from symbounds.kernel import Theorem
from symbounds.matching import Form, links, tagged
from symbounds.prover.context import Context, Credit, Reach, Stuck
from symbounds.rewriting.polynomials import Algebra, Polynomial, collected, written
from symbounds.tactics.vectors.coordinate_sums import TAG, is_formula
from symbounds.tactics.vectors.universal_facts import closed_parts, is_property
from symbounds.terms import RANGE, Term, conjuncts, defined, lam, opened, ordered, rebound, substitute

Values = dict[str, Term]


def consequences(ctx: Context, goal: Term) -> Context:
    """The context with each theorem whose first hypothesis is a property that is known here."""
    for lemma in tagged(TAG) if any(map(is_property, ctx.known)) else ():
        for form in lemma.forms():
            for values in list(_premises(ctx, form)):
                for more in [{}] if len(values) == len(form.holes) else _means(goal):
                    for theorem in _conclusion(ctx, form, values | more):
                        ctx = ctx.given(theorem, *(links(theorem.conclusion, goal) if more else ()))
    return ctx


def _premises(ctx: Context, form: Form) -> Iterator[Values]:
    first = form.hypotheses[0]
    for statement in ctx.known if is_property(first) else ():
        if first.alias and statement.alias and statement.alias[0] is first.alias[0]:
            yield {
                ordered(own.free)[0].value: value for own, value in zip(first.alias[1], statement.alias[1], strict=True)
            }


def _conclusion(ctx: Context, form: Form, values: Values) -> Iterator[Theorem]:
    """A property of a function must be known. That a set is convex is worth a proof."""
    at = {hole: values[hole.value] for hole in ordered(form.holes)}
    if substitute(form.conclusion, at) in ctx.known:
        return
    ctx = ctx.given(*filter(None, [ctx.attempt(defined(values["w"]))] if "w" in values else []))
    for hypothesis in conjuncts(substitute(Term("and", form.hypotheses), at)):
        is_of_function = hypothesis.alias and is_property(hypothesis) and len(hypothesis.alias[1]) > 2
        if hypothesis not in ctx.known and (is_of_function or not ctx.attempt(hypothesis)):
            return
    try:
        theorem = ctx.apply(ctx.apply(kernel.specialise(form.theorem, *at.values()), Reach.UNFOLDING), Reach.UNFOLDING)
    except Stuck:
        return
    ctx.session.credited[theorem] = Credit(form.lemma.name, form.lemma.title)
    yield theorem


def _means(goal: Term) -> Iterator[Values]:
    """Each vector w in the goal that is c·Σ p(i)·X(i), for i from m to n."""
    for point in filter(is_formula, closed_parts(goal)):
        index, body = opened(point)
        total, scale = _multiple(body, index)
        if total.op == "integral" and (span := total.args[1]).sort == RANGE and len(span.args) == 2:
            i, _, term = rebound(total, index)
            coordinate, weight = _multiple(term, index)
            if coordinate.op == "index" and index not in coordinate.args[0].free:
                ends = dict(zip("mn", span.args, strict=True))
                yield {
                    "w": point,
                    "c": written(scale),
                    "p": lam(i, written(weight)),
                    "X": lam(i, coordinate.args[0]),
                } | ends


def _multiple(coordinate: Term, index: Term) -> tuple[Term, Polynomial]:
    """The one vector of which this is a multiple, and the factor. If there are more, just the index."""
    parts = collected(Algebra().polynomial(coordinate), lambda base: index in base.free)
    return next(iter(parts.items())) if len(parts) == 1 else (index, {})
