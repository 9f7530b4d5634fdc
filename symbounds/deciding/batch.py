"""Claims in JSON Lines, one object a line. A bad line gets an error object and loses no other."""

import json
import re
from typing import Any

from symbounds.deciding import decide
from symbounds.errors import InputError

# What JSON makes of \theta, \nu, \rho, \frac or \beta if the backslash is not doubled.
_EATEN_COMMAND = re.compile(r"[\b\f]|\t(?:heta|au|frac|imes|ext|anh|ilde)|\n(?:u|eq?)\b|\r(?:ho|ight|vert)")


def decide_line(line: str, number: int, timeout: float, explain: bool) -> dict[str, object]:
    identifier = None
    try:
        record = _record(line)
        identifier = record.get("id")
        claim, given, integers = record.get("claim"), _texts(record, "given"), _texts(record, "integers")
        if not isinstance(claim, str):
            raise InputError("'claim' must be there, as a string")
        if any(_EATEN_COMMAND.search(text) for text in (claim, *given, *integers)):
            raise InputError(r"JSON has taken a LaTeX command for an escape: double each backslash, as in \\theta")
        decision = decide(claim, given, integers, timeout, explain=explain)
    except InputError as error:
        failure = {"verdict": "error", "witness": None, "seconds": 0.0, "error": f"line {number}: {error}"}
        return {"id": identifier, **failure}
    near_misses = [key for key in record if re.fullmatch(r"\s*(givens?|integers?)\s*", key, re.IGNORECASE)]
    ignored = [f"the key '{key}' was ignored" for key in near_misses if key not in ("given", "integers")]
    return {"id": identifier, **decision.to_json(), "notes": [*decision.notes, *ignored]}


def _record(line: str) -> dict[str, Any]:
    if "\0" in line or "\N{REPLACEMENT CHARACTER}" in line:
        raise InputError("this is not UTF-8 text: save the file as UTF-8")
    try:
        record = json.loads(line)
        if isinstance(record, dict):
            json.dumps(record.get("id"), allow_nan=False)
            return record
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
