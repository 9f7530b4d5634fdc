"""The rules that a step names after `by=`. All are derived from the kernel."""
