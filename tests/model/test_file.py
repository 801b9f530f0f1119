import io
import pickle

import numpy as np
import pytest
import skops.io
from hypothesis import given, settings
from hypothesis import strategies as st

import ser_core
from ser_core.errors import SerError
from ser_core.files import pack, unpack
from ser_core.model.file import model_from_bytes, model_to_bytes
from ser_core.plugin.state import flatten, unflatten


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


@pytest.fixture(scope="module")
def saved(demo):
    return model_to_bytes(ser_core.train(demo, "mfcc", "svm"))


@pytest.mark.parametrize("classifier", ["mlr", "svm", "gmm", "lstm", "linear", "pooling"])
def test_a_new_process_gives_the_same_probabilities(demo, ser, tmp_path, classifier):
    model = ser_core.train(
        demo, "mfcc+ms", classifier, select=40, parameters={"lstm.epochs": 3} if classifier == "lstm" else {}
    )
    ser_core.save_model(model, tmp_path / "m.ser")
    files = [clip.path for clip in demo.clips[::40]]
    for here, there in zip(
        ser_core.predict(model, files), ser("predict", tmp_path / "m.ser", *files, "--json"), strict=True
    ):
        assert there["probabilities"] == pytest.approx(here.prediction.probabilities, abs=1e-6)
    assert all(name.endswith(".npy") for name in unpack(model_to_bytes(model), "", 1)[1])


def test_pickles_run_no_code(saved, tmp_path):
    trap, (manifest, members) = Trap(tmp_path / "sprung"), unpack(saved, "", 1)
    np.save(array := io.BytesIO(), np.array([trap]), allow_pickle=True)
    for data in (pickle.dumps(trap), pack(manifest, members | {"0.npy": array.getvalue()})):
        with pytest.raises(SerError, match=r"m\.ser"):
            model_from_bytes(data, "m.ser")
    assert not trap.path.exists()


def test_skops_trusts_only_what_the_plugin_declares():
    from sklearn.preprocessing import FunctionTransformer

    members = {}
    state = flatten(FunctionTransformer(pickle.loads), members)
    with pytest.raises(SerError, match="does not declare"):
        unflatten(state | {"trusted": skops.io.get_untrusted_types(data=members["0.skops"])}, members)
    with pytest.raises(SerError, match=r"needs scikit-learn 0\.1"):
        unflatten(state | {"scikit-learn": "0.1"}, members)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(format=2), "upgrade SER Studio"),
        (lambda m: m.update(labels=["a"]), "damaged"),
        (lambda m: m.update(card={}), "damaged"),
        (lambda m: m.update(extractor_versions=[9]), "another version of mfcc"),
        (lambda m: m["setting"].update(classifier="gone"), "no classifier plugin named 'gone'"),
        (lambda m: m["setting"]["parameters"]["mfcc"].update(bands=10**9), r"mfcc\.bands must be"),
        (lambda m: m["setting"]["parameters"]["mfcc"].update(coefficients=5), "cannot open the model"),
    ],
)
def test_a_rewritten_model_is_refused(saved, change, cause):
    manifest, members = unpack(saved, "", 1)
    change(manifest)
    with pytest.raises(SerError, match=cause):
        model_from_bytes(pack(manifest, members), "m.ser")


def test_a_strangers_model_downloads_nothing(saved, demo, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "ser_plugins.extractors.whisper.fetch_checkpoint", lambda *_: pytest.fail("it tried to download")
    )
    manifest, members = unpack(saved, "", 1)
    manifest["setting"] |= {"features": "whisper-tiny", "parameters": {"whisper-tiny": {"checkpoint": "someone/else"}}}
    (tmp_path / "m.ser").write_bytes(data := pack(manifest, members))
    with pytest.raises(SerError, match="needs someone/else"):
        ser_core.predict(tmp_path / "m.ser", demo.clips[0].path)
    with pytest.raises(SerError, match="only the teacher"):
        model_from_bytes(data, "m.ser", as_owner=False)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_damage_is_refused_or_harmless(saved, where, mask, cut):
    at = int(where * len(saved))
    damaged = saved[:at] + (b"" if cut else bytes([saved[at] ^ mask]) + saved[at + 1 :])
    try:
        assert model_to_bytes(model_from_bytes(damaged, "m.ser")) == saved
    except SerError as error:
        assert "m.ser" in str(error)
