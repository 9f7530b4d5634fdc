"""Moved to `maxima`."""

from symbounds.prover.maxima import *  # noqa: F403
