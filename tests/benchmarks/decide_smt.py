"""z3 and cvc5 as peers of `decide`.

Each gets the query that suits it best: the narrowest logic, quotients and roots as variables with their equations, and
definedness as a fact. Whether the claim is always defined is asked apart and briefly, and a doubt counts in the
solver's favour. cvc5 has exp, sin and pi, and the other functions by their inverses or identities. z3 has none, so it
gets a variable for each such term with its first facts, and its "sat" then refutes nothing.
"""

from fractions import Fraction

from symbounds.terms import INT, Term, definedness, exp, log, num
from symbounds.terms.functions import FUNCTIONS

OPERATORS = {"add": "+", "mul": "*", "neg": "-", "and": "and", "or": "or", "not": "not", "implies": "=>"}
RELATIONS = {"le": "<=", "lt": "<", "eq": "=", "ne": "distinct"}
FIRST_FACTS = {
    "log": "(<= {v} (- {u} 1.0)) (>= (* {v} {u}) (- {u} 1.0))",
    "exp": "(> {v} 0.0) (>= {v} (+ 1.0 {u})) (<= (* {v} (- 1.0 {u})) 1.0)",
    "sin": "(<= (- 1.0) {v} 1.0) (<= (* {v} {v}) (* {u} {u}))",
    "cos": "(<= (- 1.0) {v} 1.0) (>= (* 2.0 {v}) (- 2.0 (* {u} {u})))",
    "pi": "(< 3.14159265 {v} 3.14159266)",
}
BRIEF_MILLISECONDS = 500


def literal(node):
    """The value of a term made of numbers alone, such as the exponent 1/3, or None."""
    values = list(map(literal, node.args))
    if node.op == "num" or None in values:
        return node.value if node.op == "num" else None
    return {"neg": lambda: -values[0], "div": lambda: values[0] / values[1] if values[1] else None}.get(
        node.op, lambda: None
    )()


def repeated(factor, times):
    return f"(* {' '.join([factor] * times)})" if times > 1 else factor if times else "1.0"


class Query:
    """That some statements hold together. `defined` says that each term in them may be taken to have a value."""

    def __init__(self, statements, transcendental, defined):
        self.transcendental, self.defined = transcendental, defined
        self.exact, self.theories, self.lines, self.names = True, set(), [], {}
        for statement in statements:
            self.lines.append(f"(assert {self.statement(statement)})")
        self.logic = f"QF_N{'I' * ('Int' in self.theories)}RA{'T' * ('T' in self.theories)}"
        self.text = "\n".join(self.lines)

    def statement(self, node):
        if node.op in ("true", "false"):
            return node.op
        parts = map(self.number if node.op in RELATIONS else self.statement, node.args)
        return f"({(RELATIONS | OPERATORS)[node.op]} {' '.join(parts)})"

    def fresh(self, facts="", domain="true", sort="Real", **pieces):
        """A new variable v, with these facts about it wherever the term that it stands for has a value."""
        name = f"v{len(self.lines)}"
        self.theories.add(sort)
        self.lines.append(f"(declare-const {name} {sort})")
        facts = f"(and true {facts.format(v=name, **pieces)})"
        self.lines.append(f"(assert {facts})" if self.defined else f"(assert (=> {domain} {facts}))")
        return name

    def number(self, node):
        if node not in self.names:
            self.names[node] = self.encode(node)
        return self.names[node]

    def encode(self, node):
        if (value := literal(node)) is not None:
            size = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
            return size if value >= 0 else f"(- {size})"
        if node.op in ("pow", "zpow", "ipow", "sqrt"):
            exponent = {"ipow": lambda: num(node.value), "sqrt": lambda: num(Fraction(1, 2))}.get(node.op)
            return self.power(node.args[0], exponent() if exponent else node.args[1])
        if node.op in FUNCTIONS and FUNCTIONS[node.op].expansion:
            return self.number(FUNCTIONS[node.op].expansion(*node.args))
        args = list(map(self.number, node.args))
        match node.op:
            case "var":
                return f"(to_real {self.fresh(sort='Int')})" if node.sort == INT else self.fresh()
            case "abs":
                return f"(ite (>= {args[0]} 0.0) {args[0]} (- {args[0]}))"
            case "min" | "max":
                first, second = args[0], self.number(Term(node.op, node.args[1:])) if len(args) > 2 else args[1]
                return f"(ite ({'<=' if node.op == 'min' else '>='} {first} {second}) {first} {second})"
            case "div" if literal(node.args[1]):
                return f"(/ {args[0]} {args[1]})"
            case "div":
                return self.fresh("(= (* {v} {b}) {a})", f"(distinct {args[1]} 0.0)", a=args[0], b=args[1])
            case "add" | "mul" | "neg":
                return f"({OPERATORS[node.op]} {' '.join(args)})"
        return self.function(node.op, args[0] if args else None)

    def power(self, base, exponent):
        k, u = literal(exponent), self.number(base)
        if k is None:
            self.exact = self.exact and exponent.sort != INT
            otherwise = self.fresh() if exponent.sort == INT else "0.0"
            return f"(ite (> {u} 0.0) {self.number(exp(exponent * log(base)))} {otherwise})"
        if k < 0:
            return self.number(1 / Term("pow", (base, num(-k))))
        if k.denominator > 1:
            u = self.fresh(f"(>= {{v}} 0.0) (= {repeated('{v}', k.denominator)} {{u}})", f"(>= {u} 0.0)", u=u)
        return repeated(u, k.numerator)

    def function(self, op, u):
        if self.transcendental and op in ("pi", "exp", "sin", "cos", "atan", "log"):
            self.theories.add("T")
            if op == "log":
                return self.fresh("(=> (> {u} 0.0) (= (exp {v}) {u}))", u=u)
            return "real.pi" if op == "pi" else f"({'arctan' if op == 'atan' else op} {u})"
        self.exact = False
        facts = FIRST_FACTS.get(op, "")
        return self.fresh(f"(=> (> {{u}} 0.0) (and {facts}))" if op == "log" else facts, u=u)


