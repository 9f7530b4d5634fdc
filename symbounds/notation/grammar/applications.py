"""Powers, roots and functions, and factors that are written side by side."""

from collections.abc import Collection
from itertools import pairwise

from symbounds.notation.grammar.pieces import Parsed
from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.symbols import ALL_FUNCTIONS, NAME_IT
from symbounds.terms import ONE, Definition, Term, exp, ite, log, power, sqrt, var
from symbounds.terms.functions import FUNCTIONS

# Papers keep these letters, and capitals, for functions, so f(1-p) is not taken for a product as n(1-p) is.
FUNCTION_LETTERS = {*"fgho", "phi", "varphi", "psi", "zeta", "ell"}
UNSEEN_BRACES = "TeX does not print these braces, so the paper shows no group here: use round brackets"
_UNBRACKETED = ("log", "sin", "cos", "tan")
_NUMBERS = ("integer", "decimal")


def raised(base: Parsed, exponent: Parsed) -> Term:
    """The integer power if the exponent is an integer by its form, and else the real one."""
    if base.visible.form == "constant" and base.visible.label == "e":
        return exp(exponent.value)
    if exponent.inside.form in ("integer", "signed integer"):
        return base.value ** int(exponent.inside.label)
    return power(base.value, exponent.value)


def superscripted(base: Parsed, exponent: Parsed) -> Term:
    shown = exponent.visible
    if base.label == "{" and (base.visible.form == "sum" or base.visible.label == "side by side"):
        raise Refusal(base.start, UNSEEN_BRACES)
    if shown.label == "(" and shown.inside.form in ("integer", "name"):
        raise Refusal(shown.start, "this could be an index or a power: use a subscript, or drop the brackets")
    return raised(base, exponent)


def rooted(index: Parsed, radicand: Term) -> Term:
    if index.inside.form != "integer":
        return radicand ** (1 / index.value)
    degree = int(index.inside.label)
    if degree == 2:
        return sqrt(radicand)
    if degree % 2 == 0:
        return radicand ** (ONE / degree)
    # An odd root, unlike a real power, is defined below zero.
    x, exponent = var("x"), ONE / degree
    body = ite(x >= 0, x**exponent, -((-x) ** exponent))
    return Definition(f"root{degree}", (x,), body, latex=rf"\sqrt[{degree}]{{#1}}")(radicand)


def called(function: str, argument: Parsed) -> Term:
    listed = argument.inside.form == "list"
    if function in ("min", "max"):
        if not listed:
            raise Refusal(argument.start, f"{function} takes two or more numbers, as in {function}(a, b)")
        return Term(function, tuple(part.value for part in argument.inside.parts))
    arguments = argument.inside.parts if listed else (argument,)
    if function == "log" and len(arguments) == 2:
        return log(arguments[0].value) / log(arguments[1].value)
    arity = FUNCTIONS[function].arity if function in FUNCTIONS else 1
    if len(arguments) != arity:
        wanted = "one argument" if arity == 1 else f"{arity} arguments"
        raise Refusal(arguments[min(arity, len(arguments) - 1)].start, f"{function} takes {wanted}")
    return Term(function, tuple(part.value for part in arguments))


def apply_operators(items: list[Parsed]) -> list[Parsed]:
    r"""The factors of a run, once each operator such as \log has taken the argument that follows it."""
    factors: list[Parsed] = []
    for item in reversed(items):
        if item.form == "operator":
            if not factors:
                raise Refusal(item.start, f"{item.label} needs an argument, as in {item.label}(x)")
            argument = factors.pop()
            item = _applied(item, argument, factors[-1] if factors else None)
        factors.append(item)
    return factors[::-1]


