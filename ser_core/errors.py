"""The errors that are meant for the user's eyes."""

from collections.abc import Sequence


class SerError(Exception):
    """Something the user can fix. The message is one line that names the input and the cause."""


class AudioError(SerError):
    """A recording that cannot be used. The message is the cause alone: callers know the file."""


def some(names: Sequence[str], most: int = 8) -> str:
    """A list for a message, cut short."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def explain(error: BaseException) -> str:
    """One line for the user, whatever went wrong."""
    if isinstance(error, SerError):
        text = str(error)
    elif isinstance(error, OSError) and error.strerror:
        text = f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    else:
        text = f"unexpected {type(error).__name__}: {error}"
    return " ".join(text.splitlines())
