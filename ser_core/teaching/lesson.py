"""What a lesson is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import plotly.graph_objects as go


class Control(NamedTuple):
    label: str
    options: Sequence[Any]
    default: Any


class Board(NamedTuple):
    """What a lesson shows for one position of its controls."""

    finding: str
    figures: dict[str, go.Figure]
    sound: np.ndarray | None = None


@dataclass(frozen=True)
class Lesson:
    """`draw` takes the Material, then a value for each control."""

    title: str
    text: str
    formula: str
    controls: Sequence[Control]
    draw: Callable[..., Board]


CLIP = Control("Held-out clip", range(1, 11), 1)
