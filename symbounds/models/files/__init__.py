"""Model files: the learning layouts, and a general one for any statement."""
