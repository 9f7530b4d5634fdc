"""What the search does with vectors. `search` has the entry points."""
