"""`symbounds decide`, alone and in a batch."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest
from click.testing import CliRunner

from symbounds import cli
from symbounds.cli import decide as command

GOOD = '{"id": "good", "claim": "λ**2 >= 0", "given": [], "integers": []}'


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
        (b'{"claim": "1 > 0", "Claim": "0 > 1"}', "comes twice"),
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


@pytest.mark.parametrize("key", ["givens", "Assumptions", "hypothesis"])
def test_an_unknown_key_is_named_once_with_the_nearest_known_one(batch, key):
    status, results, err = batch(f'{{"claim": "x > 0", "{key}": ["x > 1"], "source": "notes"}}\n' * 2)
    message = f"the key '{key}' was ignored: did you mean 'given'?"
    assert (status, [result["notes"] for result in results]) == (1, [[message]] * 2)
    assert [line.partition("line 1: ")[2] for line in err.splitlines()] == [message, "the key 'source' was ignored"]


def test_keys_may_be_in_any_letter_case(batch):
    status, (result,), err = batch('{"ID": 4, "Claim": "n >= 2", "GIVEN": ["n > 1"], "Integers": ["n"]}')
    assert (status, result["id"], err) == (0, 4, "")


def test_a_batch_of_the_first_release_opens_whole(batch):
    status, results, _ = batch(
        '{"id": "am-gm", "claim": "2*a*b <= a**2 + b**2"}\n'
        '{"id": 2, "claim": "\\\\frac{n(n-1)}{2} \\\\ge 1", "given": "n > 1", "integers": ["n"], "truth": true}\n'
    )
    assert (status, [result["id"] for result in results]) == (0, ["am-gm", 2])


def test_h_is_help_only_alone(run):
    assert CliRunner().invoke(command.decide, ["-h"]).output.startswith("Usage:")
    assert run("-x*h >= -h*x")[1].endswith("proved\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_worker_in_mid_claim(tmp_path, stop):
    (tmp_path / "sitecustomize.py").write_text(
        "import sys, symbounds.arithmetic\n"
        "def entails(*_, **__):\n"
        "    print('busy', file=sys.stderr, flush=True)\n"
        "    while True: pass\n"
        "symbounds.arithmetic.entails = entails"
    )
    arguments = [sys.executable, "-m", "symbounds", "decide", "1 < 2", "--timeout", "100"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    restore = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=environment, preexec_fn=restore) as process:
        assert process.stderr.readline() == "busy\n"
        process.send_signal(stop)
        # The worker shares standard error, which therefore closes only when both have ended.
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode in (130, -stop)


def test_a_long_batch_shows_progress(batch, monkeypatch):
    monkeypatch.setattr(command, "_PROGRESS_SECONDS", 0)
    assert batch(f"{GOOD}\n{GOOD}\n")[2] == "1 of 2 claims: 1 proved\n2 of 2 claims: 2 proved\n"


def test_each_line_is_answered_before_the_next_is_read():
    arguments = [sys.executable, "-m", "symbounds", "decide", "--batch", "-"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        print(GOOD, file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["verdict"] == "proved"
    assert process.returncode == 0
