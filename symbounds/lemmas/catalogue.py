"""Moved to `symbounds.library.catalogue`."""

from symbounds.library.catalogue import *  # noqa: F403
