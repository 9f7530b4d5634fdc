"""The divergence of two processes, or of two products, is the sum of the divergences of their steps."""

from symbounds.library.divergence import B, kl_self
from symbounds.library.entropy.arbitrary import at_event
from symbounds.library.entropy.images import alike, extended, processed, same_divergence
from symbounds.library.entropy.separation import binary_data_processing
from symbounds.library.independence import tower
from symbounds.library.processes.arbitrary import *
from symbounds.library.processes.congruence import same
from symbounds.library.processes.tower import tower_rule
from symbounds.library.sums import empty_sum, one_more_term
from symbounds.notation.symbolic.divergences import KL_before, UpTo
from symbounds.tactics.primitives import congruence, independence, process_start, same_value, undrawn

DECOMPOSITION = "the divergence decomposition"
_A, _Y = predicate("A", points.sequences), points.sequence("Y")
_first: Any = Distribution("P", X)
_second: Any = Distribution("Q", X)
_K, _L = (kernel_of(name, x, t, X) for name in "KL")
_K_NOW, _L_NOW = (kernel.given(t, Past(X, t - 1)) for kernel in (_K, _L))
_K_MAP, _L_MAP = (Lambda((t, X), kernel) for kernel in (_K, _L))


def _steps_by(law: Any, kernel: Any) -> Any:
    """That the coordinate at time t is drawn from the kernel, which sees the past."""
    return ForAll(_A, Eq(Pr(_A(Past(X, t)), law), Pr(_A(redrawn(Past(X, t - 1), t, x)), law * kernel)))


def _start_alike(first: Any, second: Any) -> Any:
    return ForAll(_A, Eq(Pr(_A(Past(X, 0)), first), Pr(_A(Past(X, 0)), second)))


@theorem(DECOMPOSITION)
def _splits(time: Integer = t, path: Real = X, value: Real = x) -> Proof:
    before, after = Past(X, t - 1), redrawn(Past(X, t - 1), t, x)
    given(t >= 1)
    claim = shows(Eq(Pair(Past(after, t - 1), after[t]), Pair(before, x)))
    return step(claim, by=algebra(Eq(Past(after, t - 1), before), congruence(claim.lhs, claim.rhs)))


@theorem("telescoping")
def _accumulated(u: Terms, v: Terms, indices: Range = (i, 1, n)) -> Proof:
    before = u.subs(i, i - 1)
    grows = given(ForAll(i, Implies(And(within(1, i, n), Defined(before)), Eq(u, before + v))))
    given(Eq(u.subs(i, 0), 0), n >= 0)
    claim = shows(Eq(u.subs(i, n), Sum(v, indices)))
    longer = algebra(
        at_value(grows, k + 1), congruence(before.subs(i, k + 1), u.subs(i, k)), one_more_term(v, (i, 1, k))
    )
    so_far = induction(k, 0, base=algebra(empty_sum(v, (i, 1, 0))), step=longer)
    each = step(Eq(u.subs(i, k), Sum(v, (i, 1, k))), given=[k >= 0, k <= n], by=so_far)
    return step(claim, by=choose(each, {k: n}))


@theorem(DECOMPOSITION)
def _by_steps(
    first: Law = _first, second: Law = _second, step_law: Map = _K_MAP, other_step_law: Map = _L_MAP, count: Integer = n
) -> Proof:
    """For any two laws of sequences that start alike and are drawn step by step, as processes and products are."""
    gain = E(KL(_K_NOW, _L_NOW), _first)
    start = given(_start_alike(_first, _second))
    steps = given(ForAll(t, Implies(within(1, t, n), And(_steps_by(_first, _K_NOW), _steps_by(_second, _L_NOW)))))
    given(ForEach(Defined(gain), (t, 1, n)), n >= 0)
    so_far, starts = KL(UpTo(_first, t), UpTo(_second, t)), [UpTo(law, 0) for law in (_first, _second)]
    claim, before = shows(Eq(at(so_far, n), Sum(gain, (t, 1, n)))), at(so_far, t - 1)
    moved = [tower(Pr(_A(X), law)) for law in starts]
    equal = have(alike(starts[1], starts[0], _A), algebra(at_event(start, _A, X, _A(X)), moved))
    none = step(
        Eq(at(so_far, 0), 0), by=algebra(equal, kl_self(starts[0]), same_divergence(*starts, starts[0], starts[0]))
    )
    join, split = Lambda((_Y, x), redrawn(_Y, t, x)), Lambda(_Y, Pair(Past(_Y, t - 1), _Y[t]))
    inverse = have(ForAll((X, x), Eq(split(join(Past(X, t - 1), x)), Pair(Past(X, t - 1), x))), _splits(t, X, x))
    more = extended(UpTo(_first, t - 1).of(_Y), first * _K_NOW, second * _L_NOW, Lambda(X, Past(X, t)), join, split)
    grows = ForAll(t, Implies(And(within(1, t, n), Defined(before)), Eq(so_far, before + gain)))
    each = step(grows, by=algebra(at_value(steps, t), Defined(gain), inverse, more))
    return step(claim, by=outright(none, each, _accumulated(so_far, gain, (t, 1, n))))


