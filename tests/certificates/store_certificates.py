"""Writes symbounds/arithmetic/stored.json: the certificates that are slow to find when all that is bundled is checked.

    python tests/certificates/store_certificates.py

Run it after a change to the library or to the normal form. Until then, checking is only slower.
"""

import json
from time import process_time

import flint  # noqa: F401  (Imported first, or the fact that first needs one would seem slow.)
import z3  # noqa: F401

import symbounds
from symbounds.arithmetic import entailment, full_search, stored  # noqa: F401
from symbounds.certificates.checker import check

SLOW_SECONDS = 0.02


def main():
    found, search = {}, entailment._findings

    def timed(premises, goal, effort):
        start = process_time()
        for proposal in search(premises, goal, effort):
            slow = process_time() - start > SLOW_SECONDS
            if slow and check(premises, goal, proposal) and proposal.certificates:
                key, entry = stored.entry_for(premises, goal, effort, proposal)
                if all(
                    (old["goal"], old["premises"]) != (entry["goal"], entry["premises"]) for old in found.get(key, ())
                ):
                    found.setdefault(key, []).append(entry)
            yield proposal

    stored.entries, entailment._findings = dict, timed
    for bundle in ("symbounds.proofs.corrigendum", "symbounds.proofs", "symbounds.library"):
        symbounds.check(bundle)
    lines = (f"{json.dumps(key)}:{json.dumps(found[key], separators=(',', ':'))}" for key in sorted(found))
    stored.FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    print(f"{sum(map(len, found.values()))} certificates, {stored.FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
