"""The exact meaning of a term in a finite model, one outcome at a time."""
