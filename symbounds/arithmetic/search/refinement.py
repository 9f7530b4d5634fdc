"""Feeds z3 the laws of the functions lazily: each round adds a few that its last model broke."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from math import floor, inf, isfinite, pow

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.floating import holds
from symbounds.arithmetic.search.forms import log_groups
from symbounds.arithmetic.search.law_instances import Instance, for_solver
from symbounds.arithmetic.search.regions import Region
from symbounds.certificates import applying
from symbounds.certificates.checker import Certificate
from symbounds.certificates.formulas import TRUE, Formula, every
from symbounds.certificates.laws import guarded
from symbounds.certificates.masks import POSITIVE
from symbounds.certificates.polynomials import ONE, Atom, Monomial, Poly, magnitude, number, single
from symbounds.certificates.refusals import TooLarge
from symbounds.certificates.smt import Attempt, ask
from symbounds.certificates.solver import Encoding

_MAX_POINTS, _MAX_DEGREE = 9, 24


def _exponential_part(monomial: Monomial) -> Monomial:
    return tuple(factor for factor in monomial if factor[0].kind == "exp")


def _polys(case: Region) -> list[Poly]:
    found = [part.poly for fact in reversed(case.facts) for part in fact.relations()]
    for factor in case.atoms:
        if factor.kind == "ite":
            found += [*(part.poly for part in factor.args[0].relations()), *factor.args[1:]]
        elif factor.kind in ("base", "abs", "floor", "log"):
            found.append(factor.args[0])
    return list(dict.fromkeys(found))


def large_powers(polys: Iterable[Poly]) -> list[Poly]:
    """The powers that z3 takes for unknowns of their own."""
    found = {(a, k) for poly in polys for monomial in poly.terms for a, k in monomial if a.kind != "exp"}
    return [Poly({((a, k),): 1}) for a, k in sorted(found) if max(abs(k.numerator), k.denominator) > _MAX_DEGREE]


def _sides(case: Region, poly: Poly) -> Iterator[tuple[Poly, Poly]]:
    """Pairs whose comparison is the comparison of this polynomial with zero, or close to it."""
    groups = grouped(poly, lambda a: a.kind == "exp")
    if len(groups) == 2:
        left = Poly({max(groups): 1}) * groups[max(groups)]
        for u, v in ((left, left - poly), (-left, poly - left)):
            if case.signs(u) & POSITIVE and case.signs(v) & POSITIVE:
                yield u, v
                break
    for inside in (factor.args[0] for factor in sorted(poly.factors) if factor.kind == "log"):
        if 1 < len(inside.terms) <= 4:  # The logarithm of a sum of exponentials is above each exponent.
            yield from ((inside, Poly({m: c})) for m, c in inside.ordered() if c > 0 and _exponential_part(m))
    for _, logs in log_groups(poly):
        if len(logs.terms) > 1:
            above = Poly({m: c for m, c in logs.terms.items() if c > 0})
            yield applying.exp(above, case.signs), applying.exp(above - logs, case.signs)


def _enclosed(case: Region, poly: Poly) -> list[Instance]:
    """Its sign, and that it lies between the ends of its range."""
    ends = (end for end in case.signs.ranges.of(poly)[:2] if type(end) is not float)
    return [("signed", (poly - number(end),)) for end in dict.fromkeys((0, *ends))]


def _candidates(case: Region) -> Iterator[Sequence[Instance]]:
    """Instances of the laws, in tiers from the cheapest."""
    if any(factor.special for factor in case.atoms):
        first, *tiers = for_solver(case.atoms, case.signs.ranges)
        yield [*(each for a in case.atoms if a.special for each in _enclosed(case, single(a))), *first]
        yield from tiers
    polys = _polys(case)
    if large := large_powers(polys)[:_MAX_POINTS]:
        yield [each for poly in large for each in _enclosed(case, poly)]
        bases = [single(factor) for poly in large for factor in poly.factors]
        sizes = dict.fromkeys(applying.absolute(poly, case.signs) for poly in (*bases, ONE, *large))
        yield [("monotone", pair) for pair in combinations(sizes, 2)]
    atoms = [factor for factor in case.atoms if factor.kind in ("exp", "log", "pi")]
    if not atoms:
        return
    exponentials = [_exponential_part(monomial) for poly in polys for monomial, _ in poly.ordered()]
    powers = list(dict.fromkeys(Poly({part: 1}) for part in exponentials if part))[:_MAX_POINTS]
    arguments = [a.args[0] for a in atoms if a.kind == "log"]
    arguments += [a.args[0] for power in powers for a in sorted(power.atoms) if a.kind == "log"]
    arguments = list(dict.fromkeys(arguments))[:_MAX_POINTS]
    points = [*powers, *arguments]
    sides = list(dict.fromkeys(pair for poly in polys for pair in _sides(case, poly)))
    yield [("signed", (single(factor),)) for factor in atoms if factor.kind == "log"] + [
        each for factor in atoms if factor.closed for each in _enclosed(case, single(factor))
    ]
    alike = [*combinations(powers, 2), *combinations(arguments, 2), *((point, ONE) for point in points)]
    yield [("monotone", pair) for pair in (*sides, *alike)]
    yield [("tangent", order) for u, v in alike for order in ((u, v), (v, u))]
    mixed = [(u, v) for u in powers for v in arguments]
    yield [("monotone", pair) for pair in mixed]
    yield [("tangent", order) for u, v in (*mixed, *sides) for order in ((u, v), (v, u))]
    logs = (single(a) for a in atoms if a.kind == "log")
    yield [each for poly in (*points, *logs) for each in _enclosed(case, poly)]


def _integrality(model: dict[Atom, float]) -> list[Instance]:
    return [
        ("whole", (single(factor) - number(floor(value)),))
        for factor, value in model.items()
        if factor.integer and isfinite(value) and abs(value - round(value)) > 1e-9
    ]


def _model(encoding: Encoding, values: Mapping[str, float]) -> dict[Atom, float]:
    """Each atom, from the variable for itself, or else for its lowest power."""
    model = {}
    for factor, k in sorted(encoding.names, key=lambda power: (power[1] == 1, power[1] > 0, -magnitude(power[1]))):
        try:
            model[factor] = pow(values.get(encoding.names[factor, k], 0.0), 1 / k)
        except (ArithmeticError, ValueError):
            model[factor] = inf
    return dict(sorted(model.items()))


class Refinement:
    """`model` is z3's last one. `settled` says that it broke none of the laws on offer."""

    def __init__(self, case: Region) -> None:
        self.case = case
        self.chosen: dict[Instance, Formula] = {}
        self.model: dict[Atom, float] | None = None
        self.settled = False
        self.rounds = 0
        self._tiers: list[Sequence[Instance]] | None = None
        self._laws: dict[Instance, Formula] = {}

    def run(self, rounds: int, attempt: Attempt) -> Certificate | None:
        for _ in range(rounds):
            facts = (*self.case.facts, *every(self.chosen.values()).conjuncts)
            self.rounds += 1
            encoding = Encoding(facts, self.case.signs)
            empty, values = ask(encoding.text, attempt)
            if empty:
                return Certificate("algebra", (tuple(self.chosen), attempt))
            if values is None:
                return None
            self.model = _model(encoding, values)
            broken = self._broken(self.model)
            if not broken:
                self.settled = True
                return None
            self.chosen.update((instance, self._law(instance)) for instance in broken)
        return None

    def _law(self, instance: Instance) -> Formula:
        if instance not in self._laws:
            try:
                self._laws[instance] = guarded(self.case.case, *instance)
            except TooLarge:
                self._laws[instance] = TRUE
        return self._laws[instance]

    def _broken(self, model: dict[Atom, float]) -> list[Instance]:
        if self._tiers is None:
            self._tiers = list(_candidates(self.case))
        for position, tier in enumerate([*self._tiers, _integrality(model)]):
            broken = []
            for instance in tier:
                if instance not in self.chosen and not holds(self._law(instance), model):
                    broken.append(instance)
                    if position and len(broken) == 2:
                        break
            if broken:
                return broken
        if all(holds(fact, model) for fact in self.case.relations):
            return []
        # The model lies at a tie, within rounding, where no law can be seen to break.
        orders = (each for tier in self._tiers for each in tier if each[0].endswith("creasing"))
        return [each for each in orders if each not in self.chosen][:_MAX_POINTS]
