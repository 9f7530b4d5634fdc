"""Integrals on the line, the classical laws, privacy and coverage."""
