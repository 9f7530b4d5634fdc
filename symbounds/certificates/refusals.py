"""The ways in which a rule refuses."""


class Inapplicable(Exception):
    """A rule's side condition does not hold."""


class TooLarge(Exception):
    """An expression would grow past a fixed size."""


def require(condition: object) -> None:
    if not condition:
        raise Inapplicable
