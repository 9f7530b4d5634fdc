"""Stated theorems, the tagged ones among them, and the one matcher that finds their instances.

Nothing here is trusted. A match is a guess at values, and the kernel makes the instance.
"""

from symbounds.matching.congruence import links, links_among
from symbounds.matching.lemmas import Form, Lemma, Shape, cut, discharged
from symbounds.matching.matcher import Match, match
from symbounds.matching.normal_form import normal
from symbounds.matching.registry import before, offering, register, tagged
from symbounds.rewriting.parts import replace, subterms

__all__ = [
    "Form",
    "Lemma",
    "Match",
    "Shape",
    "before",
    "cut",
    "discharged",
    "links",
    "links_among",
    "match",
    "normal",
    "offering",
    "register",
    "replace",
    "subterms",
    "tagged",
]
