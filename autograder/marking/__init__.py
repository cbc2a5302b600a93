"""The one path from code to verdicts, which every check and every grade takes."""
