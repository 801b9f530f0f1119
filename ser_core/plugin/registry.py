"""Find plugins through entry points."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import Distribution, EntryPoint, entry_points
from typing import Generic, TypeVar

from ser_core.errors import SerError
from ser_core.plugin.classifier import Classifier
from ser_core.plugin.extractor import Extractor
from ser_core.plugin.parameters import Parameter, Plugin

P = TypeVar("P", bound=Plugin)


@dataclass(frozen=True)
class PluginInfo:
    kind: str
    name: str
    distribution: str
    summary: str
    parameters: dict[str, Parameter]
    error: str | None


class Registry(Generic[P]):
    """The installed plugins of one kind."""

    def __init__(self, kind: str, base: type[P]) -> None:
        self.kind, self.base = kind, base

    def names(self) -> list[str]:
        return sorted(_entry_points(self.kind))

    def working(self) -> list[str]:
        return [info.name for info in self.describe() if info.error is None]

    def load(self, name: str) -> type[P]:
        if name not in self.names():
            raise SerError(f"no {self.kind} plugin named {name!r} is installed; there are {', '.join(self.names())}")
        try:
            plugin = _entry_points(self.kind)[name].load()
        except (Exception, SystemExit) as error:
            raise SerError(f"the {self.kind} plugin {name} failed to load: {type(error).__name__}: {error}") from error
        if not (isinstance(plugin, type) and issubclass(plugin, self.base)):
            raise SerError(f"the {self.kind} plugin {name} is not a subclass of ser_core.plugin.{self.base.__name__}")
        return plugin

    def create(self, name: str, values: Mapping[str, object] | None = None) -> P:
        """An instance with validated parameters."""
        plugin = self.load(name)
        declared, parsed = plugin.parameters(), {}
        for key, value in (values or {}).items():
            if key not in declared:
                raise SerError(f"{name} has no parameter {key!r}; it has {', '.join(declared) or 'none'}")
            parsed[key] = declared[key].parse(f"{name}.{key}", value)
        return plugin(**parsed)

    def distribution(self, name: str) -> str:
        found = _entry_points(self.kind)[name].dist
        return _distribution_label(found) if found else "unknown"

    def describe(self) -> list[PluginInfo]:
        described = []
        for name in self.names():
            try:
                plugin = self.load(name)
                info = PluginInfo(self.kind, name, self.distribution(name), plugin.summary(), plugin.parameters(), None)
            except SerError as error:
                info = PluginInfo(self.kind, name, self.distribution(name), "", {}, str(error))
            described.append(info)
        return described


@cache
def _entry_points(kind: str) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=f"ser_core.{kind}s")}


@cache
def _distribution_label(distribution: Distribution) -> str:
    return f"{distribution.name} {distribution.version}"


EXTRACTORS = Registry("extractor", Extractor)
CLASSIFIERS = Registry("classifier", Classifier)
