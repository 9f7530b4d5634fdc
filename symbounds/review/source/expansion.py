"""Follows a paper's input files and expands its macros. No TeX is run: an unknown command stays as it is."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from symbounds.errors import InputError
from symbounds.review.source.conditionals import Conditionals
from symbounds.review.source.environments import DISPLAYS, INNER, kind_of
from symbounds.review.source.files import MAX_TEXT_BYTES, Files
from symbounds.review.source.macros import DEFINERS, Macro, MacroParameter, latex_parameters, texts, xparse_parameters
from symbounds.review.source.packages import BARE_ENDS, PACKAGES, STANDARD
from symbounds.review.source.stream import END_OF_FILE, Stream
from symbounds.review.source.text import Place
from symbounds.review.source.tokens import Token, is_word_command, spelling, tokenise

MAX_INPUTS = 2000
MAX_EXPANSION = 100_000
"""The tokens that one use of a macro may make, beyond a multiple of its arguments."""
_GROWTH = 30
_LONGEST_LOOP = 200
_LET = "\\let "

# A class file lays these out in its own way, and they mean what they always do.
_STRUCTURE = r"""
    \part \chapter \section \subsection \subsubsection \paragraph \appendix \label \ref \eqref \cite \citep \citet
    \item \maketitle \caption \footnote \par \[ \] \( \) \\ \begin \end \input \include \proof \endproof \qed \qedhere
    \tag \nonumber \notag \text \title \author \left \right \frac \sqrt \eqno \bibliography \and \emph \cal \rm \bf \it
    \sf \tt \sc \em \mathcal \hat \widehat \bar \tilde \widetilde \overline \dots \ldots \cdots \quad \qquad
