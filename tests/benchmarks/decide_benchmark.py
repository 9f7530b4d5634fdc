"""Runs `decide` beside z3, cvc5, sympy and triples on labelled claims, and prints a table.

    python tests/benchmarks/decide_benchmark.py [FILE.jsonl ...] [--timeout S] [--every N] [--tools NAME ...]

Each peer runs in a process that is killed at the time limit; starting it is not timed. decide_smt.py and
decide_algebra.py say how a claim is put to each.
"""

import argparse
import json
import multiprocessing
import statistics
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from decide_algebra import run_sympy, run_triples
from decide_smt import run_cvc5, run_z3

from symbounds.deciding import decide
from symbounds.notation.grammar import parse_claims

TESTS = Path(__file__).parents[1]
FILES = [TESTS / "arithmetic" / "claims.jsonl", TESTS / "decide" / "fresh_claims.jsonl"]
PEERS = {"z3": run_z3, "cvc5": run_cvc5, "sympy": run_sympy, "triples": run_triples}
WARM_UP = {"claim": "x**2 + 1 >= 2*x", "given": [], "integers": []}


def ask(tool, record, timeout):
    texts = {"claim": record["claim"]} | {f"given {k}": text for k, text in enumerate(record["given"])}
    claim, *givens = parse_claims(texts, record["integers"]).values()
    return PEERS[tool](givens, claim, timeout)


def serve(tool, connection, timeout):
    ask(tool, WARM_UP, 60)
    connection.send("ready")
    with suppress(EOFError):
        while True:
            connection.send(ask(tool, connection.recv(), timeout))


def peer_answers(tool, records, timeout):
    context, process = multiprocessing.get_context("spawn"), None
    for record in records:
        if process is None:
            connection, far_end = context.Pipe()
            process = context.Process(target=serve, args=(tool, far_end, timeout), daemon=True)
            process.start()
            far_end.close()
            connection.recv()
        start = perf_counter()
        connection.send(record)
        try:
            if not connection.poll(timeout):
                raise TimeoutError
            answer = connection.recv(), perf_counter() - start
        except (TimeoutError, EOFError):
            answer = None, perf_counter() - start
            process.kill()
            process.join()
            process = None
        yield answer


def own_answers(records, timeout):
    decide(WARM_UP["claim"])
    for record in records:
        start = perf_counter()
        verdict = decide(record["claim"], record["given"], record["integers"], timeout).verdict
        yield {"proved": True, "refuted": False}.get(verdict), perf_counter() - start


def table_row(tool, records, kinds, timeout):
    answers = own_answers(records, timeout) if tool == "symbounds" else peer_answers(tool, records, timeout)
    right, wrong, seconds = Counter(), 0, []
    for record, (answer, taken) in zip(records, answers, strict=True):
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
    parser.add_argument("--tools", nargs="+", choices=["symbounds", *PEERS], default=["symbounds", *PEERS])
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
