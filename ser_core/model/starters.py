"""The models that ship in the package. scripts/train_starters.py makes them."""

from functools import cache
from pathlib import Path

from ser_core.model.file import SUFFIX, load_model
from ser_core.model.model import Model

STARTERS = ("starter", "starter-lite")


def starter_path(name: str) -> Path:
    return Path(__file__).with_name("shipped") / f"{name}{SUFFIX}"


@cache
def load_starter(name: str) -> Model:
    return load_model(starter_path(name))
