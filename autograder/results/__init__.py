"""result.json, the one record of a student's marks, and its views."""
