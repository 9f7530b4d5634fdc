"""A display as a proof file, to go on by hand. The paper's text enters it only through `repr` of a string."""

import keyword
import re
import unicodedata

from symbounds.errors import InputError
from symbounds.review.displays import is_target
from symbounds.review.placeholders import is_in_words
from symbounds.review.printing import text
from symbounds.review.proving import presumed
from symbounds.review.results import Review, ReviewedStep
from symbounds.terms import INT, RANGE, REAL, Sort, Term, event_of, is_function, opened, unbind, var
from symbounds.terms.functions import FUNCTIONS

_INFIX = {"add": " + ", "mul": " * ", "div": " / ", "pow": " ** ", "zpow": " ** "}
_CALLS = {
    "abs": "Abs", "min": "Min", "max": "Max", "floor": "floor", "ceil": "ceiling", "le": "Le", "lt": "Lt", "eq": "Eq",
    "ne": "Ne", "and": "And", "or": "Or", "not": "Not", "implies": "Implies", "iff": "Equivalent", "defined": "Defined",
    "ite": "If", "pair": "Pair", "first": "First", "second": "Second", **{name: name for name in FUNCTIONS},
}  # fmt: skip
_CONSTANTS = {"pi": "pi", "true": "And()", "false": "Not(And())"}
_TAKEN = {
    *_CALLS.values(), "d", "pi", "oo", "E", "Pr", "Sum", "Maximum", "ForAll", "AlmostSurely", "Indicator", "Rational",
    "Symbol", "Space", "Reals", "Integers", "declare", "Distribution", "Derivation", "Density", "TwoPoint", "Gaussian",
    "Independent", "Marginal", "Sequence", "AbsolutelyContinuous", "Ge", "Gt", "KL", "Var", "kl",
}  # fmt: skip


def proof_file(review: Review, where: str) -> str:
    """`where` is a step's id, a label, a line, or a file and a line."""
    chosen = next((step for step in review.steps if _is_at(step, where.strip("[]"))), None)
    if chosen is None:
        raise InputError(f"no display is at {where}: give an id, a label, LINE or FILE:LINE, as `--all` shows them")
    steps = [step for step in review.steps if step.display is chosen.display and step.source.claimed]
    writer, calls = _Writer(), list[str]()
    for number, step in enumerate(steps, 1):
        try:
            calls += writer.step(str(number), step)
        except InputError as error:
            calls += ["", f"# Step {number}, on line {step.place.line}, is left out: {str(error)!r}"]
    if not any(line.startswith("d.step") for line in calls):
        raise InputError(f"the display at {chosen.place} has no step that was read as a claim")
    title = f"d = Derivation({f'The display at {chosen.display.text.place}'!r})"
    return "\n".join(("from symbounds import *", "", *writer.declarations, "", title, *calls, ""))


def _is_at(step: ReviewedStep, where: str) -> bool:
    file, _, line = where.rpartition(":")
    if line.isascii() and line.isdigit() and len(line) < 10 and step.id != where:
        is_in_file = not file or f"/{step.place.file}".endswith(f"/{file}")
        if is_in_file and step.source.first_line <= int(line) <= step.source.last_line:
            return True
    return is_target(where, step.source, step.display)


