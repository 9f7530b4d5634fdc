"""When a step is suspect: a true step lies one change away, or its form is broken."""
