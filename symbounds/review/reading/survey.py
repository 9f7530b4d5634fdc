"""What the way a paper uses its letters shows of them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from symbounds.notation.grammar.refusal import Refusal
from symbounds.notation.grammar.tree import Node, factors_of, parse_formula, product_of
from symbounds.review.reading.binders import (
    binding_of,
    bound_by,
    chance_kind,
    clauses_of,
    free_letters,
    is_binder,
    is_differential,
)
from symbounds.review.reading.letters import Letters
from symbounds.review.reading.names import (
    index_of,
    is_capital,
    is_dots,
    is_label,
    is_letter,
    is_statement,
    is_transpose,
    name_of,
    written,
)
from symbounds.review.reading.ranks import shape_key
from symbounds.review.source.text import Text

_VARIABLES = ("X", "Y", "Z", "W", "U", "xi")
_COUNTERS = (*"dijklmntHKLMNT", "ell")
_SIZES = ("N", "T", "K", "M", "C", "B", "L", "D", "P", "Q", "R", "G", "H")
_LAWS = ("P", "Q", "mu", "nu", "pi", "rho")
_NOISES = ("sigma", "epsilon", "varepsilon", "eta", "zeta")


def survey(formulas: Iterable[Text], vectors: Iterable[str] = ()) -> Letters:
    """What these formulas show of their letters. A formula that cannot be parsed shows nothing.

    `vectors` are known from elsewhere.
    """
    usage = _Usage()
    usage.found["vectors"].update(vectors)
    for formula in formulas:
        with suppress(Refusal, RecursionError):
            usage.add(parse_formula(formula.tex))
    return usage.letters()


def _key(node: Node) -> str:
    return name_of(node) + "_" * (index_of(node) is not None)


def _is_constant(letter: Node) -> bool:
    """A star marks an optimum, which is not random."""
    return letter.value in ("e", "pi") or ("*" in letter.marks and not is_capital(letter))


def _is_large(node: Node) -> bool:
    """Whether it is a letter such as matrices have."""
    return is_capital(node) or node.value == "Sigma"


def _summands(node: Node) -> Iterator[Node]:
    node = node.inside
    if node.kind == "sum":
        for part in node.parts:
            yield from _summands(part)
    else:
        yield node


def _plain_letters(node: Node | None) -> Iterator[Node]:
    """The letters of an expression that are integers if it is one: those that it adds, and their multiples."""
    if node is not None and is_letter(node):
        yield node
    elif node is not None and node.kind == "sum":
        for part in node.parts:
            yield from _plain_letters(part)
    elif node is not None and node.kind == "product" and "/" not in node.signs and node.parts[0].kind == "number":
        yield from _plain_letters(node.parts[1] if len(node.parts) == 2 else None)


def _ends_vector(node: Node, following: Node) -> bool:
    """Whether the vector after a transpose is complete at this factor."""
    is_inner = (is_capital(node) and node.value != "N") or node.value in ("∇", "Sigma") or is_binder(node)
    return not is_inner and not (node.kind == "name" and following.value == "(") and node.kind in ("name", "group")


def _could_be_vector(node: Node) -> bool:
    is_scalar = any(part.kind in ("number", "fraction") for part in _summands(replace(node, sup=None)))
    return not is_scalar and node.value not in ("e", "gamma", "rho", "alpha", "lambda")


def _usual(signs: list[Node]) -> Node | None:
    """The range that at least two in three of a letter's sums have."""
    ((text, count),) = Counter(map(written, signs)).most_common(1)
    return next(sign for sign in signs if written(sign) == text) if 3 * count >= 2 * len(signs) else None


