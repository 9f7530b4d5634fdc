"""The tangent-line method, for Σ f(xᵢ) ≥ 0 under a constraint Σ g(xᵢ) = 0, or one on Π xᵢ.

At the point t where all the variables are equal, take λ = f′(t)/g′(t). It is enough that f(x) − f(t) ≥ λ·(g(x) − g(t)),
which has one variable, so analysis can do it for any function and any number of terms.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf

from symbounds.arithmetic.search.floating import finds_point
from symbounds.arithmetic.search.forms import oriented
from symbounds.arithmetic.search.moves import EMPTY, apply, followed
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.relevance import leaves
from symbounds.arithmetic.search.solving import roots
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.checker import Certificate
from symbounds.certificates.derivatives import derivative
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL
from symbounds.certificates.polynomials import Atom, Poly, number, single
from symbounds.certificates.refusals import Inapplicable, TooLarge, require

Search = Callable[[Region], Certificate | None]


def by_tangent_lines(case: Region, search: Search) -> Certificate | None:
    """`search` gets the claims in one variable, and the side conditions."""
    if case.empty or not case.relations or (target := case.relations[-1]).mask in (NULL, NONZERO):
        return None
    f = oriented(target)
    if len(f.leaves) < 2 or not _is_separable(f):
        return None
    for constraint in case.relations[:-1]:
        if leaves(constraint) == leaves(target) and constraint.mask != NONZERO:
            with suppress(Inapplicable, TooLarge):
                if found := _under(case, f, constraint.poly, search):
                    return found
    return None


def _is_separable(poly: Poly) -> bool:
    return all(len(Poly({monomial: 1}).leaves) <= 1 for monomial in poly.terms)


def _under(case: Region, f: Poly, g: Poly, search: Search) -> Certificate | None:
    if _is_separable(g):
        lines = next(_tangents(case, f, g), None)
        return lines and _by_lemmas(case, f, g, *lines, search)
    require(len(g.terms) == 2 and () in g.terms)
    level = number(-g.terms[()])
    step = "through", (g + level, level, "log")
    main = apply(case, *step)[-1]
    require(not main.empty and _is_separable(logs := main.relations[-1].poly))
    found = _under(main, f, logs, search)
    return found and followed(case, step, lambda _, child: found if child is main else search(child))


def _tangents(case: Region, f: Poly, g: Poly) -> Iterator[tuple[Poly, list[Poly]]]:
    """λ, and for each variable what must not be negative."""
    first, *others = f.leaves
    diagonal = Rewriter(case.signs, dict.fromkeys(others, single(first))).poly(g)
    for t in roots(diagonal, first, case.signs):
        at = Rewriter(case.signs, dict.fromkeys(f.leaves, t)).poly
        slope = at(derivative(g, first))
        if case.signs(t) & case.signs(single(first)) and not case.signs(slope) & NULL:
            weight = at(derivative(f, first)) * slope**-1
            parts = [_part(f - weight * g, x) for x in f.leaves]
            yield weight, [part - at(part) for part in parts]


def _part(poly: Poly, x: Atom) -> Poly:
    return Poly({monomial: c for monomial, c in poly.terms.items() if any(a.mentions(x) for a, _ in monomial)})


def _by_lemmas(case: Region, f: Poly, g: Poly, weight: Poly, lemmas: list[Poly], search: Search) -> Certificate | None:
    """Splits on each lemma in turn. Where all hold, f − λ·g less their sum is a number of the wrong sign."""
    steps: list[Step] = [("split", (fact,)) for lemma in lemmas for fact in _needed(case, lemma)]
    signs = {poly: case.stated(poly) for poly in (f, g)} | {weight: case.signs(weight)}
    signs |= dict.fromkeys(lemmas, NONNEGATIVE)
    parts = (1, ((f, 1),)), (-1, ((weight, 1), (g, 1))), *((-1, ((lemma, 1),)) for lemma in lemmas)
    closing = "combine", (parts, tuple(signs.items()))

    def close(here: Region, left: list[Step]) -> Certificate | None:
        if not left:
            return followed(here, closing, lambda *_: None)
        (condition,) = left[0][1]
        return followed(
            here, left[0], lambda k, child: _alone(child, condition, search) if k else close(child, left[1:])
        )

    return close(case, steps)


def _needed(case: Region, lemma: Poly) -> Iterator[Formula]:
    """The upper bound that the constraint puts on the variable of a lemma, and then the lemma."""
    for x in lemma.leaves:
        _, high, _, is_open = case.signs.ranges.of_atom(x)
        if high != inf:
            yield relation(single(x) - number(high), NEGATIVE if is_open else NONPOSITIVE)
    yield relation(lemma, NONNEGATIVE)


def _alone(case: Region, denied: Formula, search: Search) -> Certificate | None:
    """Refutes the denial of a lemma from the facts about its own variable, and that of a bound from all of them."""
    if denied.poly.affine:
        return search(case)
    own = [fact for fact in case.facts if leaves(fact) <= leaves(denied)]
    ordered = tuple(sorted(own, key=lambda fact: fact.poly == denied.poly))
    if finds_point(ordered, 12):
        return None
    kept = Region(ordered)
    found = EMPTY if kept.empty else search(kept)
    return found and Certificate("keep", (ordered,), (found,))
