"""Moved to `symbounds.rewriting.polynomials`."""

from symbounds.rewriting.polynomials import *  # noqa: F403
