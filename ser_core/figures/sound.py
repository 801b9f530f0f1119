"""Figures of one recording, and of what a model says about it."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from ser_core.audio import RATE
from ser_core.audio.spectrum import frame, power_spectrum
from ser_core.features.featureset import FeatureSet
from ser_core.figures.style import ACCENT, DASHES, bars, colours, figure, lines, text
from ser_core.model.model import Prediction
from ser_core.model.stream import Moment
from ser_core.model.timeline import Segment
from ser_core.plugin import Stage
from ser_core.plugin.registry import EXTRACTORS

_MOST_POINTS = 600
_LIVE_SECONDS = 20
_LAST_STAGES = {"MFCC": ("mfcc", 2), "Modulation": ("ms", 2), "EMD modes": ("emd", 2)}
VIEWS = ("Spectrogram", *_LAST_STAGES)


def waveform(samples: np.ndarray, *, height: int = 150) -> go.Figure:
    step = 1 + len(samples) // _MOST_POINTS
    blocks = samples[: len(samples) // step * step].reshape(-1, step)
    time = np.arange(len(blocks)) * step / RATE
    outline = go.Scatter(
        x=np.append(time, time[::-1]),
        y=np.append(blocks.max(axis=1), blocks.min(axis=1)[::-1]),
        fill="toself",
        fillcolor=ACCENT,
        line={"color": ACCENT, "width": 1},
        hoverinfo="skip",
        mode="lines",
    )
    return figure(
        [outline], x="Seconds", height=height, yaxis={"visible": False}, margin={"l": 10, "r": 10, "t": 0, "b": 10}
    )


def contours(speech: np.ndarray) -> dict[str, np.ndarray]:
    """The prosody plugin's frames by name, with `time`, and pitch in Hz. Pitch and formants are NaN where unvoiced."""
    features = FeatureSet("prosody")
    frames, extractor = features.extract(speech).frames, features.parts[0].extractor
    assert frames is not None
    named = dict(zip(extractor.frame_names(), frames.T, strict=True))
    named["pitch"] = 27.5 * 2 ** (named["pitch"] / 12)
    named |= {name: np.where(named["voiced"], named[name], np.nan) for name in ("pitch", "f1", "f2", "f3")}
    return named | {"time": np.arange(len(frames)) * (extractor.frame_hop() or 0)}


def spectrogram(speech: np.ndarray, tracks: dict[str, np.ndarray]) -> go.Figure:
    hop = max(160, len(speech) // _MOST_POINTS)
    decibels = 10 * np.log10(power_spectrum(frame(speech, length=400, hop=hop))[:, :161] + 1e-9)
    top = float(decibels.max())
    image = go.Heatmap(
        z=decibels.T,
        dx=hop / RATE,
        dy=RATE / 512,
        zmin=top - 65,
        zmax=top,
        colorscale="Greys",
        showscale=False,
        hoverinfo="skip",
    )
    pitch = go.Scatter(
        x=tracks["time"], y=tracks["pitch"], name="pitch", mode="lines", line={"color": "#56B4E9", "width": 4}
    )
    formants = [
        go.Scatter(
            x=tracks["time"],
            y=tracks[name],
            name=name.upper(),
            mode="markers",
            marker={"size": 5, "color": colour, "symbol": shape},
        )
        for name, colour, shape in [
            ("f1", "#D55E00", "circle"),
            ("f2", "#E69F00", "square"),
            ("f3", "#009E73", "diamond"),
        ]
    ]
    return figure(
        [image, pitch, *formants],
        x="Seconds",
        y="Hz",
        yaxis={"range": [0, 5000]},
        xaxis={"range": [0, len(speech) / RATE]},
    )


def stage_chart(stage: Stage) -> go.Figure:
    """Signals at the audio rate as stacked lines, and anything else as an image."""
    if stage.hop and stage.hop < 0.001:
        step = 1 + len(stage.values) // 4000
        scaled = stage.values[::step] / (2 * np.abs(stage.values).max(axis=0) + 1e-9)
        traces = [
            go.Scatter(
                dx=step * stage.hop,
                y=(row - number).astype(np.float32),
                line={"color": ACCENT, "width": 1},
                hoverinfo="skip",
            )
            for number, row in enumerate(scaled.T)
        ]
        return figure(
            traces,
            x="Seconds",
            showlegend=False,
            yaxis={"tickvals": -np.arange(len(traces)), "ticktext": list(stage.rows)},
        )
    step = 1 + len(stage.values) // _MOST_POINTS
    values = stage.values[::step].T.astype(np.float32)
    if not stage.unit:  # rows of unlike size: show how each moves
        values = (values - values.mean(axis=1, keepdims=True)) / (values.std(axis=1, keepdims=True) + 1e-6)
    across = {"dx": stage.hop * step} if stage.hop else {"x": list(stage.columns)}
    image = go.Heatmap(
        z=values,
        colorscale="Cividis",
        colorbar={"title": {"text": stage.unit or "σ"}, "thickness": 10},
        hoverinfo="skip",
        **across,
    )
    ticks = np.arange(0, len(stage.rows), 1 + len(stage.rows) // 7)
    return figure(
        [image],
        x="Seconds" if stage.hop else "Modulation rate",
        height=280,
        yaxis={"tickvals": ticks, "ticktext": [stage.rows[i] for i in ticks.tolist()]},
    )


def view_charts(speech: np.ndarray, view: str) -> dict[str, go.Figure]:
    """The figures of one of VIEWS, by title."""
    if view in _LAST_STAGES:
        name, count = _LAST_STAGES[view]
        return {stage.title: stage_chart(stage) for stage in EXTRACTORS.create(name).stages(speech)[-count:]}
    tracks = contours(speech)
    energy = lines({"energy": (tracks["time"], tracks["intensity"])}, markers=False, x="Seconds", y="dB", height=200)
    return {"Spectrogram, with pitch and formants": spectrogram(speech, tracks), "Energy": energy}


def probability_bars(prediction: Prediction) -> go.Figure:
    return bars(prediction.probabilities, by_emotion=True, top=1)


def timeline_chart(segments: Sequence[Segment], labels: Sequence[str]) -> go.Figure:
    """A lane per emotion, and a bar per segment, in order."""
    palette, emotions = colours(labels), [segment.prediction.emotion or "" for segment in segments]
    bar = go.Bar(
        base=[segment.start for segment in segments],
        x=[segment.end - segment.start for segment in segments],
        y=list(map(text, emotions)),
        orientation="h",
        marker={"color": [palette[emotion] for emotion in emotions], "line": {"width": 0}},
        hovertemplate="%{y} from %{base:.1f} s<extra></extra>",
    )
    return figure([bar], x="Seconds", height=110 + 34 * len(set(emotions)), yaxis={"type": "category"})


def live_chart(history: Sequence[Moment], labels: Sequence[str]) -> go.Figure:
    palette, now = colours(labels), history[-1].time if history else 0
    traces = [
        go.Scatter(
            x=[moment.time - now for moment in history],
            y=[moment.prediction and moment.prediction.probabilities.get(label) for moment in history],
            name=text(label),
            mode="lines",
            line={"color": palette[label], "width": 3, "dash": DASHES[index % len(DASHES)]},
        )
        for index, label in enumerate(labels)
    ]
    return figure(
        traces, x="Seconds", xaxis={"range": [-_LIVE_SECONDS, 0]}, yaxis={"range": [0, 1.02], "tickformat": ".0%"}
    )
