"""Results go to standard output; progress and warnings to standard error."""

import json
import re
import sys
import time


def say(text: str) -> None:
    print(_printable(text))


def warn(text: str) -> None:
    print(_printable(text), file=sys.stderr)


def say_json(value: object) -> None:
    print(json.dumps(value))


class ProgressLine:
    """One line that rewrites itself on a terminal; elsewhere a line now and then."""

    def __init__(self) -> None:
        self.shown = time.monotonic()

    def __call__(self, label: str, done: int, total: int) -> None:
        line = f"{label}: {done / max(total, 1):.0%}"
        if label.startswith("Downloading") and (done, total) == (0, 1):
            warn(label)
        elif sys.stderr.isatty():
            print("\r\x1b[K" + (line if done < total else ""), end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self.shown > 5:
            self.shown = time.monotonic()
            warn(line)


def _printable(text: str) -> str:
    """A file name must not be able to steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)
