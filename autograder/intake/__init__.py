"""From whatever was handed in to each student's source code. Nothing here writes to disk."""
