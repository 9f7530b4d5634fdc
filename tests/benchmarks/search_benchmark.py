"""How many of the false wrong variants of the corrigendum the search refutes, with no hint.

python tests/benchmarks/search_benchmark.py [--seconds 60] [--seed 0] [--truth false] [NAME-PART...]
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

from symbounds.models import certify, find_counterexample, read_model

sys.path.insert(0, str(Path(__file__).parents[1]))
from wrong_variants import VARIANTS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="only the variants whose name holds one of these")
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--truth", default="false", choices=["false", "open", "true"])
    options = parser.parse_args()
    chosen = [v for v in VARIANTS if v.truth == options.truth and any(part in v.name for part in options.names or [""])]
    times = []
    for name, _, step in chosen:
        start = time.process_time()
        model = find_counterexample(step.claim, step.assumed, options.seconds, options.seed)
        took = time.process_time() - start
        refuted = model is not None and certify(step.claim, step.assumed, read_model(model.to_json())).refuted
        times += [took] if refuted else []
        shape = f"{dict(model.frame.sizes)}, n = {model.frame.length}" if model else ""
        print(f"{'refuted' if refuted else 'not found':9} {took:6.2f} s  {name:50} {shape}", flush=True)
    print(f"{len(times)} of {len(chosen)} refuted", end="")
    print(f"; median {statistics.median(times):.2f} s, longest {max(times):.1f} s of processor time" if times else "")


if __name__ == "__main__":
    main()
