"""Who has which name, in one formula or in a whole report. Of two things that would print alike, one is primed.

Things are variables and definitions. Each claims the way it looks, as text and as LaTeX, with □ for an argument:
f claims "f" and "f(□)", and the template "D_#1" claims "D_□", which a variable D_2 would also match.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from symbounds.notation.printing.names import PrintedName, parse
from symbounds.notation.printing.styles import LATEX, TEXT, Shown
from symbounds.notation.printing.templates import primed
from symbounds.notation.printing.visibility import unshown, visible
from symbounds.terms import INT, REAL, Definition, Term, is_function, opened, ordered
from symbounds.terms.functions import FUNCTIONS

Thing = Term | Definition
_Look = tuple[bool, str]
"""Whether it is LaTeX, and the source without what makes no visible difference."""

_MOST_PRIMES = 3
_UNSEEN = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)(?![a-zA-Z])|\\[,;:! ]|(?<!\\)[{}]|\s")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_ARGUMENT = r"(?:□|(?:(?!\\mid|\\\|)[^□,;|‖()])+)"


def _look(source: str, is_latex: bool) -> _Look:
    source = re.sub("[₀-₉]+", lambda digits: "_" + digits[0].translate(_LOWERED), source)
    return is_latex, _UNSEEN.sub("", re.sub(r"(?<!\\)#[1-9]", "□", source).replace(r"\operatorname", r"\mathrm"))


def _built_in(form: str) -> list[_Look]:
    return [_look(style.forms[form], style.is_latex) for style in (TEXT, LATEX)]


# Papers use these letters for other things too, so they are taken only where the function or constant appears.
_LETTERS = {"pi", "gaussian", *(name for name, row in FUNCTIONS.items() if len(row.unicode) == 1)}
_WORDS = (
    *("true", "false", "undefined", "infinity", "E", "Pr", "indicator", "min", "max", "first", "second", "law"),
    *("Bernoulli", "TwoPoint", "Dirac", "WithDensity", "WithMass", "Process", *FUNCTIONS.keys() - _LETTERS),
)
_RESERVED = {look for word in _WORDS for look in _built_in(word)}


class Appearance(NamedTuple):
    """`name` is in parts, whatever macro stands for it, and `shown` has the macro. A template replaces them both."""

    name: PrintedName
    shown: PrintedName
    text: str | None = None
    latex: str | None = None


def name_of(thing: Thing) -> str:
    return str(thing.value) if isinstance(thing, Term) else thing.name


@lru_cache(maxsize=4096)
def _appearance(name: str, primes: int, text: str | None, latex: str | None, macro: str | None) -> Appearance:
    mark = "'" * primes if primes <= _MOST_PRIMES else f"^{{({primes + 1})}}"
    parts = shown = parse(name + mark)
    if macro is not None and re.search("#[1-9]", macro):
        latex = macro
    elif macro is not None:
        marks = name[len(name.rstrip("'")) :] + mark
        latex, shown = None, PrintedName(parts.spelling()._replace(latex=f"{{{macro}}}{marks}" if marks else macro))
    return Appearance(parts, shown, primed(text, mark, False), primed(latex, mark, True))


@lru_cache(maxsize=4096)
def _looks(appearance: Appearance, arity: int) -> tuple[_Look, ...]:
    found = []
    for is_latex, template, name in zip((False, True), appearance[2:], appearance.shown.spelling(), strict=True):
        sources = [template] if template else [name, *([f"{name}({','.join('□' * arity)})"] if arity else [])]
        found += [_look(source, is_latex) for source in sources]
    return tuple(found)


@lru_cache(maxsize=4096)
def _pattern(look: _Look) -> re.Pattern[str]:
    return re.compile(_ARGUMENT.join(map(re.escape, look[1].split("□"))))


class Names:
    def __init__(self, macros: Mapping[str, str] | None = None) -> None:
        self.macros = macros or {}
        self.taken_for: dict[Thing, list[Hashable]] = {}
        """For each thing that is primed, those that it would have been taken for."""
        self.printed: dict[Hashable, tuple[Term, Shown]] = {}
        self._introduced: dict[int, Term] = {}
        self._primes: dict[Thing, int] = {}
        self._owners: dict[_Look, Hashable] = {}
        self._stems: dict[_Look, tuple[_Look, ...]] = defaultdict(tuple)  # The looks that start with one character.
        self._patterns: dict[_Look, tuple[_Look, ...]] = defaultdict(tuple)
        self._originals: dict[Definition, Definition] = {}
        self._versions: dict[Hashable, tuple[Definition, ...]] = defaultdict(tuple)

    def introduce(self, terms: Iterable[Term], *, with_bodies: bool = False) -> None:
        """Name all that is in these terms. No prime takes a name that the author uses.

        Of two namesakes, the one that is free or printed in more of the terms keeps the name.
        """
        new_terms = {id(term): term for term in terms if id(term) not in self._introduced}
        self._introduced |= new_terms if with_bodies else {}
        terms = list(new_terms.values())
        first: Counter[Thing] = Counter()
        later: dict[Thing, None] = {}
        opened: set[Definition] = set()
        given = len(terms)
        for position, term in enumerate(terms):  # It grows by the bodies of definitions.
            shown = list(visible([term]))
            variables = {node for node in shown if node.op == "var"}
            definitions = dict.fromkeys(self.original(node.alias[0]) for node in shown if node.alias)
            for op in _LETTERS.intersection(node.op for node in shown if not node.alias):
                for look in _built_in(op):
                    self._take(look, op)
            if position < given:
                first.update((*ordered(variables & term.free), *definitions))
                later |= dict.fromkeys(ordered(variables | term.free if with_bodies else variables))
            else:
                later |= dict.fromkeys(definitions)
            if with_bodies:
                terms += [new.body for new in definitions if new not in opened]
                opened.update(definitions)
        things = (*(thing for thing, _ in first.most_common()), *later)
        for thing in [thing for thing in things if not (thing in self._primes or self._claim(thing, 0))]:
            self.of(thing)

    def of(self, thing: Thing, macros: Mapping[str, str] | None = None) -> Appearance:
        thing = thing if isinstance(thing, Term) else self.original(thing)
        if thing not in self._primes:
            next(primes for primes in count() if self._claim(thing, primes))
        return self._with(thing, self._primes[thing], macros or {})

    def original(self, definition: Definition) -> Definition:
        """The first one met that is the same: a setting makes its definitions anew, and KL has one for each space."""
        if definition not in self._originals:
            key = definition.name, definition.text, definition.latex, definition.hidden
            found = next((other for other in self._versions[key] if _same(definition, other)), None)
            self._originals[definition] = found or definition
            self._versions[key] += () if found else (definition,)
        return self._originals[definition]

    def owner(self, source: str, is_latex: bool) -> Hashable:
        """What this would be taken for, or None."""
        return next(self._rivals(_look(source, is_latex)), None)

    def reserve(self, source: str, is_latex: bool, meaning: Hashable) -> bool:
        """Take a name that the printer has made up, such as P_{WZ}, unless it means something else already."""
        owner = self.owner(source, is_latex)
        if owner is None:
            self._take(_look(source, is_latex), meaning)
        return owner is None or owner == meaning

    def _with(self, thing: Thing, primes: int, macros: Mapping[str, str]) -> Appearance:
        templates = (None, None) if isinstance(thing, Term) else (thing.text, thing.latex)
        macro = macros.get(name_of(thing), macros.get(name_of(thing).rstrip("'")))
        return _appearance(name_of(thing), primes, *templates, macro)

    def _claim(self, thing: Thing, primes: int) -> bool:
        if isinstance(thing, Term):
            arity = len(thing.sort.parts) - 1 if is_function(thing.sort) else 0
        else:
            arity = len(thing.parameters)
        looks = _looks(self._with(thing, primes, self.macros), arity)
        if rivals := [rival for look in looks for rival in self._rivals(look)]:
            self.taken_for.setdefault(thing, rivals)
            return False
        for look in looks:
            self._take(look, thing)
        self._primes[thing] = primes
        return True

    def _take(self, look: _Look, owner: Hashable) -> None:
        if look not in self._owners:
            self._owners[look] = owner
            stem = look[0], look[1][:1]
            self._stems[stem] += (look,)
            self._patterns[stem] += (look,) if "□" in look[1] else ()

    def _rivals(self, look: _Look) -> Iterator[Hashable]:
        is_latex, source = look
        if look in _RESERVED or (is_latex, re.sub(r"\([□,]+\)$", "", source)) in _RESERVED:
            yield "built in"
        if look in self._owners:
            yield self._owners[look]
        elif not source.startswith("□"):
            stem = is_latex, source[:1]
            yield from (self._owners[other] for other in self._patterns[stem] if _pattern(other).fullmatch(source))
            if "□" in source:
                yield from (self._owners[other] for other in self._stems[stem] if _pattern(look).fullmatch(other[1]))


def _same(a: Definition, b: Definition) -> bool:
    """Whether the same arguments give the same term."""
    if len(a.parameters) != len(b.parameters) or any(a.parameters[k] is not b.parameters[k] for k in unshown(a)):
        return False
    if not a.parameters:
        return a.body == b.body
    if [p.sort for p in a.parameters] == [p.sort for p in b.parameters]:
        return a.hidden == b.hidden and a(*b.parameters) == b.body
    return _apart_from_spaces(a) == _apart_from_spaces(b)


def _apart_from_spaces(definition: Definition) -> tuple[object, ...]:
    quantified = (opened(node)[0].sort for node in definition.body.walk() if node.op == "forall")
    return repr(definition.parameters), repr(definition.body), [sort in (INT, REAL) and sort for sort in quantified]


_shared: ContextVar[Names | None] = ContextVar("names", default=None)


def names_for(terms: Iterable[Term], macros: Mapping[str, str] | None = None) -> Names:
    """Those of the report that is being printed, if there is one."""
    names = _shared.get() or Names(macros)
    names.introduce(terms)
    return names


def already_printed() -> dict[Hashable, tuple[Term, Shown]]:
    """A report shows a hypothesis many times. Its term is kept, since the key holds the term's id."""
    return (_shared.get() or Names()).printed


@contextmanager
def _sharing(names: Names) -> Iterator[Names]:
    token = _shared.set(names)
    try:
        yield names
    finally:
        _shared.reset(token)


@contextmanager
def one_naming(terms: Iterable[Term] = (), macros: Mapping[str, str] | None = None) -> Iterator[Names]:
    """All that is printed in the block shares its names. List the terms, the most important first, if they are known.

    >>> from symbounds.notation.printing import text
    >>> from symbounds.terms import var
    >>> with one_naming():
    ...     text(var("n")), text(var("n", INT))
    ('n', 'n′')
    """
    with _sharing(_shared.get() or Names(macros)) as names:
        names.introduce(terms, with_bodies=True)
        yield names


@contextmanager
def passing_names() -> Iterator[None]:
    """Names given in the block, as to a definition's parameters, are free again after it."""
    names = copy(_shared.get() or Names())
    vars(names).update({field: copy(table) for field, table in vars(names).items()})
    with _sharing(names):
        yield
