"""Telescoping where the step size changes from round to round."""

from symbounds.library.arbitrary import *
from symbounds.library.sums import one_more_term


@theorem("summation by parts", misuse="the weights, such as 1/η_t, must never fall from one round to the next")
def summation_by_parts(potential: Terms, weight: Terms, indices: Range, bound: Real) -> Proof:
    """The drops of a potential in [0, D], with weights that never fall, add up to at most D times the last weight."""

    def drops(last: Any) -> Any:
        return Sum((potential - potential.subs(i, i + 1)) * weight, (i, m, last))

    def with_rest(last: Any) -> Any:
        return drops(last) + potential.subs(i, last + 1) * weight.subs(i, last) <= bound * weight.subs(i, last)

    given(m <= n, weight.subs(i, m) >= 0, ForEach(weight <= weight.subs(i, i + 1), (i, m, n - 1)))
    inside = And(potential <= bound, potential.subs(i, i + 1) >= 0)
    given(ForEach(inside, indices))
    claim, term = shows(drops(n) <= bound * weight.subs(i, n)), (potential - potential.subs(i, i + 1)) * weight
    base = algebra(inside.subs(i, m), Eq(drops(m), term.subs(i, m)))
    onwards = algebra(inside.subs(i, k + 1), weight.subs(i, k) <= weight.subs(i, k + 1), one_more_term(term, (i, m, k)))
    each = step(And(with_rest(k), weight.subs(i, k) >= 0), given=[k >= m, k <= n], by=induction(k, m, base, onwards))
    return step(claim, by=algebra(choose(each, {k: n}), inside.subs(i, n)))
