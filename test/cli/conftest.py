import pytest

from hand_tracker.cli.main import main


@pytest.fixture
def succeed(capfd):
    """Runs a command that must succeed, and returns what it printed."""

    def run(*words):
        status = main([str(word) for word in words])
        printed = capfd.readouterr()
        assert status == 0, printed.err
        return printed.out

    return run


@pytest.fixture
def fail(capfd):
    """Runs a command that must fail with a one-line error, and returns the line."""

    def run(*words):
        assert main([str(word) for word in words]) == 1
        (line,) = capfd.readouterr().err.splitlines()
        assert line.startswith("hand-tracker: error: ")
        return line

    return run
