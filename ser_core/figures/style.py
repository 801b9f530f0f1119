"""One colour per emotion everywhere, and the frame that every figure shares."""

import html
import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import plotly.graph_objects as go

# From the colour-blind safe palettes of Okabe and Ito, and of Paul Tol.
_EMOTION_COLOURS = {
    "angry": "#D55E00",
    "bored": "#999933",
    "calm": "#56B4E9",
    "disgust": "#009E73",
    "fear": "#AA4499",
    "happy": "#E69F00",
    "neutral": "#8C8C8C",
    "sad": "#0072B2",
    "surprise": "#E89AC0",
}
_OTHER_COLOURS = (
    "#44AA99",
    "#CC6677",
    "#6A5ACD",
    "#B8860B",
    "#117733",
    "#88CCEE",
    "#A23B72",
    "#DDCC77",
    "#6699CC",
    "#997766",
)
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "star", "triangle-down", "cross", "hexagon", "pentagon")
DASHES = ("solid", "dash", "dot", "dashdot", "longdash", "longdashdot")
ACCENT, MUTED = "#3D7DD8", "#8C8C8C"


def colours(labels: Iterable[str]) -> dict[str, str]:
    """Any other label's colour follows from its text, unless another in the set has it already."""
    chosen: dict[str, str] = {}
    for label in sorted(set(labels)):
        start = zlib.crc32(label.encode()) % len(_OTHER_COLOURS)
        options = _OTHER_COLOURS[start:] + _OTHER_COLOURS[:start]
        chosen[label] = _EMOTION_COLOURS.get(label) or next(
            (each for each in options if each not in chosen.values()), options[0]
        )
    return chosen


def symbol(index: int) -> str:
    """A second cue beside colour."""
    return _SYMBOLS[index % len(_SYMBOLS)]


def text(value: object) -> str:
    """Plotly reads tags, and TeX between dollar signs; this keeps a user's text as text."""
    return html.escape(str(value), quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def texts(values: Iterable[object]) -> list[str]:
    return [text(value) for value in values]


def figure(traces: Sequence[Any], *, x: str = "", y: str = "", height: int = 340, **layout: Any) -> go.Figure:
    """`layout` takes Plotly's layout keys; `xaxis` and `yaxis` add to the titles."""
    axes = {
        name: {"title": {"text": title}, "automargin": True, "tickfont": {"size": 14}, **layout.pop(name, {})}
        for name, title in (("xaxis", x), ("yaxis", y))
    }
    frame = {
        "height": height,
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "font": {"size": 14},
        "legend": {"font": {"size": 14}, "orientation": "h", "yanchor": "bottom", "y": 1.02},
    }
    return go.Figure(list(traces), frame | axes | layout)


def lines(series: dict[str, tuple[Any, Any]], *, markers: bool = True, **options: Any) -> go.Figure:
    """Named curves that differ in dash and symbol as well as in colour."""
    palette = colours(series)
    traces = [
        go.Scatter(
            x=x,
            y=y,
            name=text(name),
            mode="lines+markers" if markers else "lines",
            line={"color": palette[name], "dash": DASHES[index % len(DASHES)], "width": 3},
            marker={"symbol": symbol(index), "size": 8},
        )
        for index, (name, (x, y)) in enumerate(series.items())
    ]
    return figure(traces, **options)


def bars(
    values: dict[str, float], *, form: str = ".0%", by_emotion: bool = False, top: float | None = None, **options: Any
) -> go.Figure:
    """Horizontal bars, each with its name and value."""
    palette = colours(values)
    bar = go.Bar(
        x=list(values.values()),
        y=texts(values),
        orientation="h",
        marker={"color": [palette[name] for name in values] if by_emotion else ACCENT},
        text=[format(value, form) for value in values.values()],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
    )
    return figure(
        [bar],
        height=80 + 32 * len(values),
        margin={"l": 10, "r": 50, "t": 10, "b": 10},
        xaxis={"tickformat": form, "range": [0, top] if top else None},
        yaxis={"type": "category", "autorange": "reversed"},
        **options,
    )
