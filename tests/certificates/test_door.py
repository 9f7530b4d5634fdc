"""Only the checker can make a goal count as proved, whatever the search does."""

import ast
from fractions import Fraction
from pathlib import Path

import pytest

import symbounds
from symbounds import kernel
from symbounds.arithmetic import Effort, Outcome, entailment, entails
from symbounds.certificates import inferences
from symbounds.certificates.cases import Case
from symbounds.certificates.checker import Certificate, Proof, Support, accepts, apply, check, nodes
from symbounds.certificates.formulas import ANY, FALSE, NEGATIVE, NULL, POSITIVE, TRUE, Formula
from symbounds.certificates.polynomials import ONE, Poly, atom
from symbounds.certificates.smt import Attempt
from symbounds.certificates.translation import OPEN, leaf
from symbounds.limits import Inapplicable
from symbounds.terms import INT, eq, exp, floor, log, num, sqrt, var

x, y, n = var("x"), var("y"), var("n", INT)
X = leaf("variable", x)
poly, fact = OPEN.value, OPEN.statement
SIGNS = Certificate("signs")
PACKAGE = Path(symbounds.__file__).parent


def by(rule, *arguments, then=(SIGNS,)):
    return Proof((0,), (Certificate(rule, arguments, tuple(then)),))


class Agreeable(Poly):
    __slots__ = ()
    constant = 1


# Each is offered for the false claim that x < 1 gives x ≥ 0, and fails on one side condition of an inference alone.
NEAR_LIES = {
    "a fact that is not there": by("keep", (fact(x > 0), fact(x < 0))),
    "falsehood as a fact": by("strike", FALSE, FALSE, then=()),
    "a disjunction that is not there": by("either", fact((x > 1) | (x > 2)), then=[SIGNS] * 2),
    "a false sign": by("combine", ((1, ((poly(x), 1),)),), ((poly(x), POSITIVE),)),
    "a sign that is none": by("combine", ((1, ((poly(x), 1),)),), ((poly(x), 0),)),
    "a weight that may be undefined": by("combine", ((1, ((poly(sqrt(x)), 2),)),), ()),
    "the root of a square": by("combine", ((1, ((poly(x**2), Fraction(1, 2)),)),), ()),
    "a division by what is negative": by("divide", fact(x < 0), ((poly(x), POSITIVE),)),
    "an inequality as an equation": by("substitute", fact(x < 0), fact(x < 1), X),
    "the logarithm of what is negative": by("logarithms", fact(x < 0), ONE, ONE, ONE, ONE),
}
LIES = {
    **NEAR_LIES,
    "nothing": None,
    "a verdict": Outcome("proved"),
    "no certificate": Proof((0,), ()),
    "a premise that is not there": Proof((1,), (SIGNS,)),
    "a premise from the end": Proof((-1,), (SIGNS,)),
    "a certificate too many": Proof((0,), (SIGNS, Certificate("strike", (FALSE, FALSE)))),
    "no such rule": by("trust me"),
    "truth as a relation": by("divide", TRUE, ()),
    "a case left out": by("split", fact(x > 0), then=[SIGNS]),
    "a coefficient of zero": by("split", Formula("sign", (), Poly({((X, 2),): 0}), NULL), then=[SIGNS] * 2),
    "a float": by("combine", ((1, ((Poly({(): 1e-400}), 1),)),), ((ONE, ANY),)),
    "code in place of data": by("split", Formula("sign", (), Agreeable({((X, 1),): 1}), NEGATIVE), then=[SIGNS] * 2),
    "z3's word without z3": by("algebra", (), Attempt(1000, 1), then=()),
    "an old name for a new variable": by("define", X, ONE),
}


@pytest.mark.parametrize("name", LIES)
def test_a_search_that_lies_proves_nothing(name, monkeypatch):
    monkeypatch.setattr(entailment, "_findings", lambda *_: iter([LIES[name]]))
    assert entails([x < 1], x >= 0).verdict == "unknown"
    with pytest.raises(kernel.RuleError):
        kernel.arithmetic(x >= 0, [kernel.assume(x < 1)])


@pytest.mark.parametrize("name", NEAR_LIES)
def test_without_its_side_conditions_the_checker_would_believe_it(name, monkeypatch):
    monkeypatch.setattr(inferences, "require", lambda condition: None)
    assert accepts(Case([fact(x < 1), fact(x < 0)]), *NEAR_LIES[name].certificates)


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


def test_a_tie_needs_a_proof_of_its_own():
    tie = eq(exp(num(1)) * exp(num(2)), exp(num(3)))
    assert check([], tie, Proof((), (), equations=((tie, entails([], tie).proof),)))
    assert check([], tie, Proof((), (), equations=((tie, Proof((), ())),))) is None


@pytest.mark.parametrize(
    "step", [("tangent", (poly(log(x)),)), ("pieces", (fact(x < 0), *poly(abs(log(x))).factors))], ids=lambda s: s[0]
)
def test_no_rule_states_a_fact_about_what_is_undefined(step):
    with pytest.raises(Inapplicable):
        apply(Case([fact(x < 0)]), *step)


def test_a_fraction_needs_a_new_name():
    name = leaf("opaque", y)
    premise = fact(floor(x) >= 0)
    step = Certificate("fraction", (premise, *poly(floor(x)).factors, name), (SIGNS,))
    assert check([floor(x) >= 0], y >= 0, Proof((0,), (step,), frozenset({y}))) is None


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
    assert ours == {"certificates", "terms", "errors", "limits"}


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
