"""Everything that a verdict rests on. Nothing here imports from `search`."""
