"""The untrusted side: loads a student's code, calls it, and replies with plain values."""
