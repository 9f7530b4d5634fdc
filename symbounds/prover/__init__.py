"""Proof search for the steps that papers leave out: rearranging, side conditions and integrability.

Nothing here is trusted. It only calls the kernel's rules.
"""
