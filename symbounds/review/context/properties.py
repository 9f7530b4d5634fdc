"""What words such as "convex" and "independent" mean, as laws.

A fraktur letter in a formula here stands for anything. The constant that the words give is put for `C`, and
the function or the variable for `F`.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from symbounds.notation.vocabulary import variance
from symbounds.review.context.laws import GeneralFact
from symbounds.review.context.setting import PaperFact
from symbounds.review.context.traits import Trait
from symbounds.review.reading import CHANCE, OUTCOME, Letters, Unread, letter_of, letters_in, read, survey
from symbounds.review.source.text import Text
from symbounds.terms import (
    INT,
    PROP,
    REAL,
    Sort,
    Term,
    eq,
    exp,
    forall,
    function,
    indicator,
    integers,
    integral,
    log,
    ne,
    power,
    var,
    within,
)

_JENSEN = (
    r"F⟦\frac{1}{n} \sum_{i=1}^{n} x_i⟧ \le \frac{1}{n} \sum_{i=1}^{n} F⟦x_i⟧",
    r"F⟦\mathbb{E}[z]⟧ \le \mathbb{E}[F⟦z⟧]",
    r"0 \le a \le 1 \implies F⟦a x + (1 - a) y⟧ \le a F⟦x⟧ + (1 - a) F⟦y⟧",
    r"\sum_{i=1}^{n} a_i = 1 \text{ and } \sum_{i=1}^{n} |a_i| = 1"
    r" \implies F⟦\sum_{i=1}^{n} a_i x_i⟧ \le \sum_{i=1}^{n} a_i F⟦x_i⟧",
)
_TANGENT = r"F⟦x⟧ + \langle \nabla F⟦x⟧, y - x \rangle"
_CONVEX = (_TANGENT + r" \le F⟦y⟧", r"F⟦x⟧ + F'⟦x⟧ \cdot (y - x) \le F⟦y⟧", *_JENSEN)


def _drift(sign: str) -> tuple[str, ...]:
    """Here the constant is the time."""
    means = (rf"\mathbb{{E}}[F_C] {sign} \mathbb{{E}}[F_{{{earlier}}}]" for earlier in ("C-1", "0"))
    return rf"\mathbb{{E}}[F_C \mid \mathcal{{F}}_{{C-1}}] {sign} F_{{C-1}}", *means


MEANINGS: dict[str, tuple[str, ...]] = {
    "convex": _CONVEX,
    "concave": tuple(r"\ge".join(one.rsplit(r"\le", 1)) for one in _CONVEX),
    "strongly convex": (_TANGENT + r" + \frac{C}{2} \|y - x\|^2 \le F⟦y⟧", *_CONVEX),
    "subgradient": (r"F⟦D⟧ + \langle C, y - D \rangle \le F⟦y⟧",),
    "smooth": (
        r"\|\nabla F⟦x⟧ - \nabla F⟦y⟧\| \le C \cdot \|x - y\|",
        r"F⟦y⟧ \le " + _TANGENT + r" + \frac{C}{2} \|y - x\|^2",
    ),
    "lipschitz": (r"|F⟦x⟧ - F⟦y⟧| \le C \cdot |x - y|", r"\|\nabla F⟦x⟧\| \le C"),
    "increasing": (r"a \le b \implies F⟦a⟧ \le F⟦b⟧",),
    "strictly increasing": (r"a \le b \iff F⟦a⟧ \le F⟦b⟧",),
    "strictly decreasing": (r"a \le b \iff F⟦b⟧ \le F⟦a⟧",),
    "decreasing": (r"a \le b \implies F⟦b⟧ \le F⟦a⟧",),
    "sub-gaussian": (r"\mathbb{E}[\exp(a \cdot (F - \mathbb{E}[F]))] \le \exp(\frac{a^2 \cdot C}{2})",),
    "centred sub-gaussian": (r"\mathbb{E}[\exp(a \cdot F)] \le \exp(\frac{a^2 \cdot C}{2})",),
    "martingale": _drift("="),
    "supermartingale": _drift(r"\le"),
    "submartingale": _drift(r"\ge"),
    "martingale difference": (r"\mathbb{E}[F_C \mid \mathcal{F}_{C-1}] = 0", r"\mathbb{E}[F_C] = 0"),
    "metric": (r"F⟦x, y⟧ \le F⟦x, b⟧ + F⟦b, y⟧", r"F⟦x, y⟧ = F⟦y, x⟧"),
    "drawn": (r"\mathbb{E}[g(F)] = \mathbb{E}_{b \sim C}[g(b)]",),
    "projection": (r"x \in K \implies \|F⟦y⟧ - x\|^2 \le \|y - x\|^2", r"\|F⟦x⟧ - F⟦y⟧\|^2 \le \|x - y\|^2"),
}
_ANYTHING = re.compile(r"(?<![A-Za-z\\])([abgnxyz])(?![A-Za-z])")
_BLANK = re.compile(r"(?<!cal\{)F('?)(?:⟦([^⟧]*)⟧)?|[CDK]")
_VECTORS = frozenset({"x_frak", "x_frak_", "y_frak", "z_frak"})


def meaning_of(trait: Trait, letters: Letters) -> list[GeneralFact]:
    word, *constants = trait.detail.split(":")
    # Many authors mean by "sub-Gaussian" that the mean is zero, too. They have no use for μ.
    words = [word, *["centred sub-gaussian"] * (word == "sub-gaussian" and "mu" not in letters.numbers)]
    return [fact for one in words for fact in _meant_by(one, trait.subject, constants, letters)]


def _meant_by(word: str, subject: Text, constants: Sequence[str], letters: Letters) -> Iterator[GeneralFact]:
    r"""For a function of a number, and for one of a vector. The subject may show its argument, as ℓ(\cdot, z) does."""
    name, bracket, rest = subject.tex.partition("(")
    given = {"K": name.partition("_")[2] or r"\mathcal{K}", **dict(zip("CD", filter(None, constants), strict=False))}
    arbitrary = {"i", "j", "s", "t", *letters_in(Text(bracket + rest.replace(r"\cdot", "0")))}
    ours = replace(
        letters,
        integers=letters.integers | {"n_frak"},
        functions=letters.functions | {"g_frak"},
        numbers=letters.numbers | {"a_frak", "a_frak_"},
        random=letters.random | {"z_frak"},
    )

    def filled(blank: re.Match[str]) -> str:
        if blank[0] in "CDK":
            return (
                given[blank[0]]
                if word == "drawn" or "martingale" in word or blank[0] == "K"
                else f"{{{given[blank[0]]}}}"
            )
        argument = _BLANK.sub(filled, blank[2] or "")
        return name + blank[1] + (argument and (bracket + rest or r"(\cdot)").replace(r"\cdot", argument))

    for formula in (one for one in MEANINGS[word] if all(letter in given for letter in "CD" if letter in one)):
        text = Text.at(_BLANK.sub(filled, _ANYTHING.sub(r"\\mathfrak{\1}", formula)), subject.place)
        is_geometric = r"\|" in formula or "langle" in formula
        vectors = _VECTORS | survey([text]).vectors if is_geometric else _VECTORS
        for own in (
            (vectors,)
            if is_geometric
            else (frozenset(), vectors)
            if "x_frak" in letters_in(text) or "z_frak" in letters_in(text)
            else (frozenset(),)
        ):
            with suppress(Unread):
                statement = read(text, replace(ours, vectors=ours.vectors | own))[0].term
                if word == "drawn" and OUTCOME in statement.free:
                    continue  # The law has a random parameter, so it is only the law given that.
                holes = {one for one in statement.free if one.value in arbitrary or letter_of(one).endswith("_frak")}
                yield GeneralFact(
                    PaperFact(statement, str(subject.place), False),
                    frozenset({*holes, *[CHANCE] * (word != "drawn"), OUTCOME}),
                )


_I, _LOW, _HIGH = (var(f"any {name}", INT) for name in ("i", "first", "last"))
_RANGE, _FACTOR = integers(_LOW, _HIGH), var("any factor")


def _mean(body: Term) -> Term:
    return integral(OUTCOME, CHANCE, body)


def _law(statement: Term, variables: Sequence[Term], source: str) -> GeneralFact:
    return GeneralFact(PaperFact(statement, source, False), statement.free - {*variables, CHANCE})


def of_independent(families: Sequence[Term], source: str) -> Iterator[GeneralFact]:
    """For each i the families' members make one draw, and the draws are independent."""

    def of_draw(name: str, index: Term, sort: Sort = REAL) -> Term:
        members = [family(index, OUTCOME) for family in families]
        return var(f"any {name}", function(INT, *[REAL] * len(members), sort))(index, *members)

    def total(body: Term) -> Term:
        return integral(_I, _RANGE, body)

    term, event = of_draw("f", _I), of_draw("event", _I, PROP)
    statements = (
        eq(_mean(exp(total(term))), exp(total(log(_mean(exp(term)))))),
        eq(_mean(exp(_FACTOR * total(term))), exp(total(log(_mean(exp(_FACTOR * term)))))),
        eq(_mean(indicator(forall(_I, within(_I, _RANGE) >> event))), exp(total(log(_mean(indicator(event)))))),
        eq(variance(OUTCOME, CHANCE, total(term)), total(variance(OUTCOME, CHANCE, term))),
        eq(variance(OUTCOME, CHANCE, _FACTOR * total(term)), _FACTOR**2 * total(variance(OUTCOME, CHANCE, term))),
    )
    return (_law(statement, families, source) for statement in statements)


