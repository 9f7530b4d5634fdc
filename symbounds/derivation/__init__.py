"""Labelled steps, their verdicts, and the diagnosis of a step that fails."""
