"""Classical inequalities for each method of the polynomial search, and near misses that it must not prove."""

import pytest

from symbounds.arithmetic import entails, full_search
from symbounds.arithmetic.conjunct_search import ConjunctSearch
from symbounds.arithmetic.search.polynomial import planning
from symbounds.certificates.checker import check, nodes
from symbounds.notation.grammar import parse_claims
from symbounds.terms import Term

POSITIVE = ["a > 0", "b > 0", "c > 0"]

# The givens, a claim with its best constant K, a K for which it is just false, and a rule that its proof uses.
CLAIMS = {
    "differences": (POSITIVE, "(a*b + b*c + c*a)*(1/(a+b)**2 + 1/(b+c)**2 + 1/(c+a)**2) >= K", "9/4", "2.251", "cones"),
    "four variables": (
        [*POSITIVE, "d > 0"],
        "a/(b + c) + b/(c + d) + c/(d + a) + d/(a + b) >= K",
        *("2", "2.001", "cones"),
    ),
    "a strict bound": (POSITIVE, "a**3 + b**3 + c**3 + 1 > K*a*b*c", "3", "3.001", "cones"),
    "a box": (
        ["0 <= a <= 1", "0 <= b <= 1", "0 <= c <= 1"],
        "a/(b+c+1) + b/(c+a+1) + c/(a+b+1) + (1-a)*(1-b)*(1-c) <= K",
        *("1", "0.999", "cones"),
    ),
    "a fixed product": (
        [*POSITIVE, "a*b*c == 1"],
        "1/(1+a)**3 + 1/(1+b)**3 + 1/(1+c)**3 >= K",
        *("3/8", "0.376", "through"),
    ),
    "a bounded sum of squares": (
        [*POSITIVE, "a**2 + b**2 + c**2 <= 3"],
        "1/(1+a*b) + 1/(1+b*c) + 1/(1+c*a) >= K",
        *("3/2", "1.501", "define"),
    ),
    "one radical": (
        [*POSITIVE, "a+b+c == 3"],
        "sqrt(a) + sqrt(b) + sqrt(c) >= K*(a*b+b*c+c*a)",
        "1",
        "1.001",
        "through",
    ),
    "tangents": (POSITIVE, "a/sqrt(b+c) + b/sqrt(c+a) + c/sqrt(a+b) >= sqrt(K*(a+b+c))", "3/2", "1.501", "combine"),
    "singular corners": (POSITIVE, "sqrt(2*a/(a+b)) + sqrt(2*b/(b+c)) + sqrt(2*c/(c+a)) <= K", "3", "2.999", "rescale"),
    "irrational zeros": ([], "(a**2 + b**2 + c**2)**2 >= K*(a**3*b + b**3*c + c**3*a)", "3", "3.001", "combine"),
    "Cauchy–Schwarz": (
        ["x > 0", "y > 0", "z > 0"],
        "a**2/x + b**2/y + c**2/z >= K*(a+b+c)**2/(x+y+z)",
        *("1", "1.001", "combine"),
    ),
    "squares on a sphere": (["a**2 + b**2 + c**2 == 9"], "2*(a+b+c) - a*b*c <= K", "10", "9.999", "combine"),
}


def read(givens, claim, constant):
    texts = {"claim": claim.replace("K", f"({constant})")} | {f"given {k}": text for k, text in enumerate(givens)}
    goal, *premises = parse_claims(texts, []).values()
    return premises, goal


@pytest.fixture
def search(monkeypatch):
    """The polynomial search alone on the last conjunct, with no floating-point look for a counterexample."""
    monkeypatch.setattr(planning, "finds_point", lambda facts, moves: False)
    monkeypatch.setattr(planning._Planner, "_by_small_relations", lambda self, case: None)

    def run(premises, goal, terms):
        conjuncts = ConjunctSearch(premises, goal)
        return conjuncts.by(lambda facts, part: planning.prove(planning.Region((*facts, ~part)), terms))

    return run


@pytest.mark.parametrize("name", CLAIMS)
def test_the_best_constant_is_proved_and_its_proof_serves_no_better_one(name, search):
    givens, claim, best, beyond, rule = CLAIMS[name]
    proof = search(*read(givens, claim, best), 2_000_000)
    assert check(*read(givens, claim, best), proof)
    assert rule in {node.rule for node in nodes(*proof.certificates)}
    assert check(*read(givens, claim, beyond), proof) is None


@pytest.mark.parametrize("name", CLAIMS)
def test_a_better_constant_is_not_proved(name, search):
    givens, claim, _, beyond, _ = CLAIMS[name]
    assert search(*read(givens, claim, beyond), 150_000) is None


@pytest.mark.parametrize("name", ["four variables", "tangents", "irrational zeros"])
def test_entails_reaches_the_search_and_explains_its_proof(name):
    outcome = entails(*read(*CLAIMS[name][:3]))
    assert outcome.proved
    assert len(outcome.explanation) > 1
    assert all(isinstance(piece, str | Term) for line in outcome.explanation for piece in line)


FIVE = [f"{name} > 0" for name in "abcde"]

# The givens, and a sum of terms in one variable each with its best bound.
SEPARABLE = {
    "entropy": ([*FIVE, "a+b+c+d+e == 1"], "-a*log(a) - b*log(b) - c*log(c) - d*log(d) - e*log(e) K log(5)", "<"),
    "a product": ([*POSITIVE, "a*b*c >= 1"], "sqrt(2+a) + sqrt(2+b) + sqrt(2+c) K 3*sqrt(3)", ">"),
    "angles": ([*POSITIVE, "a+b+c == pi"], "sin(a) + sin(b) + sin(c) K 3*sqrt(3)/2", "<"),
}


@pytest.mark.parametrize("name", SEPARABLE)
def test_tangent_lines_prove_the_weak_bound_and_not_the_strict_one(name):
    givens, claim, relation = SEPARABLE[name]
    weak, strict = (read(givens, claim.replace("K", sign), "") for sign in (f"{relation}=", relation))
    proof = ConjunctSearch(*weak).by_tangent_lines(full_search._modestly)
    assert check(*weak, proof)
    assert ConjunctSearch(*strict).by_tangent_lines(full_search._modestly) is None


def test_a_strict_bound_that_fails_only_where_all_are_equal_is_refuted():
    outcome = entails(*read([*POSITIVE, "a*b*c == 1"], "sqrt(a+b) + sqrt(b+c) + sqrt(c+a) > K", "3*sqrt(2)"))
    assert (outcome.verdict, set(outcome.witness.values())) == ("refuted", {1})
