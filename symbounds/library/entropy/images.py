"""Data processing and the chain rule, for laws that are known only by the probabilities that they give."""

from symbounds.library.changes_of_law import A, has_density, reweight
from symbounds.library.divergence import B, data_processing, kl_chain_rule
from symbounds.library.entropy.arbitrary import *
from symbounds.library.independence import tower
from symbounds.tactics.primitives import congruence

EVENTS = "the uniqueness of a law"
_twin: Any = Distribution("P'", x)
_other_twin: Any = Distribution("Q'", x)
S: Any = Distribution("S", y)


def alike(first: Any, second: Any, event: Any = A) -> Any:
    """That two laws give each event the same probability."""
    holds = event(*first.variables)
    return ForAll(event, Eq(Pr(holds, first), Pr(holds, second)))


@theorem(EVENTS)
def same_mean(variable: Variable, law: Law = P, twin: Law = _twin) -> Proof:
    """Laws that agree on events agree on means."""
    every = given(alike(law, twin))
    given(Defined(E(variable, twin)))
    claim = shows(Eq(E(variable, law), E(variable, twin)))
    weighs = [at_event(every, A, x, A(x)), termwise(Indicator(A(x)) * 1, Indicator(A(x)), twin)]
    same = termwise(variable * Density(law, twin), variable, twin)
    return step(
        claim, by=algebra(has_density(1, law, twin, A, weighs), same, reweight(E(variable, law), twin, backwards=True))
    )


@theorem(EVENTS)
def same_divergence(law: Law = P, reference: Law = Q, twin: Law = _twin, other_twin: Law = _other_twin) -> Proof:
    """Laws that agree on events have the same divergences."""
    every = given(alike(law, twin))
    given(alike(reference, other_twin), Defined(KL(twin, other_twin)))
    claim, ratio = shows(Eq(KL(law, reference), KL(twin, other_twin))), Density(twin, other_twin)
    weighs = [at_event(every, A, x, A(x)), reweight(Pr(A(x), twin), other_twin)]
    weighs += [same_mean(Indicator(A(x)) * ratio, reference, other_twin)]
    same = termwise(InformationDensity(law, reference), log(ratio), law)
    return step(
        claim, by=algebra(has_density(ratio, law, reference, A, weighs), same_mean(log(ratio), law, twin), same)
    )


_f = declare("f", points, to=outputs)
_IMAGE: Any = Law(y, _f(x), P)


@theorem("the definition of the law of a variable")
def image_mean(variable: Variable, law: Law = _IMAGE) -> Proof:
    """A mean under the law of f(x) is a mean over x, if either is finite."""
    own, other = E(variable, law), E(variable.subs(y, _f(x)), P)
    given(Or(Defined(own), Defined(other)))
    return step(shows(Eq(own, other)), by=by_cases(Defined(own), algebra(tower(own)), algebra(tower(own))))


@theorem("the data-processing inequality")
def processed(function: Map = _f, law: Law = P, reference: Law = Q, first: Law = R, second: Law = S) -> Proof:
    """Laws that give each event the probability of its preimage under one function are no further apart."""
    every = [given(ForAll(B, Eq(Pr(B(y), a), Pr(B(_f(x)), b)))) for a, b in ((first, law), (second, reference))]
    given(Defined(KL(law, reference)))
    claim, images = shows(KL(first, second) <= KL(law, reference)), [Law(y, _f(x), each) for each in (law, reference)]
    agree = [
        step(alike(own, image, B), by=algebra(at_event(known, B, y, B(y)), tower(Pr(B(y), image))))
        for own, image, known in zip((first, second), images, every, strict=True)
    ]
    return step(claim, by=algebra(agree, data_processing(*images), same_divergence(first, second, *images)))


_heads, _wholes = Space("U"), Space("V")
_u, _v, _pair = _heads.point("u"), _wholes.point("v"), (_heads * outputs).point("p")
_head, _whole = declare("h", points, to=_heads), declare("w", points, to=_wholes)
_join, _split = declare("J", _heads, outputs, to=_wholes), declare("S", _wholes, to=_heads * outputs)
_kernels = [kernel_of(name, y, _u) for name in "KL"]
_C, _D = predicate("C", _wholes), predicate("D", _heads * outputs)


