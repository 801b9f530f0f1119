"""Write the workspace that later releases must still open: `python scripts/freeze_formats.py FOLDER`.

Run it once for each new format version, into a new folder under tests/workspace/released.
"""

import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import ser_core
from ser_core.corpus.synthetic import demo_corpus

_SMALL = {"lstm": {"lstm.hidden": 8}, "gmm": {"gmm.components": 2}, "pooling": {"pooling.hidden": 4}}
_FEATURES = {
    "mlr": "lpcc",
    "svm": "mfcc+ms+prosody",
    "gmm": "mfcc+prosody",
    "lstm": "mfcc",
    "linear": "emd",
    "pooling": "ms",
}


def main(folder: Path) -> None:
    folder.mkdir(parents=True)
    workspace = ser_core.Workspace(folder)
    demo = demo_corpus(workspace.compute(), takes=1).only(["angry", "happy", "sad"])
    corpus = workspace.open_corpus(workspace.save_corpus(replace(demo, clips=demo.clips[:9])))
    run = ser_core.evaluate(corpus, "mfcc", ["svm", "lstm"], workspace=workspace)
    workspace.save_run(run, "run")
    models = {
        name: ser_core.train(corpus, features, name, parameters=_SMALL.get(name), workspace=workspace)
        for name, features in _FEATURES.items()
    }
    models["personal"] = ser_core.adapt(models["svm"], replace(corpus, clips=corpus.clips[:3])).model
    probabilities = {}
    for name, model in models.items():
        workspace.save_model(model, name)
        answers = ser_core.predict(model, [clip.path for clip in corpus.clips])
        probabilities[name] = [[round(p, 5) for p in answer.prediction.probabilities.values()] for answer in answers]
    scores = [run.score(result).uar for result in run.results]
    expected = {"fingerprint": corpus.fingerprint, "uar": scores, "probabilities": probabilities}
    (folder / "expected.json").write_text(json.dumps(expected), encoding="utf-8")
    shutil.rmtree(folder / "cache")
    (folder / "lock").unlink(missing_ok=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
