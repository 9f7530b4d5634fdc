"""Runs `decide` beside z3, cvc5 and sympy on labelled claims, and prints the table of docs/decide.md.

    python tests/benchmarks/decide_benchmark.py [FILE.jsonl ...] [--timeout S] [--every N] [--tools NAME ...]

Each peer runs in a process that is killed at the time limit; starting it is not timed. The solvers are asked for a
point where the givens are defined and hold and the claim is undefined or false. Roots are exact for both. cvc5 has
exp and pi, and log is the inverse of exp. z3 has neither, so it gets a variable for each such term with its first
facts, and its "sat" then refutes nothing. sympy gets the signs of the variables as assumptions and tries evaluation,
`ask`, `simplify` and, in one variable, `solveset`.
"""

import argparse
import importlib
import json
import multiprocessing
import statistics
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from symbounds.deciding import decide
from symbounds.notation.grammar import parse_claim
from symbounds.terms import INT, conjuncts, definedness, exp, log

TESTS = Path(__file__).parents[1]
FILES = [TESTS / "arithmetic" / "claims.jsonl", TESTS / "decide" / "fresh_claims.jsonl"]
KINDS = ("algebra", "exp-log", "transcendental", "false")
SMT_OPERATORS = {"add": "+", "mul": "*", "neg": "-", "div": "/", "and": "and", "or": "or"}
SMT_RELATIONS = {"le": "<=", "lt": "<", "eq": "=", "ne": "distinct"}


class SmtQuery:
    def __init__(self, record, has_exp):
        self.has_exp, self.exact, self.lines, self.names = has_exp, True, [], {}
        for given in record["given"]:
            self.require(self.statement(parse_claim(given, record["integers"])))
        self.require(f"(not {self.statement(parse_claim(record['claim'], record['integers']))})")

    def __str__(self):
        return "\n".join(self.lines)

    def require(self, formula):
        self.lines.append(f"(assert {formula})")

    def statement(self, node):
        if node.op == "true":
            return "true"
        if node.op not in SMT_RELATIONS:
            return f"({SMT_OPERATORS[node.op]} {' '.join(map(self.statement, node.args))})"
        domains = " ".join(self.statement(definedness(side)) for side in node.args)
        return f"(and {domains} ({SMT_RELATIONS[node.op]} {' '.join(map(self.number, node.args))}))"

    def fresh(self, sort="Real"):
        name = f"v{len(self.lines)}"
        self.lines.append(f"(declare-const {name} {sort})")
        return name

    def number(self, node):
        if node not in self.names:
            self.names[node] = self.encode(node)
        return self.names[node]

    def encode(self, node):
        args = list(map(self.number, node.args))
        match node.op:
            case "num":
                size = f"(/ {abs(node.value.numerator)}.0 {node.value.denominator}.0)"
                return size if node.value >= 0 else f"(- {size})"
            case "var":
                return f"(to_real {self.fresh('Int')})" if node.sort == INT else self.fresh()
            case "abs":
                return f"(ite (>= {args[0]} 0.0) {args[0]} (- {args[0]}))"
            case "min" | "max":
                first, second = args
                return f"(ite ({'<=' if node.op == 'min' else '>='} {first} {second}) {first} {second})"
            case "ipow":
                return repeated(args[0], node.value) if node.value >= 0 else f"(/ 1.0 {repeated(args[0], -node.value)})"
            case "sqrt":
                return self.root(args[0], 1, 2)
            case "pow":
                return self.real_power(*node.args)
            case "cosh" | "sinh" | "tanh":
                up, down = exp(node.args[0]), exp(-node.args[0])
                forms = {"cosh": (up + down) / 2, "sinh": (up - down) / 2, "tanh": (up - down) / (up + down)}
                return self.number(forms[node.op])
            case "exp" | "log" | "pi":
                return self.transcendental(node.op, *args)
        return f"({SMT_OPERATORS[node.op]} {' '.join(args)})"

    def root(self, base, above, below):
        name = self.fresh()
        self.require(f"(=> (>= {base} 0.0) (and (>= {name} 0.0) (= {repeated(name, below)} {base})))")
        return repeated(name, above)

    def real_power(self, base, exponent):
        if exponent.op == "div" and all(part.op == "num" and part.sort == INT for part in exponent.args):
            return self.root(self.number(base), *(int(part.value) for part in exponent.args))
        return f"(ite (= {self.number(base)} 0.0) 0.0 {self.number(exp(exponent * log(base)))})"

    def transcendental(self, op, argument=None):
        if self.has_exp and op != "log":
            return "real.pi" if op == "pi" else f"(exp {argument})"
        name = self.fresh()
        self.exact = self.has_exp
        if self.has_exp:
            self.require(f"(=> (> {argument} 0.0) (= (exp {name}) {argument}))")
        elif op == "log":
            self.require(f"(=> (> {argument} 0.0) (<= (- 1.0 (/ 1.0 {argument})) {name} (- {argument} 1.0)))")
        elif op == "exp":
            self.require(f"(and (> {name} 0.0) (>= {name} (+ 1.0 {argument})) (<= (* {name} (- 1.0 {argument})) 1.0))")
        else:
            self.require(f"(< 3.14159 {name} 3.1416)")
        return name


