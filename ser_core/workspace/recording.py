"""Record a corpus take by take. Each take is stored at once, so a session can stop and resume anywhere."""

import io
import json
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple

import numpy as np

from ser_core.audio.decode import Recording
from ser_core.audio.encode import encode
from ser_core.compute import content_key
from ser_core.corpus.build import add_clips, build_corpus
from ser_core.corpus.clips import Clip, Corpus
from ser_core.corpus.draft import draft_source
from ser_core.corpus.health import CLIPPED_SHARE
from ser_core.corpus.labels import fold_label, tidy
from ser_core.corpus.layout import Choice
from ser_core.corpus.source import Source, clean_name
from ser_core.errors import SerError
from ser_core.files import write_atomically
from ser_core.model.model import prepare_speech
from ser_core.workspace.workspace import Workspace

SENTENCES = (
    "The train leaves at seven in the morning.",
    "I left the keys on the kitchen table.",
    "They said it would be ready on Monday.",
)
_QUIET_PEAK = 0.02


class Prompt(NamedTuple):
    file: str
    emotion: str
    sentence: str


@dataclass(frozen=True)
class Script:
    name: str
    speaker: str
    emotions: list[str]
    sentences: list[str]
    corpus_id: str | None = None  # once the first take is stored

    def prompts(self) -> list[Prompt]:
        return [
            Prompt(clean_name(f"{self.speaker}/{emotion}/{content_key(sentence)[:8]}.wav"), emotion, sentence)
            for emotion in self.emotions
            for sentence in self.sentences
        ]


def begin(workspace: Workspace, name: str, speaker: str, emotions: list[str], sentences: list[str]) -> None:
    """A corpus that has this name already is added to."""
    emotions = list(dict.fromkeys(filter(None, map(fold_label, emotions))))
    sentences = list(dict.fromkeys(filter(None, map(tidy, sentences))))
    if not (tidy(name) and tidy(speaker) and sentences and len(emotions) > 1):
        raise SerError("recording needs a corpus name, a speaker, a sentence and two or more emotions")
    entry = workspace.corpora.find(name)
    _store(
        workspace,
        Script(tidy(name), tidy(speaker), emotions, sentences, entry.id if entry and not entry.borrowed else None),
    )


def current_script(workspace: Workspace) -> Script | None:
    path = workspace.root / "recording.json"
    return Script(**json.loads(path.read_bytes())) if path.exists() else None


def finish(workspace: Workspace) -> None:
    (workspace.root / "recording.json").unlink(missing_ok=True)


def takes(workspace: Workspace, script: Script) -> dict[str, Clip]:
    """The stored clips, by the file name of their prompt."""
    entry = workspace.corpora.find(script.corpus_id or "")
    return {clip.file: clip for clip in workspace.open_corpus(entry).clips} if entry else {}


def save_take(workspace: Workspace, script: Script, prompt: Prompt, recording: Recording) -> None:
    """Store a take in place of any earlier one. Raises AudioError where it holds no speech."""
    prepare_speech(recording.samples)
    source, compute = Source(script.name), workspace.compute(jobs=1)
    source.add_uploads([(prompt.file, io.BytesIO(encode(recording.samples)))])
    draft = draft_source(source, Choice())
    take = build_corpus(
        replace(
            draft,
            clips=[clip._replace(emotion=prompt.emotion, speaker=script.speaker) for clip in draft.clips],
            warnings=[],
        ),
        compute,
    )
    with workspace.lock:
        entry = workspace.corpora.find(script.corpus_id or "")
        old = workspace.open_corpus(entry) if entry else Corpus(script.name, (), reading="Recorded in this app.")
        kept = replace(old, clips=tuple(clip for clip in old.clips if clip.file != prompt.file))
        if any(clip.sound == take.clips[0].sound for clip in kept.clips):
            raise SerError("that very recording is already stored as another take")
        entry = workspace.save_corpus(add_clips(kept, take, compute), replacing=entry.id if entry else None)
        _store(workspace, replace(script, corpus_id=entry.id))


def level_advice(recording: Recording) -> str | None:
    if recording.clipped > CLIPPED_SHARE:
        return "That was too loud, and is clipped. Move back a little and take it again."
    if np.abs(recording.samples).max() < _QUIET_PEAK:
        return "That was very quiet. Move closer and take it again."
    return None


def _store(workspace: Workspace, script: Script) -> None:
    write_atomically(workspace.root / "recording.json", json.dumps(asdict(script)).encode())
