"""How many steps the prover finds with no rule named, and in how much CPU time.

python tests/benchmarks/prover_benchmark.py [FILE ...] [--only LABEL ...] [--refute]

With no file it runs the sets in `prover_steps/`. A step that expects `refuted` is a false twin.
"""

import argparse
from pathlib import Path
from statistics import median
from time import process_time

from symbounds import load
from symbounds.derivation.results import plain


def run(path, only, refute, verbose):
    steps = [step for derivation in load(str(path)) for step in derivation.steps if not only or step.label in only]
    times = {"proved": [], "missed": [], "false": []}
    for step in steps:
        start = process_time()
        result = step.kernel_result()
        seconds = process_time() - start
        kind = "false" if step.expected == "refuted" else "proved" if result.theorem else "missed"
        times[kind].append(seconds)
        if kind == "false" and (result.theorem or (refute and step.check().verdict != "refuted")):
            print(f"WRONG   {step.label}: {step.check().verdict}")
        elif kind == "missed" or verbose or seconds > 1:
            detail = plain(result.reason)[:150] if kind == "missed" else ", ".join(result.rules)
            print(f"{kind:7} {step.label:28} {seconds:5.2f} s  {detail}", flush=True)
    true = times["proved"] + times["missed"]
    print(f"{Path(path).name}: {len(times['proved'])} of {len(true)} proved")
    for kind, seconds in {"true": true, **times}.items():
        if seconds:
            print(f"  {kind:7} {len(seconds):3}  median {median(seconds):.3f} s  worst {max(seconds):.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=sorted(Path(__file__).with_name("prover_steps").glob("*_set.py")))
    parser.add_argument("--only", nargs="*", default=())
    parser.add_argument("--refute", action="store_true", help="also require a counterexample to each false twin")
    parser.add_argument("--verbose", "-v", action="store_true")
    arguments = parser.parse_args()
    for file in arguments.files:
        run(file, arguments.only, arguments.refute, arguments.verbose)