def repeated(factor, times):
    return f"(* 1.0 {' '.join([factor] * times)})" if times else "1.0"


def run_z3(record):
    import z3

    query, solver = SmtQuery(record, has_exp=False), z3.Solver()
    solver.from_string(str(query))
    return {"unsat": True, "sat": False if query.exact else None}.get(str(solver.check()))


def run_cvc5(record):
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    parser = cvc5.InputParser(solver, symbols)
    script = f"(set-logic ALL)\n{SmtQuery(record, has_exp=True)}"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "claim")
    while not (command := parser.nextCommand()).isNull():
        command.invoke(solver, symbols)
    result = solver.checkSat()
    return True if result.isUnsat() else False if result.isSat() else None


def as_sympy(node, symbols):
    import sympy

    args = [as_sympy(arg, symbols) for arg in node.args]
    direct = {
        "num": lambda: sympy.Rational(node.value),
        "var": lambda: symbols[node],
        "pi": lambda: sympy.pi,
        "neg": lambda: -args[0],
        "div": lambda: args[0] / args[1],
        "ipow": lambda: args[0] ** node.value,
    }
    if node.op in direct:
        return direct[node.op]()
    return (getattr(sympy, node.op.capitalize(), None) or getattr(sympy, node.op))(*args)


def run_sympy(record):
    import sympy

    claim, *givens = (parse_claim(text, record["integers"]) for text in (record["claim"], *record["given"]))
    facts = [fact for given in givens for fact in conjuncts(given)]
    assumed = {v: {"integer" if v.sort == INT else "real": True} for term in (claim, *facts) for v in term.free}
    for fact in facts:
        low, high = fact.args
        if fact.op in ("lt", "le") and low.op == "num" and high.op == "var":
            assumed[high]["positive" if fact.op == "lt" or low.value > 0 else "nonnegative"] = True
    symbols = {variable: sympy.Symbol(variable.value, **kinds) for variable, kinds in assumed.items()}
    goal, premises = as_sympy(claim, symbols), sympy.And(*(as_sympy(fact, symbols) for fact in facts))

    def by_solving():
        ((variable, symbol),) = symbols.items()
        x = sympy.Symbol("x", real=True)
        region = sympy.And(*(as_sympy(fact, {variable: x}) for fact in facts)).as_set() & sympy.Reals
        failing = sympy.solveset(~goal.subs(symbol, x), x, region)
        return (failing & sympy.Integers if variable.sort == INT else failing).is_empty

    for attempt in (lambda: goal, lambda: sympy.ask(goal, premises), lambda: sympy.simplify(goal), by_solving):
        with suppress(Exception):  # sympy raises many kinds of error for what it cannot do.
            if (result := attempt()) in (True, False):
                return bool(result)
    return None


PEERS = {"z3": run_z3, "cvc5": run_cvc5, "sympy": run_sympy}


def serve(tool, connection):
    importlib.import_module(tool)
    PEERS[tool]({"claim": "x**2 >= 0", "given": [], "integers": []})
    connection.send("ready")
    with suppress(EOFError):
        while True:
            connection.send(PEERS[tool](connection.recv()))


def peer_answers(tool, records, timeout):
    context, process = multiprocessing.get_context("spawn"), None
    for record in records:
        if process is None:
            connection, far_end = context.Pipe()
            process = context.Process(target=serve, args=(tool, far_end), daemon=True)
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
    decide("x**2 >= 0")
    for record in records:
        start = perf_counter()
        verdict = decide(record["claim"], record["given"], record["integers"], timeout).verdict
        yield {"proved": True, "refuted": False}.get(verdict), perf_counter() - start


def table_row(tool, records, timeout):
    answers = own_answers(records, timeout) if tool == "symbounds" else peer_answers(tool, records, timeout)
    right, wrong, seconds = Counter(), 0, []
    for record, (answer, taken) in zip(records, answers, strict=True):
        seconds.append(taken)
        right[record["kind"]] += answer is record["truth"]
        wrong += answer is (not record["truth"])
        if answer is not record["truth"]:
            print(f"{tool}: {record['id']}: {'unknown' if answer is None else 'WRONG'}", file=sys.stderr)
    times = [f"{1000 * statistics.median(seconds):.0f} ms", f"{sum(seconds):.1f} s"]
    return [tool, right.total(), wrong, *(right[kind] for kind in KINDS), *times]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--timeout", type=float, default=5.0)
    parser.add_argument("--every", type=int, default=1, help="take every Nth claim only")
    parser.add_argument("--tools", nargs="+", choices=["symbounds", *PEERS], default=["symbounds", *PEERS])
    options = parser.parse_args()
    for path in options.files:
        records = list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))[:: options.every]
        totals = Counter(record["kind"] for record in records)
        kinds = [f"{kind} ({totals[kind]})" for kind in KINDS]
        rows = [[f"`{path.name}`", f"right ({len(records)})", "wrong", *kinds, "median", "total"]]
        rows.append(["---"] + ["---:"] * (len(rows[0]) - 1))
        rows += [table_row(tool, records, options.timeout) for tool in options.tools]
        print("".join(f"| {' | '.join(map(str, row))} |\n" for row in rows), flush=True)


if __name__ == "__main__":
    main()
