"""The conformance check. In a plugin's own tests: `assert_conforms("extractor", "my-name")`."""

from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from ser_core.audio import RATE
from ser_core.audio.prepare import prepare
from ser_core.errors import explain
from ser_core.plugin.classifier import Classifier
from ser_core.plugin.extractor import Extractor
from ser_core.plugin.registry import CLASSIFIERS, EXTRACTORS
from ser_core.plugin.state import flatten, learned_state, restore_state, unflatten


def check_plugin(kind: str, name: str) -> list[str]:
    """What is wrong with an installed plugin at its default parameters. Empty if it conforms."""
    try:
        if kind == "extractor":
            return list(dict.fromkeys(_check_extractor(lambda: EXTRACTORS.create(name))))
        return list(dict.fromkeys(_check_classifier(lambda: CLASSIFIERS.create(name))))
    except Exception as error:
        return [explain(error)]


def verdict(kind: str, name: str) -> tuple[bool, str]:
    """Whether nothing is wrong, and a line that says so. A check never starts a download."""
    with suppress(Exception):  # check_plugin reports it
        if kind == "extractor" and (download := EXTRACTORS.create(name).missing_download()):
            return True, f"not checked: it needs {download}"
    problems = check_plugin(kind, name)
    return not problems, f"FAILED: {'; '.join(problems)}" if problems else "ok"


def assert_conforms(kind: str, name: str) -> None:
    problems = check_plugin(kind, name)
    if problems:
        raise AssertionError(f"the {kind} {name}: {'; '.join(problems)}")


def _check_extractor(create: Callable[[], Extractor]) -> Iterator[str]:
    extractor, rng = create(), np.random.default_rng(0)
    time = np.arange(2 * RATE) / RATE
    buzz = (time * (120 + 20 * time) % 1 - 0.5) * (1.2 + np.sin(25 * time))
    clips = [prepare(sound.astype(np.float32)) for sound in (buzz, buzz[: RATE // 4], rng.standard_normal(RATE))]
    names, hop = extractor.names(), extractor.frame_hop()
    if len(set(names)) < len(names):
        yield "its names are not distinct"
    for clip, (vector, frames) in zip(clips, extractor.extract_batch([clip.copy() for clip in clips]), strict=True):
        where = f"on a clip of {len(clip) / RATE:.2f} s"
        if np.shape(vector) != (len(names),):
            yield f"its vector has shape {np.shape(vector)} {where}, but it has {len(names)} names"
        if not np.isfinite(vector).all() or (frames is not None and not np.isfinite(frames).all()):
            yield f"its values are not finite {where}"
        elif not np.allclose(vector, create().extract(clip.copy()).vector, rtol=1e-3, atol=1e-3):
            yield "its values change from run to run, or with the batch"
        if (frames is None) != (hop is None):
            yield "it must give frames if, and only if, it has a frame_hop"
        elif frames is not None and hop:
            if frames.shape[1:] != (len(extractor.frame_names()),):
                yield f"its frames have shape {frames.shape}, but it has {len(extractor.frame_names())} frame names"
            if not len(frames) or abs(len(frames) * hop - len(clip) / RATE) > max(2 * hop, 0.1):
                yield f"its {len(frames)} frames, {hop} s apart, do not span the clip {where}"


def _check_classifier(create: Callable[[], Classifier]) -> Iterator[str]:
    rng = np.random.default_rng(0)
    for classes, longest in [(3, 30), (2, 1)]:
        y = np.arange(20 * classes) % classes
        clips = [
            (rng.standard_normal((1 + index % longest, 6)) + 4 * np.eye(6)[label]).astype(np.float32)
            for index, label in enumerate(y)
        ]
        X = clips if create().wants_frames() else np.array([frames.mean(axis=0) for frames in clips])
        fitted = create().fit(X, y)
        probabilities = fitted.predict_proba(X)
        if np.shape(probabilities) != (len(y), classes) or list(vars(fitted).get("classes_", [])) != list(
            range(classes)
        ):
            yield "it must set classes_, and give a probability per clip and class"
            return
        if not (np.all(probabilities >= 0) and np.allclose(probabilities.sum(axis=1), 1, atol=1e-4)):
            yield "its probabilities are not finite, non-negative and of sum 1"
        if np.mean(probabilities.argmax(axis=1) == y) < 0.8:
            yield "it does not learn well separated classes"
        if not np.allclose(probabilities, create().fit(X, y).predict_proba(X), atol=1e-5):
            yield "two fits differ: take a parameter named seed"
        if not np.allclose(probabilities[:1], fitted.predict_proba(X[:1]), atol=1e-4):
            yield "a clip's probabilities depend on the other clips"
        members: dict[str, bytes] = {}
        loaded = create()
        restore_state(loaded, unflatten(flatten(learned_state(fitted), members), members, loaded.trusted_types))
        if not np.allclose(probabilities, loaded.predict_proba(X)):
            yield "it predicts otherwise once saved and loaded"