def decided(givens, claim, transcendental, solve):
    """True, False or None. `solve` takes a query and a time limit, and says whether it has a solution."""

    def domain(statement):
        return [definedness(side) for part in statement.walk() if part.op in RELATIONS for side in part.args]

    facts = [fact for given in givens for fact in (*domain(given), given)]
    query = Query([*facts, *domain(claim), ~claim], transcendental, defined=True)
    found = solve(query, None)
    if found is not False:
        return False if found and query.exact else None
    query = Query([*facts, ~Term("and", (num(0) < 1, *domain(claim)))], transcendental, defined=False)
    return not (solve(query, BRIEF_MILLISECONDS) and query.exact)


def run_z3(givens, claim, seconds):
    import z3

    def solve(query, limit):
        solver = z3.SolverFor(query.logic) if query.logic == "QF_NRA" else z3.Solver()
        if limit:
            solver.set(timeout=limit)
        solver.from_string(query.text)
        return {"sat": True, "unsat": False}.get(str(solver.check()))

    return decided(givens, claim, False, solve)


def run_cvc5(givens, claim, seconds):
    import cvc5

    def attempt(query, limit, options):
        terms = cvc5.TermManager()
        solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
        for name, value in {"tlimit-per": str(limit), "incremental": "false", **options}.items():
            solver.setOption(name, value)
        parser = cvc5.InputParser(solver, symbols)
        parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, f"(set-logic {query.logic})\n{query.text}", "claim")
        while not (command := parser.nextCommand()).isNull():
            command.invoke(solver, symbols)
        result = solver.checkSat()
        return True if result.isSat() else False if result.isUnsat() else None

    def solve(query, limit):
        """It has two methods for what is not linear. Tangent planes get a share of the time, and coverings the rest."""
        planes = {"nl-ext": "full", "nl-ext-tplanes": "true", "nl-cov": "false"}
        found = attempt(query, limit or int(400 * seconds), planes)
        return attempt(query, limit or 0, {"nl-cov": "true", "nl-cov-force": "true"}) if found is None else found

    return decided(givens, claim, True, solve)
