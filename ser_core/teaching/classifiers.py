"""Lessons on how each classifier decides."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from ser_core.evaluation.metrics import uar
from ser_core.figures.corpus import scatter_traces
from ser_core.figures.style import MUTED, bars, colours, figure, lines
from ser_core.plugin.registry import CLASSIFIERS
from ser_core.teaching.lesson import CLIP, Board, Control, Lesson
from ser_core.teaching.material import Material

_FEATURE_COUNTS = (4, 8, 16, 32, 64, 128)


def _mlr(material: Material, form: str, count: int) -> Board:
    curves = {
        each: (
            _FEATURE_COUNTS,
            [uar(material.confusion(material.fit("mlr", select=n, form=each))) for n in _FEATURE_COUNTS],
        )
        for each in ("regularised", "literal")
    }
    pipeline, (clip, example) = material.fit("mlr", select=count, form=form), material.held_out(1)
    model: Any = pipeline.classifier
    residuals = dict(
        zip(
            [material.labels[i] for i in model.classes_],
            model.residuals(pipeline.inputs(example))[0].tolist(),
            strict=True,
        )
    )
    most = np.bincount(material.examples(material.split.train).labels).max()
    figures = {
        "Residual per emotion, for one held-out clip": bars(
            residuals, form=".2f", by_emotion=True, top=1.2 * max(0.1, *residuals.values())
        ),
        "Held-out score": lines(
            curves,
            x="Features",
            y="UAR",
            xaxis={"type": "log", "tickvals": _FEATURE_COUNTS},
            yaxis={"tickformat": ".0%", "range": [0, 1.05]},
        ),
    }
    winner = min(residuals, key=lambda label: residuals[label])
    return Board(
        f"With {count} features and up to {most} clips per emotion, this clip of {clip.emotion} is taken for {winner}.",
        figures,
    )


def _svm(material: Material, cost: float, gamma: float) -> Board:
    rows = np.flatnonzero(np.isin(material.emotions, material.labels[:2]))
    points, emotions = material.map[rows], np.array(material.emotions)[rows]
    points = (points - points.mean(axis=0)) / points.std(axis=0)
    model: Any = CLASSIFIERS.create("svm", {"C": cost, "gamma": gamma}).fit(points, emotions)
    axis = np.linspace(-3, 3, 60)
    margins = model.margins(np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)).reshape(60, 60)
    edges = [
        go.Contour(
            x=axis,
            y=axis,
            z=margins,
            contours={"type": "constraint", "operation": "=", "value": level},
            name=name,
            showlegend=level >= 0,
            line={"color": MUTED, "width": 2 if level else 4, "dash": "dash" if level else "solid"},
            hoverinfo="skip",
        )
        for level, name in [(0, "boundary"), (1, "margin"), (-1, "margin")]
    ]
    chart = figure(
        [*edges, *scatter_traces(points, emotions.tolist())], x="First principal component", y="Second", height=460
    )
    finding = (
        f"{len(model.support_vectors_)} of {len(points)} clips hold up the boundary, and "
        f"{model.score(points, emotions):.0%} are on their own side."
    )
    return Board(finding, {"Two emotions in two dimensions": chart})


def _gmm(material: Material, rounds: int, components: int) -> Board:
    assert material.table.frames
    rows = np.flatnonzero(
        np.isin(material.emotions, [material.labels[0], "sad" if "sad" in material.labels[1:] else material.labels[-1]])
    )
    clips = [material.table.frames(row)[::4, :2] for row in rows.tolist()]
    everything, emotions = np.vstack(clips), np.array(material.emotions)[rows]
    clips = [(clip - everything.mean(axis=0)) / everything.std(axis=0) for clip in clips]
    model: Any = CLASSIFIERS.create("gmm", {"components": components, "iterations": rounds, "context": False}).fit(
        clips, emotions
    )
    step = 1 + len(everything) // 900
    traces = scatter_traces(
        np.vstack(clips)[::step], np.repeat(emotions, [len(clip) for clip in clips])[::step].tolist()
    )
    chart = figure(traces, x="Level (c0)", y="Spectral tilt (c1)", height=460).update_traces(
        marker={"size": 5, "opacity": 0.4}
    )
    circle, palette = np.exp(2j * np.pi * np.linspace(0, 1, 40)), colours(model.classes_.tolist())
    for emotion, means, variances in zip(model.classes_, model.means_, model.variances_, strict=True):
        for mean, radius in zip(means, 1.5 * np.sqrt(variances), strict=True):
            line = {"color": palette[emotion], "width": 3, "dash": "solid" if emotion == model.classes_[0] else "dash"}
            chart.add_scatter(
                x=mean[0] + radius[0] * circle.real,
                y=mean[1] + radius[1] * circle.imag,
                mode="lines",
                line=line,
                showlegend=False,
                hoverinfo="skip",
            )
    return Board(
        f"After round {rounds}, {model.score(clips, emotions):.0%} of these clips are "
        "likeliest under their own mixture.",
        {"Frames and components": chart},
    )


def _lstm(material: Material, number: int) -> Board:
    clip, example = material.held_out(number)
    model: Any = material.lstm.classifier
    beliefs = model.beliefs(material.lstm.inputs(example))[0]
    seconds = (np.arange(len(beliefs)) + 1) / len(beliefs) * clip.speech_seconds
    curves = {
        material.labels[label]: (seconds, belief) for label, belief in zip(model.classes_, beliefs.T, strict=True)
    }
    chart = lines(
        curves, x="Seconds heard", y="Probability", height=420, yaxis={"tickformat": ".0%", "range": [0, 1.02]}
    )
    answer = material.labels[model.classes_[beliefs[-1].argmax()]]
    return Board(
        f"Held-out clip {number} is {clip.emotion}; the network ends on {answer}.",
        {"Belief over time": chart},
        material.speech(number),
    )


LESSONS = [
    Lesson(
        "MLR: the smallest residual",
        "Each emotion tries to rebuild the new clip as a weighted sum of its own training clips, and the one with the "
        "smallest error wins. In the literal form, an emotion with as many clips as there are features can rebuild "
        "anything, so the errors say nothing. Watch it break as the features become fewer than the clips.",
        r"\hat y_c = X_c (X_c^\top X_c + \lambda I)^{-1} X_c^\top y, \qquad c^* = \arg\min_c "
        r"\lVert y - \hat y_c \rVert_1",
        [Control("Form", ("regularised", "literal"), "regularised"), Control("Features", _FEATURE_COUNTS, 16)],
        _mlr,
    ),
    Lesson(
        "SVM: the widest margin",
        "An SVM draws the boundary that leaves the most room between two emotions. C is the price of a clip inside "
        "that room, and γ sets how local the boundary is. With both high, it circles single clips.",
        r"\min_w \tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i, \qquad k(x, x') = e^{-\gamma \lVert x - x' \rVert^2 / d}",
        [Control("C", (0.1, 1, 10, 100, 1000), 1), Control("γ", (0.1, 0.5, 2, 10, 50), 0.5)],
        _svm,
    ),
    Lesson(
        "GMM: clouds of frames",
        "Each emotion's frames are described as a few overlapping Gaussian clouds. "
        "Expectation maximisation starts them "
        "at random frames, then shares the frames among the clouds and moves each cloud to its share, round after "
        "round. A new clip goes to the emotion under whose clouds it is likeliest.",
        r"p(x \mid c) = \sum_k \pi_{ck} \, \mathcal N(x;\, \mu_{ck}, \Sigma_{ck})",
        [Control("Rounds of EM", (1, 2, 3, 5, 10, 30), 1), Control("Components", (1, 2, 3, 5, 8), 3)],
        _gmm,
    ),
    Lesson(
        "LSTM: belief over time",
        "An LSTM reads the clip in order, and gates decide at each step what its memory keeps, adds and shows. Here it "
        "is asked for its answer after every step. Some clips give themselves away at once; others only at the end.",
        r"c_t = f_t \odot c_{t-1} + i_t \odot \tanh(W x_t + U h_{t-1}), \qquad h_t = o_t \odot \tanh c_t",
        [CLIP],
        _lstm,
    ),
]
