"""How the reader's names start for a set or a limit that the paper leaves out, as in sup_x and ∑_i."""

EVERY, FIRST, LAST = "all ", "first ", "last "


def is_whole_space(members: str, letter: str) -> bool:
    """Whether the set of this name is all that the letter can be: none is written, or it is 𝒳 for x."""
    return members.startswith(EVERY) or members == f"{letter.upper()}_cal"
