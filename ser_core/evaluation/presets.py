"""Starting points for a comparison."""

from typing import NamedTuple


class Preset(NamedTuple):
    title: str
    about: str
    features: tuple[str, ...]
    classifiers: tuple[str, ...]


PRESETS = {
    "papers": Preset(
        "The papers' four",
        "MLR, SVM, GMM and LSTM on MFCC and modulation features.",
        ("mfcc+ms",),
        ("mlr", "svm", "gmm", "lstm"),
    ),
    "fast": Preset(
        "Fast", "An SVM on classic features. Takes seconds, and needs no download.", ("mfcc+ms+prosody",), ("svm",)
    ),
    "accurate": Preset(
        "Most accurate", "A linear classifier on Whisper's pretrained encoder.", ("whisper-small",), ("linear",)
    ),
}
