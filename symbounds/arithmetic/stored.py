"""The archive that ships with the package so that nobody waits for a search, and its certificates for hard facts.

They are proposals like any other. One that is stale or corrupt is not accepted, and then the search runs.
`tests/certificates/store_certificates.py` writes the file.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from symbounds.arithmetic.packing import packed, unpacked
from symbounds.arithmetic.quick_search import Problem, problem
from symbounds.arithmetic.unknowns import kept_whole
from symbounds.certificates.checker import MALFORMED, Proof
from symbounds.certificates.formulas import Formula
from symbounds.terms import Term

FILE = Path(__file__).with_name("stored.zip")
Entry = dict[str, Any]


def lines(name: str) -> list[str]:
    """Those of a file in the archive. There are none if it is missing or damaged."""
    try:
        return archive().read(name).decode().splitlines() if name in archive().NameToInfo else []
    except Exception:  # Each layer of the format has errors of its own.
        return []


@cache
def archive() -> ZipFile:
    with suppress(Exception):
        return ZipFile(BytesIO(FILE.read_bytes()))  # Forked workers would share an open file's position.
    return ZipFile(BytesIO(), "w")


def key_of(formula: Formula) -> str:
    """The same on every run, and quick to work out. Different formulas may share it."""
    return f"goals/{sum([factor.digest for factor in formula.atoms]) + len(formula.parts)}"


_lines_about = lru_cache(maxsize=256)(lines)


def stored_proofs(premises: Sequence[Term], goal: Term, facts: Problem) -> Iterator[Proof]:
    for line in _lines_about(key_of(facts[-1])):
        with suppress(*MALFORMED):
            if (entry := json.loads(line))["goal"] == facts[-1].digest:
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
