"""Where workers run: forks of a warm parent, confined by Linux. Nothing here holds a secret."""
