"""The grammar against Python's parser, against the printers, and on noise."""

import ast
import json
import random
import re
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from decide.claim_strategies import relations
from decide.mpmath_oracle import ARITHMETIC, integer_literal, tree
from hypothesis import given, settings

from symbounds.errors import InputError
from symbounds.notation.grammar import parse_claim
from symbounds.notation.grammar.symbols import ADVICE, SYMBOLS
from symbounds.notation.printing import latex, text
from symbounds.terms import PI, PROP, Term, num, power, var

MANY = settings(max_examples=5 * settings.default.max_examples)
CLAIMS = [
    record["claim"]
    for path in sorted(Path(__file__).parents[1].glob("*/*claims.jsonl"))
    for record in map(json.loads, path.read_text(encoding="utf-8").splitlines())
]


def as_python_reads(node):
    match node:
        case ast.Constant():
            return num(Fraction(str(node.value)))
        case ast.Name():
            return PI if node.id == "pi" else var(node.id)
        case ast.UnaryOp():
            return -as_python_reads(node.operand)
        case ast.BinOp(op=ast.Pow()):
            whole = integer_literal(node.right)
            return power(as_python_reads(node.left), as_python_reads(node.right) if whole is None else num(whole))
        case ast.BinOp():
            return ARITHMETIC[type(node.op)](as_python_reads(node.left), as_python_reads(node.right))
    return Term(node.func.id, tuple(map(as_python_reads, node.args)))


def shape(node):
    """A term up to the grouping of sums and products and the place of a sign in them, which change no meaning."""
    if node.op == "num" and node.value.denominator > 1:
        return shape(num(node.value.numerator) / node.value.denominator)
    parts = list(map(shape, node.args))
    if node.op not in ("neg", "mul", "div"):
        flat = [inner for part in parts for inner in (part[3] if part[:2] == (1, "add") == (1, node.op) else [part])]
        return 1, node.op, node.value, flat
    sign = (-1) ** (sum(part[0] < 0 for part in parts) + (node.op == "neg"))
    parts = [(1, *part[1:]) for part in parts]
    if node.op == "neg":
        return sign, *parts[0][1:]
    flat = [inner for part in parts for inner in (part[3] if part[1] == "mul" == node.op else [part])]
    return sign, node.op, None, flat


def read_or_skip(claim, excused="constant is too large"):
    try:
        return parse_claim(claim)
    except InputError as error:
        if not re.search(excused, str(error)):
            raise
        return None


@MANY
@given(relations(leaves=10))
def test_plain_text_is_read_as_python_reads_it(claim):
    if (read := read_or_skip(claim)) is not None:
        python = tree(claim)
        sides = [shape(as_python_reads(side)) for side in (python.left, *python.comparators)]
        assert list(map(shape, read.args)) == (sides[::-1] if read.flipped else sides)


@MANY
@given(relations(leaves=10))
def test_what_is_printed_reads_back(claim):
    if (read := read_or_skip(claim)) is not None:
        for printed in (text(read), f"${latex(read)}$"):
            # The printers write 0x, 2\frac{1}{2} and \log(x+1)^2, which the grammar refuses from people.
            again = read_or_skip(printed, "operator is missing|mixed number|power could be inside")
            assert again is None or shape(again) == shape(read)


@pytest.mark.parametrize("printer", [text, lambda term: f"${latex(term)}$"], ids=["text", "latex"])
def test_the_labelled_claims_read_back(printer):
    assert len(CLAIMS) >= 120
    for claim in CLAIMS:
        # In LaTeX, e is Euler's number.
        read = parse_claim(re.sub(r"\b(eps|e)\b", "mu", claim.replace("lam", "λ")))
        assert shape(parse_claim(printer(read))) == shape(read), printer(read)


WORDS = r"""\frac \sqrt \sqrt[ \left \right \left. \bigl \hat \mathrm \text{or} \log \min \exp \abs \overset \mathbb
\prime \not \\ \, & log sqrt max ln and in e pi λ ε ℎ 𝜆 é ² ⁻ ⁽ ⁿ ª ₁ ₌ ½ ⅟ ٣ . 1e 1_ 0 12 \ """
FRAGMENTS = [
    *SYMBOLS,
    *random.Random(0).sample(sorted(ADVICE), 10),
    *WORDS.split(),
    *"xy12(){}^_' <" * 6,
    *"\u0302\n\0\ud800",
]


def test_noise_is_read_or_refused_and_never_crashes():
    draw, read = random.Random(1), 0
    seeds = [*CLAIMS[::4], *(latex(parse_claim(claim)) for claim in CLAIMS[::2])]
    for _ in range(150 * settings.default.max_examples):
        claim = draw.choice(seeds) if draw.random() < 0.4 else draw.choice(["x<y", r"x\le y", "x≤y", "x"])
        for _ in range(draw.randint(1, 4)):
            cut = draw.randint(0, len(claim))
            claim = claim[:cut] + draw.choice(FRAGMENTS) + claim[cut + draw.choice([0, 0, 1, 3]) :]
        with suppress(InputError):
            statement = parse_claim(claim)
            assert statement.sort == PROP
            read += bool(text(statement))
    assert read > 100
