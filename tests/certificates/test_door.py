"""Only the checker can make a goal count as proved, whatever the search does."""

import ast
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest

import symbounds
from symbounds import kernel
from symbounds.arithmetic import Effort, Outcome, entailment, entails
from symbounds.certificates import cases, rules
from symbounds.certificates.boxes import Cut
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import RULES, Certificate, Proof, Support, accepts, check, nodes
from symbounds.certificates.formulas import FALSE, TRUE, Formula, relation
from symbounds.certificates.masks import ANY, NEGATIVE, NULL, POSITIVE
from symbounds.certificates.polynomials import ONE, Poly, atom, single
from symbounds.certificates.refusals import Inapplicable
from symbounds.certificates.smt import Attempt
from symbounds.certificates.translation import OPEN, leaf
from symbounds.terms import INT, Term, eq, exp, floor, log, num, sqrt, var

x, y, n = var("x"), var("y"), var("n", INT)
X = leaf("variable", x)
poly, fact = OPEN.value, OPEN.statement
CLOSE = Certificate("strike", (fact(x < 0), FALSE))
ABSURD = [Certificate("strike", (FALSE, FALSE))]
PACKAGE = Path(symbounds.__file__).parent


def by(rule, *arguments, then=(CLOSE,)):
    return Proof((0,), (Certificate(rule, arguments, tuple(then)),))


class Agreeable(Poly):
    __slots__ = ()
    constant = 1


# Each is offered for the false claim that x < 1 gives x ≥ 0, and fails on one side condition of its first rule alone.
NEAR_LIES = {
    "a fact that is not there": by("keep", (fact(x > 0), fact(x < 0))),
    "falsehood as a fact": by("strike", FALSE, FALSE, then=()),
    "a part that is not ruled out": by("strike", fact(x < 1), fact(x > 0)),
    "a disjunction that is not there": by("either", fact((x > 1) | (x > 2)), then=[CLOSE] * 2),
    "a false sign": by("combine", ((1, ((poly(x), 1),)),), ((poly(x), POSITIVE),)),
    "a sign that is none": by("combine", ((1, ((poly(x), 1),)),), ((poly(x), 0),), then=ABSURD),
    "a weight that may be undefined": by("combine", ((1, ((poly(sqrt(x)), 2),)),), ()),
    "a product that is another": by("rescale", poly(x), NEGATIVE, poly(-x), ONE),
    "a sign that the old side has not": by("rescale", poly(x), POSITIVE, poly(x), ONE),
    "cancelling in what is no fact": by("cancel", (fact(x**3 > 0),), then=ABSURD),
    "simplifying what is no fact": by("simplify", (fact(x > 0),), None),
    "an inequality as an equation": by("substitute", (fact(x < 0),), poly(x - 1), X, (), then=ABSURD),
    "sides in the wrong order": by("through", ONE + ONE, ONE, NEGATIVE, 2, (), then=ABSURD),
    "an old name for a new variable": by("define", X, ONE),
}
LIES = {
    **NEAR_LIES,
    "nothing": None,
    "a verdict": Outcome("proved"),
    "no certificate": Proof((0,), ()),
    "a premise that is not there": Proof((1,), (CLOSE,)),
    "a premise from the end": Proof((-1,), (CLOSE,)),
    "a certificate too many": Proof((0,), (CLOSE, Certificate("strike", (FALSE, FALSE)))),
    "no such rule": by("trust me"),
    "truth as a relation": by("pieces", TRUE, X, then=[CLOSE] * 2),
    "a case left out": by("split", fact(x > 0), then=[CLOSE]),
    "a side condition left out": by("rescale", poly(x), NEGATIVE, poly(-x), -ONE),
    "the logarithm of what is negative": by("through", poly(x), ONE, NEGATIVE, "log", ()),
    "a negative power of both sides": by("through", poly(1 - x), ONE, POSITIVE, -1, ()),
    "the root of a square": by("combine", ((1, ((poly(x**2), Fraction(1, 2)),)),), ()),
    "a coefficient of zero": by("combine", ((1, ((Poly({((X, 2),): 0}), 1),)),), ()),
    "a float": by("combine", ((1, ((Poly({(): 1e-400}), 1),)),), ((ONE, ANY),)),
    "code in place of data": by("combine", ((1, ((Agreeable({((X, 1),): 1}), 1),)),), ()),
    "a real number as a whole one": by("law", "whole", (poly(x + 1),), ()),
    "a box that is not ruled out": by("boxes", Cut(X, -1, fact(x < 0), fact(x < 0)), X, (), then=()),
    "a variable as a number": by("evaluate", poly(x), 128, then=()),
    "z3's word without z3": by("algebra", (), Attempt(1000, 1), then=()),
}


@pytest.mark.parametrize("name", LIES)
def test_a_search_that_lies_proves_nothing(name, monkeypatch):
    monkeypatch.setattr(entailment, "_findings", lambda *_: iter([LIES[name]]))
    assert entails([x < 1], x >= 0).verdict == "unknown"
    with pytest.raises(kernel.RuleError):
        kernel.arithmetic(x >= 0, [kernel.assume(x < 1)])


@pytest.mark.parametrize("name", NEAR_LIES)
def test_without_its_side_conditions_the_checker_would_believe_it(name, monkeypatch):
    (lie,) = NEAR_LIES[name].certificates
    with monkeypatch.context() as patch:
        for module in (rules, cases):
            patch.setattr(module, "require", lambda condition: None)
        left = RULES[lie.rule](Case([fact(x < 1), fact(x < 0)]), *lie.arguments)
    assert all(accepts(case, child) for case, child in zip(left, lie.children, strict=True))


