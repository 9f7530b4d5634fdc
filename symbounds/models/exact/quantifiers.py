"""`forall`: true when every case has been covered, false when one case fails, and otherwise undecided."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from symbounds.models import patterns, reals
from symbounds.models.events import AllEvents, all_events
from symbounds.models.exact.evaluator import Bindings, ExactEvaluator, Truth, every, negated
from symbounds.models.exact.gaussian import is_built_on
from symbounds.models.exact.moments import moment_is_bounded
from symbounds.models.exact.residual import decide_over_reals
from symbounds.models.formulas import VECTOR
from symbounds.models.reals import ONE, ZERO, Number, OutOfReach, Ray, Undefined, ball, sign, total
from symbounds.models.values import FiniteLaw, Frame, FromZero, Listed, Table, Unfinished, Value, origin, whole
from symbounds.notation.confidence import Confidence, split_confidence
from symbounds.terms import INT, PROP, REAL, Sort, Term, defined, definedness, forall, fresh, is_function, opened, var

MOST_CASES, MOST_PATHS, FARTHEST_MARK, FAR_STEPS = 100_000, 81, 200, (12, 120)
MOST_POINTS = 5
TRIAL_NUMBERS = (ZERO, *(fmpq(s * 2**k, 16) for k in (4, 3, 5, 2, 6, 0, 8, 11) for s in (1, -1)))
TILTS = tuple(s * 2.0**k for k in range(-2, 9) for s in (1, -1))


def for_all(evaluator: ExactEvaluator, node: Term, scope: Bindings) -> Truth:
    variable, body = opened(node)
    if variable not in body.free:
        return evaluator.truth(body, scope)
    if body.op == "defined" and body.args[0].op == "index":  # Its value at far coordinates may be out of reach.
        return evaluator.truth(forall(variable, definedness(body.args[0])), scope)
    if confidence := evaluator.note(node, denied_confidence):
        return negated(_is_likely(evaluator, confidence, scope))
    bound = evaluator.note(node, patterns.moment_bound)
    if (
        bound
        and not any(evaluator.note(law, is_built_on) for _, law in bound.draws)
        and evaluator.truth(evaluator.note(bound.scale, defined), scope)
        and sign(scale := evaluator.value(bound.scale, scope)) >= 0
    ):
        proxy = evaluator.value(bound.half_proxy, scope) * fmpq(2)
        drawn = evaluator.outcomes(bound.draws, bound.deviation, scope)
        outcomes = [(evaluator.value(bound.deviation, inner), weight) for inner, weight in drawn]
        return all(moment_is_bounded([(x * fmpq(s), p) for x, p in outcomes], proxy, scale) for s in bound.signs)
    if events := evaluator.note(node, all_events):
        with suppress(Undefined, OutOfReach):
            return _for_all_events(evaluator, events, scope)
    values, complete = cases(evaluator, variable, body, scope)
    is_nested = variable.sort == REAL and body.op == "forall" and opened(body)[0].sort == REAL
    if not complete and (is_nested or variable.sort == VECTOR):
        with suppress(OutOfReach):  # One call to arithmetic, in place of one for each trial value.
            return decide_over_reals(evaluator, node, scope)
    result = every(evaluator.truth(body, {**scope, variable: value}) for value in values)
    if complete or result is False:
        return result
    if variable.sort == REAL:
        return decide_over_reals(evaluator, node, scope)
    raise OutOfReach(f"no case of {variable.value} that was tried fails, but there are infinitely many")


def _for_all_events(evaluator: ExactEvaluator, events: AllEvents, scope: Bindings) -> Truth:
    """Only the points that the laws draw matter."""
    laws, sort = [evaluator.value(law, scope) for law in events.laws], events.function.sort.parts[0]
    if not (is_finite(sort) or sort == REAL) or not all(isinstance(law, FiniteLaw) for law in laws):
        raise OutOfReach("the laws have no finite list of points")
    drawn = [point for law in laws for point, _ in law]
    if any(isinstance(point, reals.RealBall) for point in drawn) or len(points := dict.fromkeys(drawn)) > MOST_POINTS:
        raise OutOfReach("there are too many events")
    names = [fresh(var(f"a{place}", sort), events.body) for place in range(len(points))]
    inner = {**scope, **dict(zip(names, points, strict=True))}
    choices = itertools.product((1, 0, -1), repeat=len(names))
    return every(evaluator.truth(events.at(names, signs), inner) for signs in choices)


def denied_confidence(node: Term) -> Confidence | None:
    """The "with probability" statement that this `forall` is the negation of, if any."""
    return split_confidence(~node) if is_function(opened(node)[0].sort) else None


def chances(evaluator: ExactEvaluator, confidence: Confidence, scope: Bindings) -> tuple[Number, Number]:
    """The probability that the event certainly fails, and that it may."""
    weights: dict[Truth, list[Number]] = {True: [], False: [], None: []}
    for inner, weight in evaluator.outcomes(confidence.draws, confidence.event, scope):
        weights[evaluator.truth(confidence.event, inner)].append(weight)
    return total(weights[False]), total(weights[False] + weights[None])


def _is_likely(evaluator: ExactEvaluator, confidence: Confidence, scope: Bindings) -> Truth:
    try:
        allowed = ONE - evaluator.value(confidence.level, scope)
        least, most = chances(evaluator, confidence, scope)
    except Undefined:
        return False
    return False if sign(least - allowed) > 0 else True if sign(most - allowed) <= 0 else None


def cases(evaluator: ExactEvaluator, variable: Term, body: Term, scope: Bindings) -> tuple[Iterator[Value], bool]:
    """Values to try for a variable, and whether they stand for all the others. The model's own value comes first."""
    frame, sort = evaluator.frame, variable.sort
    own = [evaluator.values[variable]] if variable in evaluator.values else []
    if is_finite(sort) and frame.count(sort) <= evaluator.work:
        return iter([False, True]) if sort == PROP else frame.representatives(sort), True
    if sort.kind == "sequence" and is_finite(sort.parts[0]):
        readers = evaluator.note(body, patterns.readers, variable)
        if readers and readers == evaluator.tables_by_type(readers, scope):
            evaluator.spend(frame.count(sort, by_type=True))
            return frame.representatives(sort, by_type=True), True
    if sort.kind == "sequence" and frame.count(sort) <= MOST_PATHS and is_classified(evaluator, variable, body, scope):
        starts = list(frame.representatives(sort.parts[0]))
        paths = (FromZero(one.items, start) for one in frame.representatives(sort) for start in starts)
        read = (scope.get(f, evaluator.values.get(f)) for f in evaluator.note(body, patterns.classifiers, variable))
        are_constant = all(entry is table.entries[0] for table in read for entry in table.entries)
        return itertools.islice(paths, 1 if are_constant else None), True
    if sort.kind == "sequence" and is_finite(sort.parts[0]) and frame.count(sort) <= MOST_CASES:
        return itertools.chain(own, (Unfinished(one.items, None) for one in frame.representatives(sort))), True
    if sort == INT:
        return iter(_integers(evaluator, variable, body, scope)), True
    if sort == REAL and evaluator.note(body, patterns.readers, variable):
        return iter(frame.levels), True
    trials: Iterator[Value]
    if sort == REAL:
        near = [limit + fmpq(step) for limit in _limits(evaluator, variable, body, scope) for step in (0, 1, -1)]
        trials = iter([*near, *TRIAL_NUMBERS, *((a + b) * fmpq(1, 2) for a, b in itertools.combinations(near[::3], 2))])
    elif sort.kind == "distribution":
        trials = _posteriors(evaluator, variable, body, scope)
    elif is_function(sort):
        tables, complete = _tables(frame, sort)
        return itertools.chain(own, tables), complete
    else:
        trials = itertools.islice(frame.representatives(sort), 256 if frame.length <= 1000 else 0)
    return itertools.chain(own, trials), False


