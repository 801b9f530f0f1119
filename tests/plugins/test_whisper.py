import json
import shutil

import numpy as np
import pytest
import torch

import ser_core
from ser_core.audio.prepare import prepare
from ser_core.errors import SerError
from ser_core.plugin.check import assert_conforms
from ser_core.plugin.registry import EXTRACTORS
from ser_plugins.networks.checkpoint import find_checkpoint
from ser_plugins.networks.encoder import Encoder, log_mel


@pytest.fixture(scope="module")
def tiny(weights):
    weights("whisper-tiny")
    return find_checkpoint("openai/whisper-tiny")


@pytest.fixture(scope="module")
def speech(demo):
    return [prepare(clip.samples()) for clip in demo.clips[::15]]


@pytest.mark.parametrize("name", ["whisper-tiny", "whisper-base", "whisper-small"])
def test_conformance(weights, name):
    weights(name)
    assert_conforms("extractor", name)


def test_the_encoder_equals_transformers(tiny, speech):
    from transformers import WhisperFeatureExtractor, WhisperModel

    audio = np.resize(np.concatenate(speech), 30 * 16_000)
    theirs = WhisperFeatureExtractor()(audio, sampling_rate=16_000, return_tensors="pt").input_features
    mel = log_mel(audio, tiny.mels)
    assert np.allclose(mel[2:-2], theirs[0].numpy().T[2:-2], atol=2e-3)
    with torch.no_grad():
        encoder = WhisperModel.from_pretrained(tiny.files[0].parent).encoder
        states = encoder(torch.from_numpy(mel.T[None].copy()), output_hidden_states=True).hidden_states
    for dtype, tolerance in [(torch.float32, 1e-3), (torch.bfloat16, 0.05)]:
        for layer, expected in zip(Encoder(tiny, 3, dtype).run([mel]), states[1:4], strict=True):
            assert (layer.output - expected[0]).norm() < tolerance * expected.norm()


def test_features_do_not_depend_on_the_batch(tiny, speech):
    extractor, long = EXTRACTORS.create("whisper-tiny"), np.resize(np.concatenate(speech), 41 * 16_000)
    clips = [*speech, long]
    for clip, together in zip(clips, extractor.extract_batch(clips), strict=True):
        assert np.allclose(extractor.extract(clip).vector, together.vector, atol=1e-5)
    assert len(together.frames) == pytest.approx(41 / extractor.frame_hop(), abs=2)


def test_the_pause_adds_values_but_no_frames(tiny, speech):
    paused, plain = (EXTRACTORS.create("whisper-tiny", {"pause": pause, "frame_layers": 2}) for pause in (True, False))
    assert [name for name in paused.names() if "_pause_" not in name] == plain.names()
    assert paused.extract(speech[0]).frames.shape == plain.extract(speech[0]).frames.shape
    assert plain.extract(speech[0]).frames.shape[1] == 2 * tiny.width


def test_every_classifier_runs_on_it(tiny, demo):
    run = ser_core.evaluate(
        demo,
        "whisper-tiny",
        ["mlr", "svm", "gmm", "lstm", "linear", "pooling"],
        labels=["angry", "sad"],
        parameters={"lstm.epochs": 3},
    )
    assert [run.score(result).uar > 0.9 for result in run.results] == [True] * 6


def test_a_model_refuses_other_weights(tiny, demo, tmp_path):
    folder = shutil.copytree(tiny.files[0].parent, tmp_path / "checkpoint")
    model = ser_core.train(demo, "whisper-tiny", "linear", parameters={"whisper-tiny.checkpoint": str(folder)})
    assert ser_core.predict(model, demo.clips[0].path)[0].prediction.emotion == demo.clips[0].emotion
    model.weights_hashes[0] = "other"
    ser_core.save_model(model, tmp_path / "m.ser")
    with pytest.raises(SerError, match="other weights"):
        ser_core.predict(tmp_path / "m.ser", demo.clips[0].path)
    (folder / "config.json").write_text(json.dumps({"model_type": "bert"}))
    with pytest.raises(SerError, match="not a Whisper checkpoint"):
        EXTRACTORS.create("whisper-tiny", {"checkpoint": str(folder)}).names()


def test_with_no_weights_and_no_network_it_offers_classic_features(ser, demo_folder, tmp_path):
    env = {"HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    said = ser("evaluate", demo_folder, "--features", "whisper-base", status=1, env=env).stderr
    assert "290 MB" in said and "classic features" in said
