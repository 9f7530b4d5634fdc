"""What holds by the meaning of a step's notions: mass functions, norms, series and conditional means."""

import re
from collections.abc import Container, Iterator, Mapping
from itertools import combinations, product

from symbounds.matching import replace, subterms
from symbounds.notation.vocabulary import kl_divergence
from symbounds.review.context.conventions import COUNTS
from symbounds.review.context.laws import GeneralFact
from symbounds.review.context.setting import ADDED, CONVENTION, NOTATION, PaperFact, head
from symbounds.review.placeholders import FIRST, Encoding, applied_name, is_whole_space
from symbounds.review.printing import text
from symbounds.review.reading import CHANCE, COORDINATE, OUTCOME, Letters, letter_of, read
from symbounds.review.reading.sets import is_member
from symbounds.review.source import Text
from symbounds.rewriting.parts import unquantified
from symbounds.terms import (
    INT,
    ONE,
    RANGE,
    REAL,
    ZERO,
    Term,
    almost,
    eq,
    forall,
    function,
    integral,
    is_numeric,
    ite,
    log,
    num,
    sequence,
    substitute,
    unbind,
    var,
)

_ANY = var("any f", function(REAL, REAL))


def of_masses(claim: Term, stated: Mapping[str, tuple[str, str]], functions: frozenset[str]) -> Iterator[GeneralFact]:
    """Where P(x) is summed or integrated over all x: its total is 1, and it gives the means and divergences of P.

    `stated` has the place where each of some letters is said to be a distribution, and its kind, such as "density".
    The `functions` are only said to be that.
    """
    laws = {node for node in claim.walk() if node.sort.kind == "distribution" and node.sort.parts[0] == REAL}
    found: dict[GeneralFact, None] = {}
    for node, outer in subterms(claim):
        if node.op != "integral" or not (node.args[1].sort == RANGE or _weight(node) is not None):
            continue
        x, domain, body = unbind(node)
        weight = _weight(node)
        values = [part for part in body.walk() if part.op == "app" and x in part.free]
        given = (part for part in values if _is_conditional_mass(part, x, domain))
        given = (part for part in given if letter_of(_name_of(part)) not in functions - stated.keys())
        found |= dict.fromkeys(
            GeneralFact(
                PaperFact(eq(integral(x, domain, one if weight is None else one * weight), 1), NOTATION),
                frozenset(outer),
            )
            for one in given
        )
        # The last argument of p(y | x) is what is given.
        values = [part for part in values if "|" not in str(part.args[0].value).rpartition("(")[2]]
        values = [part for part in values if x in part.args[-1].free and is_numeric(part.sort)]
        masses = {part: law for part in values if (law := _law_of(part, laws, stated)) is not None}
        masses = {
            mass: law for mass, law in masses.items() if _is_point(mass.args[-1], x, domain) and x not in law.free
        }

        def total(summand: Term, x: Term = x, domain: Term = domain, weight: Term | None = weight) -> Term:
            return integral(x, domain, summand if weight is None else summand * weight)

        for mass, law in masses.items():
            statements = [eq(total(mass), 1) & almost(x, domain, mass >= 0)]
            if law in laws and mass.args[-1].sort == REAL:
                statements.append(eq(integral(y := var("any point"), law, _ANY(y)), total(mass * _ANY(mass.args[-1]))))
                others = ((other, own) for other, own in masses.items() if own in laws - {law})
                statements += (eq(kl_divergence(law, own), total(mass * log(mass / other))) for other, own in others)
            source, kind = stated.get(letter_of(_name_of(mass)), (CONVENTION, ""))
            if kind == "no total":
                continue
            # A density is not summed, and p(x, y) may be a joint law.
            is_joint = (
                mass.args[0].value != Encoding.VALUE and not re.search(r"[_^]", mass.args[0].value) and mass.args[2:]
            )
            is_apt = kind != ("density" if weight is None else "masses") and not is_joint
            is_list = _is_unwritten(domain) and mass.args[1:] == (x,)
            is_sure = is_apt and (is_list or _is_everything(mass.args[-1], x, domain))
            source = source if is_sure else ADDED
            found |= dict.fromkeys(
                GeneralFact(PaperFact(one, source, is_sure), frozenset({_ANY, *outer})) for one in statements
            )
    return iter(found)


