"""The reader's unknown joint entropies as the library's, of which the prover knows Shannon's inequalities."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from symbounds.library.entropy.shannon import entropy_of_range
from symbounds.notation.symbolic.entropy import joint_entropy
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import CONVENTION, PaperFact, StepContext, unquantified
from symbounds.review.context.traits import Trait
from symbounds.review.printing import text
from symbounds.review.reading import CHANCE, OUTCOME
from symbounds.review.restatement import Restatement, Use
from symbounds.review.restating.words import in_words
from symbounds.rewriting import parts
from symbounds.terms import (
    INT,
    REAL,
    Term,
    add,
    ceil,
    conj,
    defined,
    eq,
    floor,
    function,
    log,
    ordered,
    substitute,
    var,
)

_VARIABLE = re.compile(r"[A-Z]\w*'*(?:[_^](?:\w+|\{[^{}]*\}))*")
_COMMA = re.compile(r", (?![^()]*\)|[^{}]*\})")
_DRAWS = ((OUTCOME, CHANCE),)


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    members = {member for own in _entropies(claim).values() for member in own}
    if not members or known.letters.continuous_variables:
        return None
    variables = sorted({name for member in members for name in _VARIABLE.findall(member)})
    symbols = claim.free | {_value(name, known).args[0] for name in variables}
    stated = (one for one in known.firm_facts(symbols) if _entropies(one.statement) or one.statement.free <= symbols)
    finite = in_words("each entropy is finite", CONVENTION, True)
    meanings = {finite.statement: conj(*(defined(_entropy([one], known)) for one in sorted({*variables, *members})))}
    independent = dict(_independence(variables, known))
    meanings |= {fact.statement: meaning for fact, meaning in independent.items()}
    setting = replace(setting.given(*stated, finite, *independent), signed=setting.signed | _symbols(claim))
    translated = partial(_translated, meanings=meanings, known=known)
    ranges = [use for name in variables for use in _of_range(_value(name, known), setting)]
    return replace(setting, restatement=Restatement(translated, lambda goal: ranges, needs_a_theorem=False))


def _symbols(statement: Term) -> frozenset[Term]:
    return frozenset(node.args[0] if node.args else node for node in _entropies(statement))


def _entropies(statement: Term) -> dict[Term, list[str]]:
    """Each with its variables as they are written. One of a run with dots, or given an event, stays unknown."""
    found = {}
    for node in (node for node in statement.walk() if node.sort == REAL and node.free <= statement.free):
        head, *arguments = node.args if node.op == "app" else (node,)
        if head.op == "var" and head.value.startswith("H(") and not re.search(r"[|…⟦]|\.\.", head.value):
            written = head.value[2:-1]
            for position, argument in enumerate(arguments, 1):
                written = written.replace(f"#{position}", text(argument))
            found[node] = _COMMA.split(written)
    return found


def _value(written: str, known: Gatherer) -> Term:
    """X is X(ω), and f(X) or X + Y is some function of the variables in it, unless another of its letters is random."""
    names = _VARIABLE.findall(written)
    others = set(re.findall(r"[a-z]+", _VARIABLE.sub("", written)))
    described = (one for one in others for trait, _ in known.traits.get(one, ()) if _is_chancy(trait))
    random = {*described, *(key.rstrip("_") for key in known.letters.random)}
    if names in ([], [written]) or others & random:
        return var(written, function(OUTCOME.sort, REAL))(OUTCOME)
    return var(written, function(*[REAL] * len(names), REAL))(*(_value(name, known) for name in names))


def _is_chancy(trait: Trait) -> bool:
    """Whether it describes a letter as something else than a plain function, such as a channel or a random map."""
    return trait.kind == "named" and not re.fullmatch(
        r"(?!.*(?:random|stochastic|noisy)).*(?:function|map).*", trait.detail
    )


def _entropy(members: list[str], known: Gatherer) -> Term:
    return joint_entropy(tuple(_value(member, known) for member in members), _DRAWS)


def _translated(statement: Term, meanings: dict[Term, Term], known: Gatherer) -> Term:
    base = known.letters.log_base
    for node, members in _entropies(statement).items():
        in_nats = _entropy(members, known)
        statement = parts.replace(statement, node, in_nats / log(base) if base else in_nats)
    return substitute(statement, {word: meanings[word] for word in ordered(statement.free & meanings.keys())})


def _of_range(value: Term, setting: StepContext) -> Iterator[Use]:
    """The bound by the number of its values, if the facts give it ends."""
    bounds = [core.args for fact in setting.facts if (core := unquantified(fact.statement)).op == "le"]
    lows, highs = ([pair[end] for pair in bounds if pair[1 - end] == value] for end in (0, 1))
    for low, high in product(lows, highs):
        low, high = low if low.sort == INT else ceil(low), high if high.sort == INT else floor(high)
        yield partial(entropy_of_range.use, entropy=joint_entropy((value,), _DRAWS), law=_DRAWS, low=low, high=high)


def _independence(variables: list[str], known: Gatherer) -> Iterator[tuple[PaperFact, Term]]:
    """The entropies add up of variables that one sentence calls independent."""
    groups: dict[tuple[str, int, str], list[str]] = {}
    for name in variables:
        for trait, said in known.traits.get(name, ()):
            if trait.kind == "independent" and "_" not in trait.subject.tex:
                groups.setdefault((str(said.place), said.sentence, trait.detail), []).append(name)
    for (source, _, _), names in groups.items():
        for pair in combinations(dict.fromkeys(names), 2):
            total = add(*(_entropy([name], known) for name in pair))
            yield in_words(f"{' and '.join(pair)} are independent", source), eq(_entropy([*pair], known), total)
