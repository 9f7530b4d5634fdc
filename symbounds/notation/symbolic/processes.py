"""Processes, what is known at a time, and the mean given the past."""

from collections.abc import Callable
from typing import Any, NamedTuple

from symbounds import terms
from symbounds.errors import InputError, SortError
from symbounds.notation.printing import text
from symbounds.notation.symbolic import processes_terms as notions
from symbounds.notation.symbolic.boundary import Reader
from symbounds.notation.symbolic.distributions import Measure, draws_of
from symbounds.notation.symbolic.from_sympy import whole
from symbounds.notation.symbolic.nodes import combine
from symbounds.notation.symbolic.spaces import checked_name
from symbounds.notation.symbolic.vectors import coordinatewise
from symbounds.terms import INT, REAL, Definition, Term, forall, var


def Process(variable: Any, law: Measure, time: Any, start: Any = None, name: str | None = None) -> Measure:
    """X₁, X₂, … without end. X_t is drawn from `law`, which may depend on `time` and on the coordinates before it.

    X₀ is `start`: by default 0 for numbers, and otherwise an arbitrary point.
    """
    reader = Reader()
    path, step, now = reader.variable(variable), reader.read(law), whole(reader.variable(time), "the time")
    if step.sort.kind != "distribution" or path.sort != terms.sequence_of(step.sort.parts[0]):
        raise SortError(f"a process needs a sequence and a law of its coordinates, not {variable} and {law}")
    for part in notions.looks_ahead(step, path, now - 1, (now >= 1,)):
        if part.sort.kind != "distribution":
            raise InputError(f"the law of {text(path[now])} may see only the past, and {text(part)} looks ahead")
    points = step.sort.parts[0]
    origin = terms.ZERO if points == REAL else var(f"{path.value}_0", points)
    origin = origin if start is None else reader.read(start)
    if origin.sort == INT:  # Theorems read the space of the coordinates off the start.
        origin = origin / 1
    if not origin.free.isdisjoint({path, now}):
        raise InputError(f"the start of a process is fixed before it is drawn, unlike {text(origin)}")
    conditions = tuple(c for c in getattr(law, "conditions", ()) if c not in (path, now))
    named = Definition(checked_name(name or f"P_{{{path.value}}}"), conditions, terms.process(now, path, step, origin))
    return Measure(((path, named(*conditions)),), reader.symbols, conditions)


class _Clock(NamedTuple):
    reader: Reader
    process: Term
    time: Term
    path: Term


def _clock(law: Any, time: Any = None) -> _Clock:
    reader = Reader()
    (path, process), *others = draws_of(law, reader)
    if others or process.op != "process":
        raise SortError(f"a process is needed here, as made by Process, and {law} is not one")
    now = notions.time_of(process) if time is None else whole(reader.read(time), "the time")
    return _Clock(reader, process, now, path)


def Past(sequence: Any, time: Any) -> Any:
    """X₁, …, X_t, as an argument for a function or a kernel."""
    return combine(lambda path, now: terms.past(path, whole(now, "the time")), sequence, time)


def _arbitrary(name: str, law: Any, lag: int, to: Any, others: tuple[Any, ...]) -> Callable[..., Any]:
    clock, result = _clock(law), REAL if to is None else to.sort
    function = var(checked_name(name), terms.function(INT, *(s.sort for s in others), clock.path.sort, result))

    def value(time: Any, *points: Any) -> Any:
        reader, _, now, path = _clock(law, time)
        if len(points) != len(others):
            raise InputError(f"{name} takes a time and {len(others)} other arguments, not {len(points)}")
        arguments = [reader.read(space.as_argument(point)) for space, point in zip(others, points, strict=True)]
        written = reader.write(function(now, *arguments, terms.past(path, now - lag if lag else now)))
        return written if to is None else to.as_point(written)

    return value


def adapted(name: str, law: Measure, *spaces: Any, to: Any = None) -> Callable[..., Any]:
    """An arbitrary quantity Y(t) that depends on X₁, …, X_t. With `spaces`, it is a family Y(t, w)."""
    return _arbitrary(name, law, 0, to, spaces)


