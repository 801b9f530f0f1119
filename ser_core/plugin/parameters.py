"""Parameters are declared once. Forms, the command line, cache keys and models derive from that."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Self, dataclass_transform

from ser_core.errors import SerError

Value = bool | int | float | str
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    """One setting of a plugin. Its type is that of its default."""

    default: Value
    help: str
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()
    tune: tuple[Value, ...] = ()
    owner_only: bool = False

    def parse(self, name: str, given: object) -> Value:
        """`given`, which may be typed text, as a valid value. Raises SerError."""
        problem = SerError(f"{name} must be {self.expected}, not {given!r}")
        if isinstance(self.default, str):
            if not isinstance(given, str) or (self.choices and given not in self.choices):
                raise problem
            return given
        try:
            if isinstance(self.default, bool):
                return _TRUTH[str(given).lower()]
            number = float(str(given))
        except (KeyError, ValueError):
            raise problem from None
        too_low = self.low is not None and number < self.low
        too_high = self.high is not None and number > self.high
        if not math.isfinite(number) or too_low or too_high or type(self.default)(number) != number:
            raise problem
        return type(self.default)(number)

    @property
    def expected(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        kind = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}[type(self.default)]
        low = "" if self.low is None else f" from {self.low:g}"
        return kind + low + ("" if self.high is None else f" up to {self.high:g}")


def param(
    default: Value,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    tune: tuple[Value, ...] = (),
    owner_only: bool = False,
) -> Any:
    """Declare a parameter in a plugin's class body.

    `tune` lists the values that tuning tries. `owner_only` keeps a parameter that names a
    path or a host from the visitors of a shared app.
    """
    parameter = Parameter(default, help, low, high, choices, tune, owner_only)
    return dataclasses.field(default=default, metadata={"parameter": parameter})


@dataclass_transform(kw_only_default=True, eq_default=False)
class Plugin:
    """Subclasses become dataclasses of their parameters, with scikit-learn's way to read and set them."""

    def __init_subclass__(cls) -> None:
        dataclass(cls, eq=False, kw_only=True)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {
            field.name: field.metadata.get("parameter") or Parameter(field.default, "")  # type: ignore[arg-type]
            for field in dataclasses.fields(cls)  # type: ignore[arg-type]
        }

    @classmethod
    def summary(cls) -> str:
        return (cls.__doc__ or "").strip().split("\n")[0]

    def get_params(self, deep: bool = True) -> dict[str, Value]:
        return {name: getattr(self, name) for name in self.parameters()}

    def set_params(self, **values: Value) -> Self:
        for name, value in values.items():
            if name not in self.parameters():
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}")
            setattr(self, name, value)
        return self
