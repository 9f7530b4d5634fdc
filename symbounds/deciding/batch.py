"""Claims in JSON Lines, one object a line. A bad line gets an error object and loses no other."""

import json
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, cast

from symbounds.deciding import decide
from symbounds.errors import InputError

# What JSON makes of \theta, \nu, \rho, \frac or \beta if the backslash is not doubled.
_EATEN_COMMAND = re.compile(r"[\b\f]|\t(?:heta|au|frac|imes|ext|anh|ilde)|\n(?:u|eq?)\b|\r(?:ho|ight|vert)")
_KEYS = ("id", "claim", "given", "integers")
_SYNONYMS = {
    **dict.fromkeys(("assumptions", "assume", "hypotheses", "premises", "conditions", "constraints", "where"), "given"),
    **dict.fromkeys(("goal", "statement", "conclusion", "inequality"), "claim"),
    **dict.fromkeys(("ints", "naturals"), "integers"),
    **{key: key for key in _KEYS},
}


def decide_line(line: str, number: int, timeout: float, explain: bool) -> tuple[dict[str, object], list[str]]:
    """The answer to a line, and a message for each key in it that is not known."""
    identifier, unknown = None, {}
    try:
        record = _record(line)
        identifier = record.get("id")
        unknown = {key: _nearest(key) for key in record if key not in _KEYS}
        claim, given, integers = record.get("claim"), _texts(record, "given"), _texts(record, "integers")
        if not isinstance(claim, str):
            raise InputError("'claim' must be there, as a string")
        if any(_EATEN_COMMAND.search(text) for text in (claim, *given, *integers)):
            raise InputError(r"JSON has taken a LaTeX command for an escape: double each backslash, as in \\theta")
        result = decide(claim, given, integers, timeout, explain=explain).to_json()
    except InputError as error:
        result = {"verdict": "error", "witness": None, "seconds": 0.0, "error": f"line {number}: {error}"}
    messages = {
        key: f"the key '{key[:50]}' was ignored" + (f": did you mean '{near}'?" if near else "")
        for key, near in unknown.items()
    }
    # A key that may have been meant to change the verdict is named in the answer too.
    if doubts := [messages[key] for key, near in unknown.items() if near in ("given", "integers")]:
        result["notes"] = [*cast(Sequence[str], result.get("notes", ())), *doubts]
    return {"id": identifier, **result}, list(messages.values())


def _nearest(key: str) -> str | None:
    return next((_SYNONYMS[match] for match in get_close_matches(key[:100].lower(), _SYNONYMS, 1, 0.7)), None)


def _folded(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object with its known keys in lower case. One that comes twice would silently lose a value."""
    record: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower() if key.strip().lower() in _KEYS else key
        if name in record and name in _KEYS:
            raise InputError(f"the key '{name}' comes twice")
        record[name] = value
    return record


def _record(line: str) -> dict[str, Any]:
    if "\0" in line or "\N{REPLACEMENT CHARACTER}" in line:
        raise InputError("this is not UTF-8 text: save the file as UTF-8")
    try:
        record = json.loads(line, object_pairs_hook=_folded)
        if isinstance(record, dict):
            json.dumps(record.get("id"), allow_nan=False)
            return record
    except InputError:
        raise
    except json.JSONDecodeError as error:
        advice = "double each backslash" if "escape" in error.msg else "each line must be one whole JSON object"
        raise InputError(f"not JSON at column {error.pos + 1} ({error.msg}): {advice}") from None
    except (ValueError, RecursionError):
        raise InputError("the JSON is nested too deeply, or has a number that is too large or not finite") from None
    raise InputError('each line must be one JSON object, such as {"id": 1, "claim": "x**2 >= 0"}')


def _texts(record: dict[str, Any], key: str) -> list[str]:
    value = record.get(key)
    texts = [] if value in (None, "") else [value] if isinstance(value, str) else value
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        raise InputError(f"'{key}' must be a list of strings")
    return texts