def of_independent_pair(first: Term, second: Term, source: str) -> Iterator[GeneralFact]:
    """Two values at ω. Two members of one family are independent if their indices differ."""
    f, g = (var(f"any {name}", function(REAL, REAL))(one) for name, one in (("f", first), ("g", second)))
    is_apart = first.args[0] is not second.args[0] or not (first.args[1].free or second.args[1].free)
    for statement in (eq(_mean(f * g), _mean(f) * _mean(g)), eq(_mean(exp(f + g)), _mean(exp(f)) * _mean(exp(g)))):
        guarded = statement if is_apart else ne(first.args[1], second.args[1]) >> statement
        yield _law(guarded, (first.args[0], second.args[0]), source)


def of_copy(original: Term, copy: Term, source: str) -> Iterator[GeneralFact]:
    """A mean over an independent copy is one over a second outcome."""
    other, f = var("omega'", OUTCOME.sort), var("any f", function(REAL, REAL, REAL))
    both = _mean(integral(other, CHANCE, f(original(OUTCOME), original(other))))
    g = var("any g", function(REAL, REAL))
    for statement in (
        eq(_mean(g(copy(OUTCOME))), _mean(g(original(OUTCOME)))),
        eq(_mean(f(original(OUTCOME), copy(OUTCOME))), both),
    ):
        yield _law(statement, (original, copy), source)


def of_identical(family: Term, copies: Sequence[Term], source: str) -> Iterator[GeneralFact]:
    """Each member has the law of the first of the `copies`, which have no index, or else of the first member."""
    f = var("any f", function(REAL, REAL))
    each, *others = (_mean(f(one)) for one in (family(_I, OUTCOME), *(copy(OUTCOME) for copy in copies)))
    common = others[0] if others else _mean(f(family(1, OUTCOME)))
    product = exp(integral(_I, integers(1, _HIGH), log(each)))
    for statement in (eq(product, power(common, _HIGH)), eq(each, common)):
        yield _law(statement, (family, *copies), source)
