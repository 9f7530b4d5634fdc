"""The full search: what `Prover` does, and then derivatives, changes of variable, boxes and longer runs of z3."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from math import inf

from symbounds.arithmetic.search import univariate
from symbounds.arithmetic.search.analytic import identities
from symbounds.arithmetic.search.analytic.induction import inductions, one_period
from symbounds.arithmetic.search.analytic.plans import (
    at_a_quadrant,
    by_series,
    for_gamma,
    for_large_powers,
    has_slack,
    straddled,
    without_periods,
)
from symbounds.arithmetic.search.analytic.weakening import is_nowhere_negative, special_atoms
from symbounds.arithmetic.search.forms import (
    SignForm,
    complexity,
    entangled,
    is_exponential,
    is_transcendental,
    log_groups,
    oriented,
    radicals,
    stripped,
    tangent_bounds,
)
from symbounds.arithmetic.search.moves import EMPTY, apply
from symbounds.arithmetic.search.points import Point
from symbounds.arithmetic.search.prover import BRIEF, Prover
from symbounds.arithmetic.search.refinement import Refinement, large_powers
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.relevance import leaves, unconstraining
from symbounds.arithmetic.search.sampling import Sampler
from symbounds.arithmetic.search.sliding import Slides, Steps, is_linear
from symbounds.arithmetic.search.solving import roots
from symbounds.arithmetic.search.substitutions import renaming, substitutions
from symbounds.certificates.checker import Certificate
from symbounds.certificates.factoring import factorised
from symbounds.certificates.formulas import Formula, relation
from symbounds.certificates.masks import NEGATIVE, NONNEGATIVE, NONPOSITIVE, NONZERO, NULL, POSITIVE, sign_of
from symbounds.certificates.polynomials import LEAVES, Atom, Poly, number, single
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.certificates.signs import Signs
from symbounds.certificates.smt import Attempt

_LONG = tuple(Attempt(300_000, 0.7, strategy) for strategy in (2, 1, 0, 3))
_ANALYTIC = ("exp", "log", "pi")
_BOXES_A_STEP, _POLYNOMIAL_BUDGET = 30, 30_000
_MAX_DEPTH, _CHEAP, _ONE_SIDED = 18, 12, 25


class Analyst(Prover):
    """Run it inside `balls.precision(points.PRECISION)`. `points` are samples that lay in a case it had to close.

    `width` is the number of plans tried on each case. With `patient`, z3 and the boxes get their long budgets.
    """

    def __init__(self) -> None:
        super().__init__()
        self.width, self.patient = 1, False
        self.points: list[Point] = []
        self._depth = 0
        self._boxes = 0
        self._cuts: Counter[Poly] = Counter()
        self._samples: dict[tuple[frozenset[Formula], frozenset[Atom]], list[Point]] = {}
        self._pool: dict[frozenset[Atom], list[Point]] = {}
        self._uncancelled: dict[Poly, tuple[Poly, Poly, Poly]] = {}
        self._tried: dict[frozenset[Formula], Certificate | None] = {}

    def restart(self, steps: int, width: int, patient: bool) -> None:
        """Sets new budgets. What was proved and sampled is kept."""
        self.steps, self.width, self.patient = steps, width, patient
        self._boxes = _BOXES_A_STEP * steps
        self._tried = {key: found for key, found in self._tried.items() if found}

    def forced(self, case: Region) -> Iterator[Step]:
        yield from super().forced(case)
        if not case.clauses:
            affine = Signs(fact for fact in case.relations if fact.poly.affine)
            idle = {f for f in case.relations if not f.poly.affine and not affine(f.poly) & ~f.mask}
            if idle := idle or unconstraining(case.relations, self._targets(case)):
                yield "forget", (frozenset(idle),)

    def favours_logarithm(self, case: Region, fact: Formula, coefficients: tuple[Poly, Poly]) -> bool:
        """The logarithm of a sum may be harder to differentiate, so on the target that is only one of the plans."""
        if fact.mask in (NULL, NONZERO):
            return True
        if any(factor.kind != "loggamma" for part in coefficients for factor in special_atoms(part)):
            return False
        plain = fact != case.relations[-1] and not any(is_transcendental(a) for c in coefficients for a in c.atoms)
        return plain or all(len(c.terms) == 1 for c in coefficients)

    def attack(self, case: Region) -> Certificate | None:
        key = frozenset(case.facts)
        if key not in self._tried and self._depth < _MAX_DEPTH:
            self._tried[key] = None
            self._depth += 1
            try:
                self._tried[key] = self._attack(case)
            finally:
                self._depth -= 1
        return self._tried.get(key)

    def _attack(self, case: Region) -> Certificate | None:
        if cut := at_a_quadrant(case):
            return self.follow(case, cut)
        if found := self._by_boxes(case):
            return found
        refinement = Refinement(case)
        algebraic = not any(entangled(part.poly) for fact in case.facts for part in fact.relations())
        if algebraic:
            found = self.refine(refinement, 8, BRIEF)
            beyond = any(a.special or a.kind in _ANALYTIC for a in case.atoms)
            if found or (refinement.settled and not beyond and not large_powers(f.poly for f in case.relations)):
                return found
        elif found := self._without_hard_facts(case):
            return found
        if case.clauses:
            return self.follow(case, [("alternatives", (case.clauses[-1],))])
        for factor in case.reached:
            if factor.kind in ("ite", "abs"):
                return self.follow(case, [("branches", (factor,))])
        if found := self._by_identities(case):
            return found
        targets = self._targets(case)
        for target in targets[:1]:
            inside = [point for point in self.samples(case, target) if point.sign(target.poly) & target.mask & NONZERO]
            if inside:
                self.points.append(inside[0])
                return None
            if (step := self._preparation(case, target)) is not None:
                return self.follow(case, step)
        if algebraic and targets and len(leaves(targets[0])) > 1 and (found := self._by_polynomials(case)):
            return found
        simple = len(targets) > 0 and (complexity(targets[0].poly, None) < 12 or _is_one_logarithm(targets[0].poly))
        if not algebraic and simple and (found := self.refine(refinement, 4, BRIEF)):
            return found
        for target in targets[:3]:
            if found := self._try_plans(case, target):
                return found
        if self.steps < 0:
            return None
        found = self.refine(refinement, 12, BRIEF) if refinement.model else None
        for attempt in _LONG if self.patient else ():
            if found or refinement.settled or self.steps < 0:
                break
            before = refinement.rounds
            found = self.refine(refinement, 12, attempt)
            self.steps -= 15 + 5 * (refinement.rounds - before)
        return found

    def _by_polynomials(self, case: Region) -> Certificate | None:
        """What is left after a derivative or a squaring may be too much for z3, and easy for cones."""
        from symbounds.arithmetic.search import polynomial

        self.steps -= 3
        return polynomial.prove(case, _POLYNOMIAL_BUDGET)

    def _by_boxes(self, case: Region) -> Certificate | None:
        """On a bounded region, for a claim with some slack, nothing is quicker."""
        if case.clauses or any(factor.kind in ("ite", "abs", "floor") for factor in case.atoms):
            return None
        for position, target in enumerate(self._targets(case)[:2]):
            f = oriented(target)
            if target.mask == NONZERO or not all(case.signs.ranges.of_atom(x).finite for x in f.leaves):
                continue
            if len(f.leaves) == 1 and target.mask == NULL:
                return self.follow(case, univariate.Line(case, f).cover(300))
            worthwhile = self._boxes and position == 0 and len(f.leaves) > 1
            if worthwhile and has_slack(case, f, self.samples(case, target)):
                found = self.follow(case, [("boxes", (f, self._boxes))])
                self._boxes = self._boxes if found else 0
                return found
        return None

    def _by_identities(self, case: Region) -> Certificate | None:
        """After the addition formulas and sin² + cos² = 1, an identity is algebra."""
        if not case.relations or not any(factor.special for factor in case.relations[-1].atoms):
            return None
        last = case.relations[-1]
        if last.mask == NONZERO or (identities.is_trigonometric(last) and len(last.poly.leaves) > 1):
            with suppress(Inapplicable, TooLarge):
                return identities.OnCircles().follow(case, identities.expansion(case))
        return None

    def _without_hard_facts(self, case: Region) -> Certificate | None:
        """Where a side condition fails, the algebra alone is usually at fault."""
        hard = frozenset(fact for fact in case.relations if entangled(fact.poly))
        if not hard or (not case.clauses and all(fact.poly.affine for fact in case.relations if fact not in hard)):
            return None
        (easy,) = apply(case, "forget", (hard,))
        found = EMPTY if easy.empty else Refinement(easy).run(2, BRIEF)
        return found and Certificate("forget", (hard,), (found,))

    @staticmethod
    def _targets(case: Region) -> list[Formula]:
        """The relations that may be the one to contradict, the likeliest first."""

        def rank(fact: Formula) -> tuple[float, ...]:
            transcendental = any(map(is_transcendental, fact.atoms))
            return fact.mask != NULL, len(entangled(fact.poly)), transcendental, not _is_linear(fact.poly)

        last = case.relations[-1:]
        found = [f for f in reversed(case.relations) if f in last or (f.mask != NONZERO and not _is_linear(f.poly))]
        return sorted((fact for fact in found if leaves(fact)), key=rank, reverse=True)

    def samples(self, case: Region, target: Formula) -> list[Point]:
        """Points that satisfy every fact but the target."""
        region = [fact for fact in case.facts if fact != target]
        key = frozenset(region), leaves(target).union(*map(leaves, region))
        if key not in self._samples:
            sampler = Sampler(region, key[1], case.signs)
            wanted = min(70, 10 + 15 * len(sampler.variables))
            pool = self._pool.setdefault(key[1], [])
            earlier = (point for point in pool[-3 * wanted :] if all(map(point.satisfies, region)))
            points = self._samples[key] = list(islice(earlier, wanted * 4 // 5))
            for drawn in range(3 * wanted):
                if point := sampler.draw():
                    points.append(point)
                    pool.append(point)
                if len(points) == wanted or (drawn == 20 and not points):
                    break
        return self._samples[key]

    def _preparation(self, case: Region, target: Formula) -> list[Step] | None:
        """Steps that leave the target an inequality with one factor, in real variables."""
        if target.mask == NONZERO:
            return [("split", (relation(target.poly, POSITIVE),))]
        f = oriented(target)
        if len(f.terms) == 2 and large_powers([f]):
            return None
        rest = Region(case.without(f))
        factors = factorised(f)[1]
        if len(factors) > 1:
            for factor, _ in factors:
                if rest.signs(factor) in (NONPOSITIVE, NONNEGATIVE):
                    return [("split", (relation(factor, NULL),))]
        core, scale = stripped(rest, f)
        if scale.constant is None and core.constant is None:
            if len(scale.terms) == 1 and any(a.kind == "base" for a in scale.factors):
                self._uncancelled[core.primitive()[1]] = core, f, scale
            return [("rescale", (f, core, scale))]
        if len(factors) > 1 and core.constant is None:
            simplest = min((factor for factor, _ in factors), key=lambda factor: complexity(factor, None))
            return [("split", (relation(simplest, POSITIVE),))]
        return next(self._solved_bounds(case, target), None)

    def _solved_bounds(self, case: Region, target: Formula) -> Iterator[list[Step]]:
        """Turns a fact such as x² ≤ 2 or log x = 1 into a plain bound, which a derivative's segment can inherit."""
        points = self.samples(case, target)
        for fact in case.relations:
            if fact != target and fact.mask != NONZERO and (len(leaves(fact)) == 1 or fact.mask == NULL) and points:
                x = min(leaves(fact), default=None)
                if x is None:
                    continue
                for root in () if is_linear(fact.poly, x) else roots(fact.poly, x, case.signs):
                    gap = single(x) - root
                    seen = {point.sign(gap) for point in points}
                    if 0 not in seen and case.signs(gap) & NONZERO == NONZERO:
                        mask = sum(seen) if not {POSITIVE, NEGATIVE} <= seen else POSITIVE
                        yield [("split", (relation(gap, mask | (fact.mask & NULL)),))]

    def _try_plans(self, case: Region, target: Formula) -> Certificate | None:
        for steps in self._plans(case, target):
            if self.steps < 0:
                break
            # One plan that goes astray must not use up the whole budget.
            reserve = self.steps // 5 if self.width > 1 else 0
            self.steps -= reserve
            found = self.follow(case, steps)
            self.steps = max(self.steps, 0 if reserve else -1) + reserve
            if found:
                return found
        return None

    def _plans(self, case: Region, target: Formula) -> Iterator[Steps]:
        f = oriented(target)
        points = self.samples(case, target)
        if not points:
            yield (("forget", (frozenset({target}),)),)
        if target.mask == NONZERO or not points:
            return
        yield from for_gamma(case, f, points, self.width)
        yield from for_large_powers(f, points)
        yield from without_periods(case, f)
        if entangled(f):
            yield from substitutions(case, f, points)[:1]
        for x in (x for x in f.leaves if x.integer):
            yield renaming(case, x)
            if not special_atoms(f):
                yield from islice(inductions(case, f, points), 1)
            if (low := case.signs.ranges.of_atom(x).low) != -inf:
                yield (("split", (relation(single(x) - number(low // 1), NONPOSITIVE),)),)
            return
        rooted = {
            m: c for m, c in f.terms.items() if any(k % 1 and a.kind != "exp" and is_transcendental(a) for a, k in m)
        }
        spare = Poly({m: c for m, c in rooted.items() if not case.signs(Poly({m: c})) & NEGATIVE})
        if spare.terms and is_nowhere_negative(f - spare, points):
            yield (("bound", (f, f - spare)),)
        hidden = len(rooted) > 1 or (
            special_atoms(f) and any(a.kind == "base" and is_transcendental(a) for a in f.factors)
        )
        if hidden or identities.is_trigonometric(target) or not any(map(is_transcendental, f.atoms)):
            squares = [sides for sides in radicals(f) if sides[2] == 2]
            for u, v, degree in sorted(squares, key=lambda sides: case.signs(sides[1]) & NONZERO == NONZERO)[:1]:
                positive = sum(point.sign(u) == POSITIVE for point in points) * 2 >= len(points)
                yield (("through", (u, v, degree) if positive else (-v, -u, degree)),)
        yield from self._plans_of_calculus(case, f, points)

    def _plans_of_calculus(self, case: Region, f: Poly, points: list[Point]) -> Iterator[Steps]:
        earlier = []
        if f.primitive()[1] in self._uncancelled:
            core, original, scale = self._uncancelled[f.primitive()[1]]
            if sign_of(core.primitive()[0]) == sign_of(f.primitive()[0]):
                earlier.append(SignForm(original, (("rescale", (core, original, scale**-1)),), points, 0.5))
        line = univariate.Line(case, f) if len(f.leaves) == 1 else None
        if line and (narrowing := line.narrowing(points)):
            yield narrowing
            return
        if line:
            yield from one_period(case, f)
            if line.has_values_at_ends() and (line.span.finite or special_atoms(f) or line.is_clear()):
                yield line.cover(300 if line.span.finite else 60)
        slides = Slides(case, f, points, line.touches if line else [])
        plans = islice(slides.plans(earlier), self.width)
        plan = next(plans, None)
        while plan and plan.cost < _CHEAP:
            yield plan.steps
            plan = next(plans, None)
        holes = (fact.poly for fact in case.relations if fact.mask == NONZERO and fact.poly.affine)
        if cut := straddled(holes, points):
            yield cut
            return
        if not line:
            yield from ((("bound", (f, lower)),) for lower in tangent_bounds(case, f, points))
            if not plan or plan.cost >= _ONE_SIDED:
                yield from (turn.steps for turn in islice(slides.turns(), 1))
        yield from (later.steps for later in chain([plan] if plan else [], plans))
        yield from by_series(case, f, points, self.width)
        if line:
            # Cutting nearer and nearer to a difficult end seldom helps, so it waits for the later passes.
            self._cuts[f] += 1
            try:
                yield from line.plans(self.patient, may_cut=self.width > 2 or self._cuts[f] == 1)
            finally:
                self._cuts[f] -= 1
        elif cut := straddled(map(single, f.leaves), points):
            yield cut
        elif len(f.leaves) <= 3 and all(point.sign(f) == POSITIVE for point in points):
            self.steps -= 5
            yield (("boxes", (f, 600 if self.patient else 40)),)


def _is_linear(poly: Poly) -> bool:
    """Affine, but for constants such as π."""
    moving = ([power for power in monomial if not power[0].closed] for monomial in poly.terms)
    return all(
        not powers or (len(powers) == 1 and powers[0][1] == 1 and powers[0][0].kind in LEAVES) for powers in moving
    )


def _is_one_logarithm(poly: Poly) -> bool:
    return len(log_groups(poly)) == 1 and not any(map(is_exponential, poly.atoms))
