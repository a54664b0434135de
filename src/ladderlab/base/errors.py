"""The errors that reach users as a message, with no traceback."""

Key = tuple[str | int, ...]
"""The path to a value in a document, such as `("rules", "die")`."""


class InputError(ValueError):
    """Bad input. The message gives the cause and the fix.

    Code that knows no file sets `key`; a reader turns that into a file and a line.
    """

    def __init__(self, message: str, key: Key = ()) -> None:
        super().__init__(message)
        self.key = key


class CheckFailed(RuntimeError):
    """A result that failed its independent check, and must not be used."""
