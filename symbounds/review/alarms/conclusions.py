"""A proof whose last line is what its theorem states, but for one number or letter."""

from collections.abc import Iterator

from symbounds.notation.printing import text
from symbounds.review.alarms.accusations import accusation
from symbounds.review.alarms.failed_steps import Alarm
from symbounds.review.alarms.near_misses import core_of
from symbounds.review.alarms.rearrangements import against, is_comparison
from symbounds.review.context.gathering import Gatherer
from symbounds.review.evidence.floats import compiled
from symbounds.review.reading import Reading, letter_of
from symbounds.review.results import Judgement
from symbounds.terms import INT, Term, is_numeric

_LONG, _SMALL = 12, 3


def disagreement(conclusion: Term, gatherer: Gatherer) -> Judgement | None:
    """The witness meets the conclusion and breaks the theorem, so a proof may well end with a better bound."""
    for stated, place in _stated(conclusion, gatherer) if compiled(conclusion).size >= _LONG else ():
        match _differences(conclusion, stated):
            case [(ours, theirs)] if _is_a_slip(ours, theirs):
                setting = gatherer.setting(Reading(conclusion & stated))
                if witness := against(stated, conclusion, stated, setting):
                    reason = (
                        f"The proof ends with {text(ours)} where the theorem has {text(theirs)}, at {place}. "
                        "At the values shown this line holds and the theorem's does not."
                    )
                    return accusation(Alarm(setting, witness._replace(sides=None)), reason)
    return None


def _stated(conclusion: Term, gatherer: Gatherer) -> Iterator[tuple[Term, str]]:
    """The theorem's claims of the same kind. None counts if the conclusion is one of them."""
    memory = gatherer.memory
    heard = memory.about(map(letter_of, conclusion.free))
    claimed = (said for said in heard if said.role == "claimed" and said.owner in memory.theorems)
    found = [(core_of(one), str(said.place)) for said in claimed for one in gatherer.statements(said) or ()]
    if is_comparison(conclusion) and all(claim != conclusion for claim, _ in found):
        yield from ((claim, place) for claim, place in found if claim.op == conclusion.op)


def _differences(first: Term, second: Term) -> list[tuple[Term, Term]]:
    """The outermost places at which two terms part. Arguments of unknown functions are not looked into."""
    if first == second:
        return []
    if (first.op, first.value, len(first.args)) != (second.op, second.value, len(second.args)) or first.op == "app":
        return [(first, second)]
    return [pair for a, b in zip(first.args, second.args, strict=True) for pair in _differences(a, b)] or [
        (first, second)
    ]


def _is_a_slip(*terms: Term) -> bool:
    """An induction ends with n + 1, a union bound rescales δ, and a constant's name is free."""
    symbols = [symbol for term in terms for symbol in term.free]
    is_small = all(is_numeric(term.sort) and compiled(term).size <= _SMALL and term.op != "neg" for term in terms)
    is_induction = any(term.op == "add" and term.sort == INT for term in terms)
    return is_small and not is_induction and not any(str(s.value).startswith(("delta", "C", "c")) for s in symbols)
