"""The visible checks, which `pytest assignments` runs."""
