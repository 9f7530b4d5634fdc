"""The moves of the search on regions, each made of the checker's rules.

A *sketch* is a tree of moves, in the form of a certificate. `elaborated` turns it into one.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from symbounds.arithmetic.search.covers import cover
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.regrouping import contradiction
from symbounds.certificates import rules
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import RULES, Certificate
from symbounds.certificates.factoring import linear_parts
from symbounds.certificates.formulas import FALSE, Formula, every, relation, some
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.certificates.polynomials import Atom, Poly, Rational, reached, single
from symbounds.certificates.refusals import Inapplicable, TooLarge, require
from symbounds.certificates.rules import combination

EMPTY = Certificate("signs")


class _Move(NamedTuple):
    """Rules, each on the last case of the one before and with the number of its cases; and the regions left."""

    rules: list[tuple[str, tuple[Any, ...], int]]
    regions: list[Region]


def apply(region: Region, name: str, arguments: tuple[Any, ...] = ()) -> list[Region]:
    """The regions that a move leaves. The main one comes last."""
    return _made(region, name, arguments).regions


def followed(region: Region, step: Step, close: Callable[[int, Region], Certificate | None]) -> Certificate | None:
    """Makes a move, and closes each region that it leaves. `close` is given its position too."""
    children = []
    for position, child in enumerate(apply(region, *step)):
        if (found := EMPTY if child.empty else close(position, child)) is None:
            return None
        children.append(found)
    return Certificate(*step, tuple(children))


def replays(region: Region, sketch: Certificate) -> bool:
    try:
        pairs = () if region.empty else zip(apply(region, *sketch[:2]), sketch.children, strict=True)
        return all(replays(*pair) for pair in pairs)
    except (Inapplicable, TooLarge, ValueError):
        return False


def elaborated(region: Region, sketch: Certificate) -> Certificate:
    if region.empty or _is_certificate(sketch):
        return region.entered(None if region.empty else sketch)
    move = _made(region, *sketch[:2])
    require(len(move.regions) == len(sketch.children))
    below = list(map(elaborated, move.regions, sketch.children))
    for name, arguments, count in reversed(move.rules):
        below[len(below) - count :] = [Certificate(name, arguments, tuple(below[len(below) - count :]))]
    return region.entered(*below)


def _is_certificate(sketch: Certificate) -> bool:
    if sketch.rule == "combine":
        return sketch.children[0].rule != "algebra" and _is_certificate(sketch.children[0])
    return sketch.rule in ("algebra", "cones", "evaluate")


def _made(region: Region, name: str, arguments: tuple[Any, ...]) -> _Move:
    if (name, arguments) not in region.moves:
        region.moves[name, arguments] = _MOVES.get(name, partial(_as_it_is, name))(region, *arguments)
    return region.moves[name, arguments]  # type: ignore[no-any-return]


def _as_it_is(name: str, region: Region, *arguments: Any) -> _Move:
    cases = RULES[name](region.case, *arguments)
    return _Move([(name, arguments, len(cases))], [Region(case.facts) for case in cases])


def _arranged(name: str, arrange: Callable[[Case], Iterable[Formula]], region: Region, *arguments: Any) -> _Move:
    """One rule, with the facts of its main case chosen and ordered. The search looks for its target among the last."""
    *failing, main = RULES[name](region.case, *arguments)
    regions = [*(Region(case.facts) for case in failing), Region(arrange(main))]
    return _Move([(name, arguments, len(regions))], regions)


def _new_first(case: Case) -> tuple[Formula, ...]:
    return *case.latest, *case.facts


def _in_place_of(poly: Poly, case: Case) -> tuple[Formula, ...]:
    *conditions, new = case.latest
    return *conditions, *(fact for fact in case.without(poly) if fact is not new), new


def _signs(region: Region) -> _Move:
    """The signs of its factors or of its parts rule a relation out."""
    for fact in reversed(region.relations):
        if not region.signs.factored(fact.poly):
            return _Move([("strike", (fact, FALSE), 0)], [])
        if not fact.poly.affine and (found := contradiction(region.case, fact)):
            return _Move([("combine", found, 1), ("strike", (fact, FALSE), 0)], [])
    raise Inapplicable


def _simplify(region: Region) -> _Move:
    (simpler,) = rules.simplify(region.case, region.facts, None)
    facts = every(simpler.latest).conjuncts
    (cancelled,) = rules.cancel(simpler, facts)
    return _Move([("simplify", (region.facts, None), 1), ("cancel", (facts,), 1)], [Region(cancelled.latest)])


def _keep(region: Region, facts: tuple[Formula, ...]) -> _Move:
    require(all(fact in region.case.facts for fact in facts))
    return _Move([], [Region(facts)])


def _forget(region: Region, facts: frozenset[Formula]) -> _Move:
    return _Move([], [Region(fact for fact in region.facts if fact not in facts)])


def _alternatives(region: Region, clause: Formula) -> _Move:
    require(clause in region.clauses)
    others = [fact for fact in region.facts if fact != clause]
    regions = [Region((*others, *_news(region, part))) for part in clause.parts]
    return _Move([("either", (some(clause.parts[k:]),), 2) for k in range(len(regions) - 1)], regions)


def _news(region: Region, formula: Formula) -> list[Formula]:
    return [part for part in formula.conjuncts if not region.case.rules_out(~part, 3)]


def _split(region: Region, condition: Formula) -> _Move:
    sure, unsure = (case.latest[0] for case in rules.split(region.case, condition))
    regions = [Region((*_news(region, sure), *region.facts)), Region((unsure, *region.facts))]
    return _Move([("split", (condition,), 2)], regions)


def _branches(region: Region, piecewise: Atom) -> _Move:
    """Each value of an `ite` or an `abs`, put in its place."""
    require(piecewise in region.reached)
    fact, regions = next(fact for fact in region.relations if piecewise in reached(fact.poly)), []
    for case in rules.pieces(region.case, fact, piecewise):
        side, equation = case.latest
        arguments = region.facts, equation.poly, piecewise, None
        (solved,) = rules.substitute(case, *arguments)
        regions.append(Region((side, *solved.latest), [("substitute", arguments)]))
    return _Move([("pieces", (fact, piecewise), 2)], regions)


def _eliminate(region: Region, equation: Poly, x: Atom) -> _Move:
    def arrange(case: Case) -> tuple[Formula, ...]:
        return *(fact for fact in slope.conjuncts if fact in case.facts and fact not in region.facts), *case.latest

    slope = relation(linear_parts(equation, x)[0], NONZERO)
    return _arranged("substitute", arrange, region, region.facts, equation, x, None)


def _rescale(region: Region, old: Poly, new: Poly, scale: Poly) -> _Move:
    return _arranged("rescale", partial(_in_place_of, old), region, old, region.stated(old), new, scale)


def _through(region: Region, left: Poly, right: Poly, function: str | Rational) -> _Move:
    arguments = left, right, region.stated(left - right), function, None
    return _arranged("through", partial(_in_place_of, left - right), region, *arguments)


def _bound(region: Region, f: Poly, lower: Poly) -> _Move:
    """If f is negative, then either `lower` is too or it is not a lower bound on f. Likewise if f is not positive."""
    mask, gap, others = region.stated(f), f - lower, region.without(f)
    require(not mask & POSITIVE and region.case.admits(lower) and gap.constant is None)
    signs = ((f, mask), (gap, NONNEGATIVE)) if lower.terms else ((f, mask & NULL),)
    below, sum_ = relation(gap, NEGATIVE), (((1, ((f, 1),)), (-1, ((gap, 1),))), signs)
    regions = [Region((*others, below)), Region((*others, combination(*sum_)), [("combine", sum_)])]
    return _Move([("split", (below,), 2)], regions)


def _boxes(region: Region, poly: Poly, most: int, touches: tuple[Poly, ...] = ()) -> _Move:
    """Halves the ranges of the variables of one relation, at most so many times."""
    products, found = cover(region, poly, most, touches)
    x = poly.leaves[0]
    regions = [Region((relation(single(x) - touch, NULL), *region.facts)) for touch in touches]
    return _Move([*(("combine", each, 1) for each in products), ("boxes", (found, x, touches), len(regions))], regions)


_MOVES: dict[str, Callable[..., _Move]] = {
    **{move.__name__[1:]: move for move in (_signs, _simplify, _keep, _forget, _alternatives, _split, _branches)},
    **{move.__name__[1:]: move for move in (_eliminate, _rescale, _through, _bound, _boxes)},
    "define": partial(_arranged, "define", _new_first),
    "law": lambda region, name, polys: _arranged("law", _new_first, region, name, polys, None),
}
