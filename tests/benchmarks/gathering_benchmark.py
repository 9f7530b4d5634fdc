"""How the CPU time of reading a paper and gathering each step's conditions grows with its length.

    python tests/benchmarks/gathering_benchmark.py ENTRY.tex [--copies 10]

The longer paper is the same one several times over. Trials and proofs are left out, since a budget caps them.
"""

import argparse
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest import mock

from symbounds.review import Judgement, displays, review


def gathered(situation, readings):
    gatherer = situation.gatherer
    for reading in readings:
        gatherer.offered(reading.term, gatherer.setting(reading, situation.conditions))
        gatherer.laws(reading)
    return Judgement("unread", "Passed over.")


def timed(entry, copies):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(entry.parent, Path(scratch) / "paper", copy_function=shutil.copyfile))
        preamble, begin, rest = entry.read_bytes().partition(rb"\begin{document}")
        body, end, _ = rest.rpartition(rb"\end{document}")
        (folder / entry.name).write_bytes(preamble + begin + body * copies + end)
        start = time.process_time()
        with mock.patch.object(displays, "judge", gathered):
            return len(review(folder / entry.name).steps), time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("entry", type=Path)
    parser.add_argument("--copies", type=int, default=10)
    options = parser.parse_args()
    times = []
    for copies in (1, options.copies):
        with ProcessPoolExecutor(1) as fresh:  # No cache is carried over.
            steps, seconds = fresh.submit(timed, options.entry, copies).result()
        print(f"{steps} steps: {seconds:.2f} s")
        times.append(seconds)
    print(f"ratio: {times[1] / times[0]:.1f}")


if __name__ == "__main__":
    main()
