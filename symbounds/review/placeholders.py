"""The names that the reader gives to what a formula leaves out, or has no letter for."""

from enum import StrEnum

from symbounds.terms import Term

EVERY, FIRST, LAST = "all ", "first ", "last "
"""How the name starts of a set or a limit that is left out, as in sup_x and ∑_i."""
IN_WORDS = "words: "
"""The same for a statement that is known by its words, such as "M is a martingale"."""


class Encoding(StrEnum):
    """The unknown functions and laws by which notation is read. Each comment gives the arguments."""

    ELEMENT = "element"  # A set, and a place in the list of its members.
    SIZE = "size"  # A set.
    MEMBERSHIP = "in"  # A point and a set.
    VALUE = "value"  # A function that is itself a point, and its arguments.
    KERNEL = "ℙ given"  # What has been drawn before the outcome.
    NORM = "norm"  # Its subscript if it has one, and a vector. So for the next two.
    QUASINORM = "quasinorm"
    DUAL_NORM = "dual norm"
    WEIGHT = "weight"  # A measure if one is named, and a point. An integral is the mean of its integrand times this.
    NORMALISED = "normalised"  # A measure. This is the law of that mean, and the next two are for dx and dv.
    LENGTH = "dx"
    VOLUME = "dv"


def applied_name(node: Term) -> str | None:
    """The name of the unknown function, if this is one of its values."""
    return str(node.args[0].value) if node.op == "app" else None


def is_in_words(statement: Term) -> bool:
    return statement.op == "var" and statement.value.startswith(IN_WORDS)


def is_whole_space(members: str, letter: str) -> bool:
    """Whether the set of this name is all that the letter can be: none is written, or it is 𝒳 for x."""
    return members.startswith(EVERY) or members == f"{letter.upper()}_cal"
