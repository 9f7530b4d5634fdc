"""Printing numbers, points and named things, in any style."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from symbounds.notation.printing.namesakes import names_for
from symbounds.notation.printing.styles import OPERATOR_MACROS, Level, Shown, Style
from symbounds.notation.printing.templates import fill, left_out
from symbounds.terms import (
    INT,
    ONE,
    PROP,
    RANGE,
    ZERO,
    Definition,
    Draws,
    Term,
    event_of,
    is_never_negative,
    num,
    points_of,
    unbind,
)
from symbounds.terms.functions import FUNCTIONS

DENSE = "dense_"
"""How the name of a set's dense sequence starts."""
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}


class ExpressionPrinter(ABC):
    def __init__(self, style: Style, *terms: Term, macros: Mapping[str, str] | None = None) -> None:
        self.style, self.forms, self.macros = style, style.forms, macros or {}
        if self.macros:
            self.forms = self.forms | {form: self.macros[k] for k, form in OPERATOR_MACROS.items() if k in self.macros}
        self.names = names_for(terms, self.macros)
        self.in_script = self.cramped = False

    def show(self, node: Term) -> Shown:
        if node.alias:
            return self._defined_name(node, *node.alias)
        return self.statement(node) if node.sort == PROP and node.op not in ("var", "app") else self._expression(node)

    @abstractmethod
    def statement(self, node: Term) -> Shown:
        """Statements and expressions nest in each other; `Printer` adds the statements."""

    @abstractmethod
    def law(self, draws: Draws) -> str:
        """`BinderPrinter` adds the laws, and all else that binds a variable."""

    def at(self, node: Term, level: Level) -> str:
        return self.style.at_least(self.show(node), level)

    def listed(self, nodes: Iterable[Term]) -> str:
        return self.forms["comma"].join(self.at(node, Level.CONNECTIVE) for node in nodes)

    def _script(self, node: Term) -> Shown:
        outer, self.in_script = self.in_script, True
        shown = self.show(node)
        self.in_script = outer
        return shown

    def _cramped(self, node: Term) -> Shown:
        """In a fraction, under an exponent or among words, where a short fraction is better set with a slash."""
        outer, self.cramped = self.cramped, True
        shown = self.show(node)
        self.cramped = outer
        return shown

    def _base(self, node: Term) -> Shown:
        """log(x)² could be read as the logarithm of x²."""
        shown = self._cramped(node)
        is_word = node.op in FUNCTIONS and FUNCTIONS[node.op].layout == "call" and len(FUNCTIONS[node.op].unicode) > 1
        return Shown(self.style.bracket(shown.source)) if is_word and not node.alias else shown

    def _call(self, head: str, arguments: Iterable[Term]) -> Shown:
        return Shown(head + self.style.bracket(self.listed(arguments)))

    def _expression(self, node: Term) -> Shown:
        style, forms, args = self.style, self.forms, node.args
        match node.op:
            case "var":
                return Shown(style.pick(self.names.of(node, self.macros).shown.spelling()))
            case "num":
                return self._number(node.value)
            case "pi" | "gaussian" | "undefined":
                return Shown(forms[node.op])
            case "add" | "mul" if len(args) == 1:
                return self.show(args[0])
            case "add" | "neg":
                return self._sum(args if node.op == "add" else (node,))
            case "mul":
                return self._product(args)
            case "div" if _opposite(node) is not None:
                return self._sum((node,))
            case "div" if is_sum(args[0]):
                return self._product((ONE / args[1], args[0]))
            case "div":
                inline = self.in_script or (self.cramped and _is_short(node))
                return style.fraction(self._cramped(args[0]), self._cramped(args[1]), inline)
            case "ipow":
                return style.power(self._base(args[0]), self._number(Fraction(node.value)))
            case "zpow":
                return style.power(self._base(args[0]), self._script(args[1]))
            case "pow":
                return style.power(self._base(args[0]), self._real_exponent(*args))
            case "log" if style.is_latex:
                return self._logarithm(args[0])
            case op if op in FUNCTIONS:
                return self._function(node)
            case "abs" | "floor" | "ceil":
                inner = self.show(args[0]).source
                bars = node.op == "abs" and not style.is_latex and "|" in (inner[0], inner[-1])
                return Shown(style.bracket(f"({inner})" if bars else inner, _FENCES[node.op]))
            case "ite":
                return self._choice(node)
            case "app":
                return self._applied(args[0], args[1:])
            case "lam":
                variables = self.listed(args[:-1]) if len(args) == 2 else style.bracket(self.listed(args[:-1]))
                return Shown(forms["maps"] % (variables, self.at(args[-1], Level.CONNECTIVE)), Level.PHRASE)
            case "range":
                return Shown(forms["range" if len(args) == 2 else "ray"] % tuple(self.show(a).source for a in args))
            case "two_point" if args[1] == args[2] and args[0] == ONE:
                return self._call(forms["Dirac"], args[1:2])
            case "two_point":
                is_bit = args[1:] == (ONE, ZERO)
                return self._call(forms["Bernoulli" if is_bit else "TwoPoint"], args[:1] if is_bit else args)
            case "density":
                return self._call(forms["derivative"] % tuple(self.at(a, Level.ATOM) for a in args[:2]), args[2:])
            case "index":
                return self._coordinate(*args)
            case "pair":
                return self._call("", args)
        return self._call(forms[node.op], args)

    def _function(self, node: Term) -> Shown:
        sign = self.forms[node.op]
        match FUNCTIONS[node.op].layout:
            case "radical":
                return self.style.root(self.show(node.args[0]))
            case "postfix":
                return Shown(self.style.at_least(self._base(node.args[0]), Level.ATOM) + sign, Level.POWER)
            case "stacked" if self.style.is_latex:
                stacked = sign + "".join(f"{{{self._cramped(arg).source}}}" for arg in node.args)
                return Shown(f"{{{stacked}}}")  # Without the braces, MathML would put a power on the bracket alone.
        return self._call(sign, node.args)

    def _logarithm(self, argument: Term) -> Shown:
        """A root, a stacked fraction or a lone symbol needs no parentheses after log."""
        shown = self.show(argument)
        plain = shown.level >= Level.POWER and not argument.alias and argument.op in ("var", "num", "div", "sqrt")
        if plain and (shown.level == Level.ATOM or shown.source.startswith((r"\frac", r"\sqrt"))):
            return Shown(f"{self.forms['log']} {shown.source}", Level.OPERATOR)
        return Shown(self.forms["log"] + self.style.bracket(shown.source))

    def _coordinate(self, sequence: Term, index: Term) -> Shown:
        base, position = self.at(sequence, Level.ATOM), self._script(index).source
        if self.names.owner(self.style.lowered(base, position), self.style.is_latex) is not None:
            return Shown(base + self.style.bracket(position, "[]"))  # There is a variable S₁ as well.
        return Shown(self._lowered(sequence, position))

    def _lowered(self, node: Term, script: str) -> str:
        base = self.at(node, Level.ATOM)
        is_scripted = not self.style.is_latex and ("_" in base or base[-1].isdigit()) and base[-1] not in ")]"
        return self.style.lowered(self.style.bracket(base) if is_scripted else base, script)

    def _number(self, value: Fraction) -> Shown:
        if value < 0:
            return Shown(self.forms["negative"] + self._number(-value).source, Level.SUM)
        if value.denominator != 1:
            top, bottom = (self._number(Fraction(part)) for part in value.as_integer_ratio())
            return self.style.fraction(top, bottom, self.in_script or self.cramped)
        digits = format(Decimal(value.numerator), "f")
        if len(digits) > 6 and digits.rstrip("0") == "1":
            return self.style.power(Shown("10"), Shown(str(len(digits) - 1)))
        return Shown(digits)

    def _real_exponent(self, base: Term, exponent: Term) -> Shown:
        """A real power needs a base that is not negative, so it must not pass for an integer power."""
        if exponent.op == "neg" and exponent.args[0].op == "num" and not (exponent.alias or exponent.args[0].alias):
            exponent = num(-exponent.args[0].value)
        whole = exponent.op == "num" and exponent.value.denominator == 1 and not exponent.alias
        if exponent.sort != INT or _is_positive(base) or (whole and exponent.value > 0 and is_never_negative(base)):
            return self._script(exponent)  # There is no such integer power, or it is the same.
        if whole:
            sign = self.forms["negative"] if exponent.value < 0 else ""
            return Shown(f"{sign}{Decimal(abs(exponent.value.numerator)):f}.0", Level.SUM if sign else Level.ATOM)
        factor = self.style.at_least(self._script(exponent), Level.PRODUCT)
        return Shown(f"1.0{self.forms['times']}{factor}", Level.PRODUCT)

    def _sum(self, parts: tuple[Term, ...]) -> Shown:
        source = ""
        while parts[0].op == "add" and not parts[0].alias:
            parts = (*parts[0].args, *parts[1:])
        for position, part in enumerate(parts, 1):
            opposite = _opposite(part)
            shown = self.show(part if opposite is None else opposite)
            if shown.level < Level.PRODUCT and _seems_to_reach(part, parts[position:]):
                shown = Shown(self.style.bracket(shown.source))
            if opposite is not None:
                source += self.forms["minus" if source else "negative"] + self.style.at_least(shown, Level.OPERATOR)
            elif source:
                signed = shown.source.startswith(self.forms["negative"])
                source += self.forms["plus"] + self.style.at_least(shown, Level.ATOM if signed else Level.SUM)
            else:
                source = self.style.at_least(shown, Level.SUM)
        return Shown(source, Level.SUM)

    def _product(self, factors: tuple[Term, ...]) -> Shown:
        opposite = _opposite(factors[0])
        if opposite is not None:
            return self._sum((-Term("mul", (opposite, *factors[1:])),))
        source, previous, level = "", "", Level.PRODUCT
        for position, factor in enumerate(factors, 1):
            shown = self.show(factor)
            if position == len(factors) and shown.level == Level.OPERATOR:
                part, level = shown.source, Level.OPERATOR
            else:
                part = self.style.at_least(shown, Level.POWER if _is_quotient(factor) else Level.PRODUCT)
            if source:
                source += self.forms["times"] if part[0].isdigit() else self.style.times(previous, part)
            source, previous = source + part, part
        return Shown(source, level)

    def _choice(self, node: Term) -> Shown:
        condition, then, otherwise = node.args
        if event_of(node) is not None:
            return Shown(self.forms["indicator"] + self.style.bracket(self.show(condition).source, "{}"))
        parts = self.at(then, Level.SUM), self.at(condition, Level.CONNECTIVE), self.at(otherwise, Level.SUM)
        return Shown(self.style.bracket(self.forms["if"] % parts))

    def _defined_name(self, node: Term, definition: Definition, arguments: tuple[Term, ...]) -> Shown:
        appearance = self.names.of(definition, self.macros)
        template = appearance.latex if self.style.is_latex else appearance.text
        if template is None:
            return self._applied(definition, arguments)
        omitted = left_out(template, len(arguments))
        placed = [argument for k, argument in enumerate(arguments) if k not in omitted]
        # Var_P[x²] needs no "x ↦", since its law says what is drawn.
        bound = [a.args[0] for a in placed if a.op == "lam" and len(a.args) == 2 and not a.alias]
        laws = {
            id(a): next((v for v in bound if v.sort == points_of(a.sort) and a.sort != RANGE), None) for a in placed
        }
        show = self._cramped if node.sort == PROP and r"\text" in template else self.show
        shown = []
        for argument in arguments:
            if (drawn := laws.get(id(argument))) is not None:
                shown.append(Shown(self.law(((drawn, argument),)), Level.SUM))
            else:
                is_drawn = argument.op == "lam" and len(argument.args) == 2 and argument.args[0] in laws.values()
                shown.append(show(argument.args[1] if is_drawn and not argument.alias else argument))
        filled = fill(self.style, template, shown, node.sort == PROP)
        changed = [
            (definition.parameters[k], arguments[k]) for k in omitted if arguments[k] != definition.parameters[k]
        ]
        if not changed:
            return filled
        values = ", ".join(
            f"{self.show(p).source}={self.style.at_least(self._script(a), Level.SUM)}" for p, a in changed
        )
        return Shown(self.forms["at"] % (self.style.at_least(filled, Level.ATOM), values), Level.OPERATOR)

    def _applied(self, head: Term | Definition, arguments: tuple[Term, ...]) -> Shown:
        if isinstance(head, Term) and head.value.startswith(DENSE):
            return Shown(self.style.lowered(self.forms["listed"], self._script(arguments[0]).source))
        name = self.names.of(head, self.macros).shown
        whole = self.style.pick(name.spelling())
        if not arguments or self._conditions(head, arguments) is not None:
            return Shown(whole)
        if name.given is None or name.lower is None:
            return self._call(whole, arguments)
        values = ", ".join(self.style.at_least(self._script(argument), Level.SUM) for argument in arguments)
        condition = f"{self.style.pick(name.given)}={values if len(arguments) == 1 else f'({values})'}"
        script = self.forms["given"] % (self.style.pick(name.lower), condition)
        return Shown(self.style.lowered(self.style.pick(name.head), script))

    def _conditions(self, head: Term | Definition, arguments: tuple[Term, ...]) -> tuple[Term, ...] | None:
        """The arguments, if they are just the variables that the name has after its bar."""
        name = self.names.of(head).name
        if any(argument.op != "var" for argument in arguments):
            return None
        given = name.given.text.replace(",", "") if name.given else ""
        return arguments if given == "".join(map(self._text_name, arguments)) else None

    def _text_name(self, variable: Term) -> str:
        return self.names.of(variable).name.spelling().text


