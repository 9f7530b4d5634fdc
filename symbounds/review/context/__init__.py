"""What a paper has said by the time of each step: ranges, definitions and earlier claims, each with its line."""
