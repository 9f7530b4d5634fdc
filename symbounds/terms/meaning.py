"""What a reader takes a statement to say, as a statement for the kernel.

To the kernel a relation is false where a side is undefined, so Pr(x > √r) ≤ δ holds for every negative r. To a reader:

- An undefined term never helps. Where it leaves an event unsettled, the event counts against the statement.
- A divergence may be +∞. Then D ≥ 0 holds, and D ≤ 1 does not.
- A mean under a joint law exists only if it converges absolutely.
- An assumption before ⟹ is a hypothesis, outside any event: it says that its terms are defined.

>>> from symbounds.terms import sqrt, var
>>> x, y = var("x"), var("y")
>>> meaning(~(x <= sqrt(y))), reading(~(x <= sqrt(y))).conditions
(not(not(lt(sqrt(y), x))), (defined(sqrt(y)),))
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from symbounds.terms.build import (
    FALSE,
    TRUE,
    almost,
    conj,
    conjuncts,
    defined,
    event_of,
    expectation,
    forall,
    integral,
    ite,
    unbind,
)
from symbounds.terms.core import Term
from symbounds.terms.definedness import is_total
from symbounds.terms.infinity import Extended, every, is_finite, is_never_negative, is_scaled, some
from symbounds.terms.sorts import PROP, RANGE, is_function

Place = Callable[[Term], Term]
"""Takes a condition at some point inside a statement to the same condition outside all its binders."""
_OPPOSITE = {"le": "lt", "lt": "le", "eq": "ne", "ne": "eq"}


class Reading(NamedTuple):
    """`statement` follows from what was typed and the `conditions`, and gives it back where all is `finite`."""

    statement: Term
    conditions: tuple[Term, ...]
    finite: tuple[Term, ...]

    @property
    def is_weaker(self) -> bool:
        return bool(self.finite)


def reading(statement: Term, *, lenient: bool = False, moments: bool = True) -> Reading:
    """Where an infinity leaves a relation unsettled, as in D − D ≥ 0, it fails; or if `lenient`, it holds.

    Without `moments`, only KL and kl, and their means and sums, may be infinite.
    """
    return _Reader(lenient, Extended(moments, renyi=moments), joint=True).read(statement)


def meaning(statement: Term) -> Term:
    """True only where a reader would call the statement true. A proof must give this."""
    return reading(statement).statement


def finite_meaning(statement: Term, *, lenient: bool = False) -> Term:
    """`meaning` for finite models, where every mean converges. A counterexample must break the lenient one."""
    has_series = any(part.op == "range" and len(part.args) == 1 for part in statement.walk())
    return _Reader(lenient, Extended(moments=has_series), joint=False).read(statement).statement


def joint_absolute(node: Term) -> Term | None:
    """E|f|, if the node is the mean of f under a joint law and f may have either sign.

    An integral that is `flipped` was written apart from the one inside it, as in E[E[f | Z]].
    """
    draws, is_apart = list[tuple[Term, Term]](), False
    while node.op == "integral" and node.args[1].sort != RANGE and not (is_apart or (draws and node.alias)):
        is_apart, (variable, domain, node) = node.flipped, unbind(node)
        draws.append((variable, domain))
        if len(draws) > 1 and is_never_negative(integral(variable, domain, node)):
            return None  # The negative part of log dP/dQ has a mean of at most 1.
    varies = any(variable in node.free for variable, _ in draws[1:])
    return expectation(tuple(draws), abs(node)) if varies and not is_never_negative(node) else None


class _Reader:
    """`side` is 1 where a larger value, or a true statement, helps the claim; −1 where it harms; 0 if not known."""

    def __init__(self, lenient: bool, numbers: Extended, joint: bool) -> None:
        self.lenient, self.numbers, self.joint = lenient, numbers, joint
        self.convergence: dict[Term, None] = {}
        self.conditions: dict[Term, None] = {}
        self.finite: dict[Term, None] = {}

    def read(self, statement: Term) -> Reading:
        return Reading(self.claim(statement, _here), tuple(self.conditions), tuple(self.finite))

    def weaken(self, unless: Iterable[Term], place: Place) -> None:
        self.finite.update(_placed(unless, place))

    def require(self, condition: Term, place: Place) -> None:
        self.conditions.update(_placed([condition], place))

    def claim(self, node: Term, place: Place) -> Term:
        """A statement that is asserted outright, so that what it assumes is a hypothesis."""
        if node.op == "implies":
            assumption = _Reader(not self.lenient, self.numbers, self.joint).read(node.args[0])
            self.weaken(assumption.conditions, _assuming(node.args[0], place))
            if assumption.is_weaker:
                self.require(assumption.statement >> node.args[0], place)
            rest = self.claim(node.args[1], _assuming(assumption.statement, place))
            return _rebuilt(node, assumption.statement, rest)
        if node.op == "iff":
            both = (node.args[0] >> node.args[1]) & (node.args[1] >> node.args[0])
            return node if (read := self.claim(both, place)) is both else read
        if node.op in ("and", "forall"):
            return self._inside(node, self.claim, place)
        return self.statement(node, place, 1)

    def statement(self, node: Term, place: Place, side: int) -> Term:
        args = node.args
        match node.op:
            case "not":
                return _rebuilt(node, self.statement(args[0], place, -side))
            case "implies":
                first = self.statement(args[0], place, -side)
                return _rebuilt(node, first, self.statement(args[1], _assuming(args[0], place), side))
            case "iff":
                both = (args[0] >> args[1]) & (args[1] >> args[0])
                return node if (read := self.statement(both, place, side)) is both else read
            case "and" | "or" | "forall" | "almost":
                read = self._inside(node, partial(self.statement, side=side), place)
                return self._settled(read, place, side) if node.op == "almost" else read
        inner = _Reader(self.lenient, self.numbers, self.joint)
        direction = side if node.op in ("le", "lt") else 0
        read = _rebuilt(node, *(inner.value(arg, _here, direction * (2 * k - 1)) for k, arg in enumerate(args)))
        converges = conj(*inner.convergence)
        self.weaken(inner.finite, place)
        for condition in inner.conditions:
            self.require(condition, place)
        if side < 0 and node.op == "defined":
            self.weaken([converges], _assuming(node, place))
            return conj(read, converges)
        self.require(converges, place)
        read = self._relation(read, place, side) if node.op in _OPPOSITE else self._settled(read, place, side)
        return read if converges == TRUE else read & converges if side > 0 else read | ~converges

    def _settled(self, node: Term, place: Place, side: int) -> Term:
        """A statement about laws or points, which is false to the kernel where one of them is undefined."""
        if side > 0 or node.op == "defined":
            return node
        parts = conj(*(is_finite(arg) for arg in node.args if not is_function(arg.sort)))
        self.require(parts, place)
        return node if parts == TRUE else node | ~parts

    def _inside(self, node: Term, read: Callable[[Term, Place], Term], place: Place) -> Term:
        """Reads the parts of a conjunction or disjunction, each where it matters, or the body of a binder."""
        if node.op in ("and", "or"):
            parts = []
            for part in node.args:
                parts.append(read(part, place))
                place = _assuming(part if node.op == "and" else ~part, place)
            return _rebuilt(node, *parts)
        function, *domain = node.args
        variable, body = function.args
        inner = read(body, _under(variable, domain[0] if domain else None, place))
        return _rebuilt(node, _rebuilt(function, variable, inner), *(self.value(law, place, 0) for law in domain))

    def _relation(self, node: Term, place: Place, side: int) -> Term:
        if all(map(is_total, node.args)):
            return node
        if side > 0:
            read = self._holds(node)
            if read is not node:
                self.weaken((defined(source) for part in node.args for source in self.numbers.sources(part)), place)
            return read
        self.require(conj(*map(is_finite, node.args)), place)
        return ~self._holds(_opposite(node))

    def _holds(self, node: Term) -> Term:
        """A relation among numbers that may be infinite."""
        numbers, (left, right) = self.numbers, node.args
        sources = [numbers.sources(part) for part in node.args]
        if not any(sources):
            return node
        if not self.lenient or self._fails_at_infinity(node):
            return self._surely(node)
        stray = [some(*map(numbers.strays, found)) for found in sources]
        sensible = every(some(is_finite(left), stray[0]), some(is_finite(right), stray[1]))
        return some(node, every(some(*stray), sensible, ~self._surely(_opposite(node))))

    def _fails_at_infinity(self, node: Term) -> bool:
        """Whether the relation bounds above, by something finite, a term that grows with each infinity in it."""
        pairs = {"le": [node.args], "lt": [node.args], "eq": [node.args, node.args[::-1]], "ne": []}[node.op]
        return any(self.numbers.grows(small) and not self.numbers.sources(large) for small, large in pairs)

    def _surely(self, node: Term) -> Term:
        tends, has_value, (left, right) = self.numbers.tends, self.numbers.has_value, node.args
        if node.op == "le":
            cases = [every(tends(right, 1), has_value(left)), every(tends(left, -1), has_value(right))]
        elif node.op == "eq":
            cases = [every(tends(left, sign), tends(right, sign)) for sign in (1, -1)]
        else:
            ordered = [(left, right)] if node.op == "lt" else [(left, right), (right, left)]
            cases = [every(tends(high, 1), some(is_finite(low), tends(low, -1))) for low, high in ordered]
            cases += [every(tends(low, -1), is_finite(high)) for low, high in ordered]
        if some(*cases) == FALSE:
            return node
        finite = conj(*(defined(source) for part in node.args for source in self.numbers.sources(part)))
        return (finite >> node) & (~finite >> some(*cases, node))

    def value(self, node: Term, place: Place, side: int) -> Term:
        """The term with its events settled against the claim, and its joint means noted in `convergence`."""
        args = node.args
        if not args:
            return node
        if node.op == "ite":
            return self._choice(node, place, side)
        if node.op == "lam":
            inner = partial(_for_all, args[:-1], place)
            body = self.statement(args[-1], inner, 1) if args[-1].sort == PROP else self.value(args[-1], inner, 0)
            return _rebuilt(node, *args[:-1], body)
        if node.op in ("integral", "maximum"):
            return self._mean(node, place, side, is_outermost=True)
        sides = [-side] if node.op == "neg" else [side * is_scaled(node, position) for position in range(len(args))]
        return _rebuilt(node, *(self.value(arg, place, own) for arg, own in zip(args, sides, strict=True)))

    def _mean(self, node: Term, place: Place, side: int, *, is_outermost: bool) -> Term:
        def read(body: Term, inner: Place) -> Term:
            if body.op == node.op == "integral" and RANGE not in (node.args[1].sort, body.args[1].sort):
                return self._mean(body, inner, side, is_outermost=node.flipped or body.alias is not None)
            return self.value(body, inner, side)

        mean = self._inside(node, read, place)
        if is_outermost and self.joint and (absolute := joint_absolute(mean)) is not None:
            may_be_infinite = bool(self.numbers.sources(mean))
            self.convergence[place(defined(mean) >> defined(absolute) if may_be_infinite else defined(absolute))] = None
        return mean

    def _choice(self, node: Term, place: Place, side: int) -> Term:
        condition, then, otherwise = node.args
        if side and event_of(node) is not None:
            return _rebuilt(node, self.statement(condition, place, side), then, otherwise)
        holds, may_hold = (self.statement(condition, place, own) for own in (1, -1))
        then = self.value(then, _assuming(condition, place), side)
        otherwise = self.value(otherwise, _assuming(~condition, place), side)
        if holds is may_hold:
            return _rebuilt(node, holds, then, otherwise)
        return ite(holds, then, ite(may_hold, Term("undefined", value=node.sort), otherwise))


def _here(condition: Term) -> Term:
    return condition


def _opposite(relation: Term) -> Term:
    is_flipped = relation.op in ("le", "lt") and not relation.flipped
    return Term(_OPPOSITE[relation.op], relation.args[::-1], flipped=is_flipped)


def _rebuilt(node: Term, *args: Term) -> Term:
    """The node itself, with its name, if no argument has changed."""
    is_same = all(new is old for new, old in zip(args, node.args, strict=True))
    return node if is_same else Term(node.op, args, node.value, node.flipped)


def _placed(conditions: Iterable[Term], place: Place) -> dict[Term, None]:
    outside = (place(condition) for condition in conditions if condition != TRUE)
    return dict.fromkeys(condition for condition in outside if condition != TRUE)


def _assuming(guard: Term, place: Place) -> Place:
    return lambda condition: TRUE if condition in conjuncts(guard) else place(guard >> condition)


def _for_all(variables: tuple[Term, ...], place: Place, condition: Term) -> Term:
    return place(forall([variable for variable in variables if variable in condition.free], condition))


def _under(variable: Term, domain: Term | None, place: Place) -> Place:
    def wrap(condition: Term) -> Term:
        if domain is None or not condition.measurable or (variable not in condition.free and domain.sort != RANGE):
            return _for_all((variable,), place, condition)
        surely = almost(variable, domain, condition)
        return place(surely if is_total(domain) else defined(domain) >> surely)

    return wrap
