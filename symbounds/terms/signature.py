"""The operators of the term language, and the sort that each one yields.

Numbers: `num` (an exact Fraction in `value`), `pi`, `var` (its name in `value`); `add`, `mul`, `min`, `max`
(one or more arguments); `neg`, `div`, `abs`, `floor`, `ceil`, and each row of the table in `functions`;
`ipow` (a literal integer exponent in `value`), `zpow` (an exponent of integer sort) and `pow` (a real power).
The first two need only x ≠ 0 or k ≥ 0, and 0⁰ is 1. A real power needs x > 0, or x = 0 < y, so substitution never
turns it into one of them.

Statements: `true`, `false`, `le`, `lt`, `eq`, `ne`, `and`, `or`, `not`, `implies`, `iff`, `defined`,
`forall(lam)`, `almost(lam, domain)` and `continuous(P, Q)`, which is P ≪ Q. A statement is always true or
false: a relation is false where a side is undefined.

Any sort: `ite(condition, a, b)`, `app(f, *arguments)`, `undefined`. `lam(*variables, body)` is the only binder.

Domains are probability measures and `range(lo, hi)` or `range(lo)`, which count integers. `integral(lam, domain)`
is an expectation or a sum. It is defined where the domain is, and the integrand is defined almost everywhere and
is absolutely integrable. `almost` is false if its domain is undefined. `maximum(lam, range)` needs a finite range
that is not empty, and every term defined; over `range(lo)` it is the supremum, and needs the terms bounded above.

Measures: `two_point(p, a, b)` is a with probability p, else b; `gaussian` is the standard normal; `product(lam, n)`
has independent coordinates 1 to n and leaves the others fixed at an unspecified point; `process(lam(t, X, law),
origin)` draws X_t for t = 1, 2, … from the law at `past(X, t − 1)`, has X_i = origin for i ≤ 0, and is defined where
each law is, almost surely; `weighted(lam, domain)` has that density, which must be almost surely non-negative and
integrate to 1; `mixture(lam, measure)` draws from the measure and then from the body. `density(P, Q, x)` is dP/dQ at
x: one jointly measurable, finite and non-negative version, defined where P ≪ Q.

Points: `sequence(lam)`, `index(sequence, i)`, `pair(a, b)`, `first`, `second`.
"""

from collections.abc import Callable

from symbounds.terms.functions import FUNCTIONS
from symbounds.terms.sorts import (
    INT,
    PROP,
    RANGE,
    REAL,
    Sort,
    fits,
    function,
    is_function,
    is_numeric,
    is_point,
    measure_on,
    pair_of,
    points_of,
    sequence_of,
    widen,
)

Sorts = tuple[Sort, ...]
Typing = Callable[[Sorts], Sort | None]


def _numeric(arity: int | None, result: Sort | None) -> Typing:
    """With no result given, the operator keeps integers integer."""

    def typing(sorts: Sorts) -> Sort | None:
        if not (len(sorts) == arity if arity is not None else sorts) or not all(map(is_numeric, sorts)):
            return None
        return result or (REAL if REAL in sorts else INT)

    return typing


def _exactly(*wanted: Sort, result: Sort) -> Typing:
    return lambda sorts: result if sorts == wanted else None


def _common(first: Sort, second: Sort) -> Sort | None:
    if not is_point(first) or widen(first) != widen(second):
        return None
    return first if first == second else REAL


def _bound_result(sorts: Sorts) -> Sort | None:
    """The body's sort, if these are a one-variable `lam` and a domain for its variable."""
    if len(sorts) == 2 and is_function(sorts[0]) and sorts[0].parts[:-1] == (points_of(sorts[1]),):
        return sorts[0].parts[-1]
    return None


def _integral(sorts: Sorts) -> Sort | None:
    return REAL if _bound_result(sorts) in (REAL, INT) else None


def _mixture(sorts: Sorts) -> Sort | None:
    body = _bound_result(sorts)
    return body if body and body.kind == sorts[1].kind == "distribution" else None


def _product(sorts: Sorts) -> Sort | None:
    body = _bound_result((sorts[0], RANGE)) if sorts[1:] == (INT,) else None
    return measure_on(sequence_of(body.parts[0])) if body and body.kind == "distribution" else None


