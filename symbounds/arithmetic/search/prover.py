"""Chooses the rules for routine steps: rewriting, equations, cases, logarithms of both sides, and z3."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symbounds.arithmetic.at_points import PRECISIONS
from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.combining import cancelling_sum
from symbounds.arithmetic.search.floating import finds_point
from symbounds.arithmetic.search.forms import is_exponential
from symbounds.arithmetic.search.moves import EMPTY, apply, followed
from symbounds.arithmetic.search.refinement import Refinement
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates.checker import Certificate
from symbounds.certificates.factoring import linear_parts
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.masks import NEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import LEAVES, Atom, Poly
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.certificates.smt import Attempt

BRIEF = Attempt(20_000, 0.4)


class Prover:
    """`steps` is the budget: the number of cases that may be looked at. `models` are z3's for those left open."""

    def __init__(self, steps: int = 60) -> None:
        self.steps = steps
        self.models: list[dict[Atom, float]] = []
        self._done: dict[frozenset[Formula], Certificate] = {}

    def prove(self, case: Region) -> Certificate | None:
        if case.empty:
            return EMPTY
        self.steps -= 1
        if self.steps < 0:
            return None
        try:
            for step in self.forced(case):
                try:
                    apply(case, *step)
                except Inapplicable:
                    continue
                return self.follow(case, [step])
            return self.attack(case)
        except (Inapplicable, TooLarge):
            return None

    def follow(self, case: Region, steps: Sequence[Step]) -> Certificate | None:
        """Applies the first step, the others to its main case, and searches on from there."""
        if case.empty or not steps:
            return self.prove(case)
        try:
            main = len(apply(case, *steps[0])) - 1
            return followed(case, steps[0], lambda k, child: self.follow(child, steps[1:] if k == main else ()))
        except (Inapplicable, TooLarge):
            return None

    def forced(self, case: Region) -> Iterator[Step]:
        """Steps that lose nothing, so that no other need be tried."""
        kinds = {factor.kind for factor in case.atoms}
        # Indicators are settled by logic, and what is inside their events is seldom worth a look.
        for factor in sorted(case.relations[-1].poly.factors) if case.relations else ():
            if factor.kind == "ite" and not factor.args[1].atoms and not factor.args[2].atoms:
                yield "branches", (factor,)
        linked = bool(case.relations) and any(factor.kind == "opaque" for factor in case.relations[-1].poly.factors)
        if linked and (arguments := cancelling_sum(case)):
            yield "combine", arguments
        if not all(fact.poly.affine for fact in case.relations) or kinds & {"base", "log", "exp", "abs", "ite"}:
            (simpler,) = apply(case, "simplify")
            if simpler.empty or not set(simpler.facts) <= set(case.facts):
                yield "simplify", ()
        for fact in case.relations:
            if fact.mask == NULL:
                yield from self._eliminations(case, fact)
        if not linked and (arguments := cancelling_sum(case)):
            yield "combine", arguments
        yield "signs", ()
        if kinds & {"log", "exp"} or ("base" in kinds and len(case.clauses) <= 2):
            if 0 < len(case.clauses) <= 5:
                yield "alternatives", (case.clauses[-1],)
            yield from (("branches", (factor,)) for factor in case.reached if factor.kind == "ite")
        if "exp" in kinds and not case.clauses:
            yield from self._logarithms(case)
        if "log" in kinds and not case.clauses:
            yield from self._logarithms_of_bounds(case)

    @staticmethod
    def _eliminations(case: Region, fact: Formula) -> Iterator[Step]:
        for unknown in sorted(fact.poly.factors):
            if unknown.kind in ("variable", "opaque"):
                try:
                    slope, rest = linear_parts(fact.poly, unknown)
                except Inapplicable:
                    continue
                stays_whole = not unknown.integer or (slope.constant in (1, -1) and rest.integer)
                if stays_whole and not case.signs(slope) & NULL:
                    yield "eliminate", (fact.poly, unknown)

    def _logarithms(self, case: Region) -> Iterator[Step]:
        """Takes logarithms of both sides, if that rids the whole case of its exponentials."""
        steps: list[Step] = []
        for fact in case.relations:
            if any(map(is_exponential, fact.poly.atoms)):
                groups = grouped(fact.poly, is_exponential)
                if len(groups) != 2 or any(is_exponential(a) for part in groups.values() for a in part.atoms):
                    return
                (first, a), (second, b) = groups.items()
                if not self.favours_logarithm(case, fact, (a, b)):
                    return
                signs = case.signs(a), case.signs(b)
                if signs in ((POSITIVE, NEGATIVE), (NEGATIVE, POSITIVE)):
                    sides = Poly({first: 1}) * a, Poly({second: 1}) * b
                    left, right = sides if signs[0] == POSITIVE else sides[::-1]
                    steps.append(("through", (left, -right, "log")))
                    continue
                unsure = [
                    (c, sign) for c, sign in zip((a, b), signs, strict=True) if sign not in (NEGATIVE, NULL, POSITIVE)
                ]
                if len(unsure) != 1:
                    return
                steps.append(("split", (relation(unsure[0][0], unsure[0][1] & POSITIVE or NEGATIVE),)))
        yield from steps[:1]

    @staticmethod
    def _logarithms_of_bounds(case: Region) -> Iterator[Step]:
        """Where an unknown matters only through its logarithm, takes logarithms of the bounds on it."""
        for factor in case.atoms:
            if factor.kind == "log" and len(factor.atoms) == 1 and (x := min(factor.atoms)).kind in LEAVES:
                bare = [fact for fact in case.relations if x in fact.poly.factors and len(fact.poly.terms) > 1]
                tied = [fact for fact in bare if len(fact.atoms) > 1]
                if tied and all(len(fact.poly.terms) == 2 and _is_algebraic(fact.poly) for fact in bare):
                    left, right = (Poly({m: c}) for m, c in sorted(tied[0].poly.terms.items(), key=lambda t: -t[1]))
                    if case.signs(left) == case.signs(-right) == POSITIVE and _only_logs_remain(case, tied[0]):
                        yield "through", (left, -right, "log")

    def favours_logarithm(self, case: Region, fact: Formula, coefficients: tuple[Poly, Poly]) -> bool:
        return True

    def attack(self, case: Region) -> Certificate | None:
        return None if finds_point(case.facts, 12) else self.refine(Refinement(case), 6, BRIEF)

    def refine(self, refinement: Refinement, rounds: int, attempt: Attempt) -> Certificate | None:
        found = refinement.run(rounds, attempt)
        if found is None and refinement.model:
            self.models.append(refinement.model)
        return found


def _is_algebraic(poly: Poly) -> bool:
    return all(factor.kind in LEAVES or factor.closed for factor in poly.atoms)


def _only_logs_remain(case: Region, bound: Formula) -> bool:
    """Whether the leaves of a bound stand outside logarithms only in other bounds of two terms."""
    others = (fact.poly for fact in case.relations if len(fact.poly.terms) > 2 or not _is_algebraic(fact.poly))
    return all(bound.atoms.isdisjoint(poly.factors) for poly in others)


class Calculator(Prover):
    """For a claim with no variables: takes cases until ball arithmetic rules out a relation."""

    def prove(self, case: Region) -> Certificate | None:
        if case.empty:
            return EMPTY
        steps: list[Step] = [("evaluate", (f.poly, bits)) for bits in PRECISIONS for f in reversed(case.relations)]
        steps += [("alternatives", (clause,)) for clause in case.clauses[:1]]
        steps += [("branches", (factor,)) for factor in case.reached if factor.kind in ("ite", "abs")]
        for step in steps:
            with suppress(Inapplicable):
                apply(case, *step)
                return self.follow(case, [step])
        return Prover().prove(case)
