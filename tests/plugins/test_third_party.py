import subprocess
import sys

import pytest

from tests.conftest import ROOT

FAULTY = '''
import numpy as np
from ser_core.plugin import Classifier, Extractor, Features

class Flat(Extractor):
    """No frames."""
    def names(self): return ["crossings", "peak"]
    def extract(self, samples): return Features(np.array([np.mean(np.diff(np.sign(samples)) != 0), samples.max()]))

class Noisy(Flat):
    def extract(self, samples): return Features(np.random.rand(2))

class Angry(Classifier):
    def fit(self, X, y): raise RuntimeError("no")
'''


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    options = ["--quiet", "--no-deps", "--no-index", "--no-build-isolation", "--target", folder]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, ROOT / "plugins" / "example"], check=True)
    return {"PYTHONPATH": str(folder)}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    (folder / "faulty.py").write_text(FAULTY)
    (info := folder / "faulty-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[ser_core.extractors]\nflat = faulty:Flat\nnoisy = faulty:Noisy\nlost = "
        "nowhere:Lost\n[ser_core.classifiers]\nangry = faulty:Angry\n"
    )
    return {"PYTHONPATH": str(folder)}


def test_the_example_trains_saves_loads_and_predicts(ser, example, demo_folder, tmp_path):
    assert [each["check"] for each in ser("plugins", "bands", "forest", "--check", "--json", env=example)] == [
        "ok",
        "ok",
    ]
    model, clip = tmp_path / "m.ser", demo_folder / "speaker1/sad/take1.wav"
    ser(
        "train",
        demo_folder,
        "--features",
        "bands+mfcc",
        "--classifier",
        "forest",
        "--set",
        "forest.trees=20",
        "--output",
        model,
        env=example,
    )
    assert ser("predict", model, clip, "--json", env=example)[0]["emotion"] == "sad"
    assert "plugin named 'bands'" in ser("predict", model, clip, status=1).stderr


def test_faulty_plugins_are_named_and_the_rest_work(ser, faulty, demo_folder):
    assert "lost failed to load: ModuleNotFoundError" in ser("plugins", env=faulty).stdout
    checks = {
        each["name"]: each["check"]
        for each in ser("plugins", "flat", "noisy", "angry", "--check", "--json", env=faulty, status=1)
    }
    assert checks["flat"] == "ok" and "from run to run" in checks["noisy"] and "RuntimeError" in checks["angry"]
    arguments = [
        "--features",
        "flat,flat+mfcc",
        "--classifiers",
        "angry,gmm,lstm",
        "--set",
        "lstm.epochs=1",
        "--labels",
        "sad,angry",
    ]
    found = ser("evaluate", demo_folder, *arguments, "--json", env=faulty, status=1)
    assert len(found["results"]) == 4
    assert "the classifier plugin angry failed" in found["failures"][0]


def test_listing_imports_nothing_heavy():
    code = (
        "import sys; from ser_core.cli.main import main; main(['plugins']); sys.exit(bool({'torch', "
        "'sklearn', 'streamlit'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0
