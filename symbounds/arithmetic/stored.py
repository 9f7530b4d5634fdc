"""Certificates for the hard facts of the library, which ship with the package so that nobody waits for the search.

They are proposals like any other. One that is stale or corrupt is not accepted, and then the search runs.
`tests/certificates/store_certificates.py` writes the file.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from symbounds.arithmetic.packing import packed, unpacked
from symbounds.arithmetic.quick_search import Problem, problem
from symbounds.arithmetic.unknowns import kept_whole
from symbounds.certificates.checker import MALFORMED, Proof
from symbounds.certificates.formulas import Formula
from symbounds.terms import Term

FILE = Path(__file__).with_name("stored.json")
Entry = dict[str, Any]


@cache
def entries() -> dict[str, list[Entry]]:
    """By the key of the denied goal."""
    with suppress(OSError, *MALFORMED):
        return {key: list(found) for key, found in json.loads(FILE.read_bytes()).items()}
    return {}


def key_of(formula: Formula) -> str:
    """The same on every run, and quick to work out. Different formulas may share it."""
    return str(sum([factor.digest for factor in formula.atoms]) + len(formula.parts))


def stored_proofs(premises: Sequence[Term], goal: Term, facts: Problem) -> Iterator[Proof]:
    for entry in entries().get(key_of(facts[-1]), ()):
        with suppress(*MALFORMED):
            if entry["goal"] == facts[-1].digest:
                positions = {premise.digest: position for position, premise in enumerate(facts[:-1])}
                used = tuple(positions[digest] for digest in entry["premises"])
                whole = kept_whole((*premises, goal)) if entry["whole"] else frozenset()
                needed = problem([premises[position] for position in used], goal, whole)
                yield Proof(used, unpacked(entry["certificates"], needed), whole)


def entry_for(premises: Sequence[Term], goal: Term, proof: Proof) -> tuple[str, Entry]:
    needed = [premises[position] for position in proof.used]
    *stated, denial = problem(needed, goal)
    return key_of(denial), {
        "goal": denial.digest,
        "premises": [premise.digest for premise in stated],
        "whole": bool(proof.whole),
        "certificates": packed(proof.certificates, problem(needed, goal, proof.whole)),
    }
