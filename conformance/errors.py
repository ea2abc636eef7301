"""The failure that ends a command with exit status 2."""


class CannotRun(Exception):
    """The tool could not do its job. The message names the cause, the place and the next step."""
