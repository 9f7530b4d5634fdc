"""Old addresses."""

from symbounds.prover.normal_form import integrands as integrands
from symbounds.prover.sums import empty_sum as empty_sum
from symbounds.prover.sums import last_term as last_term
