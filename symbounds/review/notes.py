"""The referee's side file, which adds or corrects conditions and dismisses alarms."""

import difflib
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, cast, get_args

from symbounds.errors import InputError
from symbounds.review.reading import letters_in, read, survey
from symbounds.review.reading.result import Unread
from symbounds.review.source.text import Place, Text
from symbounds.terms import PROP

Action = Literal["assume", "forget", "dismiss"]
ENDING = ".review"
_LARGEST = 1 << 20
_LINE = re.compile(r"(?:at\s+(?P<target>\S+?):?\s+)?(?P<action>[^\s:]+):?\s*(?P<rest>.*)", re.IGNORECASE)
_USAGE = "a line is `assume FORMULA`, `forget LETTER` or `dismiss STEP`, and the first two may follow `at STEP`"


@dataclass(frozen=True)
class Note:
    """`target` is a step's id or a label, and is empty for the whole paper. `text` is the rest of the line."""

    action: Action
    target: str
    text: Text


def beside(paper: str | os.PathLike[str]) -> Path:
    """Where a paper's side file is by default: paper.review for paper.tex, paper.tar.gz or the folder paper."""
    path = Path(os.path.abspath(paper))
    name = path.name if path.is_dir() else re.sub(r"(?:\.tar)?\.[A-Za-z][A-Za-z0-9]*$", "", path.name)
    return path.parent / (name + ENDING)


def read_notes(path: str | os.PathLike[str]) -> list[Note]:
    try:
        with open(path, encoding="utf-8-sig") as file:
            content = file.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"cannot read {path}: save it as UTF-8") from None
    if len(content) > _LARGEST:
        raise InputError(f"{path} is too large for a side file: the limit is 1 MB")
    lines = (re.sub(r"(?:^|\s)[#%].*", "", line).strip() for line in content.split("\n"))
    return [_note(line, Place(Path(path).name, number)) for number, line in enumerate(lines, 1) if line]


def _note(line: str, place: Place) -> Note:
    found = _LINE.fullmatch(line)
    action = found["action"].lower() if found else line
    if found is None or action not in get_args(Action):
        near = difflib.get_close_matches(action, get_args(Action), 1)
        raise InputError(
            f"{place}: {action[:30]!r} is not understood{f' (is it {near[0]}?)' if near else ''}: {_USAGE}"
        )
    target, rest = found["target"] or "", " ".join(found["rest"].split())
    if action == "dismiss" and not target:
        target, _, rest = rest.partition(" ")
    note = Note(
        cast(Action, action), target.strip("[]:,"), Text.at(rest if action == "dismiss" else rest.strip("$ "), place)
    )
    if action == "dismiss" and not note.target:
        raise InputError(f"{place}: dismiss needs the id that is shown beside the alarm, or the step's label")
    if action == "forget" and not letters_in(note.text):
        raise InputError(rf"{place}: forget needs a letter, as in: forget \lambda")
    if action == "assume":
        _require_statement(note.text)
    return note


def _require_statement(formula: Text) -> None:
    try:
        is_statement = bool(formula.tex) and read(formula, survey([formula]))[0].term.sort == PROP
    except Unread as error:
        raise InputError(f"{formula.place}: the formula cannot be read: {error}") from None
    if not is_statement:
        raise InputError(rf"{formula.place}: assume needs a statement in LaTeX, as in: assume 0 < \rho \le 1")
