"""The trusted side: asks a worker for values, compares them, marks and diagnoses."""
