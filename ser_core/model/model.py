"""A trained model, and what it says of one clip."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ser_core.audio import RATE
from ser_core.audio.decode import Recording
from ser_core.audio.prepare import prepare
from ser_core.audio.speech import is_speech
from ser_core.compute.pools import one_blas_thread
from ser_core.corpus.health import CLIPPED_SHARE
from ser_core.corpus.labels import match_label
from ser_core.errors import AudioError, SerError
from ser_core.features.featureset import FeatureSet
from ser_core.features.sequences import FrameReader
from ser_core.model.examples import Examples
from ser_core.model.personal import Personal
from ser_core.model.pipeline import Pipeline, Scaler
from ser_core.model.setting import Setting
from ser_core.plugin.inner import softmax

DISCLAIMER = (
    "This estimates how acted speech sounds, not what a person feels. It is not for "
    "assessing students, staff or patients."
)
_SHORT_SECONDS = 0.8
_UNSURE_MARGIN = 0.15


@dataclass(frozen=True)
class Prediction:
    """`emotion` is None, with a `reason`, where there is no speech to judge. `notes` are cautions."""

    emotion: str | None
    probabilities: dict[str, float] = field(default_factory=dict)
    reason: str | None = None
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, probabilities: dict[str, float], notes: Sequence[str] = ()) -> "Prediction":
        first, *rest = sorted(probabilities, key=lambda label: -probabilities[label])
        if rest and (probabilities[first] - probabilities[rest[0]] < _UNSURE_MARGIN or probabilities[first] < 0.4):
            notes = [*notes, f"The model is unsure: it could also be {rest[0]}."]
        return cls(first, probabilities, None, tuple(notes))

    def in_words(self) -> str:
        if not self.emotion:
            return f"no emotion ({self.reason})"
        return " ".join([f"{self.emotion} ({self.probabilities[self.emotion]:.0%})", *self.notes])


@dataclass(frozen=True)
class Model:
    setting: Setting
    trained_labels: list[str]
    pipeline: Pipeline
    vector_scaler: Scaler
    strangeness_limit: float
    weights_hashes: list[str]  # of each extractor's pretrained weights
    card: dict[str, Any]  # what it was trained on, and what it scored
    personal: Personal | None = None

    @cached_property
    def features(self) -> FeatureSet:
        return self.setting.feature_set()

    @property
    def labels(self) -> list[str]:
        """The emotions that it knows, with any that adaptation added."""
        return self.personal.labels if self.personal else self.trained_labels

    def summary(self) -> dict[str, Any]:
        takes = len(self.personal.truth) if self.personal else 0
        return {**self.card, "setting": self.setting.title, "emotions": self.labels, "takes": takes}

    def predict(self, recording: Recording, labels: Sequence[str] = ()) -> Prediction:
        """Classify a clip, choosing among `labels` if any are given."""
        among = sorted({self.labels.index(match_label(label, self.labels, owner="the model")) for label in labels})
        try:
            with one_blas_thread():
                speech = prepare_speech(recording.samples)
                vector, scores = self.listen(speech)
        except AudioError as error:
            return Prediction(None, reason=str(error))
        if self.personal:
            scores = self.personal.correct(vector, scores)
        among = among or list(range(len(self.labels)))
        cautions = {
            "The recording is clipped: move back from the microphone, or turn it down.": recording.clipped
            > CLIPPED_SHARE,
            "This is very short: a whole sentence gives a better answer.": len(speech) < _SHORT_SECONDS * RATE,
            "This sounds unlike the training data, so take the answer lightly.": strangeness(vector)
            > self.strangeness_limit,
        }
        probabilities = dict(zip([self.labels[i] for i in among], softmax(scores[among]).tolist(), strict=True))
        return Prediction.of(probabilities, [caution for caution, applies in cautions.items() if applies])

    def listen(self, speech: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A prepared clip's standardised vector, and its log probabilities before any adaptation."""
        self.check_ready()
        vector, frames = self.features.extract(speech)
        return self.vector_scaler.apply(vector), np.log(self.classify(vector, frames) + 1e-12)

    def classify(self, vector: np.ndarray, frames: np.ndarray | None) -> np.ndarray:
        row = np.zeros(1, int)
        reader = FrameReader(lambda _: [frames], [None]) if frames is not None and any(self.features.hops()) else None
        return self.pipeline.probabilities(Examples(vector[None], row, reader, row, row, row, row, row))[0]

    def check_ready(self) -> None:
        """Raises SerError unless its pretrained weights are here, and are the ones that it was trained on."""
        if vars(self).get("_ready"):
            return
        for part, expected in zip(self.features.parts, self.weights_hashes, strict=True):
            if download := part.extractor.missing_download():
                raise SerError(
                    f"this model needs {download}; to fetch it, run `ser download` with the model's name or file"
                )
            if part.extractor.weights_hash() != expected:
                raise SerError(f"this model was trained on other weights than the ones that {part.name} finds here")
        vars(self)["_ready"] = True


def prepare_speech(samples: np.ndarray) -> np.ndarray:
    """`prepare`, and refuse what is not a voice. Raises AudioError."""
    speech = prepare(samples)
    if not is_speech(speech):
        raise AudioError("no speech heard: only noise or a tone")
    return speech


def strangeness(standardised: np.ndarray) -> np.ndarray:
    """The mean square distance from the training mean: about 1 for a typical clip."""
    return np.square(standardised).mean(axis=-1)
