"""Writes symbounds/arithmetic/stored.json: the certificates that are slow to find when all that is bundled is checked.

    python tests/certificates/store_certificates.py

Run it after a change to the library or to the normal form. Until then, checking is only slower.
"""

import gc
import json
from time import process_time

import flint  # noqa: F401  (Imported first, or the fact that first needs one would seem slow.)
import z3  # noqa: F401

import symbounds
from symbounds.arithmetic import entailment, full_search, stored  # noqa: F401
from symbounds.certificates.checker import check

SLOW_SECONDS = {"symbounds.proofs.corrigendum": 0.002, "symbounds.proofs": 0.02, "symbounds.library": 0.02}
"""A search that takes longer is worth storing. The first is what `symbounds check` runs by default."""


def main():
    gc.disable()  # Or a collection would make a quick search seem slow.
    found, search = {}, entailment._findings

    def timed(premises, goal, effort):
        start = process_time()
        for proposal in search(premises, goal, effort):
            slow = process_time() - start > SLOW_SECONDS[bundle]
            if slow and check(premises, goal, proposal):
                key, entry = stored.entry_for(premises, goal, proposal)
                if all(
                    (old["goal"], old["premises"]) != (entry["goal"], entry["premises"]) for old in found.get(key, ())
                ):
                    found.setdefault(key, []).append(entry)
            yield proposal

    stored.entries, entailment._findings = dict, timed
    for bundle in SLOW_SECONDS:
        print(bundle, "is proved" if symbounds.check(bundle).ok else "has steps that are not as expected")
    lines = (f"{json.dumps(key)}:{json.dumps(found[key], separators=(',', ':'))}" for key in sorted(found))
    stored.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{sum(map(len, found.values()))} certificates, {stored.FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
