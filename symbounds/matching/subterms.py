"""Moved to `rewriting.parts`."""

from symbounds.rewriting.parts import subterms as subterms
