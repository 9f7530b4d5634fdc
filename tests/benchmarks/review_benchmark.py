"""Scores `review` on a folder of papers with labelled steps, planted slips and known errors.

    python tests/benchmarks/review_benchmark.py FOLDER [PAPER...] [--only original|planted] [--labelled] [--misses]

FOLDER has a subfolder for each paper, with its main.tex, and steps.jsonl, planted.jsonl and errors.jsonl.
With --draw, the slips are drawn: one token is changed on the line of each correct step, or an inequality is turned
round. Some of these changes leave the step true; they are counted apart if it still holds for all the values tried.
"""

import argparse
import json
import random
import re
import resource
import shutil
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from unittest import mock

from symbounds.errors import InputError
from symbounds.review import Judgement, displays, review, scheduling

VERIFIED = ("proved", "conditional")
HELD = "held for all the values tried"
INEQUALITY = re.compile(r"\\([lg])eq?(?![a-z])")
CHANGES = [
    (r"(?<![\d.])\d+(?![\d.])", lambda found: str(int(found[0]) + 1)),
    (r"(?<=[^_^{])\+", "-"),
    (r"(?<=[^_^{])-", "+"),
    (r"\^(?:2|\{2\})", ""),
    (r"\\sqrt(?=\{)", ""),
    (r"(\\d?frac)(\{[^{}]*\})(\{[^{}]*\})", r"\1\3\2"),
]