def _is_positive(node: Term) -> bool:
    return bool(node.value > 0) if node.op == "num" else node.op in ("exp", "pi")


def is_sum(node: Term) -> bool:
    return node.op == "integral" and node.args[1].sort == RANGE and not node.alias


def _seems_to_reach(part: Term, later: tuple[Term, ...]) -> bool:
    """Whether the later terms would be read under a binder that ends the part: max_i a_i + b, or Σ_i a_i + i."""
    while later and not part.alias:
        if part.op == "maximum":
            return True
        if is_sum(part):
            index, _, part = unbind(part)
            if any(index in term.free for term in later):
                return True
        elif part.op in ("add", "mul", "neg") or (part.op == "div" and is_sum(part.args[0])):
            part = part.args[0 if part.op == "div" else -1]
        else:
            break
    return False


def _is_short(node: Term) -> bool:
    parts = list(islice(node.walk(), 10))
    return len(parts) < 10 and not any(part.op == "lam" for part in parts)


def _is_quotient(node: Term) -> bool:
    return not node.alias and (node.op == "div" or (node.op == "num" and node.value.denominator != 1))


def least_of(node: Term) -> Term | None:
    """f, if the node is −max(−f), which is how a minimum or an infimum is written."""
    if node.op != "neg" or node.args[0].op != "maximum" or node.args[0].alias:
        return None
    body = unbind(node.args[0])[2]
    return body.args[0] if body.op == "neg" and not body.alias else None


def _opposite(node: Term) -> Term | None:
    """b, if the node is written as −b."""
    if node.alias or least_of(node) is not None:
        return None
    if node.op == "neg":
        return node.args[0]
    if node.op == "num":
        return num(-node.value) if node.value < 0 else None
    first = _opposite(node.args[0]) if node.op in ("mul", "div") else None
    return None if first is None else Term(node.op, (first, *node.args[1:]))
