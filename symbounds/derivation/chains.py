"""A display a ≤ b = c ≤ d, as its links and the relation between its ends."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from symbounds.errors import InputError
from symbounds.notation.symbolic import Eq, Ge, Gt, Le, Lt

_SIGNS = {"=": Eq, "==": Eq, "<=": Le, "≤": Le, "<": Lt, ">=": Ge, "≥": Ge, ">": Gt}


class Link(NamedTuple):
    claim: Any
    by: list[Any]


def links_of(first: Any, rest: Sequence[Any]) -> tuple[list[Link], Any]:
    """From (sign, term, *reasons) for each link, the links and what they give together."""
    if not rest:
        raise InputError('a chain needs a first term and then its links, such as ("<=", b) or ("=", c, reason)')
    links, relations, last = [], set(), first
    for number, link in enumerate(rest, 1):
        if not isinstance(link, tuple | list) or len(link) < 2 or not isinstance(link[0], str) or link[0] not in _SIGNS:
            signs = " ".join(_SIGNS)
            raise InputError(f"link {number} must be (sign, term) or (sign, term, reason), with a sign among {signs}")
        sign, term, *by = link
        links.append(Link(_SIGNS[sign](last, term), by))
        relations.add(_SIGNS[sign])
        last = term
    if relations & {Le, Lt} and relations & {Ge, Gt}:
        raise InputError("the inequalities of a chain must all point the same way")
    return links, next(relation for relation in (Lt, Gt, Le, Ge, Eq) if relation in relations)(first, last)
