"""Hypothesis strategies for claims in Python's syntax."""

from hypothesis import strategies as st

RELATIONS = st.sampled_from(["<=", "<", ">=", ">", "==", "!="])
UNARY = ["-{}", "({})", "({})**2", "({})**3", "({})**-1", "({})**(1/2)", "({})**1.5"]
UNARY += [name + "({})" for name in ("exp", "log", "sqrt", "abs", "cosh", "sinh", "tanh")]
BINARY = ["{} + {}", "{} - {}", "{}*{}", "{}/{}", "({})*({})", "({})/({})", "({})**({})", "min({}, {})", "max({}, {})"]


def expressions(names="xy", leaves=6):
    def extend(inner):
        unary = st.builds(str.format, st.sampled_from(UNARY), inner)
        return unary | st.builds(str.format, st.sampled_from(BINARY), inner, inner)

    return st.recursive(st.sampled_from([*names, *names, "0", "1", "2", "3", "0.5", "pi"]), extend, max_leaves=leaves)


def relations(names="xy", leaves=6):
    return st.builds("{} {} {}".format, expressions(names, leaves), RELATIONS, expressions(names, leaves))
