"""How much the random chains of rules confirm, and how many weakened rules they catch with no direct test."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from kernel.chains import FINITE_RULES, FalseTheorem, run_chains
from kernel.mutants import MUTANTS

CHAINS, CHAINS_PER_MUTANT = 4000, 100


def is_caught(mutant):
    try:
        with mutant.applied():
            run_chains(CHAINS_PER_MUTANT, favouring=mutant.rule)
    except FalseTheorem:
        return True
    return False


if __name__ == "__main__":
    confirmed = run_chains(CHAINS, seed=1)
    rarest = min(FINITE_RULES, key=confirmed.get)
    print(f"{CHAINS} chains: {confirmed.total()} theorems confirmed, at least {confirmed[rarest]} a rule ({rarest})")
    finite = [mutant for mutant in MUTANTS if mutant.rule in FINITE_RULES]
    missed = [mutant for mutant in finite if not is_caught(mutant)]
    print(f"Chains catch {len(finite) - len(missed)} of {len(finite)} mutants, and leave these to the direct tests:")
    print(*missed, sep="\n")
