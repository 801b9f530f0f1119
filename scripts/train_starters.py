"""Train the starter models: `python scripts/train_starters.py DATA`.

DATA holds emodb/, cremad/, cremad-listeners.csv and ravdess/. RAVDESS's licence keeps it out of
training: its actors 13 to 24 only give the score on the card.
"""

import csv
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

import ser_core
from ser_core.audio.decode import Recording
from ser_core.cli.console import ProgressLine
from ser_core.corpus.build import join_corpora
from ser_core.corpus.clips import Clip
from ser_core.evaluation.metrics import confusion, uar
from ser_core.model.model import Model
from ser_core.model.setting import Setting
from ser_core.model.starters import starter_path
from ser_core.model.training import train_model
from ser_core.plugin.parameters import Value

# A high floor hides each corpus's own noise. The frames need no pause, and no layer past the middle.
_ENCODER: dict[str, Value] = {"depth": 0.5, "pause": False, "frame_layers": 2, "range_db": 45}
SETTINGS = {
    "starter": Setting("whisper-small", "pooling", {"whisper-small": _ENCODER}, augment=4),
    "starter-lite": Setting("mfcc+ms+prosody", "linear", augment=2),
}
EMOTIONS = ["angry", "disgust", "fear", "happy", "neutral", "sad"]  # in both corpora, so that none stands for a studio
EMODB_WEIGHTS = {"starter": 1.5, "starter-lite": 3.0}
MISHEARD_WEIGHT = 0.3
MISHEARD_KEPT = 1 / 3
NOTICES = [
    "EmoDB: Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss, 2005. Free to use with credit.",
    "Contains information from CREMA-D (Cao, Cooper, Keutmann, Gur, Nenkova and Verma, 2014), "
    "which is made available under the Open Database License (ODbL) 1.0.",
]


def main(data: Path) -> None:
    compute = ser_core.Workspace().compute(progress=ProgressLine())
    emodb, cremad, ravdess = (
        ser_core.open_corpus(data / name, compute=compute).only(EMOTIONS) for name in ("emodb", "cremad", "ravdess")
    )
    rows = csv.DictReader((data / "cremad-listeners.csv").read_text(encoding="utf-8").splitlines())
    heard = {row["file"]: row["heard_as"].split("|") for row in rows}

    def convincing(clip: Clip) -> bool:
        """Whether CREMA-D's own listeners heard the acted emotion."""
        return clip.emotion in heard.get(Path(clip.file).stem, [])

    draws = np.random.default_rng(0).random(len(cremad.clips))
    kept = tuple(
        clip for clip, draw in zip(cremad.clips, draws, strict=True) if convincing(clip) or draw < MISHEARD_KEPT
    )
    corpus = join_corpora([replace(emodb, name="EmoDB"), replace(cremad, name="CREMA-D", clips=kept)], compute)
    for name, setting in SETTINGS.items():
        weights = [
            EMODB_WEIGHTS[name] if clip.corpus == "EmoDB" else 1.0 if convincing(clip) else MISHEARD_WEIGHT
            for clip in corpus.usable
        ]
        setting.feature_set().download(compute.progress)
        model = train_model(corpus, setting, compute, weights=weights)
        score = _score(model, [clip for clip in ravdess.clips if int(clip.speaker or 0) > 12])
        card = {
            "score": {"uar": score, "protocol": "all six emotions, on RAVDESS actors 13 to 24, which it never saw"},
            "notes": NOTICES,
        }
        ser_core.save_model(replace(model, card=model.card | card), starter_path(name))
        print(f"{name}: UAR {score:.1%}, {starter_path(name).stat().st_size / 2**20:.1f} MB")


def _score(model: Model, clips: list[Clip]) -> float:
    """A clip that gets no answer counts as wrong."""
    number = {label: index for index, label in enumerate([*model.labels, None])}
    pairs = np.array(
        [(number[clip.emotion], number[model.predict(Recording(clip.samples())).emotion]) for clip in clips]
    )
    return float(uar(confusion(pairs[:, 0], pairs[:, 1], len(number))))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
