"""From the grammar's tree to a term. Each method reads the rule of its name."""

from collections.abc import Callable, Collection
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lark import Token
from lark.visitors import Transformer_NonRecursive

from symbounds.notation.grammar.applications import (
    UNSEEN_BRACES,
    apply_operators,
    called,
    check_product,
    raised,
    rooted,
    superscripted,
)
from symbounds.notation.grammar.pieces import Form, Parsed
from symbounds.notation.grammar.refusal import Refusal
from symbounds.terms import INT, PI, REAL, Term, add, defined, eq, exp, mul, ne, num, var

_RELATIONS = {"<=": Term.__le__, "<": Term.__lt__, ">=": Term.__ge__, ">": Term.__gt__, "==": eq, "!=": ne}


def _start(token: Token) -> int:
    return token.start_pos or 0


def _all(statements: list[Term]) -> Term:
    return Term("and", tuple(statements)) if len(statements) > 1 else statements[0]


def _power(form: Form, base: Parsed, exponent: Parsed, build: Callable[[Parsed, Parsed], Term]) -> Parsed:
    r"""A list has no power, but in \min(a, b)^2 the operator will take it out from under the exponent."""
    value = None if base.inside.form == "list" else build(base, exponent)
    return Parsed(form, base.start, value, parts=(base, exponent))


def _link(left: Parsed, sign: str, right: Parsed) -> Term:
    """A relation. Every real number lies between the infinities, so x < ∞ says only that x is defined."""
    (low, high) = (right, left) if ">" in sign else (left, right)
    if sign not in ("==", "!="):
        if (high.form, high.label) == ("infinity", "+"):
            return defined(low.value)
        if (low.form, low.label) == ("infinity", "-"):
            return defined(high.value)
    return _RELATIONS[sign](left.value, right.value)


def _about(name: Term, subject: Term, statement: Term) -> Term:
    """The relations of a statement, with `name` in place of the side `subject`."""
    if statement.op == "and":
        return _all([_about(name, subject, part) for part in statement.args])
    sides = tuple(name if side is subject else side for side in statement.args)
    return Term(statement.op, sides, flipped=statement.flipped)


def statement_of(piece: Parsed) -> Term:
    """The piece as a statement. Commas join relations, and `a, b > 0` speaks of both names."""
    if piece.inside.form != "list":
        return piece.statement
    statements: list[Term] = []
    names: list[Parsed] = []
    previous = None
    for item in piece.inside.parts:
        if item.form in ("name", "word"):
            names.append(item)
            continue
        statement = item.statement
        subject = item.parts[0] if item.form == "chain" and item.parts[0].form in ("name", "word") else None
        if subject and previous and previous.parts[-1].form in ("name", "word") and not previous.parts[0].value.free:
            raise Refusal(item.start, "the bounds could apply to one name or to all: state each, joined by 'and'")
        bounds = [part.term for part in item.parts[1:] if part.term is not None]
        if names and (not subject or any(subject.value in bound.free for bound in bounds)):
            raise Refusal(names[0].start, "names can share only a bound that follows them, as in a, b > 0")
        if subject:
            statements += [_about(name.value, subject.value, statement) for name in names]
        statements.append(statement)
        names, previous = [], item if item.form == "chain" else None
    return _all(statements + [name.statement for name in names])


