"""Turns `pytest assignments` into the self-check."""

import pytest

from autograder.selfcheck.plugin import install


def pytest_configure(config: pytest.Config) -> None:
    install(config, __file__)
