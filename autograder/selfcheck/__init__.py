"""The student's side: `pytest assignments` and packaging. It runs on any system."""
