"""`symbounds decide`, alone and in a batch."""

import json
import subprocess
import sys

import pytest

from symbounds import cli
from symbounds.cli import decide as command

GOOD = '{"id": "good", "claim": "λ**2 >= 0", "given": [], "integers": [], "truth": true}'


@pytest.fixture
def run(monkeypatch, capsys):
    def invoke(*arguments):
        monkeypatch.setattr(sys, "argv", ["symbounds", "decide", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return stopped.value.code, *capsys.readouterr()

    return invoke


@pytest.fixture
def batch(run, tmp_path):
    def invoke(content):
        (tmp_path / "claims.jsonl").write_bytes(content if isinstance(content, bytes) else content.encode())
        status, out, err = run("--batch", tmp_path / "claims.jsonl")
        return status, list(map(json.loads, out.splitlines())), err

    return invoke


def test_claims_and_givens_may_begin_with_a_minus_sign(run):
    status, out, _ = run("--given", "-x < 0", "-log(x) >= 1 - x", "--given=-h <= 1")
    assert status == 0
    assert out.splitlines() == ["claim    −log(x) ≥ 1 − x", "given    −x < 0", "given    −h ≤ 1", "proved"]


def test_json_has_the_verdict_the_witness_and_the_time(run):
    status, out, _ = run("2*x != -1", "--json")
    result = json.loads(out)
    assert (status, result["verdict"], result["witness"]) == (1, "refuted", {"x": "-1/2"})
    assert 0 <= result["seconds"] < 10


def test_integers_and_contradictions_set_the_status(run):
    assert run("n >= 2", "--given", "n > 1", "--integer", "n")[0] == 0
    assert run("n >= 2", "--given", "n > 1")[0] == 1
    status, out, _ = run("n >= 2", "--given", "n > 1", "--given", "n < 1")
    assert (status, out.splitlines()[-1].split(":")[0]) == (1, "contradictory")


def test_explain_adds_the_argument(run):
    arguments = ("log(x) <= x - 1", "--given", "x > 0")
    assert len(run(*arguments, "--explain")[1]) > len(run(*arguments)[1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["x <=", "--json"], "claim, column 5"),
        ([], "give a claim"),
        (["x > 0", "--timeout", "-1"], "timeout"),
        (["x > 0", "--batch", "claims.jsonl"], "--batch"),
        (["--batch", "no such file"], "cannot read no such file"),
        (["x > 0", "--jsno"], "--jsno"),
    ],
)
def test_bad_usage_exits_with_2_and_prints_no_result(run, arguments, message):
    status, out, err = run(*arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"id": 7, "claim": "x <="}', "claim, column 5"),
        (b'{"id": 7}', "'claim'"),
        (b'{"id": 7, "claim": "x > 0", "given": [1]}', "list of strings"),
        (rb'{"id": 7, "claim": "\theta**2 >= 0"}', "double each backslash"),
        (rb'{"id": 7, "claim": "\lambda^2 >= 0"}', "double each backslash"),
        (b'{"id": NaN, "claim": "1 > 0"}', "not finite"),
        (b'{"id": 7, "claim": "x \xe9 0"}', "UTF-8"),
        (b'{"id": 7, "claim"', "not JSON"),
        (b"[1]", "one JSON object"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_line_loses_no_other(batch, line, message):
    status, results, err = batch(b"\n".join([GOOD.encode(), line, GOOD.encode()]))
    assert (status, [result["verdict"] for result in results]) == (2, ["proved", "error", "proved"])
    assert results[1]["error"].startswith("line 2: ")
    assert message in results[1]["error"]
    assert message in err


def test_a_batch_as_windows_saves_it(batch):
    status, results, _ = batch(f"\ufeff{GOOD}\r\n\r\n{GOOD}\r\n")
    assert (status, [result["id"] for result in results]) == (0, ["good", "good"])


def test_a_misspelt_key_is_named(batch):
    status, (result,), _ = batch('{"id": 1, "claim": "x > 0", "givens": ["x > 1"]}')
    assert (status, result["notes"]) == (1, ["the key 'givens' was ignored"])


def test_a_long_batch_shows_progress(batch, monkeypatch):
    monkeypatch.setattr(command, "_PROGRESS_SECONDS", 0)
    assert batch(f"{GOOD}\n{GOOD}\n")[2] == "1 of 2 claims: 1 proved\n2 of 2 claims: 2 proved\n"


def test_each_line_is_answered_before_the_next_is_read():
    arguments = [sys.executable, "-m", "symbounds", "decide", "--batch", "-"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        print(GOOD, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["verdict"] == "proved"
    assert process.returncode == 0
