"""Whether a step looks true, and the evidence for an alarm: trial values, counterexamples and repairs."""
