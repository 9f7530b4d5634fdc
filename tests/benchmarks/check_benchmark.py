"""Times `symbounds check` against importing sympy and z3, on bundled proofs, failing steps and large inputs.

Each job is a new process. RUNS=5 sets the number of rounds, and words on the command line choose among the jobs.
"""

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
FAILING = """
from symbounds import *
s, delta = standard(), Symbol("delta", positive=True)
d = Derivation("A failing step")
d.assume(s.assumptions, s.absolute_continuity, delta < 1)
d.step("1", Pr({event}, s.joint) >= 1 - delta)
"""
FALSE_BOUND = "Abs(s.gen(s.W)) <= s.sigma * sqrt(log(1 / delta) / s.n)"
TRUE_BOUND = "Abs(s.gen(s.W)) <= 9 * s.sigma * sqrt((Abs(s.density) + log(9 * s.n / delta)) / s.n)"
SAMPLES = Path(__file__).with_name("check_samples")
BASELINE = '`python -c "import sympy, z3"`'


def measured(arguments):
    """Seconds on the clock, seconds of CPU in all its processes, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) != any("failing" in argument for argument in arguments):
        raise SystemExit(f"{arguments} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def jobs_in(folder):
    def check(*arguments):
        return ["-m", "symbounds", "check", *arguments]

    def written(source, name="proof"):
        file = Path(folder) / f"{name}{len(os.listdir(folder))}.py"
        file.write_text(source)
        return check(str(file))

    short = ("symbounds.proofs.hoeffding", "symbounds.proofs.lambda_grid")
    bundled = ("", "--jobs 1", "--json", *short, "symbounds.library symbounds.proofs")
    return {
        **{f"`symbounds check {words}`".replace(" `", "`"): check(*words.split()) for words in bundled},
        **{f"a user's proof, `{file.name}`": check(str(file)) for file in sorted(SAMPLES.glob("*.py"))},
        "a false bound, refuted by search": written(FAILING.format(event=FALSE_BOUND), "failing"),
        "a true bound with no argument, unknown": written(FAILING.format(event=TRUE_BOUND), "failing"),
        "a chain of 100 steps": written(CHAIN.format(steps=100, unrelated=0)),
        "a chain of 1,000 steps": written(CHAIN.format(steps=1000, unrelated=0)),
        "a chain of 100 steps, with 1,000 unrelated hypotheses": written(CHAIN.format(steps=100, unrelated=1000)),
    }


def main():
    with tempfile.TemporaryDirectory() as folder:
        chosen = {name: job for name, job in jobs_in(folder).items() if any(w in name for w in sys.argv[1:] or [""])}
        jobs = {BASELINE: ["-c", "import sympy, z3"], **chosen}
        rounds = [list(map(measured, jobs.values())) for _ in range(int(os.environ.get("RUNS", 5)))]
    medians = [list(map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
    print("| job | seconds | times the import | CPU seconds | times its CPU | peak MB |\n" + "| --- " * 6 + "|")
    for name, (seconds, cpu, memory) in zip(jobs, medians, strict=True):
        clock, work = f"{seconds:.2f} | {seconds / medians[0][0]:.1f}", f"{cpu:.2f} | {cpu / medians[0][1]:.1f}"
        print(f"| {name} | {clock} | {work} | {memory:.0f} |")


if __name__ == "__main__":
    main()
