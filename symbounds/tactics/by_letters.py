"""A theorem of the library with a value for each of its letters. Nothing is matched, which saves most of the time."""

from functools import lru_cache
from typing import cast

from symbounds import kernel
from symbounds.derivation.reasons import Reason, Rule, Situation, rule, rule_named
from symbounds.derivation.theorems import StatedTheorem
from symbounds.kernel import Theorem
from symbounds.matching import Lemma, tagged
from symbounds.prover.context import Context
from symbounds.terms import Sort, Term, ordered, space


def in_sight(tag: str, name: str) -> Lemma | None:
    """A tagged theorem, unless the proof in hand is of one that comes before it."""
    return next((lemma for lemma in tagged(tag) if lemma.name == name), None)


def lemma_named(name: str) -> Lemma:
    return cast(StatedTheorem, rule_named(name)).lemma


def at_letters(lemma: Lemma, values: dict[str, Term], variant: int = 0, points: Sort | None = None) -> Theorem:
    """⊢ The values are defined → (hypotheses → conclusion). `points` takes the place of the space X."""
    letters = (hole.value for hole in ordered(lemma.form(1, variant).holes))
    return kernel.specialise(_general(lemma, variant, points), *map(values.__getitem__, letters))


@lru_cache(maxsize=256)
def _general(lemma: Lemma, variant: int, points: Sort | None) -> Theorem:
    theorem = lemma.form(1, variant).theorem
    return kernel.specialise_spaces(theorem, {space("X"): points}) if points else theorem


def used(name: str, ctx: Context, variant: int = 0, /, **values: Term) -> Theorem:
    """Its conclusion, with its hypotheses proved here."""
    return ctx.apply(ctx.apply(at_letters(lemma_named(name), values, variant)))


@rule("a choice of the parameters")
def _instance(at: Situation, theorem: Rule, names: tuple[str, ...], values: tuple[Term, ...]) -> Theorem:
    letters = dict(zip(names, values, strict=True))
    return at.ctx.apply(at.ctx.apply(at_letters(cast(StatedTheorem, theorem).lemma, letters)))


def instance(theorem: Rule, **values: object) -> Reason:
    """The same as a reason, for the library's own proofs."""
    return _instance(theorem, tuple(values), list(values.values()))