def _is_conditional_mass(value: Term, x: Term, domain: Term) -> bool:
    """As P(s′ | s, a) or π(a | s) is, in a sum over all that stands before the bar."""
    (head, *arguments), name = value.args, letter_of(_name_of(value))
    arguments = arguments[1:] if head.value.startswith(Encoding.VALUE) else arguments
    if not re.search(r"\(\|,*\)$", head.value) or name.removesuffix("_hat") not in ("P", "p", "q", "pi"):
        return False
    if any(x in one.free for one in arguments[1:]):
        return False
    return _is_point(arguments[0], x, domain) and _is_everything(arguments[0], x, domain)


def _weight(node: Term) -> Term | None:
    """The density of length or volume, in an integral that has one."""
    x, _, body = unbind(node)
    return next((p for p in body.walk() if applied_name(p) == Encoding.WEIGHT and p.args[-1] is x), None)


def _name_of(mass: Term) -> Term:
    name = mass.args[1] if mass.args[0].value.startswith(Encoding.VALUE) else mass.args[0]
    return name.args[0] if name.op == "app" else name


def _law_of(mass: Term, laws: set[Term], stated: Container[str]) -> Term | None:
    """The law whose value this is. For a letter that is only said to be one, it is the letter."""
    if mass.args[0].value == Encoding.VALUE and len(mass.args) == 3:
        return mass.args[1] if mass.args[1].sort.kind == "distribution" or letter_of(_name_of(mass)) in stated else None
    if _name_of(mass).op != "var":
        return None
    letter = letter_of(mass.args[0])
    alike = (law for law in laws if law.op in ("var", "app") and letter_of(law.args[0] if law.args else law) == letter)
    return next((law for law in alike if law.args[1:] == mass.args[1:-1]), mass.args[0] if letter in stated else None)


def _is_point(argument: Term, x: Term, domain: Term) -> bool:
    """Whether it may run over everything: a range that starts at 1 and ends at a letter, a whole set, or the line."""
    if argument.op == "app":
        return argument.args[0].value == Encoding.ELEMENT and argument.args[-1] is x and argument.args[1].op == "var"
    is_whole = domain.sort != RANGE or (domain.args[0] in (ZERO, ONE) and domain.args[-1].op == "var")
    return argument is x and (is_whole or _is_unwritten(domain))


def _is_unwritten(domain: Term) -> bool:
    """Whether it is the range of a sum that shows none."""
    return domain.sort == RANGE and str(domain.args[0].value).startswith(FIRST)


def _is_everything(argument: Term, x: Term, domain: Term) -> bool:
    """The line, a sum with no set, or x ∈ 𝒳. Any other set or range may be a part."""
    members = str(argument.args[1].value) if argument.op == "app" else ""
    return domain.sort != RANGE or is_whole_space(members, x.value[0])


def of_subsets(claim: Term) -> Iterator[GeneralFact]:
    """Terms that are not negative add up to no more over a part of a set than over all of it."""
    sums = {}
    for node, outer in subterms(claim):
        end = node.args[1].args[-1] if node.op == "integral" and node.args[1].sort == RANGE else ZERO
        if applied_name(end) == Encoding.SIZE and end.args[1].op == "var" and not outer:
            sums[node] = end.args[1]
    x = var("any member")
    for (node, own), other in product(sums.items(), dict.fromkeys(sums.values())):
        index, span, body = unbind(node)
        members = {part for part in body.walk() if part.op == "app" and part.args[1:] == (own, index)}
        if own is other or len(members) != 1:
            continue
        if not replace(body, min(members), var("any member", min(members).sort)).free.isdisjoint({own, index}):
            continue
        moved = substitute(node, {own: other})
        inside = forall(x, is_member(x, other) >> is_member(x, own))
        yield GeneralFact(PaperFact((inside & almost(index, span, body >= 0)) >> (moved <= node), NOTATION))


