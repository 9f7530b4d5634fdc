"""Printing statements, in any style."""

from symbounds.notation.confidence import split_confidence
from symbounds.notation.printing.binders import BinderPrinter, peel
from symbounds.notation.printing.styles import Level, Shown
from symbounds.terms import (
    INT,
    RANGE,
    Draws,
    Sort,
    Term,
    conj,
    conjuncts,
    is_never_negative,
    is_numeric,
    opened,
    unbind,
)


class Printer(BinderPrinter):
    def statement(self, node: Term) -> Shown:
        forms, args = self.forms, node.args
        match node.op:
            case "le" | "lt" | "eq" | "ne" | "continuous":
                left, relation, right = as_written(node)
                return Shown(self.at(left, Level.SUM) + forms[relation] + self.at(right, Level.SUM), Level.RELATION)
            case "and":
                return self._conjunction(args)
            case "or":
                return Shown(forms["or"].join(self.at(arg, Level.RELATION) for arg in args), Level.CONNECTIVE)
            case "implies" | "iff":
                return Shown(forms[node.op].join(self.at(arg, Level.CONNECTIVE) for arg in args), Level.IMPLICATION)
            case "not":
                return self._negation(node)
            case "forall":
                return self._for_all(node)
            case "almost":
                return self._almost_surely(node)
            case "defined":
                return self._definedness(args[0])
        return Shown(forms[node.op])

    def _conjunction(self, parts: tuple[Term, ...]) -> Shown:
        clauses: list[str] = []
        previous = None
        for part in parts:
            link = as_written(part) if part.op in ("le", "lt") and not part.alias else None
            if link and previous and previous[2] == link[0] and previous[1][0] == link[1][0]:
                clauses[-1] += self.forms[link[1]] + self.at(link[2], Level.SUM)
            else:
                clauses.append(self.at(part, Level.RELATION))
            previous = link
        if len(parts) == len(clauses) == 2 and all(p.op in ("le", "lt") and not p.alias for p in parts):
            low, high = parts
            if low.args[1] == high.args[0] and low.flipped:  # x > 0 and x < 1
                return self._conjunction((Term(low.op, low.args), Term(high.op, high.args)))
        return Shown(self.forms["and"].join(clauses), Level.CONNECTIVE if len(clauses) > 1 else Level.RELATION)

    def _negation(self, node: Term) -> Shown:
        inner = node.args[0]
        if inner.op == "not" and inner.args[0].op == "forall" and not inner.alias and split_confidence(inner) is None:
            return self.show(inner.args[0])
        if inner.op == "forall" and not inner.alias:
            likely = split_confidence(node)
            if likely is not None:
                parts = self.at(likely.level, Level.SUM), self.law(likely.draws), self.show(likely.event).source
                return Shown(self.forms["confidence"] % parts, Level.PHRASE)
            declared, body = self._bound(*_with_range_first(*opened(inner)))
            if body.op == "not" and not body.alias:
                return Shown(self.forms["exists"] % (declared, self._scope(body.args[0])), Level.PHRASE)
        return Shown(self.forms["not"] % self.at(inner, Level.ATOM), Level.RELATION)

    def _for_all(self, node: Term) -> Shown:
        declared: list[str] = []
        while node.op == "forall" and not (declared and node.alias):
            words, node = self._bound(*opened(node))
            declared.append(words)
        return Shown(self.forms["forall"] % (", ".join(declared), self._scope(node)), Level.PHRASE)

    def _bound(self, variable: Term, body: Term) -> tuple[str, Term]:
        """How a quantifier's variable is introduced, and what is left of its body."""
        domain = _guarded_range(variable, body)
        if domain is None:
            return self._declared(variable), body
        return self.forms["member"] % (self.show(variable).source, self.show(domain).source), body.args[1]

    def _declared(self, variable: Term) -> str:
        name = self.show(variable).source
        form = "integer" if variable.sort == INT else "integer-valued"
        return self.forms[form] % name if is_integer_valued(variable.sort) else name

    def _scope(self, body: Term) -> str:
        """A quantifier's body. A trailing "almost surely" is bracketed, since the order of the two matters."""
        trailing = body.op == "almost" and body.args[1].sort != RANGE
        return self.at(body, Level.IMPLICATION if trailing else Level.PHRASE)

    def _almost_surely(self, node: Term) -> Shown:
        if node.args[1].sort == RANGE:
            index, domain, body = unbind(node)
            member = self.forms["member"] % (self.show(index).source, self.show(domain).source)
            return Shown(self.forms["forall"] % (member, self._scope(body)), Level.PHRASE)
        draws, body = peel(node)
        joints = self._joint_continuity(draws, body)
        if joints is not None:
            return Shown(joints, Level.RELATION)
        form = "almost" if self.names_its_variables(draws) else "almost under"
        return Shown(self.forms[form] % (self.at(body, Level.IMPLICATION), self.law(draws)), Level.PHRASE)

    def _joint_continuity(self, draws: Draws, body: Term) -> str | None:
        """P_{W|Z} ≪ P_W for almost every Z is P_{WZ} ≪ P_W P_Z."""
        if body.op != "continuous" or body.alias:
            return None
        drawn = self.drawn_by(body.args[0])
        if drawn is None or drawn in dict(draws):
            return None
        joints = [(*draws, (drawn, measure)) for measure in body.args]
        if not all(map(self.names_its_variables, joints)):
            return None
        return self.forms["continuous"].join(self.law(joint, last_first=True) for joint in joints)

    def _definedness(self, node: Term) -> Shown:
        shown = self.at(node, Level.SUM)
        if node.op == "integral" and is_never_negative(node):  # A divergence, say, can only fail by being infinite.
            return Shown(shown + self.forms["lt"] + self.forms["infinity"], Level.RELATION)
        finite = is_numeric(node.sort) and node.op == "integral"
        return Shown(self.forms["finite" if finite else "defined"] % shown, Level.RELATION)


