"""Finds the lines at fault, by trying small edits of a function until it passes."""