def predictable(name: str, law: Measure, *spaces: Any, to: Any = None) -> Callable[..., Any]:
    """An arbitrary quantity Y(t) that depends on X₁, …, X_{t−1}. With `spaces`, it is a family Y(t, w)."""
    return _arbitrary(name, law, 1, to, spaces)


@coordinatewise(0)
def E_before(value: Any, law: Measure, time: Any = None) -> Any:
    """E_{t−1}: the mean, given the past, of what is known at time t. By default t is the process's own."""
    reader, _, now, path = _clock(law, time)
    node = reader.read(value)
    if now.op == "num" and now.value < 1:
        raise InputError(f"the first draw is at time 1, so there is no mean before time {text(now)}")
    for part in notions.looks_ahead(node, path, now, (now >= 1, *reader.assumptions(now))):
        raise InputError(
            f"E_before at time {text(now)} averages over {text(path[now])} alone, and {text(part)} may look further"
        )
    return over_next_draw(value, law, time)


def Var_before(value: Any, law: Measure, time: Any = None) -> Any:
    """The variance, given the past, of what is known at time t."""
    return E_before((value - E_before(value, law, time)) ** 2, law, time)


def LogRatio(first: Measure, second: Measure, time: Any = None) -> Any:
    """log dK_t/dL_t at X_t, where the two processes draw X_t from K_t and L_t given the past: the privacy loss."""
    reader, process, now, path = _clock(first, time)
    laws = (notions.step_law(each, now, path) for each in (process, _clock(second).process))
    reader.read(second)
    return reader.write(terms.log(terms.density(*laws, path[now])))


def over_next_draw(value: Any, law: Measure, time: Any = None) -> Any:
    """The mean over X_t alone. It is the mean given the past only for a value that is adapted."""
    reader, process, now, path = _clock(law, time)
    return reader.write(notions.conditional_mean(process, now, path, reader.read(value)))


def next_draw_of(value: Any, law: Measure, time: Any = None) -> tuple[Any, Measure]:
    """The value as a function of the next draw, and the law of that draw given the past."""
    reader, process, now, path = _clock(law, time)
    x, step, redrawn = notions.next_draw(process, now, path, reader.read(value))
    return reader.write(redrawn), Measure(((x, step),), reader.symbols)


def KnownAt(value: Any, law: Measure, time: Any) -> Any:
    """The number or event depends only on the coordinates up to this time."""
    reader, _, now, path = _clock(law, time)
    return reader.write(notions.seen_by(path, now, reader.read(value)))


def _known(kind: str, value: Any, law: Measure, first: int, lag: int) -> Any:
    reader, _, now, path = clock = _clock(law)
    subject = terms.lam(now, path, reader.read(value))
    return _named(clock, kind, subject, lambda own: notions.known_throughout(path, now, own(now, path), first, lag))


def Adapted(value: Any, law: Measure, first: int = 1) -> Any:
    """At each time t from `first` on, the number or event depends only on X₁, …, X_t."""
    return _known("adapted" if first == 1 else f"adapted from time {first}", value, law, first, 0)


def Predictable(value: Any, law: Measure) -> Any:
    """At each time t ≥ 1, the number or event depends only on X₁, …, X_{t−1}."""
    return _known("predictable", value, law, 1, 1)


def AtEachTime(statement: Any, law: Measure, first: int = 1) -> Any:
    """At each time t from `first` on, the statement holds almost surely."""
    reader, process, now, path = _clock(law)
    return reader.write(forall(now, (now >= first) >> terms.almost(path, process, reader.read(statement))))