def of_index_sets(claim: Term) -> Iterator[GeneralFact]:
    """A sum over a set of indices is one over the whole range, without the others."""
    sums = [node for node in claim.walk() if node.op == "integral" and node.args[1].sort == RANGE]
    ranges = {node.args[1]: unbind(node)[0] for node in sums if applied_name(node.args[1].args[-1]) != Encoding.SIZE}
    for node in (one for one in sums if one.free <= claim.free and one.args[1] not in ranges):
        index, span, body = unbind(node)
        members = span.args[-1].args[1]
        listed = {part for part in body.walk() if part.sort == INT and part.args[1:] == (members, index)}
        for whole, i in ranges.items() if len(listed) == 1 else ():
            term = replace(body, min(listed), i, under_binders=True)
            if whole.free <= claim.free and whole.args[1:] and i not in body.free and index not in term.free - {i}:
                inside = f"{text(members)} is a subset of {{{text(whole.args[0])}, …, {text(whole.args[1])}}}"
                statement = eq(node, integral(i, whole, ite(is_member(i, members), term, 0)))
                yield GeneralFact(PaperFact(statement, CONVENTION, provisos=(inside,)))


def of_counts(claim: Term) -> Iterator[GeneralFact]:
    """A sum that shows no range runs up to the step's one count, and a set 𝒮 has S members."""
    letters = {symbol.value: symbol for symbol in claim.free if is_numeric(symbol.sort)}
    counts = [letters[name] for name in letters.keys() & COUNTS]
    for span, index in {node.args[1]: unbind(node)[0] for node in claim.walk() if node.op == "integral"}.items():
        if _is_unwritten(span) and len(counts) == 1:
            statement = eq(counts[0], span.args[1] - span.args[0] + 1)
            proviso = f"{text(index)} runs from 1 to {text(counts[0])}"
            yield GeneralFact(PaperFact(statement, CONVENTION, provisos=(proviso,)))
        elif span.sort == RANGE and applied_name(size := span.args[-1]) == Encoding.SIZE:
            name = str(size.args[1].value)
            if name.endswith("_cal") and (count := letters.get(name[0])) is not None:
                yield GeneralFact(PaperFact(eq(count, size), ADDED, False))


def of_norms(claim: Term) -> Iterator[GeneralFact]:
    """The axioms of each norm that is known only by its bars, and Hölder's inequality with its dual."""
    values = (node for node in claim.walk() if applied_name(node) in (Encoding.NORM, Encoding.DUAL_NORM))
    kinds = {node.args[:-1]: node for node in values if node.args[-1].op == "sequence"}
    u, v = (var(f"any {name}", function(INT, REAL))(COORDINATE) for name in "uv")
    a = var("any factor")

    def size(kind: tuple[Term, ...], vector: Term) -> Term:
        return abs(replace(kinds[kind], kinds[kind].args[-1], sequence(COORDINATE, vector)))

    statements = []
    for kind in kinds:
        statements += [size(kind, one) <= size(kind, u) + size(kind, v) for one in (u + v, u - v)]
        statements.append(eq(size(kind, a * u), abs(a) * size(kind, u)))
    spans = dict.fromkeys(node.args[1] for node in claim.walk() if node.alias and node.alias[0].name == "inner")
    for (first, second), span in product((pair for pair in combinations(kinds, 2) if _are_dual(*pair)), spans):
        statements.append(abs(integral(COORDINATE, span, u * v)) <= size(first, u) * size(second, v))
    return (
        GeneralFact(PaperFact(statement, NOTATION), frozenset({u.args[0], v.args[0], a})) for statement in statements
    )


def _are_dual(first: tuple[Term, ...], second: tuple[Term, ...]) -> bool:
    """‖·‖ and ‖·‖_*, or the norms of a matrix and of its inverse."""
    if len(first) == 1 or len(second) == 1:
        return len(first) == len(second)
    plain, inverse = sorted((str(head(kind[1]).value) for kind in (first, second)), key=len)
    letters = (symbol.value for symbol in first[1].free if "⟦" not in symbol.value)
    is_matrix = bool(re.search("[A-Z]", plain)) or any(letter[0].isupper() for letter in letters)
    return is_matrix and first[1].args[1:] == second[1].args[1:] and inverse == plain.removesuffix("}⟧") + "^{-1}}⟧"


