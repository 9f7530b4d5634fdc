"""What a paper's letters are, going by how it uses them: some things hold throughout, and some only near by."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbounds.review.context.glosses import glosses_of
from symbounds.review.context.qualifiers import qualified_in
from symbounds.review.context.remarks import doubts_in
from symbounds.review.reading import Letters, letters_in, survey
from symbounds.review.source import Display, Prose, Text

_PASSAGE = 40
"""The most blocks that are surveyed together."""
_LOCAL = (
    "integers", "vectors", "matrices", "random", "numbers", "sets", "ranges", "depends", "sources", "coordinates",
    "dimension", "events", "dual_norm",
)  # fmt: skip
_NEXT = re.compile(r"[^_^]{1,30}[_^] ?\{\(?[a-z] ?\+ ?1\)?\}")
_LOG_BASES = {
    2: r"\b[Ll]og(?:arithm)?s?\b[^.]{0,60}(?:base[- ](?:\$?2|two)|(?:is|are|be) binary)|binary logarithm"
    r"|\$\\log\$ (?:denotes|means|stands for|for) \$\\log_\{?2"
    r"|\b[Ww]e measure (?:all )?(?:entrop\w+|information) in bits|\b[Aa]ll (?:\w+ ){1,2}are (?:measured )?in bits",
    10: r"[Ll]og(?:arithm)?s (?:are )?(?:taken )?(?:to |in )?(?:the )?base[- ](?:\$?10|ten)",
}
_CONTINUOUS = re.compile(r"continuous (?:random )?(?:variable|vector)|differential entrop", re.IGNORECASE)
_CONTINUOUS_TIME = re.compile(r"continuous[- ]time|Brownian|Wiener process|stochastic differential")
_DENSITY = re.compile(
    r"densit(?:y|ies)|Gaussian|real-valued random|uniform\w* (?:\w+ )?on \$[\[(][^$]*,"
    r"|\\sim ?(?:\\mathcal ?)?\{?N\}? ?(?:\\left)?\("
)
_HEAVY_TAILS = re.compile(r"Cauchy(?:[- ]distrib| random| noise)|infinite (?:mean|expectation|variance|\w+ moment)")
_ANY_NORM = re.compile(r"(?:any|arbitrary|general|some) norm|Banach|normed (?:vector )?space")
_OTHER_NORM = re.compile(
    r"\$(?:\\\||\\[lr]?Vert) ?(?:\\cdot|[a-z]) ?(?:\\\||\\[lr]?Vert) ?"
    r"(?:\$ (?:be|is|denotes?) (?:an?|the (?:sup|max\w*|\$\\?\w+_\{?(?:1|\\infty)\}?\$))[- ]norm|:?= ?\\(?:max|sup)_)"
)
_COIN = re.compile(r"(?:Bernoulli distribution \$|\$(?=[^$]*\$ is (?:a|the) Bernoulli distribution))([^$(]+)\(")
_SPECIAL = {"Gamma": r"[Gg]amma[- ]function", "Phi": r"(?:normal|Gaussian) (?:cdf|CDF|(?:cumulative )?distribution f)"}


def usages(blocks: Sequence[Prose | Display]) -> list[Letters]:
    """For each block. A passage is a theorem with the proof after it, or the rest of a section."""
    whole = survey(formula for block in blocks for formula in _formulas(block))
    prose = " ".join(block.text.tex for block in blocks if isinstance(block, Prose))
    special = frozenset(name for name, words in _SPECIAL.items() if re.search(words, prose))
    base = next((base for base, words in _LOG_BASES.items() if re.search(words, prose)), None)
    coins = frozenset(name for found in _COIN.findall(prose) for name in letters_in(Text(found)))
    glossed = {sign: place for sign, place in glosses_of(blocks) if not (base and sign == r"\log")}
    whole = replace(
        whole, coins=coins, special=special, qualified=frozenset(qualified_in(blocks)), log_base=base, glosses=glossed
    )
    whole = replace(whole, continuous_variables=bool(_CONTINUOUS.search(prose)))
    whole = replace(whole, continuous_time=bool(_CONTINUOUS_TIME.search(prose)))
    whole = replace(whole, general_norm=whole.general_norm or bool(_OTHER_NORM.search(prose)))
    found, passages = [whole] * len(blocks), sorted(_passages(blocks))
    for (near, own), doubts in zip(passages, doubts_in(blocks, (near for near, _ in passages)), strict=True):
        local = survey(formula for position in near for formula in _formulas(blocks[position]))
        words = " ".join(one.text.tex for at in near if isinstance(one := blocks[at], Prose))
        if _ANY_NORM.search(words) or _OTHER_NORM.search(words):
            local = replace(local, dual_norm=True)
        letters = replace(
            whole,
            continuous_variables=whole.continuous_variables or bool(_DENSITY.search(words)),
            heavy_tails=bool(_HEAVY_TAILS.search(words)),
            doubts=doubts,
            **{name: getattr(local, name) for name in _LOCAL},
            handles=local.handles | (whole.handles & whole.laws),
            samples={z: own for z, own in {**whole.samples, **local.samples}.items() if own[0] in local.drawn},
            drawn=local.drawn | (whole.drawn - local.random),
        )
        for position in own:
            found[position] = letters
    return found


def _passages(blocks: Sequence[Prose | Display]) -> Iterator[tuple[list[int], list[int]]]:
    """Those with a display: the positions that are surveyed for each, and its own."""
    groups: dict[object, list[int]] = defaultdict(list)
    latest = None
    for position, block in enumerate(blocks):
        outermost = block.within[0] if block.within else None
        latest = latest if outermost and outermost.kind == "proof" and latest else outermost
        groups[block.section, latest].append(position)
    for positions in groups.values():
        for start in range(0, len(positions), _PASSAGE):
            own = positions[start : start + _PASSAGE]
            if any(isinstance(blocks[position], Display) for position in own):
                yield positions[max(0, start - _PASSAGE // 4) : start + _PASSAGE], own


def _formulas(block: Prose | Display) -> Iterator[Text]:
    if isinstance(block, Prose):
        yield from (formula for _, _, formula in block.formulas())
    else:
        yield from block.others
        updates = (step for step in block.steps if step.relation in ("=", ":=") and _NEXT.fullmatch(step.left.tex))
        yield from (Text.joined(step.left, step.sign, step.right) for step in updates)
        yield from (part for step in block.steps for part in (step.left, step.right, *step.conditions))
