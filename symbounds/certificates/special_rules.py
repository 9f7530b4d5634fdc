"""The rules that bring in a law, and that argue from a least counterexample."""

from collections.abc import Callable

from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import NEGATIVE, NONNEGATIVE, POSITIVE, admissible, every, relation, surely
from symbounds.certificates.functions import Rewriter, evident_sign
from symbounds.certificates.polynomials import Atom, Poly, single
from symbounds.certificates.rules import provided
from symbounds.certificates.special_laws import instance
from symbounds.limits import Inapplicable


def law(case: Case, name: str, polys: tuple[Poly, ...]) -> list[Case]:
    given, then = instance(name, case.signs, polys)
    failing, case = provided(case, given)
    return [*failing, Case((then, *case.facts))]


def induction(case: Case, x: Atom, base: Poly, step: Poly) -> list[Case]:
    """Of the points x, x − step, x − 2·step, … that are in the case and not past `base`, one is the last.

    So the point before it is past the base, or is not in the case. The step is 1 for the usual induction, −1 to go
    down, or a period.
    """
    way = case.signs(step)
    if x.kind not in ("variable", "opaque") or x in base.atoms or x in step.atoms or way not in (POSITIVE, NEGATIVE):
        raise Inapplicable
    if x.integer and not step.integer:
        raise Inapplicable
    distance, stride = (single(x) - base, step) if way == POSITIVE else (base - single(x), -step)
    failing, here = provided(case, every((admissible(step), surely(relation(distance, NONNEGATIVE)))))
    before = surely(every(case.facts)).mapped(Rewriter(evident_sign, {x: single(x) - step}).relation)
    first = relation(distance - stride, NEGATIVE)
    return [*failing, Case((first, *here.facts)), Case((~first, *here.facts, ~before))]


RULES: dict[str, Callable[..., list[Case]]] = {"law": law, "induction": induction}
