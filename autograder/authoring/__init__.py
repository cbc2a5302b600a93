"""Making a course and keeping it right: init, new, verify, release and the demo."""