def is_classified(evaluator: ExactEvaluator, path: Term, body: Term, scope: Bindings) -> bool:
    """Whether only tables read a sequence, so that only the classes of its coordinates matter."""
    readers = evaluator.note(body, patterns.classifiers, path)
    return readers is not None and all(isinstance(scope.get(f, evaluator.values.get(f)), Table) for f in readers)


def is_finite(sort: Sort) -> bool:
    return sort.kind in ("space", "statement") or (sort.kind == "pair" and all(map(is_finite, sort.parts)))


def _limits(evaluator: ExactEvaluator, variable: Term, body: Term, scope: Bindings) -> Iterator[Number]:
    for limit in itertools.chain(*patterns.limits(patterns.guards(body)[0], variable)):
        with suppress(Undefined, OutOfReach):
            yield evaluator.value(limit.value, scope)


def _integers(evaluator: ExactEvaluator, variable: Term, body: Term, scope: Bindings) -> Iterator[Number]:
    """Those that the limits at the front of the body leave, and perhaps a few more."""
    ends: tuple[list[int], list[int]] = [], []
    for found, side in zip(ends, patterns.limits(patterns.guards(body)[0], variable), strict=True):
        for limit in side:
            try:
                found.append(whole(reals.floor(evaluator.value(limit.value, scope))))
            except Undefined:
                return iter([])
            except OutOfReach:
                pass
    return integers_between(evaluator, max(ends[0], default=None), min(ends[1], default=None), body, scope)