TWO_PROCESSES = "it needs two processes on one space, made by Process with the same start"
_origin = points.point("o")
_PROCESS, _OTHER_PROCESS = (Process(X, kernel, t, start=_origin, name=name) for kernel, name in ((_K, "P"), (_L, "Q")))


def _same_event(first: Any, second: Any, *by: Any) -> Any:
    """The reasons why an event is the same at two sequences whose coordinates agree."""
    agree = have(ForAll(j, same(first[j], second[j])), algebra(by))
    return [have(Eq(first, second), outright(agree, congruence(first, second))), congruence(_A(first), _A(second))]


def _redraws(law: Any) -> Any:
    """The reason why it is the same to draw the last coordinate again before or after the history is cut."""
    early, late = Past(redrawn(X, t, x), t), redrawn(Past(X, t - 1), t, x)
    return termwise(Indicator(_A(late)), Indicator(_A(early)), law, _same_event(early, late))


@theorem("the definition of a process")
def _process_steps(law: Law = _PROCESS, time: Integer = t) -> Proof:
    given(Defined(law), t >= 1)
    claim, event = shows(_steps_by(law, _K_NOW)), Indicator(_A(Past(X, t)))
    return step(claim, by=algebra(tower_rule(event, law, t), _redraws(law * _K_NOW)))


@theorem("the definition of a process")
def _process_starts(law: Law = _PROCESS) -> Proof:
    given(Defined(law))
    own, constant = _A(Past(X, 0)), _A(Sequence(j, _origin))
    claim = shows(ForAll(_A, Eq(Pr(own, law), Indicator(constant))))
    equal = _same_event(Past(X, 0), Sequence(j, _origin), Eq(X[0], _origin))
    return step(claim, by=algebra(process_start(law), termwise(Indicator(own), Indicator(constant), law, equal)))


def _total(first: Any, second: Any) -> Any:
    each = E(KL_before(first, second), first)
    given(Defined(first), Defined(second), n >= 0, ForEach(Defined(each), (t, 1, n)))
    return Sum(each, (t, 1, n))


@theorem(DECOMPOSITION, misuse=TWO_PROCESSES)
def divergence_decomposition(first: Law = _PROCESS, second: Law = _OTHER_PROCESS, time: Integer = n) -> Proof:
    """The divergence of two processes up to a time is the sum of the mean divergences of their steps."""
    total = _total(first, second)
    claim = shows(Eq(KL(UpTo(first, n), UpTo(second, n)), total))
    starts = [
        step(ForAll(_A, Eq(Pr(_A(Past(X, 0)), law), Indicator(_A(Sequence(j, _origin))))), by=_process_starts(law))
        for law in (first, second)
    ]
    equal = step(_start_alike(first, second), by=algebra([at_event(each, _A, X, _A(X)) for each in starts]))
    both = And(_steps_by(first, _K_NOW), _steps_by(second, _L_NOW))
    steps = step(
        ForAll(t, Implies(within(1, t, n), both)), by=algebra(_process_steps(first, t), _process_steps(second, t))
    )
    return step(claim, by=algebra(equal, steps, _by_steps(first, second, _K_MAP, _L_MAP, n)))


_value = declare("f", points.sequences, to=outputs)
_IMAGE, _OTHER_IMAGE = (Law(y, _value(X), law) for law in (_PROCESS, _OTHER_PROCESS))


@theorem(DECOMPOSITION, misuse="it needs the laws of one value under two processes, made with Law")
def path_data_processing(first: Law = _IMAGE, second: Law = _OTHER_IMAGE, time: Integer = n) -> Proof:
    """What is known at a time tells two processes apart no better than their steps so far."""
    known = given(KnownAt(_value(X), _PROCESS, n))
    total, laws = _total(_PROCESS, _OTHER_PROCESS), (_PROCESS, _OTHER_PROCESS)
    claim, whole, cut = shows(KL(first, second) <= total), B(_value(X)), B(_value(Past(X, n)))
    images = []
    for image, law in zip((first, second), laws, strict=True):
        chances = Pr(B(y), image), Pr(whole, UpTo(law, n))
        uncut = termwise(Indicator(whole), Indicator(cut), law, at_value(known, X), congruence(whole, cut))
        images += [step(ForAll(B, Eq(*chances)), by=algebra([tower(each) for each in chances], uncut))]
    closer = processed(_value, *(UpTo(law, n) for law in laws), first, second)
    return step(claim, by=algebra(images, divergence_decomposition(*laws, n), closer))


