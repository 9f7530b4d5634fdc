"""Hypothesis strategies for claims in Python's syntax."""

from hypothesis import strategies as st

from symbounds.terms.functions import FUNCTIONS

RELATIONS = st.sampled_from(["<=", "<", ">=", ">", "==", "!="])
UNARY = ["-{}", "({})", "({})**2", "({})**3", "({})**-1", "({})**(1/2)", "({})**1.5"]
UNARY += [name + "({})" for name in ("abs", *(name for name, row in FUNCTIONS.items() if row.arity == 1))]
BINARY = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "({})*({})", "({})/({})", "({})**({})", "min({}, {})", "max({}, {})"]
BINARY += [name + "({}, {})" for name, row in FUNCTIONS.items() if row.arity == 2]


def expressions(names="xy", leaves=6):
    def extend(inner):
        unary = st.builds(str.format, st.sampled_from(UNARY), inner)
        return unary | st.builds(str.format, st.sampled_from(BINARY), inner, inner)

    return st.recursive(st.sampled_from([*names, *names, "0", "1", "2", "3", "0.5", "pi"]), extend, max_leaves=leaves)


def relations(names="xy", leaves=6):
    return st.builds("{} {} {}".format, expressions(names, leaves), RELATIONS, expressions(names, leaves))