def _named(clock: _Clock, kind: str, subject: Term, meaning: Callable[[Term], Term]) -> Any:
    """A statement about a function of the path, which prints as "… is a martingale under P"."""
    sort = terms.function(*subject.sort.parts, partial=subject.sort.parts[-1] != terms.PROP)
    function, law = (terms.fresh(var(name, s), clock.process) for name, s in (("M", sort), ("P", clock.process.sort)))
    templates = f"#1 is {kind} under #2", rf"#1 \text{{ is {kind} under }} #2"
    return clock.reader.write(Definition(kind, (function, law), meaning(function), *templates)(subject, clock.process))


def _martingale(kind: str, direction: int, value: Any, law: Measure) -> Any:
    reader, process, now, path = clock = _clock(law)

    def meaning(function: Term) -> Term:
        at = (process, now, path, function(now, path))
        known = notions.known_throughout(path, now, at[-1], 0)
        return terms.conj(known, notions.drifting(*at, direction), notions.integrable_throughout(*at))

    body = reader.read(value)
    if not terms.is_numeric(body.sort):
        raise SortError(f"a {kind} is a number at each time, and {text(body)} is a {body.sort}")
    return _named(clock, f"a {kind}", terms.lam(now, path, body), meaning)


def Supermartingale(value: Any, law: Measure) -> Any:
    """M₀, M₁, … are adapted and integrable, and E_{t−1} M_t ≤ M_{t−1}. The value is M_t at the process's own t."""
    return _martingale("supermartingale", -1, value, law)


def Martingale(value: Any, law: Measure) -> Any:
    """M₀, M₁, … are adapted and integrable, and E_{t−1} M_t = M_{t−1}."""
    return _martingale("martingale", 0, value, law)


def Submartingale(value: Any, law: Measure) -> Any:
    """M₀, M₁, … are adapted and integrable, and E_{t−1} M_t ≥ M_{t−1}."""
    return _martingale("submartingale", 1, value, law)


def StoppingTime(value: Any, law: Measure) -> Any:
    """τ ≥ 0, and whether τ ≤ t is known at time t. Where τ is undefined, it is ∞."""
    reader, process, now, path = clock = _clock(law)
    stop = whole(reader.read(value), "a stopping time")
    now = terms.fresh(now, stop)

    def meaning(function: Term) -> Term:
        own = function(path)
        known = notions.known_throughout(path, now, notions.has_stopped(own, now), 0)
        return known & terms.almost(path, process, terms.defined(own) >> (own >= 0))

    return _named(clock, "a stopping time", terms.lam(path, stop), meaning)


def random_time(name: str, law: Measure, finite: bool = False) -> Any:
    """An arbitrary integer that depends on the whole path. Unless `finite`, it may be ∞, which is to be undefined."""
    reader, _, _, path = _clock(law)
    return reader.write(var(checked_name(name), terms.function(path.sort, INT, partial=not finite))(path))


def FirstTime(event: Any, law: Measure) -> Any:
    """The first t ≥ 1 at which the event holds. If there is none it is ∞, which is to be undefined."""
    reader, _, now, path = _clock(law)
    condition = reader.read(event)
    if condition.sort != terms.PROP:
        raise SortError(f"FirstTime needs an event, and {text(condition)} is a {condition.sort}")
    return reader.write(notions.first_time(path.sort)(terms.lam(now, path, condition), path))


def Product(body: Any, limits: Any) -> Any:
    """The product over (i, low, high). A reversed range is empty, and gives 1."""
    reader = Reader()
    index, domain, factor = terms.unbind(reader.over_range("integral", body, limits))
    if len(domain.args) != 2:
        raise InputError("a product has finitely many factors")
    return reader.write(notions.product()(terms.lam(index, factor), *domain.args))


def variable_about(name: str, *variables: Any) -> Any:
    """An arbitrary measurable function of these variables, perhaps undefined in places."""
    reader = Reader()
    points = tuple(map(reader.variable, variables))
    return reader.write(terms.var(name, terms.function(*(p.sort for p in points), terms.REAL, partial=True))(*points))


def supremum(body: Any, limits: Any) -> Any:
    """The least upper bound over (i, first, oo)."""
    reader = Reader()
    return reader.write(terms.maximum(*terms.unbind(reader.over_range("integral", body, limits))))
