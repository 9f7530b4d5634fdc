"""Changes of variable that leave a relation with fewer variables."""

from itertools import combinations

from symbounds.arithmetic.search.coefficients import grouped
from symbounds.arithmetic.search.forms import is_exponential, stripped
from symbounds.arithmetic.search.points import Point
from symbounds.arithmetic.search.regions import Region, Step
from symbounds.arithmetic.search.solving import quotient
from symbounds.certificates.applying import Rewriter
from symbounds.certificates.factoring import linear_parts
from symbounds.certificates.formulas import relation
from symbounds.certificates.masks import NULL, POSITIVE
from symbounds.certificates.polynomials import Atom, Poly, single, total
from symbounds.certificates.refusals import Inapplicable, TooLarge


def renaming(case: Region, x: Atom) -> tuple[Step, ...]:
    """Puts a real variable in the place of an integer."""
    real = case.fresh(x.args[0].value if x.kind == "variable" else "u")
    return ("define", (real, single(x))), ("eliminate", (single(real) - single(x), x))


def _candidates(f: Poly) -> list[Poly]:
    atoms = [a for a in sorted(f.atoms) if not a.closed]
    inner = [a.args[0] for a in atoms if a.kind in ("exp", "log", "base")]
    logs = [a.args[0] for a in atoms if a.kind == "log"]
    found = [*inner, *(Poly({m: 1}) for poly in inner for m, _ in poly.ordered() if m)]
    exponents = [total(a.args[0].scaled(k) for a, k in key) for key in grouped(f, is_exponential)]
    found = [*(right - left for left, right in combinations(exponents[:4], 2)), *found]
    for u, v in combinations(logs[:4], 2):
        found += [u * v**-1, v * u**-1]
    return [poly for poly in dict.fromkeys(found) if len(poly.leaves) > 1][:16]


def substitutions(case: Region, f: Poly, points: list[Point]) -> list[tuple[Step, ...]]:
    if len(f.leaves) < 2:
        return []
    u = case.fresh("u")
    found = []
    for value in _candidates(f):
        equation = single(u) - value
        signs = {point.sign(value) for point in points[:20]}
        hoped = Region((*case.without(f), *([relation(single(u), POSITIVE)] if signs <= {POSITIVE, NULL} else [])))
        for x in (x for x in value.leaves if not x.integer):
            try:
                slope, rest = linear_parts(equation, x)
                new = Rewriter(hoped.signs, {x: quotient(-rest, slope)}).poly(f)
                core = stripped(hoped, new)[0]
            except (Inapplicable, TooLarge):
                continue
            if len(core.leaves) < len(f.leaves):
                steps: tuple[Step, ...] = ("define", (u, value)), ("eliminate", (equation, x))
                found.append((len(core.leaves), len(core.terms) + len(slope.leaves), steps))
    return [steps for *_, steps in sorted(found, key=lambda item: item[:2])]