def integers_between(
    evaluator: ExactEvaluator, low: int | None, high: int | None, body: Term, scope: Bindings
) -> Iterator[Number]:
    """A missing end gives a `Ray`, which starts where the body's tables and sequences have stopped changing."""
    first, last = low or 0, high or 0
    if low is None or high is None:
        frame, values = evaluator.frame, [scope.get(name, evaluator.values.get(name)) for name in body.free]
        marks = [*(end for end in (low, high) if end is not None), frame.first_index, frame.indices, frame.length]
        marks += [len(value.items) for value in values if isinstance(value, Listed)]
        numbers = [*frame.levels, *(value for value in values if isinstance(value, fmpq))]
        marks += [int(number.floor()) for number in numbers if abs(number) <= FARTHEST_MARK]
        spare = 2 + evaluator.note(body, patterns.largest_shift)
        first, last = min(marks) - spare if low is None else low, max(marks) + spare if high is None else high
    evaluator.spend(max(last - first + 1, 0))
    rays = [Ray(fmpq(end + way), way) for end, way, limit in ((last, 1, high), (first, -1, low)) if limit is None]
    # A few far integers may show a failure where a ray leaves the matter open.
    far = [ray.end + ray.way * step for ray in rays for step in FAR_STEPS] if body.sort == PROP else []
    return itertools.chain(map(fmpq, range(first, last + 1)), rays, far)


def _tables(frame: Frame, sort: Sort) -> tuple[Iterator[Table], bool]:
    cells = math.prod(frame.shape(sort, by_type=False))
    if cells > MOST_CASES:
        return iter([]), False
    results = (
        [False, True] if sort.parts[-1] == PROP else list(itertools.islice(frame.representatives(sort.parts[-1]), 257))
    )
    complete = sort.kind == "function" and all(map(is_finite, sort.parts)) and len(results) ** min(cells, 64) <= 256
    return map(Table, itertools.islice(itertools.product(results, repeat=cells), 256)), complete


def _posteriors(evaluator: ExactEvaluator, variable: Term, body: Term, scope: Bindings) -> Iterator[FiniteLaw]:
    """Point masses, the laws that the statement and the model mention, and Gibbs tilts of the former."""
    frame, element = evaluator.frame, variable.sort.parts[0]
    points = (
        list(itertools.islice(frame.representatives(element), 256))
        if frame.length <= 1000 or is_finite(element)
        else [origin(element)]
    )
    yield from (FiniteLaw([point], [ONE]) for point in points)
    priors = [FiniteLaw(points, [fmpq(1, len(points))] * len(points))]
    for term in evaluator.note(body, patterns.rival_laws, variable):
        with suppress(Undefined, OutOfReach):
            priors.append(evaluator.value(term, scope))
    yield from priors
    for name, table in evaluator.values.items():
        if is_function(name.sort) and name.sort.parts[-1] == variable.sort:
            yield from filter(None, table.entries[:64])
    for prior, tilt in itertools.product(priors[1:] or priors, evaluator.note(body, patterns.tilts, variable)):
        with suppress(Undefined, OutOfReach):
            support = list(prior)
            scores = [ball(evaluator.value(tilt.args[1], {**scope, tilt.args[0]: point})) for point, _ in support]
            for strength in TILTS:
                shares = [
                    ball(weight) * (score * strength).exp() for (_, weight), score in zip(support, scores, strict=True)
                ]
                rounded = [(share / sum(shares) * 1000 + 0.5).mid().floor().unique_fmpz() or 0 for share in shares]
                if sum(rounded):
                    yield FiniteLaw([point for point, _ in support], [fmpq(part, sum(rounded)) for part in rounded])