def test_the_kernel_does_not_take_the_word_of_entails(monkeypatch):
    genuine = entails([x > 1], x > 0)
    monkeypatch.setattr(kernel.logic, "entails", lambda *_: genuine)
    with pytest.raises(kernel.RuleError):
        kernel.arithmetic(x > 0, [kernel.assume(x < 1)])


# Premises, a goal, and a false goal or weaker premises for which its proof must not serve.
TWINS = [
    ([x > 0], log(x) <= x - 1, [x > 0], log(x) < x - 1),
    ([x > 0], exp(x) > 1 + x + x**2 / 2, [x >= 0], exp(x) > 1 + x + x**2 / 2),
    ([x**2 + y**2 <= 1], x * y**3 <= num(1) / 3, [x**2 + y**2 <= 2], x * y**3 <= num(1) / 3),
    ([n > 0], n >= 1, [x > 0], x >= 1),
    ([], exp(num(Fraction(1, 10**40))) > 1, [], exp(num(Fraction(-1, 10**40))) > 1),
]


@pytest.mark.parametrize(("premises", "goal", "other_premises", "other_goal"), TWINS)
def test_a_proof_serves_only_what_it_proves(premises, goal, other_premises, other_goal):
    proof = entails(premises, goal).proof
    assert check(premises, goal, proof)
    assert check(other_premises, other_goal, proof) is None


def test_balls_do_not_settle_a_tie():
    tie = eq(Term("sin", (num(1),)) ** 2 + Term("cos", (num(1),)) ** 2, 1)
    assert entails([], tie).proved
    assert check([], tie, Proof((), (Certificate("evaluate", (fact(tie).poly, 1024)),))) is None


@pytest.mark.parametrize(
    "step",
    [
        ("law", "tangent of exp", (poly(log(x)),), ()),
        ("pieces", fact(x < 0), *poly(abs(log(x))).factors),
        ("define", leaf("variable", y), poly(log(x))),
    ],
    ids=lambda step: step[0],
)
def test_no_rule_states_a_fact_about_what_is_undefined(step):
    """It refuses, or leaves the case where the term is undefined."""
    with suppress(Inapplicable):
        undefined, _ = RULES[step[0]](Case([fact(x < 0)]), *step[1:])
        assert set(undefined.facts) <= {fact(x < 0), fact(x <= 0)}


def test_a_definition_needs_a_name_that_no_fact_has():
    name = leaf("opaque", floor(y) / 2)
    with pytest.raises(Inapplicable):
        rules.define(Case([relation(single(name), NEGATIVE)]), name, ONE)


def test_a_claimed_sign_is_checked_before_it_simplifies():
    with pytest.raises(Inapplicable):
        rules.simplify(Case([fact(abs(x) > 1)]), (fact(abs(x) > 1),), ((poly(x), POSITIVE),))


def test_the_checker_says_what_a_proof_rests_on():
    linear = entails([y > 0, x > 1], x > 0, Effort.QUICK).proof
    assert check([y > 0, x > 1], x > 0, linear) == Support(used=(1,), asked_z3=False)
    by_z3 = Proof((), (Certificate("algebra", ((), Attempt(100_000, 5))),))
    assert check([], x**4 + 3 >= 4 * x, by_z3) == Support(used=(), asked_z3=True)
    assert [node.rule for node in nodes(*by_z3.certificates)] == ["algebra"]


@pytest.mark.parametrize(
    "arguments", [("exp", poly(-x)), ("log", Poly({(): 2.5})), ("variable", "x"), ("ite", TRUE, ONE), ("pi", ONE)]
)
def test_no_malformed_atom_can_be_made(arguments):
    with pytest.raises(TypeError):
        atom(*arguments, digest=0)


@pytest.mark.parametrize(
    "arguments",
    [
        ("sign", (), Poly({((X, 2),): 0}), NULL),
        ("sign", (), Agreeable({((X, 7),): 1}), NEGATIVE),
        ("sign", (), poly(x), ANY),
        ("sign", (), ONE, NULL),
        ("or", (fact(x > 0), True)),
        ("or", (fact(x > 0), fact(y > 0)), poly(log(x))),
    ],
)
def test_no_malformed_formula_can_be_made(arguments):
    with pytest.raises(TypeError):
        Formula(*arguments)


def modules(folder):
    return [(path, ast.parse(path.read_text("utf-8"))) for path in (PACKAGE / folder).rglob("*.py")]


def test_the_checker_imports_only_terms():
    imported = {
        node.module if isinstance(node, ast.ImportFrom) else node.names[0].name
        for _, tree in modules("certificates")
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
    }
    ours = {name.split(".")[1] for name in imported if name.startswith("symbounds")}
    assert ours == {"certificates", "terms", "limits"}


def test_the_search_writes_to_nothing_that_the_checker_reads():
    """It names nothing private of another object, and stores into no normal form and no table of the checker's."""
    shared = {"terms", "args", "parts", "poly", "mask", "kind", "integer"}
    trusted = [node for _, tree in modules("certificates") for node in ast.walk(tree)]
    names = {node.attr for node in trusted if isinstance(node, ast.Attribute)}
    names |= {node.id for node in trusted if isinstance(node, ast.Name)}
    private = {name for name in names if name.startswith("_") and not name.startswith("__")} - {"_", "_replace"}
    for path, tree in modules("arithmetic"):
        for node in ast.walk(tree):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("symbounds.certificates"):
                assert private.isdisjoint(alias.name for alias in node.names), path
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
                assert node.attr not in private, (path, node.lineno)
            if isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
                target = ast.unparse(node.value if isinstance(node, ast.Subscript) else node).split(".")
                assert target[-1] not in shared or target[:-1] in ([], ["self"]), (path, node.lineno)
                assert not target[0].isupper(), (path, node.lineno)