def rows(folder, name, paper):
    lines = (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [row for row in map(json.loads, filter(str.strip, lines)) if row["paper"] == paper]


def timed(entry, labels, options):
    """With --labelled, other steps are read and remembered, but not judged."""
    places, judged = {(row["file"], row["line"]) for row in labels}, displays.judge

    def if_labelled(situation, readings):
        step = situation.step
        if any((step.place.file, line) in places for line in range(step.first_line, step.last_line + 1)):
            return judged(situation, readings)
        return Judgement("unread", "Passed over.")

    start = time.process_time()
    attempted = (lambda found: replace(found, attempts=())) if options.no_proofs else scheduling.attempted
    with (
        mock.patch.object(displays, "judge", if_labelled if options.labelled else judged),
        mock.patch.object(scheduling, "attempted", attempted),
    ):
        try:
            steps = review(entry).to_json()["steps"]
        except InputError as refusal:
            print(f"  refused: {refusal}")
            steps = []
    return steps, time.process_time() - start


def spanning(steps, file, lines):
    return [s for s in steps if s["file"] == file and any(s["first_line"] <= n <= s["last_line"] for n in lines)]


def show(kind, where, steps):
    print(f"  {kind} {where}")
    for step in steps:
        print(f"      {step['line']} {step['verdict']}: {(step['repair'] or step['reason'] or '')[:150]}")


def score_original(folder, paper, options):
    steps, seconds = timed(
        folder / paper / "main.tex", rows(folder, "steps", paper) + rows(folder, "errors", paper), options
    )
    score = Counter(steps=len(steps), seconds=round(seconds, 1))
    score["all verified"] = sum(step["verdict"] in VERIFIED for step in steps)
    for row in rows(folder, "steps", paper):
        on_line = [step for step in steps if (step["file"], step["line"]) == (row["file"], row["line"])]
        own = on_line[row["nth_on_line"] - 1 : row["nth_on_line"]]
        verdict = own[0]["verdict"] if own else "unread"
        score.update(correct=1, read=verdict != "unread", verified=verdict in VERIFIED, accused=verdict == "suspect")
        if options.misses and verdict not in VERIFIED:
            show("correct", f"{row['file']}:{row['line']}", own)
    known = []
    for row in rows(folder, "errors", paper):
        near = spanning(steps, row["file"], [row["line"]])
        known += spanning(steps, row["file"], [row["line"], *row["also"]])
        caught = any(step["verdict"] == "suspect" for step in near)
        score.update({"errors": 1, "errors caught": caught})
        if options.misses and not caught:
            show("error", f"{row['file']}:{row['line']}", near)
    for step in (step for step in steps if step["verdict"] == "suspect"):
        score.update({"alarms": 1, "alarms on listed errors": step in known})
        if options.alarms and step not in known:
            show("other alarm", f"{step['file']}:{step['line']}", [step])
    return score


def drawn(folder, paper, seed):
    """Slips at least four lines apart, so that no step has two."""
    draw, slips = random.Random(f"{paper} {seed}"), []
    steps = rows(folder, "steps", paper)
    for row in draw.sample(steps, len(steps)):
        line = (folder / paper / row["file"]).read_text(encoding="utf-8", errors="replace").split("\n")[row["line"] - 1]
        old = re.split(r"(?<!\\)%|\\label|\\text\{|\\tag|\\quad", line)[0]
        choices = [(found, change) for pattern, change in CHANGES for found in re.finditer(pattern, old)]
        if (sign := INEQUALITY.search(old)) and (not choices or draw.random() < 0.5):
            choices = [(sign, r"\\geq" if sign[1] == "l" else r"\\leq")]
        if choices and all(row["file"] != slip["file"] or abs(row["line"] - slip["line"]) > 3 for slip in slips):
            found, change = draw.choice(choices)
            new = change(found) if callable(change) else found.expand(change)
            slips.append({**row, "old": old, "new": old[: found.start()] + new + old[found.end() :]})
    return slips


def score_planted(folder, paper, options):
    slips = rows(folder, "planted", paper) if options.draw is None else drawn(folder, paper, options.draw)
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(folder / paper, Path(scratch) / paper, copy_function=shutil.copyfile))
        for slip in slips:
            lines = (copy / slip["file"]).read_bytes().split(b"\n")
            assert slip["old"].encode() in lines[slip["line"] - 1], slip
            lines[slip["line"] - 1] = lines[slip["line"] - 1].replace(slip["old"].encode(), slip["new"].encode(), 1)
            (copy / slip["file"]).write_bytes(b"\n".join(lines))
        steps, _ = timed(copy / "main.tex", slips, options)
    score = Counter()
    for slip in slips:
        near = spanning(steps, slip["file"], [slip["line"]])
        verdicts = {step["verdict"] for step in near}
        if options.draw is not None and all(HELD in (step["reason"] or "") for step in near):
            score.update(["changes that still hold"])
            continue
        score.update({"slips": 1, "slips caught": "suspect" in verdicts, "slips proved": verdicts == {"proved"}})
        score.update({"slips let by": bool(verdicts) and verdicts <= set(VERIFIED)})
        if options.misses and "suspect" not in verdicts:
            show("slip", f"{slip['file']}:{slip['line']} {slip['new'].strip()}", near)
    return score


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("papers", nargs="*")
    parser.add_argument("--only", choices=["original", "planted"])
    parser.add_argument("--labelled", action="store_true", help="judge only the labelled steps, to save time")
    parser.add_argument("--no-proofs", action="store_true", help="look only for alarms")
    parser.add_argument("--draw", metavar="SEED", type=int, help="plant drawn slips in place of the listed ones")
    parser.add_argument("--misses", action="store_true", help="list what is not verified or not caught")
    parser.add_argument("--alarms", action="store_true", help="list the alarms that are on no listed error")
    options = parser.parse_args()
    total = Counter()
    for paper in options.papers or sorted(path.name for path in options.folder.iterdir() if path.is_dir()):
        score = Counter()
        for name, scoring in (("original", score_original), ("planted", score_planted)):
            if options.only in (None, name):
                score.update(scoring(options.folder, paper, options))
        print(f"{paper}: {', '.join(f'{name} {value:g}' for name, value in score.items())}", flush=True)
        total.update(score)
    print(f"TOTAL: {', '.join(f'{name} {value:g}' for name, value in total.items())}")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