def _process(sorts: Sorts) -> Sort | None:
    if len(sorts) != 2 or not is_function(sorts[0]) or len(sorts[0].parts) != 3:
        return None
    time, history, law = sorts[0].parts
    is_step = time == INT and law.kind == "distribution" and history == sequence_of(law.parts[0])
    return measure_on(history) if is_step and fits(sorts[1], history.parts[0]) else None


def _weighted(sorts: Sorts) -> Sort | None:
    return measure_on(sorts[0].parts[0]) if _integral(sorts) else None


def _sequence(sorts: Sorts) -> Sort | None:
    body = _bound_result((*sorts, RANGE))
    return sequence_of(body) if body and is_point(body) else None


def _two_point(sorts: Sorts) -> Sort | None:
    points = _common(*sorts[1:]) if len(sorts) == 3 and is_numeric(sorts[0]) else None
    return measure_on(widen(points)) if points else None


def _application(sorts: Sorts) -> Sort | None:
    if not sorts or not is_function(sorts[0]) or len(sorts) != len(sorts[0].parts):
        return None
    return sorts[0].parts[-1] if all(map(fits, sorts[1:], sorts[0].parts)) else None


def _abstraction(sorts: Sorts) -> Sort | None:
    return function(*sorts) if len(sorts) >= 2 and (is_point(sorts[-1]) or sorts[-1] == PROP) else None


def _same_measures(sorts: Sorts) -> bool:
    return sorts[0] == sorts[1] and sorts[0].kind == "distribution"


def _projection(position: int) -> Typing:
    return lambda s: s[0].parts[position] if len(s) == 1 and s[0].kind == "pair" else None


SIGNATURE: dict[str, Typing] = {
    "pi": _exactly(result=REAL),
    **dict.fromkeys(("add", "mul", "min", "max"), _numeric(None, None)),
    **dict.fromkeys(("neg", "abs"), _numeric(1, None)),
    **dict.fromkeys(("floor", "ceil"), _numeric(1, INT)),
    **{name: _numeric(row.arity, REAL) for name, row in FUNCTIONS.items()},
    "ipow": _numeric(1, REAL),
    **dict.fromkeys(("div", "pow"), _numeric(2, REAL)),
    "zpow": lambda s: REAL if len(s) == 2 and is_numeric(s[0]) and s[1] == INT else None,
    **dict.fromkeys(("le", "lt"), _numeric(2, PROP)),
    **dict.fromkeys(("eq", "ne"), lambda s: PROP if len(s) == 2 and _common(*s) else None),
    **dict.fromkeys(("true", "false"), _exactly(result=PROP)),
    **dict.fromkeys(("and", "or"), lambda s: PROP if s and all(part == PROP for part in s) else None),
    **dict.fromkeys(("implies", "iff"), _exactly(PROP, PROP, result=PROP)),
    "not": _exactly(PROP, result=PROP),
    "defined": lambda s: PROP if len(s) == 1 and (is_point(s[0]) or s[0] == RANGE) else None,
    "forall": lambda s: PROP if len(s) == 1 and is_function(s[0]) and s[0].parts[1:] == (PROP,) else None,
    "almost": lambda s: PROP if _bound_result(s) == PROP else None,
    "continuous": lambda s: PROP if len(s) == 2 and _same_measures(s) else None,
    "ite": lambda s: _common(*s[1:]) if len(s) == 3 and s[0] == PROP else None,
    "app": _application,
    "lam": _abstraction,
    "range": lambda s: RANGE if s in ((INT,), (INT, INT)) else None,
    "integral": _integral,
    "maximum": lambda s: _integral(s) if s[1:] == (RANGE,) else None,
    "two_point": _two_point,
    "gaussian": _exactly(result=measure_on(REAL)),
    "product": _product,
    "mixture": _mixture,
    "process": _process,
    "weighted": _weighted,
    "density": lambda s: REAL if len(s) == 3 and _same_measures(s) and fits(s[2], s[0].parts[0]) else None,
    "sequence": _sequence,
    "index": lambda s: s[0].parts[0] if s[1:] == (INT,) and s[0].kind == "sequence" else None,
    "pair": lambda s: pair_of(*s) if len(s) == 2 and all(map(is_point, s)) else None,
    "first": _projection(0),
    "second": _projection(1),
}

BINDING = frozenset(
    {"forall", "almost", "integral", "maximum", "product", "mixture", "process", "weighted", "sequence"}
)
