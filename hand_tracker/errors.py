"""The one error that the package raises for bad input."""


class HandTrackerError(ValueError):
    """Bad input. The message is one line that names the cause and the fix."""
