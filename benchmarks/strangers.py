"""The starters on RAVDESS actors 13 to 24: as they come, adapted, and in bad conditions made by SoX."""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable

import numpy as np

import ser_core
from benchmarks.common import DATA
from ser_core.audio.decode import Recording, decode
from ser_core.model.adaptation import adapt_model
from ser_core.model.model import Model
from ser_core.model.starters import STARTERS, load_starter
from tests.forms import FORMS

FOUR = ["angry", "happy", "neutral", "sad"]
_DRAWS = 4  # of each speaker's takes
_RAW = ["-t", "f32", "-r", "16000", "-c", "1"]


def sox(data: bytes, *arguments: str) -> bytes:
    return subprocess.run(["sox", "-R", "-V0", *arguments], input=data, capture_output=True, check=True).stdout


def echo(samples: np.ndarray) -> np.ndarray:
    return np.frombuffer(sox(samples.tobytes(), *_RAW, "-", *_RAW, "-", "reverb", "60", "50", "80"), np.float32)


def noise(samples: np.ndarray) -> np.ndarray:
    """Pink, 15 dB below the whole clip."""
    pink = np.frombuffer(
        sox(b"", "-r", "16000", "-n", *_RAW, "-", "synth", f"{len(samples)}s", "pinknoise"), np.float32
    )
    return samples + pink * (samples.std() / pink.std() / 10 ** (15 / 20))


def gsm(samples: np.ndarray) -> np.ndarray:
    coded = sox(samples.tobytes(), *_RAW, "-", "-t", "gsm", "-r", "8000", "-")
    return np.frombuffer(sox(coded, "-t", "gsm", "-r", "8000", "-", *_RAW, "-"), np.float32)


CONDITIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "clean": lambda samples: samples,
    "echo": echo,
    "noise": noise,
    "GSM": gsm,
    "all three": lambda samples: gsm(noise(echo(samples))),
}


def uar(answers: Iterable[tuple[str | None, str | None]]) -> str:
    """No answer counts as wrong."""
    right = defaultdict(list)
    for truth, answer in answers:
        right[truth].append(truth == answer)
    return f"{np.mean([np.mean(each) for each in right.values()]):.1%}"


def judge(model: Model, samples: np.ndarray) -> str | None:
    return model.predict(Recording(samples), FOUR).emotion


def main(actors: range) -> None:
    clips = [
        clip for clip in ser_core.open_corpus(DATA / "ravdess").only(FOUR).clips if int(clip.speaker or 0) in actors
    ]
    sound = {clip: 0.5 * (samples := clip.samples()) / np.abs(samples).max() for clip in clips}
    for name in STARTERS:
        model = load_starter(name)
        for condition, change in CONDITIONS.items():
            print(name, condition, uar((clip.emotion, judge(model, change(sound[clip]))) for clip in clips), flush=True)
        answers, rng = [], np.random.default_rng(0)
        for speaker, sentence in _DRAWS * sorted({(clip.speaker, clip.file.split("-")[4]) for clip in clips}):
            own = [clips[index] for index in rng.permutation(len(clips)) if clips[index].speaker == speaker]
            said = [clip for clip in own if clip.file.split("-")[4] == sentence]
            takes = [
                (clip.file, emotion, sound[clip])
                for emotion in FOUR
                for clip in [c for c in said if c.emotion == emotion][:2]
            ]
            personal = adapt_model(model, takes).model
            answers += [(clip.emotion, judge(personal, sound[clip])) for clip in own if clip not in said]
        print(name, "adapted", uar(answers), flush=True)
        before = {clip: model.predict(Recording(sound[clip])).emotion for clip in clips[::3]}
        kept = {
            form: np.mean([model.predict(decode(save(sound[clip]))).emotion == before[clip] for clip in before])
            for form, save in FORMS.items()
        }
        print(
            name,
            "forms that keep the answer least:",
            {form: f"{kept[form]:.0%}" for form in sorted(kept, key=lambda form: kept[form])[:6]},
        )


if __name__ == "__main__":
    main(range(1, 13) if "development" in sys.argv else range(13, 25))
