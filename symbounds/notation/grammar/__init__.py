"""One strict grammar for claims in plain text, Unicode and LaTeX. Text is never executed."""

from symbounds.notation.grammar.claim_sizes import check_size, in_time
from symbounds.notation.grammar.parser import parse_claim, parse_claims, parse_name

__all__ = ["check_size", "in_time", "parse_claim", "parse_claims", "parse_name"]
