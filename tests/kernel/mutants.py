"""Weakened versions of the rules. Each is compiled from edited source text, and lives in memory alone."""

import inspect
import textwrap
from contextlib import contextmanager
from typing import NamedTuple
from unittest import mock

from symbounds import kernel, terms
from symbounds.kernel import integration, line, logic, measures, processes, ranges, theorem
from symbounds.terms import substitution

RULE_MODULES = (logic, integration, measures, ranges, line, processes)


class Mutant(NamedTuple):
    rule: str
    function: object
    old: str
    new: str

    def __str__(self):
        return f"{self.function.__name__}: {self.old} → {self.new or 'nothing'}"

    @contextmanager
    def applied(self):
        """Swaps the function's code, so that every module that imported it sees the change."""
        source, original = textwrap.dedent(inspect.getsource(self.function)), self.function.__code__
        if source.count(self.old) != 1:
            raise LookupError(f"{self} no longer fits the source")
        namespace = dict(self.function.__globals__)
        exec(source.replace(self.old, self.new), namespace)
        self.function.__code__ = namespace[self.function.__name__].__code__
        try:
            with mock.patch.dict(self.function.__globals__, terms=terms):
                yield
        finally:
            self.function.__code__ = original


# (old, new) edits the rule itself; (function, old, new) edits something that it calls. New text may use `terms`.
EDITS = {
    "assume": [
        ("frozenset({statement})", "frozenset()"),
        (theorem._make, ' or conclusion.sort.kind != "statement"', ""),
    ],
    "cite": [
        ("frozenset({Citation(source, closed)})", "frozenset()"),
        ("forall(ordered(statement.free), statement)", "statement"),
        (theorem._make, "premise.citations for premise in premises", ""),
    ],
    "discharge": [
        ("theorem.hypotheses - {hypothesis}", "frozenset()"),
        ("hypothesis >> ", ""),
        (theorem.require_terms, "type(candidate) is not Term", "False"),
    ],
    "modus_ponens": [
        ("antecedent != premise.conclusion", "False"),
        ("[implication, premise]", "[implication]"),
        (theorem.expect, " or node.op != op", ""),
        (theorem.genuine, "type(candidate) is not Theorem", "False"),
        (theorem._make, "premise.hypotheses for premise in premises", ""),
    ],
    "arithmetic": [
        ("if support is None:", "if support is None:\n        return _make('arithmetic', goal)\n    if False:"),
        ("dict.fromkeys(stated[part] for part in wanted)", "[]"),
        ("in support.used", "in support.used[1:]"),
    ],
    "generalise": [
        ("require_arbitrary(variable, theorem.hypotheses)", "pass"),
        ("in variables:", "in variables[:1]:"),
        (logic.require_arbitrary, "variable in statement.free", "False"),
    ],
    "specialise": [
        ("conj(*owed) >>", "conj() >>"),
        ('expect(body, "forall")', "body"),
        ("rename=rename", "rename=True"),
        (logic._admissible, "else defined(value)", "else conj()"),
        (logic._admissible, "not value.measurable", "False"),
        (logic._admissible, "forall(points, defined(value(*points)))", "conj()"),
        (logic._admissible, 'variable.sort.kind == "partial function"', 'value.op == "var"'),
        (substitution.substitute, "fits(value.sort, variable.sort)", "True"),
        (substitution._Substitution._under_binder, "variable in value.free", "False"),
        (substitution._guarded, "not guards", "True"),
    ],
    "induction": [
        ("variable.sort != INT or ", ""),
        (" or variable in start.free", ""),
        ("(base & step) >>", "step >>"),
        ("(base & step) >>", "base >>"),
        ("((variable >= start) & statement) >> successor", "((variable > start) & statement) >> successor"),
        ("(variable >= start) >> statement", "statement"),
    ],
    "congruence": [
        ("_arguments_agree(left, right) >>", "conj() >>"),
        ('left.op == "lam"', "False"),
        (logic._arguments_agree, "!= (right.op,", "!= (left.op,"),
        (logic._arguments_agree, "right.value,", "left.value,"),
        (logic._agree, "return _arguments_agree(left, right)", "return conj()"),
        (logic._agree, "fresh(left.args[0], left, right)", "left.args[0]"),
        (logic._agree, "forall(variable, _agree(a, b))", "_agree(a, b)"),
        (logic._agree, "same(left, right)", "eq(left, right)"),
    ],
    "specialise_spaces": [
        ("frozenset(map(move, theorem.hypotheses))", "frozenset()"),
        (terms.Respacing.term, "self._origins.setdefault(moved, node) is not node", "False"),
        (terms.Respacing.__init__, ' and old.kind == "space"', ""),
    ],
    "extensionality": [
        ("defined(point) >>", "conj() >>"),
        ('fresh(var("i", INT), point)', 'var("i", INT)'),
    ],
    "almost_surely": [
        ("not premises and not is_total(domain)", "False"),
        ("premises = tuple(premises)", "pass"),
        ('expect(statement, "almost").args[1] != domain', "False"),
        ("require_arbitrary(variable, [statement])", "pass"),
        ("require_arbitrary(variable, remaining)", "pass"),
        ("premise.hypotheses for premise in premises", ""),
    ],
    "integrability": [
        ("defined(node) >>", "conj() >>"),
        ("almost(x, domain, defined(f))", "terms.forall(x, defined(f))"),
    ],
    "constant": [
        ("require_arbitrary(x, [c])", "pass"),
        ("condition, value = defined(c), c", "condition, value = conj(), c"),
        ("(condition & defined(domain)) >>", "condition >>"),
        ("greatest(0, ", "greatest("),
        ("condition = eq(c, 0)", "pass"),
    ],
    "linearity": [
        ("not summands", "False"),
        ("summands = [(a, f) for a, f in summands]", "pass"),
        ("require_arbitrary(x, [a for a, _ in summands])", "pass"),
        ("for piece in part)", "for piece in part[:1])"),
        ("for piece in part)", "for piece in part[1:])"),
        ("condition >>", "defined(whole) >>"),
    ],
    "monotonicity": [
        ("(lower <= middle) & ", ""),
        (" & (middle <= upper)", ""),
        (", defined(low)", ""),
        (", defined(high)", ""),
    ],
    "vanishing": [
        ("almost(x, domain, f >= 0) & ", ""),
        (" & eq(node, 0)", ""),
        (">> almost(x, domain, ", ">> terms.forall(x, "),
    ],
    "tonelli": [
        ("x in inner.free", "False"),
        ("defined(inner) & ", ""),
        ("abs(f)", "f"),
        ("condition >>", "defined(inner) >>"),
        (", outer, x)", ", x)"),
        (", outer, x)", ", outer)"),
    ],
    "disintegration": [
        ("abs(f)", "f"),
        (measures._integrable, "defined(single) | defined(iterated_absolute)", "conj()"),
        ('rebound(expect(law, "mixture"), node, y)', "terms.unbind(law)"),
    ],
    "independence": [
        ("position >= 1, ", ""),
        ("position <= law.args[1], ", ""),
        ("abs(redrawn)", "redrawn"),
        ("condition >>", "conj() >>"),
        ('rebound(expect(node, "integral"), position)', "terms.unbind(node)"),
        (", node, sample, position)", ")"),
        (terms.with_coordinate, ", path, position, value)", ")"),
    ],
    "undrawn": [
        ("i < 1", "i <= 1"),
        ("i > count", "i >= count"),
        ("second[0]", "second[1]"),
        ('if expect(other, "product").sort != law.sort:', "other = law\n    if False:"),
        ("defined(law) & defined(other)", "defined(law)"),
        ("defined(law) & defined(other)", "defined(other)"),
        ('fresh(var("i", INT), law, other)', 'var("i", INT)'),
    ],
    "absolute_continuity": [
        ("almost(x, q, event(x)) >> almost(x, p, event(x))", "almost(x, p, event(x)) >> almost(x, q, event(x))"),
        (", transfers)", ")"),
        ("defined(q), ", ""),
        ("PROP)), statement)", "PROP)))"),
    ],
    "radon_nikodym": [
        ("continuous(p, q) >>", "conj() >>"),
        ("ite(ratio > 0, ratio * f, 0)", "ratio * f"),
        ("same(node, weighted)", "eq(node, weighted)"),
        ("ratio >= 0", "ratio > 0"),
        ('rebound(expect(node, "integral"), q)', "terms.unbind(node)"),
    ],
    "two_point_expectation": [
        ("defined(law), ", ""),
        ("defined(first), ", ""),
        (", defined(second)", ""),
        ("p * first + (1 - p) * second", "p * second + (1 - p) * first"),
    ],
    "gaussian_integral": [
        ("defined(a) & ", ""),
        ("b < Fraction(1, 2)", "b <= Fraction(1, 2)"),
        (" / sqrt(1 - 2 * b)", ""),
        ("(2 * (1 - 2 * b))", "2"),
        ('fresh(var("g"), a, b)', 'var("g")'),
    ],
    "counting": [
        ("defined(domain) & ", ""),
        ('within(i, expect(domain, "range")) >> ', ""),
        ('rebound(expect(statement, "almost"))', "terms.unbind(statement)"),
    ],
    "last_term": [
        ("(low <= high) >>", "conj() >>"),
        ("high - 1", "high"),
        ("same(node, split)", "terms.eq(node, split)"),
        (ranges._over_range, "expect(node, op)", "node"),
    ],
    "series": [
        ("almost(i, node.args[1], body >= 0) >>", "almost(i, node.args[1], body <= body) >>"),
        ("integers(low, last)", "integers(low, low)"),
        ('fresh(var("N", INT), node, bound, i)', 'var("N", INT)'),
        (
            ranges._over_range,
            'if len(expect(domain, "range").args) != bounds:',
            "domain = integers(*domain.args[:bounds])\n    if False:",
        ),
    ],
    "least_upper_bound": [
        ("defined(node) >> ", ""),
        ("almost(i, domain, body <= bound)", "almost(i, domain, body <= node)"),
        ("1, bound)", "1)"),
    ],
    "countable_choice": [
        ('k.sort != INT or member.sort.kind != "function":', "False:\n        pass\n    INT = k.sort\n    if False:"),
        ("*member.sort.parts)), statement)", "*member.sort.parts)))"),
        ("family(k, *points)", "family(0, *points)"),
    ],
    "weighting": [
        ("defined(law) >> ", ""),
        ("ite(p > 0, p * f, 0)", "p * f"),
        ("ite(p > 0, p * f, 0)", "ite(p > 0, f, 0)"),
    ],
    "fundamental_theorem": [
        ("if slope is None:", "slope = terms.ZERO if slope is None else slope\n    if False:"),
        ("conj(low <= high, ", "conj("),
        ("defined(primitive) & ", ""),
        ("{x: high}) - ", "{x: high}) + "),
        (line._on_the_line, 'if x.op != "var" or x.sort != REAL:', "x = terms.var(x.value)\n    if False:"),
        (line._on_the_line, "body.free - {x}, *constants)", "body.free - {x})"),
    ],
    "affine_substitution": [
        ("ne(scale, 0) & ", ""),
        (" & defined(shift)", ""),
        ("abs(scale)", "scale"),
        ("same(", "eq("),
    ],
    "process_start": [
        ("defined(origin) & ", ""),
        ("(time >= 1) >> defined(_step(law, time, path))", "time <= time"),
        ("time <= 0", "time <= 1"),
        ("(defined(law) >> starts)", "starts"),
    ],
    "next_draw": [
        ("time >= 1, ", ""),
        (" adapted, ", " "),
        (", defined(node) | defined(expectation(draws, abs(redrawn)))", ""),
        ('fresh(var("x", step.sort.parts[0]), node, path, time)', 'var("x")'),
        (processes._step, "past(path, time - 1)", "path"),
    ],
    "greatest_term": [
        ("(low <= high) & ", ""),
        (" & almost(i, domain, defined(body))", ""),
        ("defined(node) >> ", ""),
        ("body < node", "body <= node"),
        (ranges._over_range, "rebound(expect(node, op), *avoid)", "terms.unbind(node)"),
    ],
}
MUTANTS = [
    Mutant(rule, *edit) if len(edit) == 3 else Mutant(rule, getattr(kernel, rule), *edit)
    for rule, edits in EDITS.items()
    for edit in edits
]