"""
_REDEFINABLE = frozenset((r"\(", r"\)", r"\[", r"\]", r"\and", r"\bar", r"\hat", r"\tilde", r"\sc", r"\cal"))


def _letters_between(found: re.Match[str]) -> str:
    return ",".join(map(chr, range(ord(found[1]), min(ord(found[2]), ord("z")) + 1)))


class Expansion:
    r"""`tokens` is the paper, in which \begin{name} and \end{name} are single tokens."""

    def __init__(self, files: Files, source: str) -> None:
        self.files = files
        self.stream = Stream([])
        self.macros = {name: Macro(body) for name, body in BARE_ENDS.items()}
        self.conditionals = Conditionals(self.stream, self.macros)
        self.tokens: list[Token] = []
        self.warnings: list[str] = []
        self.theorems: dict[str, str] = {}
        """The printed name of each environment that the paper declares as a theorem."""
        self._open: list[tuple[str, bool]] = []
        self._folders: list[str] = [""]
        self._read: Counter[str] = Counter()
        self._built_in = set(BARE_ENDS)
        self._excluded: set[str] = set()
        self._replaced: list[dict[str, Macro]] = []
        self._characters = self._made = self._floor = 0
        self._commands: dict[str, Callable[[Token], None]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys((r"\let", r"\LetLtxMacro", r"\NewCommandCopy"), self._let),
            **dict.fromkeys((r"\input", r"\include", r"\subfile", r"\InputIfFileExists"), self._input),
            **dict.fromkeys(
                (r"\import", r"\subimport", r"\inputfrom", r"\subinputfrom", r"\includefrom"), self._import
            ),
            **dict.fromkeys((r"\usepackage", r"\RequirePackage", r"\documentclass", r"\LoadClass"), self._package),
            **{rf"\{verb}environment": self._environment for verb in ("new", "renew")},
            **{rf"\{verb}DocumentEnvironment": self._environment for verb in ("New", "Renew", "Declare")},
            **dict.fromkeys((r"\newtheorem", r"\spnewtheorem", r"\newmdtheoremenv", r"\newtcbtheorem"), self._theorem),
            r"\NewEnviron": self._environment,
            r"\excludecomment": self._exclude,
            r"\begin": self._begin,
            r"\end": self._end,
            r"\csname": lambda token: self.stream.push([Token(self._constructed_name(), token.place)]),
            r"\expandafter": self._expand_after,
            **dict.fromkeys((r"\foreach", r"\@for", r"\forcsvlist"), self._for_each),
            r"\DeclareMathAlphabet": self._alphabet,
            r"\endinput": self._end_input,
            END_OF_FILE: lambda _: self._leave(),
        }
        self._enter(posixpath.basename(files.entry), source)
        self._enter("", STANDARD, is_style=True)
        self._run()

    def _run(self) -> None:
        rest, commands = self.stream.rest, self._commands
        while rest:
            token = rest.pop()
            text = token.text
            if text[0] == "\\":
                if len(rest) < self._floor:
                    self._floor, self._work, self._branched = len(rest), 0, False
                if text in self.macros and not self._open[-1][1] and text not in commands:
                    self._expand(token, self.macros[text])
                    continue
                if text in commands:
                    commands[text](token)
                    continue
                if self.conditionals.follow(text):
                    continue
                token = Token("\\" + text.removeprefix(_LET), token.place) if text.startswith(_LET) else token
            if not self._open[-1][1]:
                self.tokens.append(token)

    def _expand(self, token: Token, macro: Macro) -> None:
        if macro.is_program:
            self.tokens.append(token)
            return
        made = macro.expanded(self.stream, token.place)
        # Below the floor the stream is still the file's own text.
        taken = max(self._floor - len(self.stream.rest), 0)
        self._floor -= taken
        self._work += len(made) + 1 - _GROWTH * taken
        self._made += len(made) + 1
        self._branched |= macro.branches
        if self._made > 5 * MAX_EXPANSION + 10 * self._characters or (
            self._work > MAX_EXPANSION and not self._branched
        ):
            raise InputError(f"{token.place}: the macro {token.text} expands without end, or to far too much text")
        if self._work > MAX_EXPANSION:
            # TeX may end this loop by a test that we do not make.
            self.warnings.append(f"{token.place}: the macro {token.text} was not expanded, as it seems never to end")
            del self.stream.rest[self._floor :]
            self.macros.pop(token.text, None)
            self.tokens.append(token)
        else:
            self.stream.push(made)

    def _expand_after(self, token: Token) -> None:
        first = self.stream.argument()
        following = self.stream.peek()
        if self.stream.take(r"\csname"):
            self.stream.push([Token(self._constructed_name(), token.place)])
        elif following in (r"\else", r"\fi"):
            self.conditionals.follow(spelling(self.stream.argument()))
        elif following in self.macros and following not in self._commands and first and first[0].text != following:
            self._expand(self.stream.argument()[0], self.macros[following])
        self.stream.push(first)

    def _for_each(self, token: Token) -> None:
        r"""The loops with which papers define a macro for each letter: \foreach, \@for and \forcsvlist."""
        stream = self.stream
        first = stream.argument()
        if token.text == r"\forcsvlist":
            items, body = stream.argument(), [*first, *(Token(text, token.place) for text in "{#}")]
        elif token.text == r"\@for" and stream.take(":") and stream.take("=") and stream.finds(r"\do"):
            items, body = stream.until(r"\do"), stream.argument()
        elif stream.take("in") and stream.peek() == "{":
            items, body = stream.argument(), stream.argument()
        else:
            return
        if not any(part.text in DEFINERS or part.text in self.macros for part in body) or len(body) > _LONGEST_LOOP:
            return
        listed = re.sub(r"(\w),\.\.\.,(\w)\b", _letters_between, "".join(texts(items)).replace(" ", "").strip("{}"))
        variable = "#" if token.text == r"\forcsvlist" else spelling(first)
        loop = Macro(tuple("#1" if part.text == variable else part.text for part in body), (MacroParameter(),))
        for item in reversed(listed.split(",")[:_LONGEST_LOOP]):
            stream.push(tokenise(f"{{{item}}}", token.place.file))
            self._expand(token, loop)

    def _constructed_name(self) -> str:
        return "\\" + (self._plain(self.stream.until(r"\endcsname")) if self.stream.finds(r"\endcsname") else "relax")

    def _plain(self, tokens: list[Token]) -> str:
        """A name or a path, which may itself be kept in macros."""
        bodies = (self.macros[token.text].body if token.text in self.macros else (token.text,) for token in tokens)
        return "".join(text for body in bodies for text in body).strip()

    def _define(self, token: Token) -> None:
        self.stream.take("*")
        name = spelling(self.stream.argument())
        if self._open[-1][1] and self.stream.take("_") and self.stream.peek().isalpha():
            return  # In LaTeX3's code, \exp_not:N is one name and no definition of \exp.
        macro = DEFINERS[token.text](self.stream)
        if token.text in (r"\edef", r"\xdef"):
            known = {text: m.body for text in macro.body if (m := self.macros.get(text)) and not m.parameters}
            known |= {after: (after,) for before, after in pairwise(macro.body) if before == r"\noexpand"}
            body = tuple(part for text in macro.body for part in known.get(text, (text,)))
            macro = Macro(body[:MAX_EXPANSION], macro.parameters)
        if not token.text.lower().startswith(r"\provide") or name not in self.macros or name in self._built_in:
            self._assign(name, macro)

    def _assign(self, name: str, macro: Macro) -> None:
        file, is_style = self._open[-1]
        is_layout = file.endswith(".cls") or macro.uses_internals
        if (name in _STRUCTURE.split() and (is_layout or name not in _REDEFINABLE)) or (
            is_layout and name in BARE_ENDS
        ):
            return
        if is_style and macro.branches and name in self._built_in and file:
            return
        if self._replaced and name in self.macros:
            self._replaced[-1].setdefault(name, self.macros[name])
        self.macros[name] = macro
        (self._built_in.discard if file else self._built_in.add)(name)

    def _let(self, _: Token) -> None:
        name = spelling(self.stream.argument())
        self.stream.take("=")
        self.stream.skip_spaces()
        if not self.stream.rest or self.stream.peek() == END_OF_FILE:
            return
        other = self.stream.rest.pop().text if self.stream.peek() == "}" else spelling(self.stream.argument())
        if other in self.conditionals.switches:
            self.conditionals.switches[name] = self.conditionals.switches[other]
        elif other in (r"\relax", r"\undefined", r"\@undefined", ""):
            self.macros.pop(name, None)
        else:
            # The command keeps its present meaning even if it is defined again.
            frozen = _LET + other[1:] if is_word_command(other) and other not in self._commands else other
            self._assign(name, self.macros.get(other) or Macro((frozen,)))

    def _environment(self, token: Token) -> None:
        self.stream.take("*")
        name = spelling(self.stream.argument())
        parameters = (xparse_parameters if "Document" in token.text else latex_parameters)(self.stream)
        opening = texts(self.stream.argument())
        if token.text == r"\NewEnviron":
            cut = opening.index(r"\BODY") if r"\BODY" in opening else len(opening)
            opening, closing = opening[:cut], opening[cut + 1 :]
        else:
            closing = texts(self.stream.argument())
        # Only an environment that opens mathematics or a theorem matters, and the rest is layout.
        opens = "".join(opening)
        inner = re.findall(r"\\begin\{([^}]*)", opens)
        commands = {*opening, *("\\" + one for one in (*inner, *re.findall(r"\\csname *(\w+)", opens)))}
        is_wrapper = any(rf"\begin{{{part}}}" in self.macros for part in inner if part != name)
        if "$$" in opens or "\\[" in opens or is_wrapper or commands & BARE_ENDS.keys():
            if name.rstrip("*") not in (*DISPLAYS, *INNER) and not kind_of(name):
                self.macros[rf"\begin{{{name}}}"] = Macro(opening, parameters)
                self.macros[rf"\end{{{name}}}"] = Macro(closing)
        elif titles := [title for part in inner if kind_of(title := self.theorems.get(part, part))]:
            self.theorems[name] = titles[0]

    def _exclude(self, _: Token) -> None:
        self._excluded.add(spelling(self.stream.argument()))

    def _alphabet(self, _: Token) -> None:
        """A font of the paper's own. Its letters are told from plain ones as those of a font that we know."""
        name, *family = (spelling(self.stream.argument()) for _ in range(5))
        font = r"\mathbb" if "bb" in name + family[1] or "ds" in family[1] else r"\mathscr"
        if name not in (r"\mathcal", r"\mathbb", r"\mathbf", r"\mathsf", r"\mathrm", r"\mathit"):
            self._assign(name, Macro((_LET + (r"mathsf" if "sf" in name else font[1:]),)))

    def _theorem(self, _: Token) -> None:
        self.stream.take("*")
        self.stream.optional()
        name = spelling(self.stream.argument())
        self.stream.optional()
        self.theorems[name] = self._plain(self.stream.argument())
        self.stream.optional()

    def _begin(self, token: Token) -> None:
        self._replaced.append({})
        self._mark(token)

    def _end(self, token: Token) -> None:
        self.macros.update(self._replaced.pop() if self._replaced else {})
        self._mark(token)

    def _mark(self, token: Token) -> None:
        name = self._plain(self.stream.argument())
        mark = f"{token.text}{{{name}}}"
        if name in self._excluded and token.text == r"\begin":
            self._skip_environment(name)
        elif mark in self.macros:
            self.stream.push([Token(mark, token.place)])
        elif not self._open[-1][1]:
            self.tokens.append(Token(mark, token.place))

    def _skip_environment(self, name: str) -> None:
        stream = self.stream
        while stream.peek() != END_OF_FILE:
            if stream.rest.pop().text == r"\end" and spelling(stream.argument()) == name:
                break
        self._replaced.pop()

    def _input(self, token: Token, folder: str | None = None) -> None:
        if self.stream.peek() == "{":
            name = self._plain(self.stream.argument())
        else:
            self.stream.skip_spaces()
            parts = []
            while self.stream.rest and self.stream.rest[-1].text[0] not in " \\}":
                parts.append(self.stream.rest.pop())
            name = spelling(parts)
        name, here = name.strip('"'), posixpath.dirname(self._open[-1][0])
        folders = [self._folders[-1], "", here] if folder is None else [folder]
        paths = [posixpath.join(start, name + ending) for start in folders for ending in (".tex", "")]
        is_style = self._open[-1][1] or name.endswith((".sty", ".cls"))
        if not self._load(paths, token.place, is_style, folder) and not self._open[-1][1]:
            self.warnings.append(f"{token.place}: {name} is not among the paper's files, so it was not read")

    def _import(self, token: Token) -> None:
        self.stream.take("*")
        folder = self._plain(self.stream.argument())
        self._input(token, posixpath.join(self._folders[-1], folder) if "sub" in token.text else folder)

    def _package(self, token: Token) -> None:
        self.stream.optional()
        ending = ".cls" if "lass" in token.text else ".sty"
        if token.text == r"\documentclass":
            self.tokens.append(token)
        for name in reversed(self._plain(self.stream.argument()).split(",")):
            name = name.strip()
            if name in PACKAGES:
                self._enter("", PACKAGES[name], is_style=True)
            elif not self._read[posixpath.normpath(name + ending)] and not name.startswith(("ams", "mathtools")):
                self._load([name + ending], token.place, is_style=True)

    def _load(self, paths: list[str], place: Place, is_style: bool, folder: str | None = None) -> bool:
        for path in dict.fromkeys(map(posixpath.normpath, paths)):
            if (source := self.files.read(path)) is None:
                continue
            if any(path == file for file, _ in self._open):
                self.warnings.append(f"{place}: {path} inputs itself, and was read only once")
                return True
            if self._read.total() > MAX_INPUTS or self._characters + len(source) > MAX_TEXT_BYTES:
                raise InputError(f"{place}: a paper may input {MAX_INPUTS} files and {MAX_TEXT_BYTES >> 20} MB of text")
            self._enter(path, source, is_style, folder)
            return True
        return False

    def _enter(self, file: str, source: str, is_style: bool = False, folder: str | None = None) -> None:
        """Read a file next. Of a style file, only the definitions count."""
        self._read[file] += 1
        self._characters += len(source)
        self._open.append((file, is_style))
        self._folders.append(self._folders[-1] if folder is None else folder)
        self.stream.push([*tokenise(source, file), Token(END_OF_FILE, Place(file, 0))])
        self._floor, self._work, self._branched = len(self.stream.rest), 0, False

    def _end_input(self, _: Token) -> None:
        while self.stream.rest and self.stream.rest[-1].text != END_OF_FILE:
            self.stream.rest.pop()

    def _leave(self) -> None:
        self._open.pop()
        self._folders.pop()
