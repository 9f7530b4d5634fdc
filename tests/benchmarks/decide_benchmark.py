"""Runs the arithmetic of `decide` beside z3, cvc5, sympy and triples on labelled claims, and prints a table.

    python tests/benchmarks/decide_benchmark.py [FILE.jsonl ...] [--timeout S] [--every N] [--tools NAME ...]

Each tool runs in a process that is killed at the limit. Limit and times are of CPU, so that a busy machine changes
neither; starting is not timed, and reading the claim is. decide_smt.py and decide_algebra.py say how a claim is put to
each peer. It needs Unix.
"""

import argparse
import json
import multiprocessing
import signal
import statistics
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from time import process_time

from decide_algebra import run_sympy, run_triples
from decide_smt import run_cvc5, run_z3

from symbounds.arithmetic import entails
from symbounds.notation.grammar import parse_claims

TESTS = Path(__file__).parents[1]
FILES = [TESTS / "arithmetic" / "claims.jsonl", TESTS / "decide" / "fresh_claims.jsonl"]
WARM_UP = {"claim": "x**4 + 3 >= 4*x", "given": [], "integers": []}


def run_symbounds(givens, claim, seconds):
    return {"proved": True, "refuted": False}.get(entails(givens, claim, timeout=3600).verdict)


TOOLS = {"symbounds": run_symbounds, "z3": run_z3, "cvc5": run_cvc5, "sympy": run_sympy, "triples": run_triples}


def ask(tool, record, timeout):
    texts = {"claim": record["claim"]} | {f"given {k}": text for k, text in enumerate(record["given"])}
    claim, *givens = parse_claims(texts, record["integers"]).values()
    return TOOLS[tool](givens, claim, timeout)


def serve(tool, connection, timeout):
    ask(tool, WARM_UP, timeout)
    with suppress(EOFError):
        while True:
            record, start = connection.recv(), process_time()
            signal.setitimer(signal.ITIMER_PROF, timeout)  # Its signal ends the process, even inside a solver.
            answer = ask(tool, record, timeout)
            signal.setitimer(signal.ITIMER_PROF, 0)
            connection.send((answer, process_time() - start))


def answers_of(tool, records, timeout):
    context, process = multiprocessing.get_context("spawn"), None
    for record in records:
        if process is None:
            connection, far_end = context.Pipe()
            process = context.Process(target=serve, args=(tool, far_end, timeout), daemon=True)
            process.start()
            far_end.close()
        connection.send(record)
        try:
            yield connection.recv()
        except (EOFError, ConnectionError):
            process.join()
            process = None
            yield None, timeout


def table_row(tool, records, kinds, timeout):
    right, wrong, seconds = Counter(), 0, []
    for record, (answer, taken) in zip(records, answers_of(tool, records, timeout), strict=True):
        seconds.append(taken)
        right[record.get("kind")] += answer is record["truth"]
        wrong += answer is (not record["truth"])
        if answer is not record["truth"]:
            print(f"{tool}: {record['id']}: {'unknown' if answer is None else 'WRONG'}", file=sys.stderr)
    times = [f"{1000 * statistics.median(seconds):.0f} ms", f"{sum(seconds):.1f} s"]
    return [tool, right.total(), wrong, *(right[kind] for kind in kinds), *times]


def show(row):
    print(f"| {' | '.join(map(str, row))} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--timeout", type=float, default=5.0)
    parser.add_argument("--every", type=int, default=1, help="take every Nth claim only")
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    options = parser.parse_args()
    for path in options.files:
        records = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))[:: options.every]
        kinds = Counter(record["kind"] for record in records if "kind" in record)
        show(
            [
                f"`{path.name}`",
                f"right ({len(records)})",
                "wrong",
                *(f"{k} ({n})" for k, n in kinds.items()),
                "median",
                "total",
            ]
        )
        show(["---"] + ["---:"] * (len(kinds) + 4))
        for tool in options.tools:
            show(table_row(tool, records, kinds, options.timeout))
        print()


if __name__ == "__main__":
    main()
