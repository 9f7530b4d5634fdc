import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from symbounds import InputError, Step
from symbounds.cli import COMMANDS
from symbounds.cli import check as command
from symbounds.render import document
from symbounds.render.terminal import terminal_report

PROOF_FILES = Path(__file__).parent / "proof_files"
VERDICTS = PROOF_FILES / "verdicts.py"
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, signals or /dev/full")
NOISY = """
import os
from symbounds import Derivation, Le, Symbol

print("from Python")
os.write(1, b"from the descriptor")
d = Derivation("Noisy")
d.step("square", Le(0, Symbol("lambda", real=True) ** 2))
"""


@pytest.fixture
def noisy(tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    return "noisy.py"


def test_json_is_alone_on_standard_output(run, noisy):
    done = run("check", noisy, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["ok"], report["steps"][0]["verdict"]) == (0, True, "proved")
    assert "from Python" in done.stderr
    assert "from the descriptor" in done.stderr


def test_a_surprise_exits_with_1_even_where_only_ascii_can_be_printed(run):
    done = run("check", VERDICTS, "--search", 0, LC_ALL="C", PYTHONCOERCECLOCALE="0", PYTHONUTF8="0")
    assert done.returncode == 1
    assert "(tangent) proved" in done.stdout
    assert "Traceback" not in done.stderr


def test_a_closed_pipe_does_not_change_the_status(run, noisy):
    reader, writer = os.pipe()
    os.close(reader)
    done = run("check", noisy, stdout=writer)
    os.close(writer)
    assert done.returncode == 0
    assert "Error" not in done.stderr


def test_bad_input_exits_with_2(run):
    done = run("check", "missing.py", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == "error: missing.py: there is no such file or folder\n"


def test_a_step_nested_too_deeply_is_named(monkeypatch):
    def overflow(*_):
        raise RecursionError

    monkeypatch.setattr(Step, "check", overflow)
    with pytest.raises(InputError, match=r"verdicts\.py:13: step \(tangent\) is nested too deeply"):
        command.checked([str(VERDICTS)], 0, jobs=1)


def test_progress_is_sparing_off_a_terminal(monkeypatch, capsys):
    seconds = iter(range(1000))
    monkeypatch.setattr(command, "monotonic", lambda: next(seconds))
    command.checked([str(VERDICTS)], 0, jobs=1)
    assert capsys.readouterr().err.splitlines() == [
        "checking step 3 of 9: (blocked)",
        "checking step 8 of 9: (withdrawn)",
    ]


@linux
def test_two_processes_give_the_report_that_one_gives():
    one, two = (command.checked([str(PROOF_FILES)], 0, jobs=jobs) for jobs in (1, 2))
    assert one.to_json() == two.to_json()
    assert terminal_report(one) == terminal_report(two)
    assert document(one, "html") == document(two, "html")


@linux
@pytest.mark.parametrize("mishap", ["os._exit(3)", "1 / 0"])
def test_what_a_worker_leaves_undone_is_done_again(tmp_path, monkeypatch, mishap):
    for k in range(4):
        (tmp_path / f"p{k}.py").write_text(f"from symbounds import *\nDerivation().step({k}, Le({k}, 2))")
    parent, usual = os.getpid(), Step.check
    monkeypatch.setattr(Step, "check", lambda *given: usual(*given) if os.getpid() == parent else eval(mishap))
    assert [step.verdict for step in command.checked([str(tmp_path)], jobs=3).steps] == ["proved"] * 3 + ["refuted"]


@linux
@pytest.mark.parametrize(
    ("jobs", "name", "status"), [("1", "SIGINT", 130), ("2", "SIGINT", 130), ("2", "SIGTERM", -15)]
)
def test_a_signal_stops_the_run_and_its_workers(tmp_path, jobs, name, status):
    (tmp_path / "slow.py").write_text(
        "import os, time\nfrom symbounds import *\nfor k in range(2):\n    Derivation().step(k, Le(1, 2))\n"
        "Step.check = lambda *_: (os.write(2, b'started\\n'), time.sleep(60))"
    )
    arguments = [sys.executable, "-m", "symbounds", "check", tmp_path, "--jobs", jobs]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline() == "started\n"
        process.send_signal(getattr(signal, name))
        output, errors = process.communicate(timeout=30)  # A worker left alive would hold the pipes open.
    assert (process.returncode, output) == (status, "")
    assert "Traceback" not in errors


def test_a_step_that_runs_out_of_time_is_unknown_and_says_so(run):
    done = run("check", "symbounds.proofs.hoeffding", "--timeout", "0.0001", "--json")
    assert done.returncode == 1
    assert "time limit" in done.stdout


@pytest.mark.parametrize("limit", [("--timeout", "0"), ("--timeout", "nan"), ("--search", "-1"), ("--jobs", "0")])
def test_a_senseless_limit_is_bad_usage(run, noisy, limit):
    done = run("check", noisy, *limit)
    assert done.returncode == 2
    assert limit[0][2:] in done.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_help(run, name):
    done = run(name, "-h")
    assert done.returncode == 0
    assert done.stdout.startswith(f"Usage: symbounds {name} ")


@linux
def test_a_full_disk_is_an_error_and_no_verdict(run):
    with open("/dev/full", "w") as full:
        done = run("decide", "x**2 >= 0", stdout=full)
    assert (done.returncode, done.stderr) == (2, "error: cannot write to standard output: No space left on device\n")


def test_a_narrow_encoding_does_not_change_a_verdict(run):
    done = run("decide", "exp(x) >= x", PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, "")
    assert "proved" in done.stdout


def test_a_range_too_wide_to_draw_is_refused(run):
    ends = ("--from", "1e-300", "--to", "1e308")
    done = run("plot", "3", "n=9", "sigma=1", "delta=0.1", "--against", "kl", *ends, "-o", "out.png")
    assert done.returncode == 2
    assert done.stderr.startswith("error: the range of kl is too wide")