class _Usage:
    def __init__(self) -> None:
        self.found: defaultdict[str, set[str]] = defaultdict(set)
        self.ranges: defaultdict[str, list[Node]] = defaultdict(list)
        self.depends: defaultdict[str, set[str]] = defaultdict(set)
        self.counts: Counter[str] = Counter()
        self.maybe_transposed: list[tuple[Sequence[Node], Sequence[str], int]] = []
        self.means: list[list[Node]] = []
        self.updates: list[tuple[str, set[str]]] = []
        """The letter of each recurrence, such as w_{t+1} = w_t − η g_t, and those on its right."""
        self.equations: list[tuple[Node, Node]] = []
        self.samples: dict[str, tuple[str, int]] = {}
        self.sources: defaultdict[str, dict[str, Node]] = defaultdict(dict)
        self.summed: list[tuple[str, str, str, Node]] = []
        """The key that a vector would have, that of its coordinate, the letter, and the last index."""
        self.arguments: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        """What a function takes at each place; and with two arguments, the forms of each letter: θ, θ′, θ_j."""

    def add(self, root: Node) -> None:
        for node in root.walk():
            if node.kind == "product":
                self._run(node.parts, node.signs)
            elif node.kind in ("sum", "fraction", "root") or (
                node.kind == "relation" and set(node.signs) & {"<", "<=", ">", ">="}
            ):
                self.found["numbers"].update(_key(part) for part in node.parts if is_letter(part))
            if node.kind == "fraction":
                self._density(node)
            if node.kind == "sum":
                self._beside_identity(node)
            if node.kind == "relation":
                self._relation(node)
            elif node.kind == "group":
                self._group(node)
            elif node.kind in ("binomial", "factorial"):
                self._integers(*node.parts)
            elif node.kind in ("list", "sum") and any(map(is_dots, node.parts)):
                self._dotted(node)
            elif node.kind == "name":
                self._name(node)

    def _density(self, node: Node) -> None:
        """The P and Q of dP/dQ are laws, if each is also the subscript of a mean."""
        sides = [factors_of(part)[0] for part in node.parts]
        if all(len(side) == 2 and is_differential(side[0]) and side[1].value in _LAWS for side in sides):
            self.found["differentials"].update(name_of(side[1]) for side in sides if side[1].is_plain)

    def _beside_identity(self, node: Node) -> None:
        """In A + λI the capitals are matrices."""
        lasts = [factors_of(part)[0][-1] for part in node.parts]
        if any(last.value == "I" and not last.sup and written(last.sub or last)[0] in "Idnp" for last in lasts):
            self.found["matrices"].update(shape_key(last) for last in lasts if _is_large(last))

    def _integers(self, *nodes: Node | None, surely: bool = False) -> None:
        """Unless it is sure, only letters that usually count are taken: the α of z_{1−α} is no integer."""
        letters = (letter for node in nodes for letter in _plain_letters(node))
        self.found["integers"].update(_key(letter) for letter in letters if surely or letter.value in _COUNTERS)

    def _name(self, node: Node) -> None:
        if is_binder(node):
            self._binder(node)
        elif is_letter(node):
            if "hat" in node.marks:
                self.found["estimates"].add(_key(node))
            if node.sub and node.sub.kind == "sum" and any(part.kind == "number" for part in node.sub.parts):
                self._integers(node.sub, surely=written(node.sub) in ("s+1", "s-1", "r+1", "r-1"))
            for index in filter(is_letter, node.sub.items if index_of(node) and node.sub else ()):
                self.found["integers" if written(index) in tuple("ijk") else "subscripts"].add(_key(index))
            if node.sub and node.sub.signs == (":",):
                self._integers(*node.sub.parts)
            if node.sup and not is_label(node.sup):
                self.found["over " + _key(node)].update({name_of(part) for part in node.sup.walk()} & set("ijkt"))
                is_indexed = node.sup.kind != "number" and all(part.kind != "fraction" for part in node.sup.walk())
                self.counts[("upper " if is_indexed and "/" not in node.sup.signs else "power ") + _key(node)] += 1
            else:
                self.counts["plain " + _key(node)] += 1

    def _binder(self, node: Node) -> None:
        binding = binding_of(node.sub, node.sup)
        if node.value in ("∑", "∏"):
            self._integers(*(side for part in binding.conditions if part.signs == ("!=",) for side in part.parts))
        for bound in binding.bounds:
            is_counted = node.value in ("∑", "∏") or (node.sup and node.value != "∫")
            if is_counted and node.value != "∫" and (bound.low or bound.high):
                self._integers(bound.low, bound.high, surely=node.sup is not None)
            elif node.value in ("max", "min") and bound.high and written(bound.high) in ("n", "N"):
                self._integers(bound.high if written(bound.target) in tuple("ijkt") else None)
            if bound.members and is_letter(bound.members):
                self.found["sets"].add(_key(bound.members))
            elif bound.members and bound.members.kind == "product" and bound.members.parts[1].value == "(":
                self.found["sets"].add(name_of(bound.members.parts[0]) + "()")  # A ball B(x, r), say.
            self.found["alone"].update(map(_key, bound.letters))
            self.found["bound"].update(_key(letter) for letter in bound.letters if letter.value.islower())
            is_simple = node.sub and node.sub.kind == "relation" and bound.target.kind == "name"
            is_simple = is_simple and not index_of(bound.target)
            if is_simple and node.value in ("∑", "∏", "max", "sup") and (bound.members or (bound.low and bound.high)):
                self.ranges[name_of(bound.target)].append(replace(node, value="∑"))

    def _dotted(self, node: Node) -> None:
        for part in node.parts:
            self._integers(*(inner.sub for inner in part.walk() if is_letter(inner)))
        if node.kind == "list" and node.parts[0].kind in ("number", "relation"):
            self._integers(node.parts[-1], *node.parts[0].parts[:1])

    def _relation(self, node: Node) -> None:
        left, right = node.parts[0], node.parts[-1]
        if set(node.signs) <= {"<", "<=", ">", ">="}:
            self.found["ordered"].update(_key(side) for side in node.parts if is_letter(side))
        if node.signs in (("==",), (":=",), ("←",)) and is_letter(left):
            self.equations.append((left, right))
        if node.signs in (("==",), (":=",), ("in",)) and is_letter(left) and written(right).startswith("arg"):
            # The best point is a vector just if the points that it is chosen from are.
            operator = next((one for one in factors_of(right)[0] if one.sub), right)
            for bound in binding_of(operator.sub).bounds[:1] if operator.sub else ():
                self.arguments[_key(left), "best of all"].update((shape_key(left), shape_key(bound.target)))
        script = left.sup or left.sub
        is_update = (
            node.signs in (("==",), (":=",), ("←",)) and is_letter(left) and script and script.inside.kind == "sum"
        )
        if is_update and left.sup and any(part.sup and _key(part) == _key(left) for part in right.walk()):
            self.found["iterates"].add(_key(left))
        if is_update and not any(map(chance_kind, right.walk())):
            self.updates.append((_key(left), set(map(_key, free_letters(right)))))
        if node.signs == ("~",) and is_letter(left) and left.is_plain and is_letter(right):
            self.sources[name_of(left)][written(right)] = right
        self._sample(left, node.signs, node.parts[1])
        if node.signs == ("~",) and is_letter(right):
            self.found["laws"].add(name_of(right))
        if node.signs[0] in ("succ", "succeq", "preceq"):
            self.found["matrices"].update(shape_key(side) for side in node.parts if is_letter(side) and _is_large(side))
        if node.signs[0] in ("subset", "supset"):
            self.found["sets"].update(_key(side) for side in node.parts if is_letter(side))
        if node.signs != ("in",) or not is_letter(left):
            return
        self.found["members"].add(_key(left))
        if is_letter(right) and not right.sup:
            self.found["sets"].add(_key(right))
        if name_of(right.bare) == "R_bb" and right.sup:
            self.found["matrices"].update([shape_key(left)] if "*" in right.sup.signs else [])
        if name_of(right.bare).startswith(("N_bb", "Z_bb")) and not right.sup:
            self._integers(left, surely=True)
        if right.kind == "group" and right.value == "[" and right.parts[0].kind not in ("list", "separated"):
            self._integers(left, right.parts[0], surely=True)

    def _sample(self, name: Node, signs: Sequence[str], value: Node) -> None:
        """S = (z_1, …, z_m) and S = {(x_i, y_i)}_{i=1}^m name the members of S. Those of S ∼ D^m are the z_i."""
        if not (is_letter(name) and name.is_plain and name.value in ("S", "D")):
            return
        if signs == ("~",) and value.sup and is_letter(value):
            # In S, S′ ∼ Dᵐ only the second stands beside the sign.
            for primes in {"", "'" * name.marks.count("'")}:
                self.samples.setdefault("z" + primes, (name.value + primes, 0))
                self.samples.setdefault("Z" + primes, (name.value + primes, 0))
        elif (
            signs[0] in ("==", ":=")
            and value.kind == "group"
            and (value.sub or any(map(is_dots, value.parts[0].items)))
        ):
            items = value.parts[0].items
            members = items if value.sub and value.value == "(" else items[0].inside.items
            if all(is_letter(member) and index_of(member) for member in members) and len(members) < 3:
                places = (0,) if len(members) == 1 else (1, 2)
                self.samples |= {name_of(one): (name_of(name), k) for one, k in zip(members, places, strict=True)}

    def _group(self, node: Node) -> None:
        content = node.parts[0]
        if node.value == "‖" and node.sub and written(node.sub).endswith("TV"):
            self.found["laws"].update(name_of(side) for side in content.parts if is_letter(side))
        elif node.value == "‖":
            self.counts["general norm"] += bool(set(node.marks) & {"*", "_*"})
            self.counts["general norm"] += content.value == "·" and not node.sub
            self._vector(content, "matrices" if node.sub and node.sub.value in ("F", "op") else "vectors")
        elif node.value == "⟨" and len(content.items) == 2:
            for item in content.items:
                self._vector(item)

    def _vector(self, node: Node, kind: str = "vectors") -> None:
        """The last factor of each summand is the vector, and a capital before it is a matrix."""
        for summand in _summands(node):
            factors = list(factors_of(summand)[0])
            if any(part.value == "∇" for part in factors):
                self._vector(factors[-1].parts[0].items[0] if factors[-1].kind == "group" else Node("number", 0))
                continue
            if "/" in summand.signs:
                factors = factors[: summand.signs.index("/")]
            last = factors.pop()
            is_call = last.kind == "group" and factors and is_letter(factors[-1]) and last.parts[0].kind != "sum"
            if is_call:
                last = factors.pop()
            if last.kind == "fraction":
                self._vector(last.parts[0], kind)
            elif last.kind == "group" and last.value in ("(", "[", "{") and last.is_plain:
                self._vector(last, kind)
            elif is_letter(last):
                self.found[kind].add(shape_key(last, bool(is_call)))
            if factors and is_letter(factors[-1]) and factors[-1].value in ("A", "Sigma", "X", "W", "V", "M", "H", "U"):
                self.found["matrices"].add(shape_key(factors[-1]))

    def _run(self, factors: Sequence[Node], signs: Sequence[str]) -> None:
        for at, node in enumerate(factors):
            following = factors[at + 1] if at + 1 < len(factors) and not signs[at + 1] else None
            call = (
                following if following and following.kind == "group" and following.value in ("(", "[", r"\{") else None
            )
            if node.sup and (is_transpose(node.sup) or (node.sup.value == "T" and "bold" in node.marks)):
                self._transposed(factors, signs, at)
            elif node.sup and node.sup.value == "T" and following and _could_be_vector(node):
                self.maybe_transposed.append((factors, signs, at))
            if call and node.value in ("tr", "Tr", "trace", "det"):
                inside = (one for summand in _summands(call) for one in factors_of(summand)[0])
                self.found["matrices"].update(shape_key(one) for one in inside if _is_large(one))
            if node.value in ("∑", "∏"):
                self._coordinates(node, factors[at + 1 :])
            if at and node.value == "∑":
                self._average(factors[at - 1], node)
            if following and (kind := chance_kind(node, call)):
                self._chance(kind, factors, signs, at, call)
            elif call and is_letter(node):
                self._call(node, call)
            elif is_letter(node):
                self.found["numbers"].add(_key(node))

    def _coordinates(self, sign: Node, body: Sequence[Node]) -> None:
        """Notes the letters that would be coordinates in this sum, if they turn out to belong to vectors."""
        bounds = binding_of(sign.sub, sign.sup).bounds
        if len(bounds) != 1 or (index := bounds[0].target).value not in tuple("ijka") or not index.is_plain:
            return
        members, low = bounds[0].members, bounds[0].low
        last = members.parts[0] if members and members.value == "[" else sign.sup if low and low.value == "1" else None
        if last is None or not is_letter(last) or not last.is_plain:
            return
        runs = [body, *(part.parts for node in body for part in node.walk() if part.kind == "product")]
        called = [a for run in runs for a, b in pairwise(run) if b.value == "(" and written(b.parts[0]) == index.value]
        for letter in filter(is_letter, called):
            self.summed.append((shape_key(letter), shape_key(letter, True), name_of(letter), last))
        for letter in (part for node in body for part in node.walk() if is_letter(part) and index_of(part)):
            if letter.sub and written(letter.sub).replace(",", " ").split()[-1] == index.value:
                own, name = shape_key(letter), name_of(letter)
                keys = own[:-1], own[:-1].replace(name, name + "_bold", 1)
                self.summed += [(key, own, name, last) for key in keys]

    def _average(self, weight: Node, sign: Node) -> None:
        """In (1/n) ∑_k the index runs from 1 to n."""
        if weight.kind != "fraction" or weight.parts[0].value != "1" or sign.sup or not sign.sub:
            return
        count, index = weight.parts[1], sign.sub
        if count.value in tuple("nmNMTK") and not count.sup and index.value in tuple("ijkt") and index.is_plain:
            first = Node("relation", index.start, parts=(index, weight.parts[0]), signs=("==",))
            self.ranges[name_of(index)].append(replace(sign, sub=first, sup=count))
            self._integers(count, surely=True)

    def _transposed(self, factors: Sequence[Node], signs: Sequence[str], at: int) -> None:
        node = replace(factors[at], sup=None)
        is_matrix = is_capital(node) and not node.sub
        head = factors[max(at - 1 - (at > 1 and factors[at - 2].value == "∇"), 0) : at]
        self._vector(
            product_of((*head, node), ("",) * (len(head) + 1)) if node.value == "(" else node,
            "matrices" if is_matrix else "vectors",
        )
        if at + 1 < len(factors):
            later = range(at + 2, len(factors))
            rest = factors[at + 1 : next((k for k in later if _ends_vector(factors[k - 1], factors[k])), None)]
            if is_letter(rest[0]) and is_capital(rest[0]) and (len(rest) > 1 or not rest[0].sub):
                self.found["matrices"].add(shape_key(rest[0]))
            self._vector(product_of(tuple(rest), tuple(signs[at + 1 : at + 1 + len(rest)])))

    def _call(self, node: Node, call: Node) -> None:
        content = call.parts[0]
        is_lone = content.kind in ("name", "number") and not content.sup
        if content.kind in ("list", "separated") or (is_lone and (call.value == "(" or is_capital(content))):
            self.found["functions"].add(_key(node))
            members = [
                item for part in (content.parts if content.kind == "separated" else (content,)) for item in part.items
            ]
            self.found["alone"].update(_key(member) for member in members if is_letter(member))
            self.found["integers"].update(written(member) for member in members if written(member) in ("i", "j"))
            for place, member in enumerate(members):
                self.arguments[_key(node), f"{place} of {len(members)}"].update(
                    [shape_key(member)] if is_letter(member) and member.value in "uvwxy" else []
                )
            for member in filter(is_letter, members if len(members) == 2 else ()):
                self.arguments[_key(node), member.value].add(shape_key(member))
        is_kl = any(word in name_of(node) for word in ("KL", "TV")) or (
            node.value in ("D", "chi") and content.signs == ("‖",)
        )
        pair = content.parts if content.kind in ("list", "separated") else ()
        if is_kl and len(pair) == 2:
            self.found["compared"].update(name_of(side) for side in pair if is_letter(side))
            self.counts["second " + name_of(pair[1])] += 1
            self.counts["second " + name_of(pair[0])] -= 1

    def _chance(self, kind: str, factors: Sequence[Node], signs: Sequence[str], at: int, call: Node | None) -> None:
        node = factors[at]
        body = call or product_of(tuple(factors[at + 1 :]), tuple(signs[at + 1 :]))
        if kind == "E":
            self.counts["bracketed" if call and call.value != "(" else "loose"] += 1
        elif kind == "Pr" and is_letter(event := body.inside) and event.value not in _VARIABLES:
            self.found["events"].add(event.value)
        self.found["under means"].update([name_of(node.sub)] if node.sub and is_letter(node.sub) else [])
        drawn = bound_by(factors, at)
        letters = list(free_letters(body))
        named = node.sub is not None and any(part.kind == "relation" for part, _ in clauses_of(node.sub))
        samples = {self.samples[name][0] for name in map(name_of, letters) if name in self.samples}
        if named or drawn & {*map(name_of, letters), *samples}:
            self.found["drawn"].update(drawn)
            self.found["alone"].update(drawn)
            for name in drawn if named and not drawn & set(map(name_of, letters)) else ():
                # The empirical risk under a sample S often has S in another font, or else a hat.
                stem = name.partition("_")[0].rstrip("'")
                alike = [n for n in letters if n.value == stem and n.marks.count("'") == name.count("'") and not n.sub]
                for letter in (alike or [n for n in letters if "hat" in n.marks]) if stem in "SZD" else ():
                    self.depends[name_of(letter)].add(name)
        elif node.sub and node.sub.value == "P" and node.sub.sub:
            self.found["averaged"].update(name_of(part) for part in node.sub.sub.walk() if is_capital(part))
        elif kind != "Pr" or is_statement(body):
            if body.inside.signs == ("|",):
                self.means.append(list(free_letters(body.inside.parts[0])))
            self.means.append([letter for letter in letters if not node.sub or written(letter) != written(node.sub)])

    def _random(self, upper_indexed: set[str]) -> set[str]:
        """Under each E that names no letter, those that look most like random variables."""
        found, random = self.found, set(self.found["averaged"])
        fixed = found["integers"] | found["sets"] | found["laws"] | found["bound"]
        looks: tuple[Callable[[Node], object], ...] = (
            lambda node: (
                node.value in _VARIABLES or {"hat", "bar"} & set(node.marks) or name_of(node) in found["drawn"]
            ),
            lambda node: (is_capital(node) and node.value not in _SIZES) or (node.value in _NOISES and node.sub),
            lambda node: (
                (node.sub or is_capital(node) or (node.sup and _key(node) in upper_indexed))
                and node.value not in ("mu", "sigma", "Delta", "theta")
            ),
            lambda node: node.value in _NOISES,
        )
        # Beside an estimate r̂ the letter r is the true value.
        fixed |= {key.replace("_hat", "") for key in found["estimates"] if key[0].islower() and key[0] not in "xyz"}
        means = [[n for n in mean if _key(n) not in fixed and not _is_constant(n)] for mean in self.means]
        # In E F(w_t) it is the argument that varies.
        applied = {key for key in found["functions"] if len(key) == 1 and key not in _VARIABLES}
        means = [[n for n in mean if _key(n) not in applied or not any(m.sub for m in mean)] for mean in means]
        inside = Counter(_key(node) for mean in means for node in mean)
        uses = {key: sum(self.counts[f"{kind} {key}"] for kind in ("plain", "power", "upper")) for key in inside}
        for look in looks:
            candidates = [{_key(node) for node in mean if look(node)} for mean in means]
            if look is not looks[0]:
                # A letter that mostly stands outside all expectations is a poor guess.
                sole = Counter(key for keys in candidates if len(keys) == 1 for key in keys)
                likely = {key for key in inside if 3 * inside[key] >= uses[key] or sole[key] > 2}
                candidates = [keys & likely for keys in candidates]
            # Of letters that only may be random, the one under most expectations is taken.
            counts = Counter(key for keys in candidates for key in keys)
            for keys in sorted(filter(None, candidates), key=len):
                if look is looks[0]:
                    random |= keys
                elif not keys & random:
                    random.add(max(sorted(keys), key=counts.__getitem__))
            means = [mean for mean in means if not any(_key(node) in random for node in mean)]
        random |= {key for key, parts in self.updates if parts & random} - fixed
        # A primed copy of a random variable is random too.
        seen = {key.removeprefix("plain ") for key in self.counts if key.startswith("plain ")}
        return random | {key for key in seen - fixed if key.replace("'", "") in random}

    def letters(self) -> Letters:
        found, counts = self.found, self.counts
        found["laws"] |= found["differentials"] & found["under means"]
        found["sets"] -= found["members"] & set(_VARIABLES)
        for factors, signs, at in self.maybe_transposed:
            # Where T is also a number, it takes a letter that is known to be a vector to make it a transpose.
            is_known = any(shape_key(node) in found["vectors"] for node in factors[at].walk() if is_letter(node))
            if is_known or "T" not in found["numbers"] | found["integers"] or factors[at].value in ("w", "x", "theta"):
                self._transposed(factors, signs, at)
        for left, right in self.equations:
            if _key(left) in found["subscripts"] and left.sub and right.is_plain and name_of(right) in self.ranges:
                found["choices"].add(_key(left))  # The arm A_t of Δ_{A_t} and 1{A_t = i}.
            if shape_key(left) in found["vectors"] and not any(map(is_binder, factors_of(right)[0])):
                self._vector(right)
        for (_, place), forms in self.arguments.items():
            found["vectors"] |= forms if len(forms & found["vectors"]) > (" of " not in place) else set()
        upper = {
            key.removeprefix("upper ")
            for key, count in counts.items()
            if key.startswith("upper ")
            and key != "upper e"
            and not key.startswith(("upper R_bb", "upper p", "upper q"))
        }
        mostly = {key for key in upper if counts["upper " + key] > 2 * counts["plain " + key] + 1}
        indexed = (upper & (found["vectors"] | found["iterates"])) | {
            key for key in mostly if key.endswith("_") and key[0].isupper()
        }
        laws = found["laws"] | {name for name in found["compared"] if name[0].isupper() or name not in found["numbers"]}
        matrices = found["matrices"] - found["integers"] - found["ordered"]
        vectors = found["vectors"] - matrices - laws - found["integers"] - found["sets"] - found["ordered"]
        summed = [(key, name, last) for key, own, name, last in self.summed if key in vectors and own not in vectors]
        summed = summed if len({written(last) for _, _, last in summed}) == 1 else []
        steps = {name for key in indexed for name in found["over " + key]}
        return Letters(
            integers=frozenset((found["integers"] | found["choices"] | steps) - found["sets"]),
            functions=frozenset(found["functions"]),
            numbers=frozenset(found["numbers"] - found["sets"] - laws),
            random=frozenset(self._random(indexed)),
            vectors=frozenset(vectors),
            coordinates={key: name for key, name, _ in summed},
            dimension=summed[0][2] if summed else None,
            sources={name: law for name, own in self.sources.items() if len(own) == 1 for law in own.values()},
            matrices=frozenset(matrices),
            sets=frozenset(found["sets"]),
            events=frozenset(found["events"]),
            samples=self.samples,
            laws=frozenset(laws),
            priors=frozenset(name for name in laws if counts["second " + name] > 0),
            handles=frozenset(found["functions"] & (found["alone"] | laws)),
            drawn=frozenset(found["drawn"]),
            upper_indexed=frozenset(indexed),
            depends={name: tuple(sorted(others)) for name, others in self.depends.items()},
            ranges={name: usual for name, signs in self.ranges.items() if (usual := _usual(signs))},
            loose_means=counts["loose"] > counts["bracketed"],
            general_norm=counts["general norm"] > 0,
            dual_norm=counts["general norm"] > 0,
        )
