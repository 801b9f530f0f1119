"""Figures of a corpus."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ser_core.corpus.clips import Corpus
from ser_core.figures.style import colours, figure, symbol, text, texts


def speaker_chart(corpus: Corpus) -> go.Figure:
    """Clips per speaker and emotion."""
    counts = Counter((clip.speaker or "unknown", clip.emotion) for clip in corpus.usable)
    speakers = sorted({speaker for speaker, _ in counts})
    image = go.Heatmap(
        z=np.array([[counts[speaker, emotion] for speaker in speakers] for emotion in corpus.emotions]),
        x=texts(speakers),
        y=texts(corpus.emotions),
        zmin=0,
        colorscale=[[0, "#EEF3FB"], [1, "#12408C"]],
        texttemplate="%{z}" if len(speakers) <= 25 else "",
        showscale=len(speakers) > 25,
        xgap=1,
        ygap=1,
        hovertemplate="%{x}, %{y}: %{z} clips<extra></extra>",
    )
    category = {"type": "category", "showgrid": False}
    return figure(
        [image],
        x="Speaker",
        height=110 + 32 * len(corpus.emotions),
        xaxis=category,
        yaxis=category | {"autorange": "reversed"},
    )


def spread_chart(values: np.ndarray, emotions: Sequence[str], title: str) -> go.Figure:
    """A box per emotion."""
    named, palette = np.array(emotions), colours(emotions)
    boxes = [
        go.Box(y=values[named == emotion], name=text(emotion), marker={"color": colour}, boxpoints=False)
        for emotion, colour in palette.items()
    ]
    return figure(boxes, y=text(title), showlegend=False, xaxis={"type": "category"})


def scatter_traces(points: np.ndarray, groups: Sequence[str], names: Sequence[str] | None = None) -> list[go.Scatter]:
    """A trace per group, told apart by colour and symbol. A point's custom data is its row."""
    traces = []
    for index, (group, colour) in enumerate(colours(groups).items()):
        rows = np.flatnonzero(np.array(groups) == group)
        traces.append(
            go.Scatter(
                x=points[rows, 0],
                y=points[rows, 1],
                name=text(group),
                mode="markers",
                marker={"color": colour, "symbol": symbol(index), "size": 9, "opacity": 0.85},
                unselected={"marker": {"opacity": 0.6}},
                selected={"marker": {"size": 18}},
                customdata=[[row] for row in rows.tolist()],
                hovertext=texts((names or groups)[row] for row in rows.tolist()),
                hoverinfo="text",
            )
        )
    return traces


def map_chart(points: np.ndarray, groups: Sequence[str], names: Sequence[str]) -> go.Figure:
    traces = scatter_traces(points, groups, names)
    return figure(traces, x="First principal component", y="Second", height=480, showlegend=len(traces) <= 24)
