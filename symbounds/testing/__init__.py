"""Property tests that tie numeric code to a proved theorem."""
