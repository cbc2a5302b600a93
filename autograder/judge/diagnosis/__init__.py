"""Names the mistake: as a slip of the contract, a known mistake, or a general pattern."""