class Dialect(Transformer_NonRecursive[Token, Parsed]):
    """Python's syntax has no products without a sign; Unicode and LaTeX have."""

    def __init__(self, python: bool, latex: bool, integers: Collection[str], variables: Collection[str]) -> None:
        super().__init__(visit_tokens=False)
        self.python, self.latex, self.integers, self.variables = python, latex, integers, variables

    def disjunction(self, parts: list[Parsed]) -> Parsed:
        if listing := next((part for part in parts if part.form == "list"), None):
            raise Refusal(listing.parts[1].start, "a comma beside 'or' could group in two ways: use brackets")
        return Parsed("other", parts[0].start, Term("or", tuple(map(statement_of, parts))))

    def conjunction(self, parts: list[Parsed]) -> Parsed:
        return Parsed("other", parts[0].start, _all(list(map(statement_of, parts))))

    def listing(self, parts: list[Parsed]) -> Parsed:
        return Parsed("list", parts[0].start, parts=tuple(parts))

    def relation(self, children: list[Any]) -> Parsed:
        sides = children[::2]
        links = zip(children[1::2], pairwise(sides), strict=True)
        chain = [_link(left, sign.value, right) for sign, (left, right) in links]
        return Parsed("chain", sides[0].start, _all(chain), parts=tuple(sides))

    def membership(self, children: list[Any]) -> Parsed:
        member, _, interval = children
        ends = interval.parts[0].parts
        if interval.parts[0].form != "list" or len(ends) != 2 or interval.label not in ("(", "[", "(]", "[)"):
            raise Refusal(interval.start, "an interval must come here, such as [0, 1) or (0, ∞)")
        (low, high), x, bounds = ends, member.value, []
        if (low.form, low.label, interval.label[0]) != ("infinity", "-", "("):
            bounds.append(low.value < x if interval.label[0] == "(" else low.value <= x)
        is_open = interval.label[-1] in "()"
        if (high.form, high.label, is_open) != ("infinity", "+", True):
            bounds.append(x < high.value if is_open else x <= high.value)
        return Parsed("chain", member.start, _all(bounds or [eq(x, x)]), parts=(member, low, high))

    def sum(self, children: list[Any]) -> Parsed:
        signed = zip(children[1::2], children[2::2], strict=True)
        rest = [-part.value if sign == "-" else part.value for sign, part in signed]
        return Parsed("sum", children[0].start, add(children[0].value, *rest))

    def product(self, children: list[Any]) -> Parsed:
        factors = [children[0].value]
        for left, sign, right in zip(children[::2], children[1::2], children[2::2], strict=False):
            if sign == "*":
                factors.append(right.value)
                continue
            if right.label == "side by side":
                reason = "this could be above or below the line: write a/(b c) or (a/b) c"
                raise Refusal(right.parts[1].start, reason)
            last = left.parts[-1] if left.label == "side by side" else left
            if last.form == "bare call" and last.label != "sqrt":
                name = last.label
                raise Refusal(_start(sign), f"this could be inside or outside: write {name}(a/b) or {name}(a)/b")
            factors = [mul(*factors) / right.value]
        return Parsed("other", children[0].start, mul(*factors))

    def sign(self, children: list[Any]) -> Parsed:
        sign: Token = children[0]
        part: Parsed = children[1]
        if part.form == "infinity" and part.label == "+":
            return Parsed("infinity", _start(sign), label=sign.value)
        value = -part.value if sign == "-" else part.value
        if part.inside.form == "integer":
            return Parsed("signed integer", _start(sign), value, sign.value + part.inside.label)
        # What is ambiguous beside a slash stays so under a sign.
        if part.form == "bare call" or part.label == "side by side":
            return replace(part, start=_start(sign), term=value)
        return Parsed("other", _start(sign), value)

    def run(self, items: list[Parsed]) -> Parsed:
        if self.python and (operator := next((item for item in items if item.form == "operator"), None)):
            raise Refusal(operator.start, f"{operator.label} is a function: write {operator.label}(x)")
        factors = apply_operators(items)
        if len(factors) == 1:
            return factors[0]
        check_product(factors, self.python, self.latex, self.variables)
        value = mul(*(factor.value for factor in factors))
        return Parsed("other", factors[0].start, value, "side by side", tuple(factors))

    def operator(self, children: list[Any]) -> Parsed:
        token, *scripts = children
        marked = [Parsed("other", s.start, None, mark, (s,)) for mark, s in zip("_^", scripts, strict=True) if s]
        return Parsed("operator", _start(token), None, token.value, tuple(marked))

    def power(self, children: list[Any]) -> Parsed:
        base, _, exponent = children
        return _power("power", base, exponent, raised)

    def superscript(self, parts: list[Parsed]) -> Parsed:
        return _power("superscript", parts[0], parts[1], superscripted)

    def number(self, children: list[Token]) -> Parsed:
        digits = children[0].value.replace("_", "")
        return Parsed("integer" if digits.isdigit() else "decimal", _start(children[0]), num(Fraction(digits)), digits)

    def name(self, children: list[Token]) -> Parsed:
        (token,) = children
        variable = var(token.value, INT if token.value in self.integers else REAL)
        return Parsed("word" if token.type == "WORD" else "name", _start(token), variable, token.value)

    def constant(self, children: list[Token]) -> Parsed:
        (token,) = children
        if token == "infinity":
            return Parsed("infinity", _start(token), label="+")
        return Parsed("constant", _start(token), PI if token == "pi" else exp(1), token.value)

    def call(self, children: list[Any]) -> Parsed:
        return Parsed("other", _start(children[0]), called(children[0].value, children[1]), "a call")

    def fraction(self, children: list[Any]) -> Parsed:
        token, above, below = children
        if token == "binomial":
            return Parsed("other", _start(token), Term("binomial", (above.value, below.value)))
        label = "of integers" if above.inside.form == below.inside.form == "integer" else ""
        return Parsed("fraction", _start(token), above.value / below.value, label)

    def factorial(self, children: list[Any]) -> Parsed:
        operand, mark = children
        if operand.label == "factorial":
            raise Refusal(_start(mark), "a double factorial is not read: for a factorial of one, write (n!)!")
        if operand.visible.form == "sum":
            raise Refusal(operand.start, UNSEEN_BRACES)
        return Parsed("other", operand.start, Term("factorial", (operand.value,)), "factorial", (operand,))

    def root(self, children: list[Any]) -> Parsed:
        return Parsed("other", _start(children[0]), rooted(children[1], children[2].value))

    def group(self, children: list[Any]) -> Parsed:
        opening, content, closing = children
        kind, start = opening.value, _start(opening)
        if content.form == "list" and {kind, closing.value} == {"(", "["}:
            return Parsed("group", start, None, "(]" if kind == "(" else "[)", (content,))
        if kind != closing.value:
            raise Refusal(_start(closing), "this bracket does not match the one that is open")
        if kind == "[" and self.python and content.form != "list":
            raise Refusal(start, "square brackets do not group or index here: write (…), or x_1 for an index")
        if kind in ("|", "abs", "floor", "ceil"):
            return Parsed("group", start, Term("abs" if kind == "|" else kind, (content.value,)), kind, (content,))
        return Parsed("group", start, content.term, kind, (content,))
