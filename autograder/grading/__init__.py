"""The whole flow for a class: intake, judge, results."""
