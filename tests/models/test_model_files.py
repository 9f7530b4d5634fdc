import json
import re
from fractions import Fraction as F
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from models.statements import EQ26, delta

from symbounds.errors import InputError
from symbounds.models import UnknownKey, evaluate, read_model

DATA = Path(__file__).parent / "data"
GOOD = json.loads((DATA / "two-tails.json").read_text())
LAW = {"name": "X", "sort": {"distribution": "real"}, "value": {"points": [1, 2], "probabilities": [0.5, 0.5]}}


def saved(tmp_path, text):
    path = tmp_path / "model.json"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


@pytest.mark.parametrize("path", sorted(DATA.glob("*.json")), ids=lambda path: path.stem)
def test_a_file_is_written_as_it_was_read(path):
    assert read_model(path).to_json() == json.loads(path.read_text())


@pytest.mark.parametrize(
    "spelling", ["0.05", "5e-2", '"1/20"', '" 1 / 20 "', '".050"', '"+5E-2"', "0.0500000000000000000000"]
)
def test_numbers_are_read_exactly(tmp_path, spelling):
    text = "\ufeff" + json.dumps(GOOD, indent=1).replace('"1/20"', spelling).replace("\n", "\r\n")
    assert evaluate(delta, read_model(saved(tmp_path, text))) == F(1, 20)


def test_python_floats_are_their_short_decimals():
    assert evaluate(EQ26.args[1], read_model(GOOD | {"p_z": [0.04, 0.92, F(1, 25)]})) == F(23, 25)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Settng": "random-subset"}, "the model has the unknown key 'Settng'.* \"setting\""),
        ({"N": 100}, "unknown key 'N'"),
        ({"variables": [LAW | {"valu": 1}]}, r"variables\[0\] has the unknown key 'valu'.* \"value\""),
    ],
)
def test_an_unknown_key_is_named_with_the_nearest_and_changes_nothing(change, message):
    with pytest.warns(UnknownKey, match=message):
        model = read_model(GOOD | change)
    assert (evaluate(EQ26.args[1], model), model.subset) == (F(23, 25), False)


def shouted(data, names=False):
    """With every key in capitals, other than the names of spaces and parameters."""
    if isinstance(data, dict):
        return {k if names else k.upper(): shouted(v, k in ("spaces", "parameters")) for k, v in data.items()}
    return list(map(shouted, data)) if isinstance(data, list) else data


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("path", sorted(DATA.glob("version-1/*.json")), ids=lambda path: path.stem)
def test_a_file_of_the_first_version_opens_whole_in_any_letter_case(path):
    """Each was written by `to_json` of the first release."""
    stored = json.loads(path.read_text())
    assert read_model(path).to_json() == read_model(shouted(stored)).to_json() == stored


def test_a_parameter_is_found_in_any_letter_case_unless_another_has_its_name():
    assert evaluate(delta, read_model(GOOD | {"parameters": {"Delta": 3}})) == 3
    assert evaluate(delta, read_model(GOOD | {"parameters": {"Delta": 3, "delta": 2}})) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"algorithm": [[1], ["9/10"], [1]]}, "algorithm[1] sums to 9/10, not 1"),
        (
            {"p_z": [0.333, 0.333, 0.333]},
            'p_z sums to 999/1000, not 1; numbers are read exactly, so write a third as "1/3"',
        ),
        ({"p_z": [1.5, -0.5, 0]}, "p_z[1]: the probability '-0.5' is negative"),
        ({"loss": [[0, 0, 0]] * 2, "algorithm": [[1, 0], [2, -1], [1, 0]]}, "algorithm[1][1]: the probability '-1'"),
        ({"loss": [[0, 1]]}, "loss[0] has 2 entries and needs 3, one for each point of Z"),
        ({"algorithm": [[1], [1], [1, 0]]}, "algorithm[2] has 2 entries and needs 1"),
        ({"n": 2}, "algorithm has 3 entries and needs 9, one for each sample"),
        ({"n": 1_000_000}, "algorithm has 3 entries and needs far more"),
        ({"n": 10**30}, "is not an integer from 1 to 1,000,000"),
        ({"n": 1.5}, "n: '1.5' is not an integer"),
        ({"n": True}, "n: true is not a number"),
        ({"loss": [[0, float("nan"), 0]]}, "loss[0][1]: 'NaN' is not a number"),
        ({"loss": [[0, None, 0]]}, "loss[0][1]: null is not a number"),
        ({"loss": [[0, "0,5", 0]]}, "loss[0][1]: '0,5' is not a number"),
        ({"loss": [[0, [0], 0]]}, "loss[0][1]: a list is not a number"),
        ({"loss": [[0, 0, "1/0"]]}, "loss[0][2]: '1/0' divides by zero"),
        ({"loss": [["1e999999", 0, 0]]}, "loss[0][0]: '1e999999' has more than 1000 digits"),
        ({"loss": [["9" * 5000, 0, 0]]}, "has more than 1000 digits"),
        ({"loss": [0, 1, 2]}, "loss[0]: a list is needed here"),
        ({"p_z": []}, "p_z is empty"),
        ({"parameters": {"delta": "5%"}}, "parameters.delta: '5%' is not a number"),
        ({"parameters": [1]}, "parameters: an object is needed"),
        ({"algorithm_by_type": [[1]] * 3}, 'both "algorithm" and "algorithm_by_type"'),
        ({"setting": "subset"}, "setting: 'subset' is not one of"),
        ({"variables": [LAW, LAW]}, "variables[1]: 'X' has a value already"),
        ({"variables": [LAW | {"sort": {"space": "V"}}]}, "variables[0].sort: the space 'V' has no size"),
        (
            {"variables": [LAW | {"sort": {"space": "Z"}, "value": 3}]},
            "variables[0].value: '3' is not an integer from 0 to 2",
        ),
    ],
)
def test_a_bad_cell_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        read_model(saved(tmp_path, json.dumps(GOOD | change)))
    assert "model.json" in str(caught.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1, column 1: not valid JSON: the file is empty"),
        ("// mine\n{}", "take out this comment"),
        ('{"n": 1,\n}', "comma"),
        ("[]", "an object is needed"),
        ('{"n": 1}', 'no key "p_z"'),
        ('{"n": 1, "pz": [1], "loss": [[0]]}', "no key \"p_z\"; is 'pz' meant?"),
        ('{"N": 1, "n ": 2}', 'the key "n" twice'),
        ('{"n": 1, "n": 2}', "the key 'n' occurs 2 times"),
        ("[" * 200_000, "nested too deeply"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read_model(saved(tmp_path, text))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot read the file"):
        read_model(tmp_path / "absent.json")


KEYS = ["space", "sequence", "pair", "distribution", "function", "points", "probabilities", "by_type", "items", "Z"]
JUNK = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 0.5, "", "Z", "real", "integer", "statement"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
)


@pytest.mark.filterwarnings("ignore::symbounds.models.UnknownKey")
@given(st.sampled_from([*GOOD, "setting", "spaces", "levels", "indices", "variables"]), JUNK, JUNK)
def test_junk_is_read_or_refused_and_never_crashes(key, junk, more):
    for change in (
        {key: junk},
        {"variables": [{"name": "v", "sort": junk, "value": more}]},
        {"variables": [LAW | {"value": junk}]},
    ):
        try:
            model = read_model(GOOD | change)
        except InputError:
            continue
        assert read_model(model.to_json()) == model
