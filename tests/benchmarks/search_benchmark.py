"""How many of the false wrong variants of the corrigendum the search refutes, with no hint.

With --ledger, it takes the corrigendum's own refuted steps instead, without their stored witnesses.

python tests/benchmarks/search_benchmark.py [--seconds 60] [--seed 0] [--truth false] [--ledger] [NAME-PART...]
"""

import argparse
import re
import statistics
import sys
import time
from pathlib import Path

from symbounds.derivation.loading import load
from symbounds.models import certify, find_counterexample, read_model

sys.path.insert(0, str(Path(__file__).parents[1]))
from wrong_variants import VARIANTS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the variants whose name holds one of these")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--truth", default="false", choices=["false", "open", "true"])
    parser.add_argument("--ledger", action="store_true")
    options = parser.parse_args()
    steps = [variant.step for variant in VARIANTS if variant.truth == options.truth]
    if options.ledger:
        steps = [step for derivation in load() for step in derivation.steps if step.expected == "refuted"]
    chosen = [step for step in steps if any(part in step.label for part in options.names or [""])]
    times = []
    for step in chosen:
        start = time.process_time()
        model = find_counterexample(step.claim, step.assumed, options.seconds, options.seed)
        took = time.process_time() - start
        refuted = model is not None and certify(step.claim, step.assumed, read_model(model.to_json())).refuted
        times += [took] if refuted else []
        shape = f"{dict(model.frame.sizes)}, n = {model.frame.length}" if model else ""
        digits = max(map(len, re.findall(r"\d+", str(model.to_json())))) if model else 0
        print(
            f"{'refuted' if refuted else 'not found':9} {took:6.2f} s  {step.label:45} {shape}; {digits} digits",
            flush=True,
        )
    print(f"{len(times)} of {len(chosen)} refuted", end="")
    print(f"; median {statistics.median(times):.2f} s, longest {max(times):.1f} s of processor time" if times else "")


if __name__ == "__main__":
    main()
