import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ser_core import Workspace, open_corpus
from ser_core.corpus.synthetic import demo_corpus

ROOT = Path(__file__).parents[1]


def unavailable(reason):
    """Skips on a user's machine. In CI nothing may skip."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("SER_DATA", ROOT.parent / "shared" / "data"))
    if not (folder / "emodb").is_dir():
        unavailable(f"the public corpora are not in {folder}; set SER_DATA")
    return folder


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """No test touches the user's workspace. Tests that do not need their own share this one's cache."""
    os.environ["SER_HOME"] = str(home := tmp_path_factory.mktemp("home"))
    return home


@pytest.fixture(scope="session")
def compute(shared_home):
    return Workspace().compute()


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "home")


@pytest.fixture(scope="session")
def demo(compute):
    return demo_corpus(compute)


@pytest.fixture(scope="session")
def emodb(data, compute):
    return open_corpus(data / "emodb", compute=compute)


@pytest.fixture(scope="session")
def ravdess(data, compute):
    return open_corpus(data / "ravdess", compute=compute)


@pytest.fixture(scope="session")
def demo_folder(demo, tmp_path_factory):
    folder = tmp_path_factory.mktemp("voices")
    for clip in demo.clips:
        (folder / clip.file).parent.mkdir(parents=True, exist_ok=True)
        (folder / clip.file).write_bytes(clip.read())
    return folder


@pytest.fixture(scope="session")
def weights():
    """Call it with an extractor's name. Tests download nothing themselves."""
    from ser_core.features.featureset import FeatureSet

    def need(name):
        if FeatureSet(name).missing_downloads():
            unavailable(f"run `ser download {name}` first")

    return need


@pytest.fixture(scope="session")
def ser():
    """Runs the command in a new process."""

    def run(*arguments, status=0, env=None, **options):
        command = [str(Path(sys.executable).with_name("ser")), *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=os.environ | (env or {}), **options)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return json.loads(done.stdout) if "--json" in arguments and done.stdout else done

    return run