def is_integer_valued(sort: Sort) -> bool:
    """An integer, or a function or a law that gives only integers. No formula shows this, so it is said in words."""
    return sort == INT or (bool(sort.parts) and is_integer_valued(sort.parts[-1]))


def _with_range_first(variable: Term, body: Term) -> tuple[Term, Term]:
    """not (t ≥ 1 and A) as t ≥ 1 ⟹ not A, so that "for some t" shows the range of t."""
    parts = conjuncts(body.args[0]) if body.op == "not" and not (body.alias or body.args[0].alias) else []
    for count in range(min(2, len(parts) - 1), 0, -1):
        guarded = conj(*parts[:count]) >> ~conj(*parts[count:])
        if _guarded_range(variable, guarded) is not None:
            return variable, guarded
    return variable, body


def _guarded_range(variable: Term, body: Term) -> Term | None:
    """{a, …, b} if the body is a ≤ i ≤ b ⟹ …, or {a, …} if it is a ≤ i ⟹ …, for plain integers a and b."""
    if variable.sort != INT or body.op != "implies" or body.alias or body.args[0].alias:
        return None
    guards = conjuncts(body.args[0])
    bounds = [guard.args for guard in guards if guard.op == "le" and not guard.alias]
    lows, highs = [a for a, b in bounds if b is variable], [b for a, b in bounds if a is variable]
    ends = (*lows, *highs)
    plain = all(end.op in ("var", "num") and end.sort == INT and end is not variable for end in ends)
    return Term("range", ends) if plain and len(lows) == 1 and len(ends) == len(guards) <= 2 else None


def as_written(relation: Term) -> tuple[Term, str, Term]:
    left, right = relation.args
    if relation.flipped and relation.op in ("le", "lt"):
        return right, "g" + relation.op[1], left
    return left, relation.op, right
