"""Moved to `symbounds.limits`."""

from symbounds.limits import *  # noqa: F403
