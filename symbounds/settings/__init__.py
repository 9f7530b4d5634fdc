"""Learning set-ups, as definitions in the public term language."""
