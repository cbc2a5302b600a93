"""A student's code: its text, and the outline that is read from it once."""
