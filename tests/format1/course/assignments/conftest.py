"""Turns `pytest assignments` into the self-check."""

import pytest

from autograder import install_self_check


def pytest_configure(config: pytest.Config) -> None:
    install_self_check(config, __file__)
