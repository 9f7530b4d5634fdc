"""Writes symbounds/arithmetic/stored.zip, which saves searches.

    python tests/certificates/store_certificates.py

It has the certificates that are slow to find when all that is bundled is checked, and the kernel's inferences for each
theorem of the library. Run this after a change to the library, the kernel or the normal form. Until then, checking is
only slower.
"""

import gc
import json
import sys
from contextlib import suppress
from itertools import product
from time import process_time
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZIP_LZMA, ZipFile, ZipInfo

import flint  # noqa: F401  (Imported first, or the fact that first needs one would seem slow.)
import z3  # noqa: F401
from transcribing import Transcript, library_theorems, noting_inferences, without_z3

import symbounds
from symbounds.arithmetic import entailment, full_search, stored  # noqa: F401
from symbounds.certificates.checker import check
from symbounds.derivation.theorems import transcripts
from symbounds.errors import SymboundsError
from symbounds.limits import OutOfTime, time_limit

SLOW_SECONDS = {"symbounds.proofs.corrigendum": 0.001, "symbounds.proofs": 0.02, "symbounds.library": 0.02}
"""A search that takes longer is worth storing. The first is what `symbounds check` runs by default."""


def slow_certificates():
    found, search = [], entailment._findings

    def timed(premises, goal, effort):
        start = process_time()
        for proposal in search(premises, goal, effort):
            slow = process_time() - start > SLOW_SECONDS[bundle]
            if (support := check(premises, goal, proposal)) and (slow or support.asked_z3):
                found.append((premises, goal, proposal))
            yield proposal

    with patch.object(entailment, "_findings", timed):
        for bundle in SLOW_SECONDS:
            surprises = [step.label for step in symbounds.check(bundle).steps if step.verdict != step.expected]
            if surprises:  # An old transcript may have hidden that the search no longer finds them.
                raise SystemExit(f"With no archive, these steps are not as expected: {', '.join(surprises)}")
            print(bundle, "is proved")
    return found


def by_goal(found):
    entries = {}
    for premises, goal, proof in found:
        key, entry = stored.entry_for(premises, goal, without_z3(premises, goal, proof))
        entries.setdefault(key, {}).setdefault((entry["goal"], *entry["premises"]), entry)
    return {key: [json.dumps(entry, separators=(",", ":")) for entry in each.values()] for key, each in entries.items()}


def proved_forms():
    """By its theorem: each form that was used, and the public ones for one draw, two draws and a finite sum."""
    theorems = library_theorems()
    for stated, module in theorems.items():
        lemma, is_basic = stated.lemma, module.count(".") == 2
        shapes = [1] * (lemma.joint or not lemma.sums) + [2] * (lemma.joint and is_basic) + ["range"] * lemma.sums
        for key in product([] if lemma.name.startswith("_") and not lemma.tags else shapes, range(len(lemma.variants))):
            with suppress(SymboundsError, OutOfTime), time_limit(5):
                _ = lemma.form(*key).theorem
    forms = ((module, form) for stated, module in theorems.items() for form in stated.lemma._forms.values())
    return {form.theorem: (module, form) for module, form in forms if "theorem" in vars(form)}


def transcribed(named, calls):
    files = {}
    for module, form in named.values():
        try:
            line = f"{transcripts.key_of(form)} {Transcript(form, calls, named)}"
        except SymboundsError as error:
            print(f"{module}.{transcripts.key_of(form)} has no transcript: {error}"[:200])
        else:
            files.setdefault(module, []).append(line)
    return files


def main():
    gc.disable()  # Or a collection would make a quick search seem slow.
    sys.setrecursionlimit(20_000)
    stored.lines = stored._lines_about = lambda _: []
    with noting_inferences() as calls:
        found = slow_certificates()
        named = proved_forms()
    goals = by_goal(found)
    files = goals | transcribed(named, calls)
    with ZipFile(stored.FILE, "w") as archive:
        for name in sorted(files):
            method = ZIP_DEFLATED if name in goals else ZIP_LZMA  # LZMA is slow to start, and pays on long files.
            archive.writestr(ZipInfo(name), "\n".join(sorted(files[name])), method)
    print(f"{sum(map(len, goals.values()))} certificates, {len(named)} theorems, {stored.FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
