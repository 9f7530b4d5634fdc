"""`symbounds audit`: what one finite model says about each bound."""

import json
import sys
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

import click

from symbounds.cli.streams import output_to_stderr
from symbounds.errors import InputError, printable

if TYPE_CHECKING:
    from symbounds.derivation.steps import Step
    from symbounds.models import Model
    from symbounds.models.auditing import AuditedStatement, Finding

_HEADER = ("bound", "applies", "failure", "allowed", "slack", "margin", "holds")


@click.command()
@click.argument("model", metavar="MODEL.json", type=click.Path(path_type=Path))
@click.option(
    "--proof",
    metavar="PATH",
    type=click.Path(path_type=Path),
    multiple=True,
    help="Audit every step of this proof file or folder, not the corrigendum's bounds.",
)
@click.option("--only", metavar="LABEL", multiple=True, help="Audit only the step with this label.")
@click.option(
    "--timeout",
    metavar="S",
    type=float,
    default=30,
    show_default=True,
    help="Leave a statement undecided after this long.",
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
def audit(model: Path, proof: tuple[Path, ...], only: tuple[str, ...], timeout: float, as_json: bool) -> None:
    """Give each bound's exact probability of failing in a finite model, and whether the model meets its hypotheses.

    The exit status is 1 if a bound that applies fails, and never 0 if nothing could be audited.

    """
    from symbounds.models import auditing

    if not timeout > 0:
        raise InputError(f"--timeout must be a positive number of seconds, not {timeout}")
    finite, unknown_keys = _read(model)
    with output_to_stderr():
        steps = _chosen_steps(list(proof), list(only))
        labels = [step.label for step in steps]
        named = {
            step.label if labels.count(step.label) == 1 else f"{step.label} ({step.location})": step for step in steps
        }
        statements = [statement for label, step in named.items() if (statement := _statement(label, step))]
    unstated = [label for label in named if label not in {statement.label for statement in statements}]
    findings = dict(
        auditing.audit(statements if proof or only else auditing.in_setting(statements, finite), finite, timeout)
    )
    findings |= dict.fromkeys(unstated, auditing.Finding(None, reason="it has no claim, and its rule gave none"))
    if not any(finding.says_something for finding in findings.values()) and any(f.needs for f in findings.values()):
        reasons = dict.fromkeys(finding.reason or "" for finding in findings.values() if finding.needs)
        raise InputError(f"{model}: nothing could be audited, as even the simplest statement {min(reasons, key=len)}")
    if as_json:
        bounds = {label: finding.to_json() for label, finding in findings.items()}
        print(json.dumps({"bounds": bounds} | ({"warnings": unknown_keys} if unknown_keys else {}), allow_nan=False))
    else:
        print(printable(_as_text(findings)))
    found = findings.values()
    if unstated or any(finding.refutes for finding in found) or not any(finding.says_something for finding in found):
        raise SystemExit(1)


def _read(path: Path) -> tuple["Model", list[str]]:
    from symbounds.models import UnknownKey, read_model

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UnknownKey)
        model = read_model(path)
    messages = [str(warning.message) for warning in caught if warning.category is UnknownKey]
    for message in messages:
        print(printable(f"warning: {path}: {message}"), file=sys.stderr)
    return model, messages


def _chosen_steps(proofs: list[Path], labels: list[str]) -> list["Step"]:
    from symbounds.derivation.loading import load
    from symbounds.models.auditing import is_gap_bound

    steps = [step for derivation in load(*proofs) for step in derivation.steps]
    if not steps:
        raise InputError(f"there are no steps to audit in {', '.join(map(str, proofs))}")
    known = {step.label for step in steps}
    labels = [label if label in known else label.removeprefix("(").removesuffix(")") for label in labels]
    if unknown := sorted(set(labels) - known):
        raise InputError(f"--only: no step has the label {unknown[0]!r}")
    if labels or proofs:
        return [step for step in steps if step.label in labels or not labels]
    settled = {step.claim for step in steps if step.expected != "invalid"}
    steps = [step for step in steps if step.expected != "invalid" or step.claim not in settled]
    return [step for step in steps if step.claim is not None and is_gap_bound(step.claim)]


def _statement(label: str, step: "Step") -> "AuditedStatement | None":
    """A step with no claim states what its rule gives, so it has to be checked first."""
    from symbounds.models.auditing import AuditedStatement

    if step.claim is not None:
        return AuditedStatement(label, step.claim, step.assumed)
    theorem = step.kernel_result().theorem
    if theorem is None:
        return None
    stated = step.hypotheses_for([theorem.conclusion, *theorem.hypotheses], all_of_them=True)
    return AuditedStatement(
        label, theorem.conclusion, list(dict.fromkeys([*stated, *sorted(theorem.hypotheses, key=repr)]))
    )


def _as_text(findings: dict[str, "Finding"]) -> str:
    from symbounds.models.tabulating import show_number

    words = {True: "yes", False: "no", None: "-"}
    rows: list[tuple[str, ...]] = [_HEADER]
    labels_by_reason: dict[str, list[str]] = {}
    for label, found in findings.items():
        failure, allowed, slack = (
            "-" if x is None else show_number(x) for x in (found.failure, found.allowed, found.slack)
        )
        margin = "-" if found.margin is None else f"{found.margin:.4g}"
        holds = "NO" if found.refutes else words[found.holds]
        rows.append((label, words[found.applies], "≥ " * found.partial + failure, allowed, slack, margin, holds))
        if found.reason:
            labels_by_reason.setdefault(found.reason, []).append(label)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    notes = [f"{', '.join(labels)}: {reason}" for reason, labels in labels_by_reason.items()]
    return "\n".join([*lines, "", *notes, _summary(findings)])


def _summary(findings: dict[str, "Finding"]) -> str:
    refuted = ", ".join(label for label, found in findings.items() if found.refutes)
    undecided = ", ".join(
        label for label, found in findings.items() if found.applies is not False and not (found.holds or found.refutes)
    )
    if refuted:
        return f"This model refutes {refuted}."
    if undecided:
        return f"No bound was found to fail, and these are undecided: {undecided}."
    return "No bound that applies fails." if any(f.applies for f in findings.values()) else "No bound applies."
