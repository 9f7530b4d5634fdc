"""Young's inequality, ab ≤ a²/η + ηb²/4, with a wrong constant or power. Its worst case can be worked out."""

import math
from collections import defaultdict
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from symbounds.review.alarms.failed_steps import BUDGET, Alarm, about, proved
from symbounds.review.alarms.near_misses import lone_symbols
from symbounds.review.alarms.residues import Part, has_event, parts
from symbounds.review.context.setting import NOTATION, PaperFact, StepContext, head
from symbounds.review.evidence.floats import Exhausted, trial_budget
from symbounds.review.evidence.pressing import pressed
from symbounds.review.evidence.repairs import repairs
from symbounds.review.evidence.trials import unless_stuck
from symbounds.review.evidence.witnesses import Witness, certified
from symbounds.review.reading import letter_of
from symbounds.review.reading.optima import stationary_point
from symbounds.rewriting.operands import factors
from symbounds.terms import REAL, Term, eq, operands

_ROUNDING = 1e-9
_SMALL = ("alpha", "gamma", "delta", "epsilon", "p", "q")


class _Monomial(NamedTuple):
    """A positive number, given by its logarithm, times powers of quantities."""

    scale: float
    powers: dict[Term, Fraction]

    @property
    def is_one(self) -> bool:
        return not self.powers and abs(self.scale) < _ROUNDING


def against_all_weights(claim: Term, setting: StepContext) -> Alarm | None:
    """For a product that is bounded by two terms in the same quantities, with a weight that only they have."""
    part = [Part(claim), *(one for one in parts(claim, lambda a, b: False) if one.is_exact)][-1]
    own, core = about(part, setting), part.claim
    weights = [one for one in lone_symbols(core, own)[1] if one.sort == REAL and one in core.free]
    if len(weights) != 1 or (excess := _excess(core, weights[0])) is None:
        return None
    if any(power < 0 or _may_be_small(quantity) for quantity, power in excess.powers.items()):
        return None  # The author may have dropped a factor such as 1/n or δ.
    changes = (one for one in repairs(core, None) if one.kind in ("number", "factor", "power") and one.side == 1)
    exact = (one for one in changes if (found := _excess(one.claim, weights[0])) and found.is_one)
    repair = next(exact, None)
    if excess.scale > _ROUNDING or (repair and repair.kind == "power"):
        with suppress(Exhausted), trial_budget(BUDGET):
            if witness := _witness(core, weights[0], own):
                lifted = repair and repair.within(claim)
                proof = lifted and proved(lifted, setting)
                shown = None if core is claim else core
                return Alarm(own, witness, lifted or repair, proof, shown, mended=lifted and lifted.claim)
    return None


def _may_be_small(quantity: Term) -> bool:
    is_chance = has_event(quantity)
    return is_chance or (quantity.op in ("var", "app") and letter_of(head(quantity)) in _SMALL)


def _witness(claim: Term, weight: Term, setting: StepContext) -> Witness | None:
    best = stationary_point(claim.args[1], weight)
    for case in [setting] if best is None else [setting, setting.given(PaperFact(eq(weight, best), NOTATION))]:
        trial = unless_stuck(claim, case.setup(), 20)
        if not trial.unmet and (witness := certified(claim, trial.failed or [*pressed(claim, trial.held)])):
            return witness
    return None


def _excess(claim: Term, weight: Term) -> _Monomial | None:
    """The smaller side over the least value of the larger, which the weighted AM-GM inequality gives."""
    terms = [_monomial(term) for term in (claim.args[0], *operands(claim.args[1], "add"))]
    if claim.op not in ("le", "lt") or len(terms) != 3:
        return None
    product, first, second = terms
    if not (product and first and second) or {*product.powers, weight} != {*first.powers, *second.powers}:
        return None
    up, down = (term.powers.get(weight, Fraction(0)) for term in (first, second))
    if up * down >= 0 or any(weight in one.free for one in product.powers):
        return None
    shares = [(first, down / (down - up)), (second, up / (up - down))]
    ratio = _product([(product, Fraction(1)), *((term, -share) for term, share in shares)])
    return ratio._replace(scale=ratio.scale + sum(share * math.log(share) for _, share in shares))


def _monomial(node: Term) -> _Monomial | None:
    found = []
    for power, factor in factors(node):
        if factor.op in ("ipow", "sqrt"):
            inner, exponent = _monomial(factor.args[0]), Fraction(factor.value if factor.op == "ipow" else 0.5)
        elif factor.op == "num":
            inner, exponent = _Monomial(math.log(factor.value), {}) if factor.value > 0 else None, Fraction(1)
        else:
            inner, exponent = _Monomial(0, {factor: Fraction(1)}), Fraction(1)
        if inner is None:
            return None
        found.append((inner, power * exponent))
    return _product(found)


def _product(raised: list[tuple[_Monomial, Fraction]]) -> _Monomial:
    powers = defaultdict[Term, Fraction](Fraction)
    for monomial, exponent in raised:
        for quantity, power in monomial.powers.items():
            powers[quantity] += power * exponent
    scale = sum(monomial.scale * exponent for monomial, exponent in raised)
    return _Monomial(scale, {quantity: power for quantity, power in powers.items() if power})
