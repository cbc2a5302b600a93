"""Attempts, their marks and the course's policy, and the final marks that follow from them."""
