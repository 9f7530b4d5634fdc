"""Stored certificates save the search, and are never taken on trust."""

import json
from random import Random
from zipfile import ZIP_LZMA, ZipFile

import pytest

from symbounds.arithmetic import Effort, entailment, entails, full_search, stored
from symbounds.terms import Term, exp, log, num, sqrt, var

x, y, p = map(var, "xyp")
FACTS = {
    "calculus": ([p >= 0, p <= 1], (1 - p) * exp(-x * p) + p * exp(x * (1 - p)) <= exp(x**2 / 8)),
    "a change of variable": ([x > 0, y > 0], x * log(x / y) >= x - y + (sqrt(x) - sqrt(y)) ** 2 / 2),
    "cases": ([abs(x) <= y], Term("max", (x, num(0))) <= y),
}


@pytest.fixture
def store(tmp_path, monkeypatch):
    """Writes the archive, with some lines under one key, and switches the search off."""

    def write(key, *lines):
        with ZipFile(tmp_path / "stored.zip", "w", ZIP_LZMA) as archive:
            archive.writestr(key, "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        monkeypatch.setattr(stored, "FILE", tmp_path / "stored.zip")
        monkeypatch.setattr(entailment, "deduced", lambda *_: None)
        monkeypatch.setattr(full_search, "findings", lambda *_: iter(()))
        forget()

    def forget():
        stored.archive.cache_clear()
        stored._lines_about.cache_clear()

    yield write
    forget()


def entry(premises, goal):
    return stored.entry_for(premises, goal, entails(premises, goal).proof)


@pytest.mark.parametrize("name", FACTS)
def test_a_stored_certificate_serves_without_the_search_among_other_premises(name, store):
    premises, goal = FACTS[name]
    key, found = entry(premises, goal)
    store(key, found)
    assert entails([var("u") > 0, *premises], goal).used == tuple(range(1, len(premises) + 1))
    assert entails(premises[1:], goal).verdict == "unknown"
    assert entails(premises, goal, Effort.QUICK).proved


def test_premises_that_differ_in_a_number_are_told_apart(store):
    key, found = entry([x >= 2], log(x) >= log(2))
    store(key, found)
    assert entails([x >= 2, x >= 1], log(x) >= log(2)).used == (0,)


def test_an_entry_moved_to_a_false_goal_and_then_corrupted_proves_nothing(store):
    premises, goal = FACTS["calculus"]
    false = goal.args[0] <= exp(x**2 / 9)
    found, (*_, denial), random = entry(premises, goal)[1], stored.problem(premises, false), Random(0)
    rows = json.loads(found["certificates"])
    entries = [found | {"goal": denial.digest}]
    for _ in range(60):
        position = random.randrange(len(rows))
        changed = random.choice((random.choice(rows), None, -1, "cones", [0, 10**6], {}))
        entries.append(entries[0] | {"certificates": json.dumps([*rows[:position], changed, *rows[position + 1 :]])})
    store(stored.key_of(denial), *entries)
    assert entails(premises, false).verdict == "unknown"


@pytest.mark.parametrize("damage", ["", "[1]", "3", '{"goal": null}', "no archive", "cut short", "a changed byte"])
def test_a_broken_file_falls_back_to_the_search(damage, store, monkeypatch):
    premises, goal = FACTS["cases"]
    search = entailment.deduced
    store(entry(premises, goal)[0], damage)
    data = stored.FILE.read_bytes()
    broken = {"no archive": b"text", "cut short": data[:-30], "a changed byte": data[:70] + b"?" + data[71:]}
    stored.FILE.write_bytes(broken.get(damage, data))
    monkeypatch.setattr(entailment, "deduced", search)
    assert entails(premises, goal).proved
