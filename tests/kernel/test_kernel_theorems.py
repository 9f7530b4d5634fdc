"""A theorem cannot be made, changed or passed off by ordinary means."""

import ast
import copy
import pickle
from pathlib import Path
from types import SimpleNamespace

import pytest
from kernel.chains import RULES
from kernel.side_conditions import COIN, COINS, STICKY, TRIANGLE, B, look_alike, total
from terms.drawn_terms import A, P, Q, Z, i, p, x, z

import symbounds
from symbounds import kernel
from symbounds.kernel import RuleError, Theorem
from symbounds.terms import FALSE, ONE, TRUE, ZERO, Term, almost, forall, integers, integral, maximum, mixture

PACKAGE = Path(symbounds.__file__).parent
ASSUMED = kernel.assume(p)
SUM = integral(i, integers(1, 3), i)
CALLS = {
    "absolute_continuity": (P, Q),
    "affine_substitution": (x, x, ONE, ZERO),
    "almost_surely": (ASSUMED, x, COIN),
    "arithmetic": (TRUE,),
    "assume": (p,),
    "cite": (p, "a book"),
    "congruence": (x + 1, x + 2),
    "constant": (integral(x, COIN, 1),),
    "countable_choice": (forall(i, ~forall(A, ~A(z))),),
    "counting": (almost(i, integers(1, 3), p),),
    "discharge": (ASSUMED, p),
    "disintegration": (integral(z, mixture(x, COIN, P), 1),),
    "extensionality": (Z,),
    "fundamental_theorem": (x, x, ZERO, ONE),
    "gaussian_integral": (ONE, ZERO),
    "generalise": (ASSUMED, x),
    "greatest_term": (maximum(i, integers(1, 3), i),),
    "independence": (integral(B, COINS, B[1]), ONE),
    "undrawn": (COINS, COINS),
    "induction": (i, ZERO, p),
    "integrability": (SUM,),
    "last_term": (SUM,),
    "least_upper_bound": (maximum(i, integers(1), i), ONE),
    "linearity": (x, COIN, [(ONE, x)]),
    "modus_ponens": (kernel.assume(p >> p), ASSUMED),
    "monotonicity": (x, COIN, ZERO, x, ONE),
    "next_draw": (integral(B, STICKY, B[1]), ONE),
    "process_start": (STICKY,),
    "radon_nikodym": (integral(z, P, 1), Q),
    "series": (total(i), ONE),
    "specialise": (kernel.assume(forall(x, x <= x)), ONE),
    "specialise_spaces": (ASSUMED, {}),
    "tonelli": (integral(x, COIN, SUM),),
    "two_point_expectation": (integral(x, COIN, x),),
    "vanishing": (SUM,),
    "weighting": (integral(i, TRIANGLE, i),),
}


def imitation(original):
    return SimpleNamespace(**{name: getattr(original, name) for name in type(original).__slots__})


@pytest.mark.parametrize("rule", RULES)
def test_no_argument_may_be_a_look_alike(rule):
    arguments = CALLS[rule]
    assert type(getattr(kernel, rule)(*arguments)) is Theorem
    for position, argument in enumerate(arguments):
        if isinstance(argument, Term | Theorem):
            with pytest.raises(RuleError):
                getattr(kernel, rule)(*arguments[:position], imitation(argument), *arguments[position + 1 :])


def test_nor_may_one_in_a_list():
    with pytest.raises(RuleError, match="a theorem is needed"):
        kernel.arithmetic(FALSE, [look_alike(FALSE)])
    with pytest.raises(RuleError, match="a theorem is needed"):
        kernel.almost_surely(ASSUMED, x, COIN, [look_alike(almost(x, COIN, p))])
    with pytest.raises(RuleError, match="a term is needed"):
        kernel.linearity(x, COIN, [(imitation(ONE), x)])


@pytest.mark.parametrize(
    "attempt",
    [
        lambda: Theorem(conclusion=FALSE),
        lambda: type("Forged", (Theorem,), {}),
        lambda: copy.copy(ASSUMED),
        lambda: copy.deepcopy(ASSUMED),
        *(lambda protocol=protocol: pickle.dumps(ASSUMED, protocol) for protocol in (0, pickle.HIGHEST_PROTOCOL)),
        lambda: vars(ASSUMED),
    ],
)
def test_a_theorem_cannot_be_built_or_copied(attempt):
    with pytest.raises(TypeError):
        attempt()


@pytest.mark.parametrize("name", Theorem.__slots__)
def test_a_theorem_cannot_be_changed(name):
    with pytest.raises(AttributeError, match="immutable"):
        setattr(ASSUMED, name, FALSE)
    with pytest.raises(AttributeError, match="immutable"):
        delattr(ASSUMED, name)


def test_a_theorem_records_how_it_was_made_and_keeps_no_list_of_the_caller():
    premises = [kernel.assume(almost(x, COIN, x > 0))]
    inner = kernel.assume(x > 0)
    theorem = kernel.almost_surely(inner, x, COIN, premises)
    kept = premises.pop()
    assert (theorem.rule, theorem.premises, theorem.hypotheses) == ("almost surely", (inner, kept), kept.hypotheses)


def test_only_the_kernel_uses_its_private_constructor():
    importers = {
        path.parent.name
        for path in PACKAGE.rglob("*.py")
        if "_make" in (source := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(source))
        if (isinstance(node, ast.alias) and node.name == "_make")
        or (isinstance(node, ast.Attribute) and ast.unparse(node).endswith("theorem._make"))
    }
    assert importers == {"kernel"}


def test_the_table_in_the_docs_has_a_row_for_each_rule():
    page = (Path(__file__).parents[2] / "docs" / "trust.md").read_text(encoding="utf-8")
    section = page.partition("## The primitive rules")[2].partition("\n## ")[0]
    assert sorted(line.split("`")[1] for line in section.splitlines() if line.startswith("| `")) == sorted(RULES)