def _applied(operator: Parsed, argument: Parsed, following: Parsed | None) -> Parsed:
    name, base = operator.label, argument.base
    if base is argument and argument.is_bracketed:
        return Parsed("other", operator.start, _decorated(operator, argument), "a call")
    if base.is_bracketed:
        # The power is outside in \log(n)^2, which needs no brackets otherwise, and in sympy's \log{\left(…\right)}^{2}.
        outside = base.visible.label == "(" and (
            base.label == "{" or base.inside.form in ("name", "constant", *_NUMBERS)
        )
        if name in _UNBRACKETED and not outside:
            advice = rf"write \{name}((…)^k) or (\{name}(…))^k"
            raise Refusal(base.start, f"the power could be inside or outside: {advice}")
        value = Parsed("other", operator.start, _decorated(operator, base))
        return Parsed("other", operator.start, raised(value, argument.parts[1]), "a call")
    if argument.label == "factorial" and (name == "sqrt" or argument.parts[0].is_bracketed):
        raise Refusal(argument.start, f"the ! could be inside or outside: write {name}((…)!) or ({name}(…))!")
    if name == "sqrt" and base is not argument:
        raise Refusal(argument.start, "the power could be inside or outside the root: write √(x²) or (√x)²")
    if following and following.form != "bare call" and following.label != "a call":
        advice = f"write {name}(x y) or y {name}(x)"
        raise Refusal(following.start, f"this could be inside or outside the {name}: {advice}")
    return Parsed("bare call", operator.start, _decorated(operator, argument), name)


def _decorated(operator: Parsed, argument: Parsed) -> Term:
    r"""The operator applied, with its base and its power, as in \log_2^3 x."""
    value = called(operator.label, argument)
    for script in operator.parts:
        content = script.parts[0]
        if script.label == "_" and operator.label != "log":
            raise Refusal(script.start, f"{operator.label} takes no subscript: {NAME_IT}")
        if script.label == "_":
            value = value if content.value == exp(1) else value / log(content.value)
        elif content.inside.form == "signed integer" and int(content.inside.label) < 0:
            raise Refusal(script.start, f"this could be an inverse or a reciprocal: write 1/{operator.label}(x)")
        else:
            value = superscripted(Parsed("other", operator.start, value), content)
    return value


def check_product(factors: list[Parsed], python: bool, latex: bool, variables: Collection[str]) -> None:
    """Refuse factors side by side that need not be a product. `variables` are used as numbers elsewhere."""
    for left, right in pairwise(factors):
        bracket = (right.parts[0] if right.label == "factorial" else right.base).visible
        if left.form in ("name", "word", "constant") and bracket.label in ("(", "[", r"\{"):
            _check_not_a_call(left, bracket, python, latex, variables)
        if python:
            raise Refusal(right.start, "an operator is missing: write * for a product, or put LaTeX in $…$")
        if right.label == "factorial" and right.parts[0].form in _NUMBERS and left.form in _NUMBERS:
            raise Refusal(right.start, "an operator is missing: write * for a product")
        if right.form in _NUMBERS and left.form in (*_NUMBERS, "name", "word"):
            raise Refusal(right.start, "an operator is missing: write * for a product, or _ for a subscript")
        if left.form in _NUMBERS and (right.base.visible.form in _NUMBERS or not left.value.value):
            raise Refusal(right.start, "an operator is missing: write * for a product, or ',' between statements")
        fraction = right.visible
        if left.form in _NUMBERS and fraction.form == "fraction" and fraction.label == "of integers":
            raise Refusal(right.start, r"this could be a mixed number or a product: write + or \cdot before it")
        if left.form == "power":
            raise Refusal(right.start, "this could be inside or outside the exponent: write * or use brackets")
        if not latex and (word := next((p.base for p in (left, right) if p.base.form == "word"), None)):
            raise Refusal(word.start, f"'{word.label}' is one name here: write * between all the factors")
    if unseen := next((factor for factor in factors if factor.visible.form == "sum"), None):
        raise Refusal(unseen.start, UNSEEN_BRACES)
    bars = [place for place, factor in enumerate(factors) if factor.base.label == "|"]
    for first, second in pairwise(bars):
        if second > first + 1:
            raise Refusal(factors[second].start, r"these bars pair off in two ways: write abs(…) or \left|…\right|")


def _check_not_a_call(name: Parsed, group: Parsed, python: bool, latex: bool, variables: Collection[str]) -> None:
    content = group.inside.form
    is_factor = name.form == "constant" or name.label in variables
    if content in ("sum", "fraction") and name.form == "name":
        letter = name.label.split("_")[0].rstrip("'")
        is_factor = is_factor or not (letter in FUNCTION_LETTERS or letter[:1].isupper())
    if content in ("name", "word", "integer", "decimal", "list", "chain") or (name.form == "word" and not latex):
        is_factor = False
    if python or not is_factor:
        times = r" \cdot " if latex else "*"
        raise Refusal(
            name.start,
            f"{name.label} is not a known function ({', '.join(ALL_FUNCTIONS)}): "
            f"for a product write {name.label}{times}(…), or else {NAME_IT}",
        )
