"""A corpus is plain immutable data, apart from its audio."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ser_core.compute import content_key
from ser_core.corpus.labels import label_order, match_label
from ser_core.errors import SerError


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Clip(NamedTuple):
    """A file, or the part of one from `start` to `end` seconds, with its labels."""

    file: str
    emotion: str | None = None
    speaker: str | None = None
    sex: str | None = None
    start: float | None = None
    end: float | None = None
    excluded: bool = False
    synthetic: bool = False
    corpus: str = ""  # where it came from, once corpora are joined
    audio: str = ""  # hash of the file
    sound: str = ""  # hash of the decoded samples
    twin: str = ""  # shared by copies of one recording
    seconds: float = 0.0
    speech_seconds: float = 0.0
    rate: int = 0
    clipped: float = 0.0
    bandwidth: int = 0
    path: str = ""  # where the file is now; never stored

    @property
    def id(self) -> str:
        """Unique within a corpus, and readable."""
        span = "" if self.start is None and self.end is None else f" [{self.start or 0:g}-{self.end or ''}]"
        return (f"{self.corpus}/" if self.corpus else "") + self.file + span

    @property
    def namesake(self) -> str:
        """The speaker's name without the corpus's. In two corpora, one name may well be one person."""
        return (self.speaker or "").removeprefix(f"{self.corpus} ").casefold()

    def read(self) -> bytes:
        try:
            data = Path(self.path).read_bytes()
        except OSError as error:
            raise SerError(f"{self.file}: its audio can no longer be read ({error.strerror})") from error
        if hash_bytes(data) != self.audio:
            raise SerError(f"{self.file}: the file has changed since it was read")
        return data

    def samples(self) -> np.ndarray:
        from ser_core.audio.decode import decode

        return decode(self.read()).cut(self.start, self.end).samples


class Skipped(NamedTuple):
    file: str
    reason: str


@dataclass(frozen=True)
class Corpus:
    name: str
    clips: tuple[Clip, ...]
    skipped: tuple[Skipped, ...] = ()
    warnings: tuple[str, ...] = ()
    reading: str = ""  # how the labels were found, in words
    source: str = ""  # the path that it was read from in place, as it was typed
    pattern: str | None = None  # and the pattern given with it
    owners: tuple[object, ...] = field(default=(), repr=False, compare=False)  # keep unpacked audio alive

    @cached_property
    def usable(self) -> tuple[Clip, ...]:
        """The clips that training and evaluation see."""
        return tuple(clip for clip in self.clips if clip.emotion and not clip.excluded)

    @cached_property
    def emotions(self) -> list[str]:
        return label_order(clip.emotion for clip in self.usable if clip.emotion)

    @cached_property
    def speakers(self) -> list[str]:
        return sorted({clip.speaker for clip in self.usable if clip.speaker})

    @property
    def synthetic(self) -> bool:
        return any(clip.synthetic for clip in self.usable)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for corpora with the same sounds and labels, wherever they are stored."""
        return content_key(sorted((clip.sound, clip.emotion, clip.speaker or "") for clip in self.usable))[:16]

    def only(self, labels: Iterable[str]) -> "Corpus":
        """The usable clips of these emotions."""
        wanted = {match_label(label, self.emotions, owner=self.name) for label in labels}
        return replace(self, clips=tuple(clip for clip in self.usable if clip.emotion in wanted))

    def check_trainable(self, *, least: int = 2) -> None:
        """Raises SerError, saying why, unless two or more emotions have `least` different clips each."""
        counts = Counter(emotion for emotion, _ in {(clip.emotion, clip.twin) for clip in self.usable})
        if not counts:
            raise SerError(
                f"{self.name} has no labelled clips: sort them into a folder per emotion, give a pattern "
                "or a label table, or label them on the Corpora page"
            )
        if len(counts) < 2:
            raise SerError(f"{self.name} has only one emotion ({self.emotions[0]}); a classifier needs two or more")
        if rare := [emotion for emotion in self.emotions if counts[emotion] < least]:
            raise SerError(
                f"{self.name} has only one clip of {', '.join(rare)}, which cannot be both learned and tested: "
                "add clips, or leave that emotion out"
            )
