"""`decide` from Python: verdicts, sympy input, and the time limit."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy
from decide.mpmath_oracle import is_counterexample, read_witness

from symbounds.deciding import decide, worker
from symbounds.errors import InputError
from symbounds.notation.grammar.claim_sizes import MAX_DEPTH


def test_a_proof_echoes_how_the_claim_was_read():
    decision = decide(r"\frac{1}{\lambda - 1} \le \frac{2}{\lambda}", "lambda > 1", "λ")
    assert decision.proved
    assert (decision.claim, decision.given, decision.integers) == ("1/(λ − 1) ≤ 2/λ", ("λ > 1",), ("lambda",))


@pytest.mark.parametrize(("claim", "sides"), [("x >= 2*x", (3, 6)), ("2*x <= x", (6, 3))])
def test_a_refutation_gives_the_sides_in_the_order_written(claim, sides):
    decision = decide(claim, ["x == 3"])
    assert decision.witness == {"x": Fraction(3)}
    assert tuple(map(float, decision.sides)) == sides


def test_a_refutation_names_the_undefined_term():
    decision = decide("x/x == 1")
    assert (decision.verdict, decision.witness, decision.undefined) == ("refuted", {"x": 0}, "x/x")


def test_an_irrational_witness_is_a_formula_in_plain_syntax():
    record = {"claim": "x <= 1", "given": ["x**2 == 2"], "integers": []}
    assert is_counterexample(record, read_witness(decide(**record).to_json()["witness"]))


@pytest.mark.parametrize(
    ("given", "integers"), [(["x > 1", "y > 0", "x < 0"], []), (["0 < n < 1"], ["n"]), (["exp(x) < x"], [])]
)
@pytest.mark.parametrize("claim", ["z**2 >= 0", "z > 0"])
def test_contradictory_givens_prove_nothing(claim, given, integers):
    decision = decide(claim, given, integers)
    assert decision.verdict == "contradictory"
    assert "y > 0" not in decision.reason


def test_an_odd_root_is_defined_below_zero():
    assert decide(r"\sqrt[3]{x} < 0", "x < 0").proved
    assert decide("x**(1/3) < 0", "x < 0").verdict == "refuted"


def test_likely_slips_are_named():
    notes = " ".join(decide("e*eps > a*b - ab", ["epsilon > 0"], ["n"]).notes)
    assert all(part in notes for part in ("exp(1)", "misspelt: epsilon", "not used: n", "a*b"))


def test_a_decision_is_not_a_truth_value():
    with pytest.raises(TypeError, match="proved"):
        bool(decide("1 < 2"))


def test_sympy_assumptions_are_givens_and_mix_with_text():
    x, n, m = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True), sympy.Symbol("m")
    decision = decide(x + 1 / x >= 2)
    assert decision.proved
    assert decision.given == ("x > 0",)
    assert decide("n >= 2", [n > 1]).proved
    assert decide(m >= 2, "m > 1", [m]).proved
    assert decide(m >= 2, m > 1).verdict == "refuted"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((sympy.Symbol("p", positive=True) > 0,), "evaluated to True"),
        ((sympy.Symbol("x") + 1,), "not a relation"),
        ((sympy.Symbol("x") > 0, [sympy.Symbol("x", real=True) > 1]), "given 1: two different symbols"),
        ((sympy.Symbol(r"\lambda") > 0, ["λ > 1"]), "called 'lambda' in text"),
        ((None,), "claim: "),
        (("x > 0", ["x > 1", "x >"]), "given 2, column 4"),
        (("x > 0", (), [1]), "by its name"),
        (("x > 0", (), (), float("nan")), "timeout"),
        (("x > 0", (), (), 0), "timeout"),
    ],
)
def test_bad_input_is_an_input_error(arguments, message):
    with pytest.raises(InputError, match=message):
        decide(*arguments)


def test_text_does_not_load_sympy():
    script = "import sys; from symbounds.deciding import decide; print(decide('1 < 2').proved, 'sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "True False\n"


@pytest.mark.parametrize("wrap", ["sqrt(%s)", "1/(%s)", "2**(%s)", "abs(%s)", "x - (%s)", r"\sqrt[3]{%s}"])
def test_the_deepest_claims_end_cleanly(wrap):
    claim = "x"
    for _ in range(MAX_DEPTH // {"x": 2, "\\": 4}.get(wrap[0], 1) - 1):
        claim = wrap % claim
    decision = decide(claim + " > 1", "x > 0", timeout=0.2)
    assert decision.claim.endswith(" > 1")
    assert "the engine" not in (decision.reason or "")


def test_the_time_limit_holds_inside_a_long_call_into_c(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import symbounds.arithmetic\nsymbounds.arithmetic.entails = lambda *_, **__: sum(range(10**12))"
    )
    with monkeypatch.context() as patched:
        patched.syspath_prepend(tmp_path)
        worker.release(worker.Worker())
    decision = decide("1 < 2", timeout=0.3)
    assert (decision.verdict, decision.reason) == ("unknown", "the time limit was reached")
    assert decision.seconds < 20  # Guards against a hang, and is no measure of speed.
    assert decide("1 < 2").proved


def test_the_time_limit_covers_reading():
    long = " + ".join(f"x{k}" for k in range(2000)) + " > 0"
    # The last given is bad input, so it cannot have been reached.
    decision = decide("x0 > 0", [long] * 200 + ["x >"], timeout=0.01)
    assert (decision.verdict, decision.reason) == ("unknown", "the time limit was reached before the input was read")


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(2) as pool:
        witnesses = list(pool.map(lambda k: decide(f"x != {k}").witness, range(8)))
    assert witnesses == [{"x": k} for k in range(8)]


def test_a_zeroth_power_in_a_given_does_not_rule_out_zero():
    assert decide("x != 0", ["x**0 == 1"]).witness == {"x": 0}
    assert decide("x > 0", ["log(x)**0 == 1"]).proved
