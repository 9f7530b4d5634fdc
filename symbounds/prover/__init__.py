"""Proof search for the steps that papers leave out: rearranging, side conditions and integrability.

Nothing here is trusted. It only calls the kernel's rules.
"""

from symbounds.prover.context import Context
from symbounds.prover.search import prove
from symbounds.prover.supports import support

Context.search, Context.support = prove, support
