"""Times `symbounds check` against importing sympy and z3, and how it grows with steps and hypotheses."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CHAIN = """
from symbounds import *
u = Space("Omega").point("u")
P, f, n = Distribution("P", u), declare("f", Space("Omega")), Symbol("n", integer=True, positive=True)
d = Derivation("A long chain")
d.assume([Symbol(f"x{{k}}", real=True) <= n + k for k in range({unrelated})])
step = d.assume(E(exp(f(u)), P) <= n)
for k in range(1, {steps} + 1):
    step = d.step(k, E(exp(f(u) - Rational(k, 7)), P) <= n * exp(-Rational(k, 8)), by=step)
"""


def measured(*arguments):
    """Seconds and peak megabytes of one new process."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main():
    with tempfile.TemporaryDirectory() as folder:
        jobs = {
            '`python -c "import sympy, z3"`': ["-c", "import sympy, z3"],
            "`symbounds check`": ["-m", "symbounds", "check"],
            "`symbounds check symbounds.proofs`": ["-m", "symbounds", "check", "symbounds.proofs"],
        }
        for steps, unrelated in ((100, 0), (1000, 0), (100, 1000)):
            file = Path(folder) / f"chain_{steps}_{unrelated}.py"
            file.write_text(CHAIN.format(steps=steps, unrelated=unrelated))
            name = f"a chain of {steps:,} steps" + (f", with {unrelated:,} unrelated hypotheses" if unrelated else "")
            jobs[name] = ["-m", "symbounds", "check", str(file)]
        rounds = [[measured(*arguments) for arguments in jobs.values()] for _ in range(int(os.environ.get("RUNS", 5)))]
    times = [statistics.median(seconds for seconds, _ in job) for job in zip(*rounds, strict=True)]
    print("| job | seconds | times the import | peak MB |\n| --- | --- | --- | --- |")
    for name, seconds, (_, memory) in zip(jobs, times, rounds[-1], strict=True):
        print(f"| {name} | {seconds:.2f} | {seconds / times[0]:.1f} | {memory:.0f} |")


if __name__ == "__main__":
    main()