def _extends(law: Any, kernel: Any) -> Any:
    """That the whole is the head, joined to a draw from the kernel."""
    return ForAll(_C, Eq(Pr(_C(_whole(x)), law), Pr(_C(_join(_head(x), y)), law * kernel.given(_head(x)))))


def _pairs(law: Any, kernel: Any) -> Any:
    return Law(_pair, Pair(_u, y), Law(_u, _head(x), law) * kernel)


_HEADS: Any = Law(_u, _head(x), P)
_STAGES, _OTHER_STAGES = (law * kernel.given(_head(x)) for law, kernel in zip((P, Q), _kernels, strict=True))


@theorem(EVENTS)
def _as_pairs(
    heads: Law = _HEADS, stages: Law = _STAGES, whole: Map = _whole, join: Map = _join, split: Map = _split
) -> Proof:
    kernel = _kernels[0]
    every = given(_extends(P, kernel))
    inverse = given(ForAll((x, y), Eq(_split(_join(_head(x), y)), Pair(_head(x), y))))
    pairs, wholes, joined = _pairs(P, kernel), Law(_v, _whole(x), P), _join(First(_pair), Second(_pair))
    forth = ForAll(_C, Eq(Pr(_C(_v), wholes), Pr(_C(joined), pairs)))
    back = ForAll(_D, Eq(Pr(_D(_pair), pairs), Pr(_D(_split(_v)), wholes)))
    claim = shows(And(forth, back, Defined(pairs)))
    known = at_event(every, _C, _v, _C(_v))
    exists = step(Defined(E(1, heads * kernel)), by=[known, Defined(E(1, stages)), image_mean(E(1, kernel), heads)])
    law = step(Defined(pairs), by=exists)

    def staged(event: Any) -> Any:
        return [law, tower(Pr(event, pairs)), image_mean(Pr(event.subs(_pair, Pair(_u, y)), kernel), heads)]

    one = step(forth, by=algebra(staged(_C(joined)), tower(Pr(_C(_v), wholes)), known))
    undone, plain = _D(_split(_join(_head(x), y))), _D(Pair(_head(x), y))
    same = termwise(Indicator(undone), Indicator(plain), stages, choose(inverse, {y: y}), congruence(undone, plain))
    moved = [tower(Pr(_D(_split(_v)), wholes)), at_event(every, _C, _v, _D(_split(_v)))]
    return step(claim, by=outright(law, one, step(back, by=algebra(staged(_D(_pair)), moved, same))))


@theorem("the chain rule for the divergence")
def extended(
    heads: Law = _HEADS,
    stages: Law = _STAGES,
    other_stages: Law = _OTHER_STAGES,
    whole: Map = _whole,
    join: Map = _join,
    split: Map = _split,
) -> Proof:
    """If a whole is its head joined to one more draw, and can be split again, the two divergences add up."""
    given(_extends(P, _kernels[0]), _extends(Q, _kernels[1]))
    given(ForAll((x, y), Eq(_split(_join(_head(x), y)), Pair(_head(x), y))))
    parts, wholes = ([Law(z, f(x), law) for law in (P, Q)] for z, f in ((_u, _head), (_v, _whole)))
    more = E(KL(last(stages), last(other_stages)), P)
    given(Defined(KL(*parts)), Defined(more))
    claim = shows(Eq(KL(*wholes), KL(*parts) + more))
    pairs = [_pairs(law, kernel) for law, kernel in zip((P, Q), _kernels, strict=True)]
    same = [_as_pairs(*laws, whole, join, split) for laws in zip(parts, (stages, other_stages), strict=True)]
    forth = processed(Lambda(_pair, _join(First(_pair), Second(_pair))), *pairs, *wholes)
    chained = [image_mean(KL(*_kernels), heads), kl_chain_rule(*pairs)]
    return step(claim, by=algebra(same, chained, forth, processed(split, *wholes, *pairs)))
