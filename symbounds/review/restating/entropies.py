"""The reader's unknown joint entropies as the library's, of which the prover knows Shannon's inequalities."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from symbounds.library.entropy.shannon import entropy_of_range
from symbounds.notation.grammar.tree import Node
from symbounds.notation.symbolic.entropy import joint_entropy
from symbounds.review.context.gathering import Gatherer
from symbounds.review.context.setting import ADDED, CONVENTION, PaperFact, StepContext, head
from symbounds.review.context.traits import Trait
from symbounds.review.reading import CHANCE, OUTCOME
from symbounds.review.reading.names import is_capital, name_of, written
from symbounds.review.restatement import Restatement, Use
from symbounds.review.restating.words import in_words
from symbounds.rewriting import parts
from symbounds.rewriting.parts import unquantified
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

_DRAWS = ((OUTCOME, CHANCE),)


def restated(claim: Term, setting: StepContext, known: Gatherer) -> StepContext | None:
    own = _entropies(claim, known)
    if not own or known.letters.continuous_variables:
        return None
    members = {written(member): member for node in own.values() for member in node}
    variables = {written(letter): letter for member in members.values() for letter in _variables_in(member)}
    symbols = claim.free | {_variable(letter).args[0] for letter in variables.values()}
    firm = list(known.firm_facts(symbols))
    stated = (one for one in firm if _entropies(one.statement, known) or one.statement.free <= symbols)
    finite = in_words("each entropy is finite", CONVENTION, True)
    each = (_entropy([node], known) for _, node in sorted((variables | members).items()))
    meanings = {finite.statement: conj(*map(defined, each))}
    independent = dict(_independence(variables.values(), known))
    meanings |= {fact.statement: meaning for fact, meaning in independent.items()}
    # In a group of order two, X + Y and X − Y are one variable.
    real = [in_words("the variables are real numbers", ADDED)] * (sum(map(_is_sum, members.values())) > 1)
    signed = setting.signed | {head(node) for node in own}
    setting = replace(setting.given(*stated, finite, *independent, *real), signed=signed)
    translated = partial(_translated, meanings=meanings, known=known)
    ranges = [use for letter in variables.values() for use in _of_range(_variable(letter), setting)]
    assumed = frozenset(fact.statement for fact in real)
    return replace(setting, restatement=Restatement(translated, lambda goal: ranges, assumed, needs_a_theorem=False))


def _entropies(statement: Term, known: Gatherer) -> dict[Term, tuple[Node, ...]]:
    """Each with its variables. One whose index is bound stays unknown."""
    present = set(statement.walk())
    return {node: own for node, own in known.entropies().items() if node in present and node.free <= statement.free}


def _variables_in(member: Node) -> Iterator[Node]:
    if is_capital(member):
        yield member
    elif member.kind != "name":
        yield from (letter for part in member.parts for letter in _variables_in(part))


def _variable(node: Node) -> Term:
    return var(written(node), function(OUTCOME.sort, REAL))(OUTCOME)


def _is_sum(member: Node) -> bool:
    """Of different variables, each of which is added or taken away."""
    is_signed = member.kind == "sum" and set(member.signs) <= {"+", "-"} and all(map(is_capital, member.parts))
    return is_signed and len(set(map(written, member.parts))) == len(member.parts)


def _value(member: Node, known: Gatherer) -> Term:
    """X is X(ω), and f(X) is some function of the variables in it, unless another of its letters is random."""
    variables = [_variable(letter) for letter in _variables_in(member)]
    if _is_sum(member):
        return add(*(-one if sign == "-" else one for sign, one in zip(member.signs, variables, strict=True)))
    inside = {part for letter in _variables_in(member) for part in letter.walk()}
    others = {name_of(letter) for letter in member.walk() if letter.kind == "name" and letter not in inside}
    described = (one for one in others for trait, _ in known.traits.get(one, ()) if _is_chancy(trait))
    random = {*described, *(key.rstrip("_") for key in known.letters.random)}
    is_hidden = any(is_capital(part) for part in member.walk() if part not in inside)  # As the X of f_X(Y) is.
    if is_capital(member) or not variables or others & random or is_hidden:
        return _variable(member)
    return var(written(member), function(*[REAL] * len(variables), REAL))(*variables)


def _is_chancy(trait: Trait) -> bool:
    """Whether it describes a letter as something else than a plain function, such as a channel or a random map."""
    return trait.kind == "named" and not re.fullmatch(
        r"(?!.*(?:random|stochastic|noisy)).*(?:function|map).*", trait.detail
    )


def _entropy(members: Sequence[Node], known: Gatherer) -> Term:
    return joint_entropy(tuple(_value(member, known) for member in members), _DRAWS)


def _translated(statement: Term, meanings: dict[Term, Term], known: Gatherer) -> Term:
    base = known.letters.log_base
    for node, members in _entropies(statement, known).items():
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


def _independence(variables: Iterable[Node], known: Gatherer) -> Iterator[tuple[PaperFact, Term]]:
    """The entropies add up of variables that one sentence calls independent."""
    groups: dict[tuple[str, int, str], dict[str, Node]] = {}
    for letter in variables:
        for trait, said in known.traits.get(written(letter), ()):
            if trait.kind == "independent" and "_" not in trait.subject.tex:
                groups.setdefault((str(said.place), said.sentence, trait.detail), {})[written(letter)] = letter
    for (source, _, _), group in groups.items():
        for pair in combinations(sorted(group), 2):
            total = add(*(_entropy([group[name]], known) for name in pair))
            joint = _entropy([group[name] for name in pair], known)
            yield in_words(f"{' and '.join(pair)} are independent", source), eq(joint, total)
