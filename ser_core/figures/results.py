"""Figures of a run."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ser_core.evaluation import metrics
from ser_core.evaluation.run import Result, Run
from ser_core.figures.style import ACCENT, MUTED, bars, colours, figure, lines, text, texts

_MOST_FEATURES = 15


def score_chart(run: Run) -> go.Figure:
    ranked = run.ranked()
    scores = [run.score(result) for result in ranked]
    below, above = np.array([np.abs(np.subtract(score.interval or (score.uar,) * 2, score.uar)) for score in scores]).T
    bar = go.Bar(
        x=[score.uar for score in scores],
        y=texts(result.setting.title for result in ranked),
        orientation="h",
        marker={"color": ACCENT},
        error_x={"array": above, "arrayminus": below, "color": MUTED, "visible": run.has_enough_speakers},
        text=[f"{score.uar:.1%}" for score in scores],
        textposition="inside",
        insidetextanchor="start",
        textfont={"color": "white"},
        hoverinfo="skip",
    )
    chart = figure(
        [bar],
        x="UAR",
        height=110 + 42 * len(ranked),
        xaxis={"tickformat": ".0%", "range": [0, 1]},
        yaxis={"autorange": "reversed"},
    )
    return chart.add_vline(
        scores[0].chance,
        line={"dash": "dash", "color": MUTED},
        annotation={"text": "chance"},
        annotation_position="top",
    )


def confusion_chart(matrix: np.ndarray, labels: Sequence[str], *, percentages: bool = False) -> go.Figure:
    """With a recognition-rate column and a precision row. A cell's point has x = predicted and y = true."""
    size, palette = len(labels), colours(labels)
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    rows, columns = np.divmod(np.arange(size * size), size)
    cells = go.Scatter(
        x=columns,
        y=rows,
        mode="markers+text",
        marker={"symbol": "square", "size": 34, "opacity": 0},
        text=[f"{share:.0%}" for share in shares.ravel()] if percentages else matrix.ravel().astype(str),
        textfont={"color": np.where(shares.ravel() > 0.5, "white", "#14213D").tolist()},
        hovertext=[
            f"{matrix[i, j]} {text(labels[i])} heard as {text(labels[j])}" for i, j in zip(rows, columns, strict=True)
        ],
        hoverinfo="text",
        unselected={"marker": {"opacity": 0}},
        selected={"marker": {"opacity": 0.5, "color": "#E69F00"}},
    )
    rates = [*metrics.recalls(matrix), *metrics.precisions(matrix)]
    margins = go.Scatter(
        x=[size] * size + list(range(size)),
        y=list(range(size)) + [size] * size,
        mode="text",
        text=["–" if np.isnan(rate) else f"<b>{rate:.0%}</b>" for rate in rates],
        hoverinfo="skip",
    )
    shade = go.Heatmap(
        z=shares,
        zmin=0,
        zmax=1,
        colorscale=[[0, "#EEF3FB"], [1, "#12408C"]],
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    ticks = [f'<span style="color:{palette[label]}">■</span> {text(label)}' for label in labels]
    axis = {"tickvals": list(range(size + 1)), "showgrid": False, "zeroline": False, "fixedrange": True}
    return figure(
        [shade, cells, margins],
        x="Predicted",
        y="True",
        height=170 + 46 * size,
        showlegend=False,
        xaxis=axis | {"ticktext": [*ticks, "<b>Recognition<br>rate</b>"], "side": "top", "range": [-0.5, size + 0.6]},
        yaxis=axis | {"ticktext": [*ticks, "<b>Precision</b>"], "range": [size + 0.5, -0.5]},
    )


def diagnosis_charts(run: Run, result: Result) -> dict[str, go.Figure]:
    """All that helps to explain a result, by title."""
    gap = metrics.calibration_error(result.probabilities, run.truth)
    charts = {f"Calibration: confidence is off by {100 * gap:.1f} points on average": _calibration_chart(run, result)}
    if result.histories:
        charts["Loss on the first split"] = _loss_chart(result.histories[0])
    return charts | _insight_charts(result)


def _calibration_chart(run: Run, result: Result) -> go.Figure:
    confidence, right, _ = metrics.reliability(result.probabilities, run.truth)
    axis = {"tickformat": ".0%", "range": [0, 1.02]}
    return lines(
        {"this model": (confidence, right), "perfect": ([0, 1], [0, 1])},
        x="Confidence",
        y="Right",
        xaxis=axis,
        yaxis=axis,
    )


def _loss_chart(history: dict[str, list[float]]) -> go.Figure:
    return lines(
        {name: (np.arange(len(curve)) + 1, curve) for name, curve in history.items() if curve},
        markers=False,
        x="Epoch",
        y="Loss",
    )


def _insight_charts(result: Result) -> dict[str, go.Figure]:
    """The figures of `diagnostics.investigate`, by title."""
    if not result.insight:
        return {}
    curve, importance = result.insight["learning"], result.insight["importance"]
    sides = {
        f"{side} clips": ([step["clips"] for step in curve], [step[side] for step in curve])
        for side in ("training", "test")
    }
    top = dict(sorted(importance.items(), key=lambda pair: -pair[1])[:_MOST_FEATURES])
    return {
        "These voices and a new voice": bars(result.insight["voices"], form=".1%", top=1, x="UAR"),
        "Learning curve": lines(sides, x="Training clips", y="UAR", yaxis={"tickformat": ".0%", "range": [0, 1.05]}),
        "Which features matter": bars(top, form=".1%", x="Fall in the true emotion's probability without them"),
    }
