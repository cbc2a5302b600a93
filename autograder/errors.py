class Unusable(Exception):
    """Input that cannot be used. The message names the cause and the fix; the CLI exits with 2."""
