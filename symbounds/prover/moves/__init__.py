"""The moves of the search. Each turns a goal into another that implies it, and leaves the proof of that for later."""
