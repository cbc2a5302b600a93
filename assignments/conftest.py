pytest_plugins = ["autograder.selfcheck.plugin"]
