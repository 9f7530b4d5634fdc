"""The one door. `check` takes premises, a goal and a proof from anywhere, and accepts the proof or not.

A goal follows if no point makes the premises true and the goal false: that is, if their `Case` is empty. A rule turns
a case into others, such that it is empty if they all are, and a certificate is a tree of rules that leaves no case.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from symbounds.certificates import analysis, boxes, cones, rules
from symbounds.certificates.cases import Case
from symbounds.certificates.formulas import FALSE, Formula, every
from symbounds.certificates.polynomials import Atom, Poly
from symbounds.certificates.refusals import Inapplicable, TooLarge
from symbounds.certificates.smt import Attempt
from symbounds.certificates.translation import OPEN, Translator
from symbounds.terms import PROP, Term

_RULES: tuple[Callable[..., list[Case]], ...] = (
    *(rules.keep, rules.strike, rules.either, rules.split, rules.pieces, rules.define),
    *(rules.combine, rules.rescale, rules.cancel, rules.simplify, rules.substitute, rules.through, rules.law),
    *(rules.algebra, cones.cones, boxes.boxes, boxes.evaluate, analysis.slide, analysis.chord, analysis.induction),
)
RULES = {rule.__name__: rule for rule in _RULES}
MALFORMED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
"""What a rule raises if its arguments are not of the kind that it takes."""
_PLAIN = frozenset({type(None), int, str, Fraction, Atom, Formula, Attempt})


class Certificate(NamedTuple):
    """A rule, its arguments after the case, and a certificate for each case that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    children: tuple["Certificate", ...] = ()


@dataclass(frozen=True, eq=False)
class Proof:
    """That a goal follows from the premises at the positions `used`, with the terms in `whole` as mere unknowns.

    Each certificate shows the next conjunct of the goal, given those before it, and the last shows all that are left.
    `notes` are the search's, for an explanation. The checker does not read them.
    """

    used: tuple[int, ...]
    certificates: tuple[Certificate, ...]
    whole: frozenset[Term] = frozenset()
    notes: Any = None


class Support(NamedTuple):
    """What an accepted proof rests on: the premises at these positions, and perhaps z3."""

    used: tuple[int, ...]
    asked_z3: bool


def check(premises: Sequence[Term], goal: Term, proof: Proof | None) -> Support | None:
    if type(proof) is not Proof or type(proof.used) is not tuple:
        return None
    if not all(type(position) is int and 0 <= position < len(premises) for position in proof.used):
        return None
    return _support(tuple([premises[position] for position in proof.used]), goal, proof)


@lru_cache(maxsize=1024)
def _support(premises: tuple[Term, ...], goal: Term, proof: Proof) -> Support | None:
    """Remembered by the identity of the proof, so that a second look at it is free."""
    if not proof.certificates or not all(type(each) is Term and each.sort == PROP for each in (*premises, goal)):
        return None
    translator = translator_for(frozenset(proof.whole))
    known, wanted = [*map(translator.statement, premises)], translator.statement(goal).conjuncts
    *earlier, last = certificates = tuple(proof.certificates)
    # A guard comes before what it guards, so the first conjunct that is not true is false.
    for conjunct, certificate in zip(wanted, earlier, strict=False):
        if not accepts(Case((*known, ~conjunct)), certificate):
            return None
        known.append(conjunct)
    if not accepts(Case((*known, ~every(wanted[len(earlier) :]))), last):
        return None
    return Support(proof.used, any(node.rule == "algebra" for node in nodes(*certificates)))


@lru_cache(maxsize=16)
def translator_for(whole: frozenset[Term]) -> Translator:
    return Translator(whole) if whole else OPEN


def accepts(case: Case, certificate: Certificate) -> bool:
    """Whether the certificate shows that the case is empty."""
    pending = [(case, certificate)]
    try:
        while pending:
            case, node = pending.pop()
            if type(node) is not Certificate or type(node.children) is not tuple or not _is_data(node.arguments):
                return False
            left = [case] * len(node.children) if FALSE in case.facts else RULES[node.rule](case, *node.arguments)
            pending += zip(left, node.children, strict=True)
    except (Inapplicable, TooLarge, *MALFORMED):
        return False
    return True


def nodes(*certificates: Certificate) -> Iterator[Certificate]:
    pending = list(certificates)
    while pending:
        pending += (node := pending.pop()).children
        yield node


def _is_data(argument: Any) -> bool:
    """Exact numbers, names and normal forms: nothing that rounds, and nothing that runs code of the search's."""
    kind = type(argument)
    if kind is tuple or kind is analysis.Path or kind is boxes.Cut:
        return all(map(_is_data, argument))
    return bool(argument.is_normal()) if kind is Poly else kind in _PLAIN
