"""Workers as confined forks of a warm parent."""
