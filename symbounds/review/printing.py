"""A reading in the paper's notation. The reader encodes sets, products, integrals and conditioning; this undoes it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from symbounds.notation.grammar.symbols import LETTER_NAMES
from symbounds.notation.printing import spell, uncovered
from symbounds.notation.printing.expressions import is_sum
from symbounds.notation.printing.statements import Printer
from symbounds.notation.printing.styles import TEXT, Level, Shown
from symbounds.review.placeholders import EVERY, FIRST, IN_WORDS, LAST, Encoding, applied_name, is_in_words
from symbounds.terms import ONE, ZERO, Term, conj, conjuncts, event_of, integers, ite, opened, unbind, within

_NAME = re.compile(r"(?<![\\\w])[A-Za-z]+(?:_(?:bb|cal|bold|sf|frak))?(?:_(?:hat|tilde|bar))?(?![A-Za-z])")
_PRIME = re.compile(r"'(?!s\b)")


def text(term: Term) -> str:
    """The term as one line of Unicode mathematics."""
    if is_in_words(term):
        return str(term.value.removeprefix(IN_WORDS))
    shown = uncovered(term)
    return _ReadingPrinter(shown).show(shown).source


def spelt(formula: str) -> str:
    """Text that holds the reader's names for letters, with the letters themselves.

    >>> spelt("that M_bb (theta_hat') is Gibbs's")
    "that 𝕄 (θ̂′) is Gibbs's"
    """
    named = _NAME.sub(lambda name: spell(name[0]).text if _is_a_letter(name[0]) else name[0], formula)
    return _PRIME.sub("′", named)


def _is_a_letter(word: str) -> bool:
    """Unlike "what", which `spell` would take for a w with a hat."""
    return "_" in word or word in LETTER_NAMES


class _ReadingPrinter(Printer):
    def __init__(self, term: Term) -> None:
        super().__init__(TEXT, term)
        picked = {index: _sets_listed_by(index, term) for index in term.free}
        self.members = {index for index, sets in picked.items() if len(sets) == 1 and None not in sets}
        """The indices that only pick a member of a set. Each is named after the paper's letter for that member."""

    def show(self, node: Term) -> Shown:
        match applied_name(node), node.args[1:]:
            case Encoding.ELEMENT, (_, index) if index in self.members:
                return self.show(index)
            case Encoding.VALUE, (function, *arguments):
                return self._call(self.at(function, Level.ATOM), arguments)
            case Encoding.KERNEL, known:
                return Shown(f"ℙ(· | {self.listed(known)})")
            case Encoding.NORM | Encoding.QUASINORM, (script, vector):
                lowered = self.show(script).source.removeprefix("⟦‖").removesuffix("⟧")
                return Shown(f"‖{self.show(vector).source}‖{lowered}")
        return Shown("unspecified") if _is_after_the_cases(node) else super().show(node)

    def _expression(self, node: Term) -> Shown:
        match node:
            case Term(op="var", value=str(name)) if name.startswith(("⟦", "H(")):
                return Shown(spelt(super()._expression(node).source.strip("‹›")))
            case Term(op="abs", args=(norm,)) if applied_name(norm) in (
                Encoding.NORM,
                Encoding.QUASINORM,
                Encoding.DUAL_NORM,
            ):
                return self.show(norm)
            case Term(op="exp", args=(total,)) if is_sum(total):
                index, domain, summand = unbind(total)
                if (factor := _factor_of(summand)) is not None:
                    return self._over(self.forms["times over"], index, domain, factor)
            case Term(op="integral") if is_sum(node):
                return self._over(self.forms["sum"], *unbind(node))
            case Term(op="integral") if shown := self._against_measure(*unbind(node)):
                return shown
            case Term(op="div", args=(above, below)) if shown := self._conditional(above, below):
                return shown
        return super()._expression(node)

    @contextmanager
    def _binding(self, index: Term, domain: Term, body: Term) -> Iterator[str | None]:
        """Gives "f∈ℱ" if the index runs over the members of ℱ."""
        first, last, outer = domain.args[0], domain.args[-1], self.members
        is_whole = (
            first == ONE and applied_name(last) == Encoding.SIZE and _sets_listed_by(index, body) <= {last.args[1]}
        )
        self.members = outer | {index} if is_whole else outer - {index}
        yield self._membership(self.show(index).source, last.args[1]) if is_whole else None
        self.members = outer

    def _membership(self, letter: str, members: Term) -> str:
        if members.op == "var" and members.value.startswith(EVERY):
            return letter
        shown = self._script(members).source
        shown = shown[1:-1] if re.fullmatch("⟦[^⟦]*⟧", shown) else shown
        is_condition = re.fullmatch(rf"\{{[^:|]*(?<!\w){re.escape(letter)} (?:[<>≤≥≠∈]|subset)[^:|]*\}}", shown)
        return shown[1:-1] if is_condition else f"{letter}∈{shown}"

    def _over(self, sign: str, index: Term, domain: Term, body: Term) -> Shown:
        with self._binding(index, domain, body) as membership:
            low, high = [*(self._script(end).source for end in domain.args), self.forms["infinity"]][:2]
            start = f"{self.show(index).source}={low}"
            if all(end.op == "var" and end.value.startswith((FIRST, LAST)) for end in domain.args):
                membership = self.show(index).source
            head = self.style.lowered(sign, membership) if membership else self.style.limits(sign, start, high)
            return Shown(f"{head} {self.at(body, Level.OPERATOR)}", Level.OPERATOR)

    def _extremum(self, words: tuple[str, str], index: Term, domain: Term, body: Term) -> Shown:
        with self._binding(index, domain, body) as membership:
            if membership is None:
                return super()._extremum(words, index, domain, body)
            return Shown(f"{self.style.lowered(words[0], membership)} {self.at(body, Level.OPERATOR)}", Level.OPERATOR)

    def _for_all(self, node: Term) -> Shown:
        index, body = opened(node)
        sizes = (
            (part for part in body.args[0].walk() if applied_name(part) == Encoding.SIZE)
            if body.op == "implies"
            else ()
        )
        for domain in (integers(1, size) for size in sizes):
            if body.args[0] == within(index, domain):
                with self._binding(index, domain, body.args[1]) as membership:
                    if membership:
                        return Shown(self.forms["forall"] % (membership, self._scope(body.args[1])), Level.PHRASE)
        with self._binding(index, integers(0), body):
            return super()._for_all(node)

    def _against_measure(self, x: Term, law: Term, body: Term) -> Shown | None:
        """∫ f dx is the mean of f times a weight, under a law called dx, or dv for volume, or normalised(μ)."""
        region, weighted = body.args[:2] if body.op == "ite" and body.args[2] == ZERO else (None, body)
        measure = (
            law.args[1]
            if applied_name(law) == Encoding.NORMALISED
            else x
            if law.value in (Encoding.LENGTH, Encoding.VOLUME)
            else None
        )
        if measure is None or weighted.op != "mul" or applied_name(weighted.args[-1]) != Encoding.WEIGHT:
            return None
        integrand = Term("mul", weighted.args[:-1])
        sign = self.forms["integral"]
        head = sign if region is None else self.style.lowered(sign, self._script(region).source)
        differential = self.show(x) if measure is x else self._call(self.at(measure, Level.ATOM), [x])
        return Shown(f"{head} {self.at(integrand, Level.OPERATOR)} d{differential.source}", Level.OPERATOR)

    def _expectation(self, node: Term, exponent: str = "") -> Shown:
        """A mean of an integral is not a mean over two draws."""
        variable, law, body = unbind(node)
        if body.op == "integral" and (inner := self._against_measure(*unbind(body))):
            head = self.style.lowered(self.forms["E"], self.law(((variable, law),)))
            return Shown(f"{head}[{inner.source}]", Level.POWER)
        return super()._expectation(node, exponent)

    def _conditional(self, above: Term, below: Term) -> Shown | None:
        """𝔼[X | A] is 𝔼[X if A, else 0]/Pr[A], and Pr[B | A] is Pr[B and A]/Pr[A]."""
        if not (above.op == below.op == "integral") or is_sum(above):
            return None
        (outcome, law, body), (other, other_law, weight) = unbind(above), unbind(below)
        if outcome is not other or law != other_law or (given := event_of(weight)) is None:
            return None
        both = event_of(body)
        if body.op == "ite" and body == ite(given, body.args[1], 0) and both is None:
            sign, content = "E", body.args[1]
        elif both is not None and {*conjuncts(given)} < {*conjuncts(both)}:
            sign, content = "Pr", conj(*(part for part in conjuncts(both) if part not in conjuncts(given)))
        else:
            return None
        head = self.style.lowered(self.forms[sign], self.law(((outcome, law),)))
        return Shown(f"{head}[{self.show(content).source} | {self.show(given).source}]", Level.POWER)


def _is_after_the_cases(node: Term) -> bool:
    """The value where none of a definition's cases applies."""
    return node.op in ("var", "app") and (applied_name(node) or node.value).startswith("⟦cases(")


def _factor_of(summand: Term) -> Term | None:
    """A product is read as exp Σ log."""
    if summand.op == "ite" and summand.args[2] == ZERO and (factor := _factor_of(summand.args[1])) is not None:
        return ite(summand.args[0], factor, 1)
    return summand.args[0] if summand.op == "log" else None


def _sets_listed_by(index: Term, term: Term) -> set[Term | None]:
    """The sets of which the index picks a member, and None if the term has another use for it."""
    users = (node for node in term.walk() if node is index is term or any(part is index for part in node.args))
    return {node.args[1] if applied_name(node) == Encoding.ELEMENT else None for node in users}
