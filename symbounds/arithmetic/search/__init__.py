"""Heuristics that propose proofs and counterexamples. A fault here can cost a verdict but not falsify one."""
