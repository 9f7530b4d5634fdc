"""The library's theorems on martingales, with the levels, horizons and bounds that a step and its facts show."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

from symbounds.derivation.reasons import Rule
from symbounds.kernel import Theorem
from symbounds.library.processes import exponential, martingales, unbounded
from symbounds.library.processes.drift import orthogonal_steps
from symbounds.matching import normal
from symbounds.prover.context import Context, Reach
from symbounds.review.context.chance_words import DIFFERENCES, MARTINGALES, STOPPING_TIME
from symbounds.review.reading import OUTCOME
from symbounds.review.restatement import Use
from symbounds.rewriting.parts import replace, unquantified
from symbounds.rewriting.polynomials import Algebra, collected, scaled, written
from symbounds.terms import (
    INT,
    ONE,
    REAL,
    ZERO,
    Term,
    body_at,
    ceil,
    conjuncts,
    event_of,
    greatest,
    indicator,
    integral,
    is_numeric,
    sequence_of,
    substitute,
    unbind,
    var,
)

PATH, TIME = var(OUTCOME.value, sequence_of(REAL)), var("time", INT)


class Family(NamedTuple):
    """The `value` at `TIME` and on the `PATH`, and what it is said to be."""

    value: Term
    word: str

    def at(self, time: Term) -> Term:
        return substitute(self.value, {TIME: time})


def theorems_for(law: Term, families: Sequence[Family], facts: Sequence[Term], goal: Term) -> Iterator[Use]:
    means = dict.fromkeys(body_at(node, PATH) for node in goal.walk() if node.op == "integral" and node.args[1] == law)
    stops = [family.value for family in families if family.word == STOPPING_TIME]
    for body, family in product((body for body in means if body.free <= goal.free | {PATH}), families):
        if family.word in MARTINGALES and family.value.args[0] in body.free:
            step = _Step(law, family, facts, body, _horizons(body, goal))
            event = event_of(body)
            yield from () if event is None else step.tails(event)
            yield from step.means([stop for stop in stops if stop.args[0] in body.free])
        elif TIME in family.value.free and family.word not in MARTINGALES:
            for stop in (stop for stop in stops if stop in body.walk() and body != stop):
                yield partial(unbounded.wald.use, value=family.value, law=((PATH, law),), stop=stop)


def _horizons(body: Term, goal: Term) -> list[Term]:
    """The fixed times in a mean: subscripts, the ends of ranges, and the n of t ≤ n."""
    ends = (node.args[-1] for node in body.walk() if node.op in ("range", "le"))
    subscripts = (node.args[1] for node in body.walk() if node.op == "app" and node.args[-1] is PATH)
    return list(
        dict.fromkeys(one for one in (*ends, *subscripts) if one.sort == INT and one.free and one.free <= goal.free)
    )


class _Step(NamedTuple):
    """One family in the `body` of one mean."""

    law: Term
    family: Family
    facts: Sequence[Term]
    body: Term
    horizons: list[Term]

    def use(self, rule: Rule, sign: int = 1, **arguments: Any) -> Use:
        value = self.family.value if sign > 0 else -self.family.value
        return partial(rule.use, value=value, law=((PATH, self.law),), **arguments)

    def tails(self, event: Term) -> Iterator[Use]:
        word, value = self.family.word, self.family.value
        step = value if word == DIFFERENCES else value - self.family.at(TIME - 1)
        has_floor = bool(self._ends(value)[0])
        for level, signs in _levels(event, self.family):
            if word in ("martingale", "supermartingale") and signs == (1,) and has_floor:
                yield self.use(martingales.ville, level=level, ever=False)
            for horizon in self.horizons:
                if word in ("martingale", "submartingale") and signs == (1,) and has_floor:
                    yield self.use(martingales.doob, horizon=horizon, level=level)
                yield from self._azuma(step, signs, horizon=horizon, level=level)

    def _azuma(self, step: Term, signs: tuple[int, ...], **reach: Term) -> Iterator[Use]:
        for low, high in self._ranges(step):
            if self.family.word == "martingale":
                size = high if normal(low) == normal(-high) else greatest(high, -low)
                yield self.use(exponential.azuma_martingale, signs[0], size=size, two_sided=len(signs) > 1, **reach)
            for sign in signs if self.family.word == DIFFERENCES else ():
                least, width = low if sign > 0 else -high, Algebra().tidy(high - low)
                one_side = self.use(exponential.azuma, sign, low=least, width=width, **reach)
                yield partial(_at_the_end, one_side, reach["horizon"]) if signs[1:] else one_side

    def means(self, stops: Sequence[Term]) -> Iterator[Use]:
        word = self.family.word
        sign = -1 if word == "submartingale" else 1
        if word == DIFFERENCES:
            yield from (self.use(orthogonal_steps, horizon=n) for n in self.horizons if event_of(self.body) is None)
            return
        yield from (
            self.use(martingales.martingale_mean, sign, time=n)
            for n in self.horizons
            if not stops and event_of(self.body) is None
        )
        for stop in stops:
            for horizon in self.horizons:
                yield self.use(martingales.stopped_mean, sign, stop=stop, time=horizon, fair=word == "martingale")
            for horizon in self._ends(stop)[1]:
                yield self.use(
                    martingales.bounded_stopping,
                    sign,
                    stop=stop,
                    horizon=greatest(0, ceil(horizon)),
                )
            if self._ends(self.family.value)[0]:
                yield self.use(martingales.optional_stopping, stop=stop, infinite=False)
            for low, high in self._ranges(self.family.value) if word == "martingale" else ():
                yield self.use(unbounded.dominated_stopping, stop=stop, bound=abs(low) + abs(high))
            for _, size in self._ranges(self.family.value - self.family.at(TIME - 1)):
                yield self.use(unbounded.integrable_stopping, stop=stop, c=size)

    def _ranges(self, quantity: Term) -> list[tuple[Term, Term]]:
        return list(product(*self._ends(quantity)))

    def _ends(self, quantity: Term) -> tuple[list[Term], list[Term]]:
        """The lower and the upper bounds that the facts give it, which may change with the time."""
        lows, highs = list[Term](), list[Term]()
        name, _, *others, _ = self.family.value.args
        for fact in (part for whole in self.facts for part in conjuncts(whole)):
            core = unquantified(fact)
            core = core.args[1] if core.op == "implies" else core
            # What holds of M_t(λ) for every λ is taken at the family's own.
            values = (node.args for node in core.walk() if node.op == "app" and node.args[0] is name)
            pairs = (pair for own in values for pair in zip(own[2:-1], others, strict=True))
            core = substitute(core, {old: new for old, new in pairs if old in core.free - fact.free})
            indices = [one for one in core.free - fact.free - {*others} if is_numeric(one.sort)]
            for time, part in product((TIME, TIME - 1), conjuncts(core) if len(indices) < 2 else ()):
                if part.op not in ("le", "lt"):
                    continue
                small, large = (substitute(side, dict.fromkeys(indices, time)) for side in part.args)
                if small.op == "abs" and normal(quantity) in (normal(small.args[0]), normal(-small.args[0])):
                    lows, highs = [*lows, -large], [*highs, large]
                highs += [large] * (normal(small) == normal(quantity))
                lows += [small] * (normal(large) == normal(quantity))
        return list(dict.fromkeys(lows)), list(dict.fromkeys(highs))


def _at_the_end(use: Use, horizon: Term, ctx: Context) -> Theorem:
    """A bound for all times up to the horizon, as one on the tail there. The prover can join two of those."""
    theorem = use(ctx)
    likely, chance = theorem.conclusion.args
    path, law, body = unbind(chance)
    always = event_of(body)
    assert always is not None
    _, stays = body_at(always, horizon).args
    total, level = stays.args
    return ctx.given(theorem).prove(integral(path, law, indicator(total >= level)) <= 1 - likely, Reach.FULL)


def _levels(event: Term, family: Family) -> Iterator[tuple[Term, tuple[int, ...]]]:
    """What the event compares the process with, or its change or its sum; and which of its tails that is."""
    algebra, name = Algebra(), family.value.args[0]
    for node in (node for node in event.walk() if node.op in ("le", "lt") and name in node.free):
        gap = replace(node.args[1] - node.args[0], family.at(ZERO), ZERO)
        pieces = collected(algebra.polynomial(gap), lambda base: name in base.free)
        rest = pieces.pop(ONE, {})
        if len(pieces) == 1 and rest:
            ((quantity, slope),) = pieces.items()
            level = algebra.quotient(scaled(rest, -1), slope)
            sign = -1 if all(coefficient < 0 for coefficient in level.values()) else 1
            is_size = any(part.op == "abs" for part in quantity.walk())
            yield written(scaled(level, sign)), (1, -1) if is_size else (sign,)
