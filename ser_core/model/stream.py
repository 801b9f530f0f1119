"""Audio that arrives as it is spoken."""

import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import av
import numpy as np

from ser_core.audio.decode import Recording, from_frames
from ser_core.audio.speech import find_utterances
from ser_core.model.model import Model, Prediction

RECORD_SECONDS = 120
_LIVE_SECONDS = 6  # enough to learn the noise floor from
_WINDOW_SECONDS = 3
_LEAST_SECONDS = 0.5
_HANGOVER_SECONDS = 0.4
_HALF_LIFE_SECONDS = 0.4
_HISTORY = 150


class Microphone:
    """The last `seconds` of frames, in memory only. One thread pushes; another reads."""

    def __init__(self, seconds: float = RECORD_SECONDS) -> None:
        self.limit, self.heard, self.last_arrival = seconds, 0.0, 0.0
        self._frames: deque[av.AudioFrame] = deque()
        self._held = 0.0
        self._lock = threading.Lock()

    def push(self, frame: av.AudioFrame) -> None:
        with self._lock:
            self._frames.append(frame)
            self._held += _duration(frame)
            self.heard += _duration(frame)
            self.last_arrival = time.monotonic()
            while self._held > self.limit:
                self._held -= _duration(self._frames.popleft())

    def recording(self, seconds: float = RECORD_SECONDS) -> Recording | None:
        """The newest audio, through the same path as a file's."""
        with self._lock:
            frames = list(self._frames)
        return from_frames(frames[-max(1, round(seconds / _duration(frames[0]))) :]) if frames else None

    def level(self) -> float:
        """The last moment's loudness, from 0 (at or below -60 dB) to 1."""
        recent = self.recording(0.2)
        return 0.0 if recent is None else float(np.clip(1 + np.log10(recent.samples.std() + 1e-9) / 3, 0, 1))

    def clear(self) -> None:
        with self._lock:
            self._frames.clear()
            self._held = self.heard = 0.0


@dataclass(frozen=True)
class Moment:
    time: float
    prediction: Prediction | None  # None while nobody speaks


class Live:
    """Judges the newest audio whenever it is asked, so it drops old audio and never falls behind."""

    def __init__(self) -> None:
        self.microphone = Microphone(_LIVE_SECONDS)
        self.history: deque[Moment] = deque(maxlen=_HISTORY)

    def update(self, model: Model, labels: Sequence[str] = ()) -> Moment:
        now, recording, prediction = self.microphone.heard, self.microphone.recording(), None
        spans = find_utterances(recording.samples) if recording else []
        if recording and spans and spans[-1][1] > recording.seconds - _HANGOVER_SECONDS:
            start, end = spans[-1]
            if end - start >= _LEAST_SECONDS:
                prediction = self._smoothed(
                    model.predict(recording.cut(max(start, end - _WINDOW_SECONDS), end), labels), now
                )
        if self.history and now < self.history[-1].time:
            self.history.clear()
        self.history.append(Moment(now, prediction))
        return self.history[-1]

    def _smoothed(self, new: Prediction, now: float) -> Prediction | None:
        last = self.history[-1] if self.history else None
        if not new.emotion:
            return None
        if not last or not last.prediction or last.prediction.probabilities.keys() != new.probabilities.keys():
            return new
        kept, old = 0.5 ** (abs(now - last.time) / _HALF_LIFE_SECONDS), last.prediction.probabilities
        return Prediction.of({label: kept * old[label] + (1 - kept) * p for label, p in new.probabilities.items()})


def _duration(frame: av.AudioFrame) -> float:
    return frame.samples / frame.sample_rate
