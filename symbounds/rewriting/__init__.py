"""Untrusted tools on terms. They only guess a form, and arithmetic proves it equal."""