def of_series(claim: Term) -> Iterator[GeneralFact]:
    """The series that exp stands for, from each of its first terms on."""
    if starts := {node.args[0] for node in claim.walk() if node.op == "range" and len(node.args) == 1}:
        forms = ("x^k", "x"), ("x^k y^k", "x y")
        for (term, x), start in product(forms, range(3)):
            left_out = ("", "- 1", f"- 1 - {x}")[start]
            formula = Text(rf"\sum_{{k={start}}}^\infty \frac{{{term}}}{{k!}} = \exp({x}) {left_out}")
            statement = read(formula, Letters())[0].term
            yield GeneralFact(PaperFact(statement, NOTATION), statement.free)
            # A series such as Σ x²ᵏ/(2ᵏ·k!) is found from the exponential beside it.
            powers = (node for node in claim.walk() if node.op == "exp" and node.free <= claim.free)
            for power in dict.fromkeys(powers if x == "x" and num(start) in starts else ()):
                yield GeneralFact(PaperFact(substitute(statement, {var("x"): power.args[0]}), NOTATION))


def of_conditional_mean(law: GeneralFact, claim: Term) -> Iterator[GeneralFact]:
    """If E[g | past] = m, then E[g·h] = E[m·h] wherever h is made of what the past, or m itself, shows."""
    core = unquantified(law.fact.statement)
    if core.op != "eq" or core.args[0].op != "integral" or unbind(core.args[0])[1].op != "app":
        return
    (drawn, kernel, noisy), mean = unbind(core.args[0]), core.args[1]
    if drawn.sort != CHANCE.sort.parts[0] or noisy.op != "app" or (outcome := kernel.args[-1]).sort != drawn.sort:
        return
    pointwise = GeneralFact(
        law.fact._replace(statement=eq(substitute(noisy, {drawn: outcome}), mean)), _free_in(law, core)
    )
    for node, outer in subterms(claim):
        if node.op == "integral" and node.args[1] is CHANCE and noisy.args[0] in node.free:
            for changed, facts in pointwise.rewritings(node):
                old, new = unquantified(facts[0].statement).args
                if len(facts) == 1 and old.op == "app" and old.args[0] is noisy.args[0] and _is_linear(node, old, new):
                    yield GeneralFact(law.fact._replace(statement=eq(node, changed), firm=False), frozenset(outer))


def of_known_mean(law: GeneralFact, claim: Term) -> Iterator[GeneralFact]:
    """If m = E[g | past], then m keeps its value inside a mean that is given the same past."""
    core = unquantified(law.fact.statement)
    if core.op != "eq" or sorted(side.op for side in core.args) != ["app", "integral"]:
        return
    for node, outer in subterms(claim):
        if node.op == "integral" and (given := node.args[1]).op == "app" and given.args[-1].sort == OUTCOME.sort:
            drawn, _, body = unbind(node)
            for _, (fact, *_) in GeneralFact(law.fact, _free_in(law, core)).rewritings(body):
                name, mean = unquantified(fact.statement).args
                kept = {drawn: given.args[-1]}
                if mean.op == "integral" and drawn in name.free and substitute(mean.args[1], kept) == given:
                    known = integral(drawn, given, replace(body, name, substitute(name, kept)))
                    yield GeneralFact(law.fact._replace(statement=eq(node, known), firm=False), frozenset(outer))


def _free_in(law: GeneralFact, core: Term) -> frozenset[Term]:
    return law.holes | (core.free - law.fact.statement.free)


def _is_linear(node: Term, noisy: Term, mean: Term) -> bool:
    """Whether the integrand is linear in the noisy quantity, with no other random part that its mean does not have."""
    outcome, _, body = unbind(node)
    point = var("the noisy part")

    def random(term: Term) -> set[Term]:
        return {part for part in term.walk() if part.op == "app" and outcome in part.args}

    def is_affine(term: Term) -> bool:
        if point not in term.free or term is point:
            return True
        varying = [part for part in term.args if point in part.free]
        if term.op == "integral" and term.args[1].sort == RANGE:
            return is_affine(unbind(term)[2])
        is_scaled = len(varying) == 1 and (term.op == "mul" or (term.op == "div" and varying[0] is term.args[0]))
        return (term.op in ("add", "neg") or is_scaled) and all(map(is_affine, varying))

    rest = replace(body, noisy, point, under_binders=True)
    known = {(part.args[0], part.args[1]) for part in random(mean)}
    return is_affine(rest) and all((part.args[0], part.args[1]) in known for part in random(rest))
