"""Parse the command line and run one command. Nothing heavy is imported until a command needs it."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ser_core.cli.arguments import build_parser
from ser_core.errors import explain


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that cannot show a name must not stop the command
    arguments = build_parser().parse_args(argv)
    module, function = arguments.handler.split(".")
    try:
        return getattr(import_module(f"ser_core.cli.{module}"), function)(arguments) or 0
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        if os.environ.get("SER_DEBUG"):
            raise
        print(f"ser: {explain(error)}", file=sys.stderr)
        return 1
