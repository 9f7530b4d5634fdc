"""The kernel's rules for the coordinates of a sequence that are not drawn."""

from symbounds import kernel
from symbounds.derivation.reasons import Situation, rule
from symbounds.kernel import Theorem
from symbounds.terms import Term


@rule("the definition of a process")
def process_start(at: Situation, law: Term) -> Theorem:
    return kernel.process_start(law)


@rule("the definition of independence")
def undrawn(at: Situation, law: Term, other: Term) -> Theorem:
    return at.ctx.apply(kernel.undrawn(law, other))


@rule("the definition of a sequence")
def extensionality(at: Situation, sequence: Term) -> Theorem:
    return kernel.extensionality(sequence)
