"""Side by side with the peers: whole processes, empty caches, every core. Arguments choose rows."""

import json
import sys

from threadpoolctl import threadpool_limits

from benchmarks.common import DATA, SER, measure, seconds_of
from ser_core.audio import RATE
from ser_core.audio.decode import decode
from ser_core.audio.prepare import prepare
from ser_core.plugin.registry import EXTRACTORS
from tests.plugins.reference import modulation_spectrum

RACES = {"opensmile": ("mfcc+ms+prosody", "svm", 5), "transformers": ("whisper-base", "svm", 1)}


def race(peer: str) -> None:
    features, classifier, repeats = RACES[peer]
    command = [
        SER,
        "evaluate",
        DATA / "emodb",
        "--features",
        features,
        "--classifiers",
        classifier,
        "--protocol",
        "loso",
        "--json",
    ]
    rounds = [
        (measure(*command), measure(sys.executable, "-m", "benchmarks.peer_jobs", peer, DATA / "emodb"))
        for _ in range(repeats)
    ]
    ours, theirs = (sorted(side)[repeats // 2] for side in zip(*rounds, strict=True))
    score = json.loads(ours.output)["results"][0]["uar"]
    print(
        f"{features}: {ours}, UAR {score:.1%}; {peer}: {theirs}, UAR {float(theirs.output):.1%}; "
        f"{theirs.seconds / ours.seconds:.1f}x"
    )


def filters() -> None:
    """On one core each, since both sides divide over clips in the same way."""
    clips = [prepare(decode(file.read_bytes()).samples) for file in sorted((DATA / "emodb").iterdir())]
    extractor = EXTRACTORS.create("ms")
    with threadpool_limits(1):
        ours = seconds_of(lambda: [extractor.extract(clip) for clip in clips])
        theirs = seconds_of(lambda: [modulation_spectrum(extractor, clip) for clip in clips])
    print(
        f"ms: {ours:.2f} s, {sum(map(len, clips)) / RATE / ours:.0f}x real time; scipy: "
        f"{theirs:.1f} s; {theirs / ours:.1f}x"
    )


if __name__ == "__main__":
    for row in sys.argv[1:] or [*RACES, "scipy"]:
        race(row) if row in RACES else filters()
