"""Checks a certificate by applying its rules."""

from collections.abc import Callable
from typing import Any, NamedTuple

from symbounds.certificates import analysis, boxes, rules
from symbounds.certificates.cases import Case
from symbounds.certificates.limits import Inapplicable, TooLarge

RULES: dict[str, Callable[..., list[Case]]] = {
    "signs": rules.signs,
    "combine": rules.combine,
    "algebra": rules.algebra,
    "simplify": rules.simplify,
    "forget": rules.forget,
    "alternatives": rules.alternatives,
    "split": rules.split,
    "branches": rules.branches,
    "eliminate": rules.eliminate,
    "define": rules.define,
    "rescale": rules.rescale,
    "bound": rules.bound,
    "through": rules.through,
    "slide": analysis.slide,
    "chord": analysis.chord,
    "boxes": boxes.boxes,
}


class Certificate(NamedTuple):
    """A rule, its arguments after the case, and a certificate for each case that it leaves."""

    rule: str
    arguments: tuple[Any, ...] = ()
    children: tuple["Certificate", ...] = ()


def apply(case: Case, rule: str, arguments: tuple[Any, ...] = ()) -> list[Case]:
    """The cases that a rule leaves. A case remembers them, so that checking does not repeat the search's work."""
    if (rule, arguments) not in case.derived:
        case.derived[rule, arguments] = RULES[rule](case, *arguments)
    return case.derived[rule, arguments]


def accepts(case: Case, certificate: Certificate) -> bool:
    """Whether the certificate shows that the case is empty."""
    if case.empty:
        return True
    try:
        cases = apply(case, certificate.rule, certificate.arguments)
    except (Inapplicable, TooLarge):
        return False
    return len(cases) == len(certificate.children) and all(map(accepts, cases, certificate.children))