@theorem(DECOMPOSITION, misuse=TWO_PROCESSES)
def path_information(value: Variable, first: Law = _PROCESS, second: Law = _OTHER_PROCESS, time: Integer = n) -> Proof:
    """Two means of a variable in [0, 1] that is known at a time are no further apart than the steps so far."""
    known, unit = given(KnownAt(value, first, n)), within(0, value, 1)
    given(AlmostSurely(unit, first), AlmostSurely(unit, second))
    total, p, q = _total(first, second), E(value, first), E(value, second)
    claim, clipped = shows(kl(p, q) <= total), If(unit, value, 0)
    cut, laws = clipped.subs(X, Past(X, n)), [UpTo(law, n) for law in (first, second)]
    means = []
    for law, image in zip((first, second), laws, strict=True):
        moved = [
            sandwich(0, clipped, 1, image),
            tower(E(clipped, image)),
            termwise(value, cut, law, at_value(known, X)),
        ]
        means += [step(Eq(E(value, law), E(clipped, image)), by=algebra(moved))]
    closer = [divergence_decomposition(first, second, n), binary_data_processing(clipped, *laws)]
    return step(claim, by=algebra(means, closer))


_other_factor = kernel_of("nu", x, i)
_PRODUCT, _OTHER_PRODUCT = (Independent(X, law, n, index=i) for law in (factor, _other_factor))


@theorem("independence")
def _product_steps(law: Law = _PRODUCT, time: Integer = t) -> Proof:
    given(Defined(law), t >= 1, t <= n)
    fresh = factor.given(t)
    claim = shows(_steps_by(law, fresh))
    return step(claim, by=algebra(independence(Pr(_A(Past(X, t)), law), t), Defined(fresh), _redraws(law * fresh)))


@theorem("independence")
def _all_drawn(law: Law = _PRODUCT) -> Proof:
    given(Defined(law))
    claim, twin = shows(alike(UpTo(law, n), law, _A)), law.of(_Y)
    equal = termwise(
        Indicator(_A(Past(X, n))), Indicator(_A(X)), law, Eq(X[0], _Y[0]), same_value(_A(Past(X, n)), _A(X))
    )
    sure = have(AlmostSurely(Eq(Pr(_A(Past(X, n)), law), Pr(_A(X), law)), twin), equal)
    return step(claim, by=algebra(undrawn(law, law), regardless(sure), tower(Pr(_A(X), UpTo(law, n)))))


@theorem(
    "the tensorization of the divergence",
    tags=["equation", "integrable", "relates divergences"],
    misuse="it needs two laws of as many coordinates, made by Independent",
)
def kl_tensorization(first: Law = _PRODUCT, second: Law = _OTHER_PRODUCT) -> Proof:
    """The divergences of independent coordinates add up."""
    each, laws = KL(factor, _other_factor), (first, second)
    given(n >= 0, ForEach(Defined(each), coordinates))
    claim, start = shows(Eq(KL(first, second), Sum(each, coordinates))), Indicator(_A(Past(X, 0)))
    exist = step(And(Defined(first), Defined(second)))
    equal = termwise(start, start.subs(X, _Y), first, _same_event(Past(X, 0), Past(_Y, 0), Eq(X[0], _Y[0])))
    averaged = termwise(start.subs(X, _Y), E(start, first), second.of(_Y), equal)
    starts = step(_start_alike(first, second), by=algebra(exist, undrawn(first, second), averaged))
    kernels = [law.given(t) for law in (factor, _other_factor)]
    both = And(*(_steps_by(law, kernel) for law, kernel in zip(laws, kernels, strict=True)))
    steps = step(ForAll(t, Implies(within(1, t, n), both)), by=algebra(exist, [_product_steps(law, t) for law in laws]))
    gain = E(KL(*kernels), first)
    gains = step(
        ForEach(Eq(gain, KL(*kernels)), (t, 1, n)), by=algebra(exist, termwise(KL(*kernels), KL(*kernels), first))
    )
    total = [
        termwise(gain, KL(*kernels), (t, 1, n)),
        _by_steps(first, second, *(Lambda((t, X), kernel) for kernel in kernels), n),
    ]
    whole = [step(alike(law, UpTo(law, n), _A), by=[exist, _all_drawn(law)]) for law in laws]
    uncut = same_divergence(*laws, *(UpTo(law, n) for law in laws))
    return step(claim, by=algebra(exist, starts, steps, gains, total, whole, uncut))
