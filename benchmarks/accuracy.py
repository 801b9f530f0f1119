"""The figures of docs/accuracy.md. Arguments choose sections. Features are cached in $SER_HOME."""

import json
import os
import sys
from typing import Any

from benchmarks.common import DATA, SER, measure
from tests.evaluation.simulation import coverage, false_alarms

_SEEDS = range(3)


def report(corpus: str, *arguments: object, seeds: range = range(1), key: str = "uar") -> None:
    measured = [
        measure(SER, "evaluate", DATA / corpus, *arguments, "--seed", seed, "--json", home=os.environ.get("SER_HOME"))
        for seed in seeds
    ]
    print(corpus, *arguments, f"({measured[0]})")
    results: Any
    for results in zip(*(json.loads(each.output)["results"] for each in measured), strict=True):
        interval = "–".join(f"{100 * bound:.1f}" for bound in results[0]["interval"])
        scores = ", ".join(f"{100 * result[key]:.1f}" for result in results)
        print(
            f"  {results[0]['classifier']} on {results[0]['features']}: {key} {scores}; first UAR interval {interval}",
            flush=True,
        )


def classic() -> None:
    report("emodb", seeds=_SEEDS)
    report("emodb", "--features", "mfcc+ms+prosody,prosody,lpcc,emd", "--classifiers", "svm", "--protocol", "loso")
    report("ravdess", "--features", "mfcc+ms,mfcc+ms+prosody", "--classifiers", "svm")


def papers() -> None:
    report(
        "emodb",
        "--features",
        "ms,mfcc,mfcc+ms",
        "--classifiers",
        "mlr,svm,lstm",
        "--protocol",
        "paper",
        seeds=_SEEDS,
        key="accuracy",
    )
    report(
        "emodb",
        "--features",
        "mfcc+ms+prosody",
        "--classifiers",
        "svm",
        "--protocol",
        "paper",
        seeds=_SEEDS,
        key="accuracy",
    )
    five = ["--labels", "angry,happy,neutral,sad,surprise"]
    report(
        "ravdess", "--features", "mfcc+prosody", "--classifiers", "gmm,svm", "--protocol", "paper", *five, seeds=_SEEDS
    )


def encoders() -> None:
    report(
        "emodb",
        "--features",
        "whisper-tiny,whisper-base,whisper-small",
        "--classifiers",
        "linear",
        "--protocol",
        "loso",
    )
    for corpus in ("emodb", "ravdess", "cremad"):
        report(
            corpus,
            "--features",
            "whisper-small",
            "--classifiers",
            "linear",
            "--folds",
            DATA / "folds" / f"{corpus}-emobox.csv",
        )


def statistics() -> None:
    print("coverage:", {speakers: coverage(speakers, 4000) for speakers in (5, 10)})
    print("false alarms:", {protocol: false_alarms(protocol, 2000) for protocol in ("speaker", "loso", "paper")})


if __name__ == "__main__":
    sections = {section.__name__: section for section in (classic, papers, encoders, statistics)}
    for name in sys.argv[1:] or sections:
        sections[name]()
