"""The order in which the methods are tried: constraints go first, then radicals, and then the polynomial is judged."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal

from symbounds.arithmetic.search.floating import finds_point
from symbounds.arithmetic.search.forms import oriented
from symbounds.arithmetic.search.moves import EMPTY, apply, followed
from symbounds.arithmetic.search.polynomial.charts import blowing_up, towards_cube
from symbounds.arithmetic.search.polynomial.constraints import has_two_degrees, homogenising, making_solvable
from symbounds.arithmetic.search.polynomial.denominators import clearing, preparing
from symbounds.arithmetic.search.polynomial.squares import by_squares, is_polynomial
from symbounds.arithmetic.search.polynomial.squaring import count_radicals, exact_roots, squaring
from symbounds.arithmetic.search.polynomial.subdivision import Allowance, by_cones
from symbounds.arithmetic.search.polynomial.substituting import idle_facts, target_of, turning_positive
from symbounds.arithmetic.search.polynomial.tangents import Tangents
from symbounds.arithmetic.search.prover import Prover
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.certificates.checker import Certificate
from symbounds.certificates.cones import powers_of
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONZERO, NULL, POSITIVE
from symbounds.certificates.polynomials import LEAVES, Atom, single
from symbounds.certificates.refusals import Inapplicable, TooLarge

_MAX_ATOMS, _MAX_DEPTH, _MAX_BLOW_UPS, _MAX_SQUARINGS, _FEW_TERMS = 9, 60, 4, 3, 8
_COST_OF_A_CASE, _TERMS_FOR_A_FIRST_TRY = 2000, 150_000
_TERMS_FOR_SQUARES = 50_000
"""The least budget that is worth loading the solver for sums of squares."""
_FIRST_HALVINGS, _HALVINGS_OF_A_CUBE = 7, 14
Method = Callable[[], Certificate | None]
Way = Literal["signs", "squaring", "cubes"]


def prove(case: Region, terms: int = 200_000) -> Certificate | None:
    """`terms` is the budget: a million take about a second. An exponential or the like is a mere unknown here."""
    if case.empty or sum(a.kind != "base" for a in case.atoms) <= _MAX_ATOMS:
        return _Planner(terms).prove(case)
    return None


class _Planner(Prover):
    """`_path` has the steps that led to the present case by one of the longer ways. Those do not mix."""

    def __init__(self, terms: int) -> None:
        super().__init__(steps=terms)
        self._allowance, self._depth, self._squares = Allowance(terms), 0, terms >= _TERMS_FOR_SQUARES
        self._path: list[tuple[Way, list[Step]]] = []

    @property
    def _way(self) -> Way | None:
        return self._path[-1][0] if self._path else None

    def prove(self, case: Region) -> Certificate | None:
        if case.empty:
            return EMPTY
        if self._depth > _MAX_DEPTH or not case.facts or not self._allowance.spend(_COST_OF_A_CASE):
            return None
        self._depth += 1
        try:
            return super().prove(case)
        finally:
            self._depth -= 1

    def forced(self, case: Region) -> Iterator[Step]:
        if any(a.kind not in LEAVES for a in case.atoms) or not all(fact.poly.affine for fact in case.relations):
            (simpler,) = apply(case, "simplify")
            if simpler.empty or not set(simpler.facts) <= set(case.facts):
                yield "simplify", ()
        if case.clauses:
            yield "alternatives", (case.clauses[-1],)
        yield from (("branches", (factor,)) for factor in case.reached if factor.kind in ("ite", "abs"))
        if self._way != "squaring" and (idle := idle_facts(case)):
            yield "forget", (idle,)
        if (target := target_of(case)).mask == NONZERO:
            yield "split", (relation(target.poly, POSITIVE),)

    def attack(self, case: Region) -> Certificate | None:
        if finds_point(case.facts, 4):
            return None
        if found := self._by_small_relations(case):
            return found
        if steps := preparing(case):
            return self.follow(case, steps)
        for method in self._methods(case):
            # The last two are floating point's, where it overflows or meets a singular matrix.
            with suppress(Inapplicable, TooLarge, ArithmeticError, ValueError):
                if self._allowance.terms > 0 and (found := method()):
                    return found
        return None

    def _by_small_relations(self, case: Region) -> Certificate | None:
        """A side case is often empty without the target, and then z3 sees it at once."""
        target = target_of(case)
        if target.poly.affine or target.mask == NULL:
            return super().attack(case)
        others = [fact for fact in case.relations if fact != target]
        small = all(len(f.poly.terms) <= _FEW_TERMS and all(a.kind != "base" for a in f.atoms) for f in others)
        if not small or all(fact.poly.affine for fact in others) or finds_point(others, 12):
            return None
        return followed(case, ("forget", (frozenset({target}),)), lambda _, rest: Prover().prove(rest))

    def _methods(self, case: Region) -> Iterator[Method]:
        atoms = sorted({a for fact in case.relations for a, _ in powers_of(fact.poly)})
        unsigned = [
            a for a in atoms if a.kind not in ("base", "statement") and case.signs(single(a)) & NONZERO == NONZERO
        ]
        if equations := [fact for fact in case.relations if fact.mask == NULL]:
            return self._with_equation(case, min(equations, key=lambda fact: not fact.poly.affine))
        return self._with_either_sign(case, unsigned[0]) if unsigned else self._with_inequalities(case)

    def _with_equation(self, case: Region, equation: Formula) -> Iterator[Method]:
        """Where there are roots, or the equation is not linear, it is better to keep the variables alike."""
        eliminations = list(self._eliminations(case, equation))[:1]
        rooted = any(k % 1 and a in equation.atoms for fact in case.relations for a, k in powers_of(fact.poly))
        unsigned = any(case.signs(single(x)) & NEGATIVE for x in equation.poly.leaves)
        if unsigned and count_radicals(target_of(case), frozenset()) == 1:
            yield partial(self._by_squaring, case, target_of(case), frozenset())
        if has_two_degrees(equation.poly) and (rooted or not equation.poly.affine or not eliminations):
            yield lambda: self.follow(case, homogenising(case, equation))
        if steps := eliminations or making_solvable(case, equation):
            yield self._capped(self._allowance.terms // 2, partial(self.follow, case, steps))
        yield partial(self._by_squares, case)

    def _with_either_sign(self, case: Region, unsigned: Atom) -> Iterator[Method]:
        """Radicals go before the signs are split, so that one sum of squares may serve for all the signs."""
        yield partial(self._by_squares, case)
        radical = [fact for fact in case.relations if 0 < count_radicals(fact, frozenset()) <= _MAX_SQUARINGS]
        if radical and self._way != "signs":
            yield self._capped(self._allowance.terms // 4, partial(self._by_squaring, case, radical[-1], frozenset()))
        yield partial(self._along, "signs", case, [("split", (relation(single(unsigned), NONNEGATIVE),))])

    def _with_inequalities(self, case: Region) -> Iterator[Method]:
        target = target_of(case)
        others = [f for f in case.relations if f != target and not (f.poly.affine and len(f.poly.terms) == 1)]
        sums = {a.args[0].primitive()[1] for a in target.atoms if a.kind == "base"}
        curved = [f for f in others if not f.poly.affine and f.poly not in sums and self._way in (None, "signs")]
        constraints = [fact for fact in curved if fact.mask != NONZERO and has_two_degrees(fact.poly)]
        if constraints:
            yield self._capped(self._allowance.terms // 16, partial(by_cones, case, [*others, target], self._allowance))
            yield lambda: self.follow(case, homogenising(case, constraints[0]))
        if curved:
            yield self._capped(
                self._allowance.terms // 2, partial(self.follow, case, [("forget", (frozenset(curved),))])
            )
        judging = self._on_the_way_to_cubes if self._way == "cubes" else self._judging
        yield from judging(case, [*others, target])

    def _judging(self, case: Region, facts: list[Formula]) -> Iterator[Method]:
        """The last of the facts is the target."""
        exact, f = exact_roots(case), oriented(facts[-1])
        simplest = min(facts, key=lambda fact: count_radicals(fact, exact) or len(case.atoms) ** 2)
        radicals = count_radicals(simplest, exact)
        yield self._capped(self._allowance.terms // 2, partial(by_cones, case, facts, self._allowance))
        if not radicals:
            yield partial(self._by_squares, case)
        elif radicals == 1 or self._way == "squaring":
            yield partial(self._by_squaring, case, simplest, exact)
        if self._way == "squaring":
            return
        if radicals and (steps := turning_positive(case, f)):
            yield partial(self.follow, case, steps)
            return
        if radicals:
            yield self._capped(_TERMS_FOR_A_FIRST_TRY, partial(self._by_tangents, case, _FIRST_HALVINGS))
        if all(a.kind in ("variable", "opaque", "base") and not a.integer for a in f.atoms):
            yield lambda: self._along("cubes", case, towards_cube(case, f) or blowing_up(case, f, whole=not radicals))
        if 1 < radicals <= _MAX_SQUARINGS:
            yield partial(self._by_squaring, case, simplest, exact)

    def _on_the_way_to_cubes(self, case: Region, facts: list[Formula]) -> Iterator[Method]:
        f = oriented(facts[-1])
        if steps := towards_cube(case, f) or blowing_up(case, f, whole=False):
            yield partial(self._along, "cubes", case, steps)
            return
        yield self._capped(self._allowance.terms // 2, partial(by_cones, case, facts, self._allowance))
        if count_radicals(facts[-1], exact_roots(case)):
            yield partial(self._by_tangents, case, _HALVINGS_OF_A_CUBE)
        elif sum(steps[0][0] == "split" for _, steps in self._path) < len(f.leaves) + _MAX_BLOW_UPS:
            yield lambda: self._along("cubes", case, blowing_up(case, f, whole=True))

    def _by_tangents(self, case: Region, halvings: int) -> Certificate | None:
        return Tangents(case, target_of(case), self._allowance, halvings).prove()

    def _by_squaring(self, case: Region, fact: Formula, exact: frozenset[Atom]) -> Certificate | None:
        steps = squaring(case, fact, exact)
        return None if ("squaring", steps) in self._path else self._along("squaring", case, steps)

    def _by_squares(self, case: Region) -> Certificate | None:
        target = target_of(case)
        if not self._squares or self._way in ("signs", "cubes") or target.mask == NULL:
            return None
        if is_polynomial(target.poly):
            return by_squares(case, target, self._allowance)
        if count_radicals(target, frozenset()) or not (steps := clearing(case, target.poly)):
            return None
        main = apply(case, *steps[0])[-1]
        found = EMPTY if main.empty else by_squares(main, main.relations[-1], self._allowance)
        return found and followed(case, steps[0], lambda _, child: found if child is main else self.prove(child))

    def _along(self, way: Way, case: Region, steps: list[Step]) -> Certificate | None:
        self._path.append((way, steps))
        try:
            return self.follow(case, steps) if steps else None
        finally:
            self._path.pop()

    def _capped(self, terms: int, method: Method) -> Method:
        def within() -> Certificate | None:
            with self._allowance.capped(terms):
                return method()

        return within
