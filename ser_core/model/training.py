"""Train one model on a whole corpus."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ser_core.compute import Compute
from ser_core.corpus.clips import Corpus
from ser_core.errors import SerError
from ser_core.features.table import extract_table
from ser_core.model.examples import examples_of
from ser_core.model.model import Model, strangeness
from ser_core.model.pipeline import Scaler, fit_pipeline
from ser_core.model.setting import Setting


def check_training(corpus: Corpus, setting: Setting) -> None:
    """Raises SerError, before any download or long work, where these cannot make a model."""
    setting.check()
    corpus.check_trainable(least=1)
    if setting.speaker_norm:
        raise SerError(
            "speaker normalisation needs many clips of each speaker, so it cannot judge one clip; adapt a model instead"
        )


def train_model(
    corpus: Corpus,
    setting: Setting,
    compute: Compute,
    *,
    score: dict[str, Any] | None = None,
    weights: Sequence[float] | None = None,
) -> Model:
    """`score` is what the setting scored on held-out clips, for the card. `weights` has one per usable clip."""
    check_training(corpus, setting)
    clips, features = corpus.usable, setting.feature_set()
    table = extract_table(
        clips, features, compute, frames=setting.new_classifier().wants_frames(), copies=setting.augment
    )
    examples = examples_of(table, clips, corpus.emotions, np.arange(len(clips)), training=True)
    if weights is not None:
        examples.weights[:] = np.resize(weights, len(examples))
    compute.progress(f"Training {setting.title}", 0, 1)
    pipeline = fit_pipeline(setting, examples, len(corpus.emotions))
    scaler = Scaler.fit(table.vectors, examples.rows)
    usual = np.percentile(strangeness(scaler.apply(table.vectors[:: 1 + len(examples) // 2000])), 99)
    card = {
        "corpus": corpus.name,
        "fingerprint": corpus.fingerprint,
        "clips": len(clips),
        "speakers": len(corpus.speakers),
        "synthetic": corpus.synthetic,
        "score": score,
        "notes": vars(pipeline.classifier).get("notes_", []),
    }
    hashes = [part.extractor.weights_hash() for part in features.parts]
    return Model(setting, corpus.emotions, pipeline, scaler, 1.25 * float(usual), hashes, card)
