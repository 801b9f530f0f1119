"""Import, extract and train at ten times CREMA-D. Its clips are played at ten speeds, which makes them distinct."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import DATA, SER, measure
from ser_core.audio.decode import decode
from ser_core.audio.effects import resample
from ser_core.audio.encode import encode


def main(times: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus, home, folds = Path(folder, "corpus"), Path(folder, "home"), Path(folder, "folds.csv")
        for file in sorted((DATA / "cremad").iterdir()):
            samples = decode(file.read_bytes()).samples
            for number, factor in enumerate(np.geomspace(0.75, 1.3, 10)[5 - times // 2 :][:times]):
                (corpus / str(number)).mkdir(parents=True, exist_ok=True)
                (corpus / str(number) / f"{file.stem}.wav").write_bytes(encode(resample(samples, factor=factor)))
        tested = [path.relative_to(corpus).as_posix() for path in corpus.glob("*/*") if int(path.name[:4]) % 5 == 0]
        folds.write_text("file,fold\n" + "".join(f"{name},1\n" for name in tested), encoding="utf-8")
        imported = measure(SER, "inspect", corpus, "--save", "large", "--json", home=home)
        print(f"import {len(json.loads(imported.output)['clips']):,} clips: {imported}", flush=True)
        print(
            "extract:",
            measure(SER, "extract", "large", "--features", "mfcc+ms", "--output", Path(folder, "f.csv"), home=home),
            flush=True,
        )
        for classifier in ("mlr", "svm", "linear", "gmm", "lstm"):
            measured = measure(
                SER, "evaluate", "large", "--classifiers", classifier, "--folds", folds, "--json", home=home
            )
            [result] = json.loads(measured.output)["results"]
            print(f"{classifier}, one fold: {measured}, UAR {result['uar']:.1%}", *result["notes"], flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
