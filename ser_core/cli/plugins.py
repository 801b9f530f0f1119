"""`ser plugins`."""

from argparse import Namespace
from dataclasses import asdict

from ser_core.cli.console import say, say_json
from ser_core.errors import SerError
from ser_core.plugin.registry import CLASSIFIERS, EXTRACTORS


def plugins(arguments: Namespace) -> int:
    found = [info for registry in (EXTRACTORS, CLASSIFIERS) for info in registry.describe()]
    if unknown := set(arguments.names) - {info.name for info in found}:
        raise SerError(f"no plugin named {', '.join(sorted(unknown))} is installed")
    found = [info for info in found if info.name in arguments.names or not arguments.names]
    verdicts = [(True, "")] * len(found)
    if arguments.check:
        from ser_core.plugin.check import verdict

        verdicts = [verdict(info.kind, info.name) for info in found]
    if arguments.json:
        say_json(
            [
                asdict(info) | ({"check": words} if words else {})
                for info, (_, words) in zip(found, verdicts, strict=True)
            ]
        )
    else:
        for info, (_, words) in zip(found, verdicts, strict=True):
            say(f"{info.kind:<11}{info.name:<16} {words or (f'FAILED: {info.error}' if info.error else info.summary)}")
            for name, parameter in info.parameters.items() if arguments.names else []:
                say(f"    {info.name}.{name}={parameter.default}  {parameter.help} ({parameter.expected})")
    return int(not all(passed for passed, _ in verdicts))