class _Writer:
    def __init__(self) -> None:
        self.declarations: list[str] = []
        self.identifiers: dict[Term, str] = {}
        self.names: set[str] = set()

    def step(self, label: str, step: ReviewedStep) -> list[str]:
        """With the definitions put in, as they were for the review."""
        found = step.judgement
        if found.claim is None or step.verdict == "definition":
            raise InputError("it is a definition" if step.verdict == "definition" else "it was not read")
        claim = found.setting.unfolded(found.claim)
        words = [fact.statement for fact in found.setting.facts if is_in_words(fact.statement)]
        given = [found.setting.unfolded(fact.statement) for fact in found.setting.facts if fact.statement not in words]
        given += presumed(claim) if found.theorem is None else ()
        hypotheses = [f"        {self.code(statement)}," for statement in dict.fromkeys(given)]
        lines = [
            "",
            *(f"# The review also used: {text(one)}" for one in words),
            "d.step(",
            f"    {label!r},",
            f"    {self.code(claim)},",
        ]
        lines += ["    given=[", *hypotheses, "    ],"] if hypotheses else []
        return [*lines, f"    note={f'{step.place}: {step.verdict} in the review'!r},", ")"]

    def code(self, term: Term, bracketed: bool = False) -> str:
        op, args = term.op, term.args
        if op == "var":
            return self.variable(term)
        if op == "num":
            whole = term.value.denominator == 1 and term.value >= 0
            return str(term.value) if whole else f"Rational({term.value.numerator}, {term.value.denominator})"
        if op in _CONSTANTS:
            return _CONSTANTS[op]
        if op in ("neg", "ipow") or op in _INFIX:
            source = self._operation(term)
            return f"({source})" if bracketed else source
        if (event := event_of(term)) is not None:
            return f"Indicator({self.code(event)})"
        if op in ("le", "lt") and term.flipped:
            return f"{'Ge' if op == 'le' else 'Gt'}({self.code(args[1])}, {self.code(args[0])})"
        if op in _CALLS:
            return f"{_CALLS[op]}({', '.join(map(self.code, args))})"
        if op == "app":
            return f"{self.variable(args[0])}({', '.join(map(self.code, args[1:]))})"
        if op == "index":
            return f"{self.code(args[0], True)}[{self.code(args[1])}]"
        if op in ("density", "continuous"):
            point = self.variable(_point_of(args[0]))
            parts = [self.law(args[0], point), self.law(args[1], point), *map(self.code, args[2:])]
            return f"{'Density' if op == 'density' else 'AbsolutelyContinuous'}({', '.join(parts)})"
        return self._binder(term)

    def _operation(self, term: Term) -> str:
        tight = term.op != "add"
        parts = [self.code(part, tight or (part.op == "add" and k > 0)) for k, part in enumerate(term.args)]
        if term.args[0].op == "num" and term.op != "neg" and not term.free:  # Python must not work out 1/3 or 2**-1.
            parts[0] = parts[0] if parts[0].startswith("Rational") else f"Rational({parts[0]})"
        if term.op in ("neg", "ipow"):
            return f"-{parts[0]}" if term.op == "neg" else f"{parts[0]} ** {term.value}"
        return _INFIX[term.op].join(parts).replace(" + -", " - ")

    def _binder(self, term: Term) -> str:
        if term.op in ("forall", "sequence"):
            variable, body = opened(term)
            return f"{'ForAll' if term.op == 'forall' else 'Sequence'}({self.variable(variable)}, {self.code(body)})"
        if term.op not in ("integral", "maximum", "almost"):
            raise InputError(f"a proof file has no notation for a {term.sort} in this place")
        variable, domain, body = unbind(term)
        name, event = self.variable(variable), event_of(body)
        if domain.sort != RANGE:
            operator = "AlmostSurely" if term.op == "almost" else "E" if event is None else "Pr"
            return f"{operator}({self.code(body if event is None else event)}, {self.law(domain, name)})"
        low, *high = map(self.code, domain.args)
        if term.op == "almost":
            guard = ", ".join((f"Le({low}, {name})", *(f"Le({name}, {end})" for end in high)))
            return f"ForAll({name}, Implies(And({guard}), {self.code(body)}))"
        return (
            f"{'Sum' if term.op == 'integral' else 'Maximum'}({self.code(body)}, ({name}, {low}, {(*high, 'oo')[0]}))"
        )

    def law(self, law: Term, drawn: str) -> str:
        if law.op == "var":
            return f"{self.variable(law)}.of({drawn})"
        if law.op == "app":
            return f"{self.variable(law.args[0])}.given({', '.join(map(self.code, law.args[1:]))}).of({drawn})"
        if law.op in ("two_point", "gaussian"):
            return f"{'TwoPoint' if law.args else 'Gaussian'}({', '.join((drawn, *map(self.code, law.args)))})"
        if law.op == "product":
            index, count, factor = unbind(law)
            each = self.law(factor, self.variable(_point_of(factor)))
            return f"Independent({drawn}, {each}, {self.code(count)}, index={self.variable(index)})"
        raise InputError("a proof file has no notation for one of its laws")

    def variable(self, variable: Term) -> str:
        if variable not in self.identifiers:
            name = str(variable.value).rstrip("_") or "x"
            while name in self.names:  # One letter may be a number here and a function there.
                name += "'"
            self.names.add(name)
            declaration = self._declaration(name, variable.sort)
            plain = unicodedata.normalize("NFKD", name.replace("'", "_prime"))
            identifier = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:30]
            identifier = identifier if identifier[:1].isalpha() else f"x{identifier}"
            while keyword.iskeyword(identifier) or identifier in _TAKEN or identifier in self.identifiers.values():
                identifier += "_"
            self.identifiers[variable] = identifier
            self.declarations.append(f"{identifier} = {declaration}")
        return self.identifiers[variable]

    def _declaration(self, name: str, sort: Sort) -> str:
        *arguments, result = sort.parts if is_function(sort) else (sort,)
        if result.kind == "distribution":
            given = [f"{_space(part)}.point('given{k}')" for k, part in enumerate(arguments, 1)]
            conditions = f", given=[{', '.join(given)}]" if given else ""
            return f"Distribution({name!r}, {_space(result.parts[0])}.point('drawn{len(self.names)}'){conditions})"
        if arguments:
            to = "" if result == REAL else f", to={_space(result)}"
            return f"declare({name!r}, {', '.join(map(_space, arguments))}{to})"
        if sort in (REAL, INT):
            return f"Symbol({name!r}, {'integer' if sort == INT else 'real'}=True)"
        return f"{_space(sort)}.point({name!r})"


def _point_of(law: Term) -> Term:
    return var("point", law.sort.parts[0])


def _space(sort: Sort) -> str:
    match sort.kind:
        case "real" | "integer":
            return "Reals" if sort == REAL else "Integers"
        case "space":
            return f"Space({sort.name!r})"
        case "sequence":
            return f"{_space(sort.parts[0])}.sequences"
        case "pair":
            return f"({_space(sort.parts[0])} * {_space(sort.parts[1])})"
    raise InputError(f"a proof file has no notation for a letter that is a {sort}")
