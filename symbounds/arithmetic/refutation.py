"""Finds a point that breaks an entailment. "refuted" is answered only when `evaluation` confirms it on the terms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice
from math import isfinite

from symbounds.arithmetic import at_points, explaining
from symbounds.arithmetic.at_points import Evaluator, Undecided, as_ball, truth
from symbounds.arithmetic.outcome import Outcome
from symbounds.arithmetic.search.floating import walk
from symbounds.arithmetic.search.law_instances import arguments
from symbounds.arithmetic.search.points import PRECISION, Point, constant
from symbounds.arithmetic.search.regions import Region
from symbounds.arithmetic.search.relevance import leaves, linked
from symbounds.arithmetic.search.witnesses import Hunt
from symbounds.arithmetic.to_terms import as_term
from symbounds.certificates import balls
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.formulas import Formula, every, relation
from symbounds.certificates.masks import NEGATIVE
from symbounds.certificates.polynomials import Atom, Poly
from symbounds.certificates.signs import Signs
from symbounds.certificates.translation import INTERPRETED, OPEN
from symbounds.terms import FALSE, INT, Term, conj, is_numeric, num, ordered, substitute
from symbounds.terms.caching import cached_property

_MAX_CANDIDATES = 6


def is_plain(node: Term) -> bool:
    """Whether a term is arithmetic on real and integer variables and nothing else."""
    return all(part.op in INTERPRETED for part in node.walk()) and all(is_numeric(x.sort) for x in node.free)


class Refuter:
    """`equal` proves closed equations."""

    def __init__(self, premises: Sequence[Term], goal: Term, equal: Callable[[Term], bool]) -> None:
        self._premises, self._goal, self._equal = conj(*premises), goal, equal
        self._plain = is_plain(goal) and is_plain(self._premises)
        wanted = OPEN.statement(goal)
        facts = every(map(OPEN.statement, premises)).conjuncts
        if not self._plain and wanted.atoms:
            facts = tuple(linked(facts, wanted))
        self._facts, self._negation = facts, ~wanted

    @cached_property
    def _hunts(self) -> list[Hunt]:
        # A point where both sides have values says more than one where a side has none, so the last part goes first.
        ways = _ways(self._negation)[::-1][:12]
        ways += [tail for way in ways[:1] for tail in _left_tails(way)]
        cases = ((Region((*self._facts, way)), way) for way in ways)
        return [Hunt(case, way.conjuncts[-1] if way.conjuncts else None) for case, way in cases if not case.empty]

    def sample(self, count: int, descents: int = 0) -> Outcome | None:
        if self._plain and not self._goal.free and not self._premises.free:
            return self._certified({})
        with balls.precision(PRECISION):
            facts = (*self._facts, *self._negation.conjuncts)
            if not self._plain and (point := walk(facts, count // 4, {})) is not None:
                rational = {x: Fraction(value).limit_denominator(10**6) for x, value in point.items()}
                if Point({x: constant(value) for x, value in rational.items()}).confirms(facts):
                    return _independent(rational)
            for position, hunt in enumerate(self._hunts):
                share = count if position == 0 else count // 3
                found = self._first(hunt, chain(hunt.sampled(share), hunt.descended(descents)))
                if found:
                    return found
        return None

    def near(self, models: Iterable[dict[Atom, float]], points: Iterable[Point]) -> Outcome | None:
        """Tries the points at which the search for a proof got stuck."""
        whole = Region((*self._facts, self._negation))
        variables = sorted(frozenset().union(*map(leaves, whole.facts)))
        hunt = Hunt(whole, None)
        with balls.precision(PRECISION):
            partial = [point.coordinates for point in points]
            for model in models:
                values = {x: Fraction(model[x]) for x in variables if x in model and isfinite(model[x])}
                partial += [
                    {x: constant(v.limit_denominator(most)) for x, v in values.items()} for most in (999, 10**12)
                ]
            completed = (point for known in partial[:12] for point in hunt.completed(known))
            return self._first(hunt, completed)

    def _first(self, hunt: Hunt, points: Iterator[Point]) -> Outcome | None:
        if not self._plain:
            points = (point for point in points if point.confirms(hunt.facts))
        outcomes = (self._confirmed(hunt.simplified(point)) for point in islice(points, _MAX_CANDIDATES))
        return next(filter(None, outcomes), None)

    def _confirmed(self, coordinates: dict[Atom, Fraction | Poly]) -> Outcome | None:
        if not self._plain:
            return _independent(coordinates)
        point: dict[Term, Fraction | Term] = dict.fromkeys(ordered(self._goal.free | self._premises.free), Fraction(0))
        for x, value in coordinates.items():
            if x.kind == "variable":
                known = {y: num(v) if isinstance(v, Fraction) else v for y, v in point.items()}
                point[x.args[0]] = value if isinstance(value, Fraction) else _tidied(substitute(as_term(value), known))
        return self._certified(point)

    def _certified(self, point: at_points.Point) -> Outcome | None:
        for x, value in point.items():
            if isinstance(value, Fraction):
                if x.sort == INT and value.denominator != 1:
                    return None
            elif x.sort == INT or value.free or not truth(Term("defined", (value,)), {}, self._equal):
                return None
        if not self._plain or not truth(self._premises & ~self._goal, point, self._equal):
            return None
        failed = self._goal
        while failed.op in ("and", "implies"):
            parts = failed.args if failed.op == "and" else failed.args[1:]
            failed = next((part for part in parts if truth(part, point, self._equal) is False), FALSE)
        undefined, sides = _details(failed, point, self._equal)
        return Outcome(
            "refuted",
            witness=point,
            failed=failed,
            sides=sides,
            undefined=undefined,
            explain=lambda: explaining.refutation(point, failed, sides, undefined),
        )


def _tidied(constant: Term) -> Fraction | Term:
    poly = Rewriter(Signs(())).poly(OPEN.value(constant))
    return as_term(poly) if poly.constant is None else Fraction(poly.constant)


def _independent(coordinates: Mapping[Atom, Fraction | Poly]) -> Outcome:
    rational = {x: value for x, value in sorted(coordinates.items()) if isinstance(value, Fraction)}
    values = {x.args[0]: v for x, v in rational.items() if x.kind != "statement" and is_numeric(x.args[0].sort)}
    false = [x.args[0] for x, value in rational.items() if x.kind == "statement" and value <= 0]
    return Outcome("independent", witness=values, explain=lambda: explaining.independence(values, false))


def _ways(negation: Formula) -> list[Formula]:
    """The ways in which a goal can fail, a little way into its disjunctions."""
    if negation.op == "or":
        return [way for part in negation.parts for way in _ways(part)]
    if negation.op == "and" and negation.parts and negation.parts[-1].op == "or":
        return [every((*negation.parts[:-1], way)) for way in negation.parts[-1].parts]
    return [negation]


def _left_tails(way: Formula) -> Iterator[Formula]:
    """Far to the left, Φ is lost in rounding unless it is written as a tail of its own."""
    for argument in arguments(way.atoms, "erfc")[:2]:
        left = relation(argument, NEGATIVE)
        yield every((left, way.mapped(Rewriter(Region([left]).signs).relation)))


def _details(
    failed: Term, point: at_points.Point, equal: Callable[[Term], bool]
) -> tuple[Term | None, tuple[str, str] | None]:
    """The undefined part of a false relation, or its sides with enough digits to tell them apart."""
    if failed.op not in ("le", "lt", "eq", "ne", "defined"):
        return None, None
    for precision in at_points.PRECISIONS:
        with balls.precision(2 * precision):
            evaluator = Evaluator(point, equal)
            try:
                for side in failed.args:
                    if (part := evaluator.undefined_part(side)) is not None:
                        return part, None
            except Undecided:
                continue
            left, right = map(evaluator.value, failed.args)
            if precision != at_points.PRECISIONS[-1] and as_ball(left).overlaps(as_ball(right)):
                continue
            digits = next((n for n in range(6, 200, 3) if _text(left, n, True) != _text(right, n, True)), 6)
            return None, (_text(left, digits), _text(right, digits))
    return None, None


def _text(value: at_points.Value, digits: int, decimal: bool = False) -> str:
    if not decimal and isinstance(value, Fraction) and abs(value.numerator) < 10**6 and value.denominator < 10**4:
        return str(value)
    ball = as_ball(value)
    return "0" if ball.contains(0) else str(ball.mid().str(digits, radius=False))
