"""The small edits that the search tries. Each has a kind, and a cost: the cheapest go first."""
