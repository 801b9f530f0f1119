from dataclasses import replace

import numpy as np
import pytest

import ser_core
from ser_core.audio.decode import Recording, decode
from ser_core.model.adaptation import adapt_model
from ser_core.model.file import model_from_bytes, model_to_bytes
from ser_core.model.model import Prediction
from ser_core.model.starters import load_starter
from ser_core.model.stream import Live, Microphone
from ser_core.model.timeline import judge
from tests.forms import FORMS, hiss, webrtc_frames

FOUR = ["angry", "happy", "neutral", "sad"]


@pytest.fixture(scope="module")
def model(emodb):
    return ser_core.train(
        replace(emodb, clips=tuple(clip for clip in emodb.clips if clip.speaker not in ("03", "08"))), "mfcc+ms", "svm"
    )


@pytest.fixture(scope="module")
def unheard(emodb, model):
    recordings = [Recording(clip.samples()) for clip in emodb.clips if clip.speaker in ("03", "08")][::2]
    return [(recording.samples, model.predict(recording).emotion) for recording in recordings]


@pytest.mark.parametrize("form", FORMS)
def test_the_form_does_not_change_the_answer(model, unheard, form):
    assert (
        np.mean([model.predict(decode(FORMS[form](samples))).emotion == answer for samples, answer in unheard]) >= 0.9
    )


def test_the_microphone_path_equals_the_file_path(model, unheard):
    for samples, answer in unheard[:20]:
        microphone = Microphone()
        for frame in webrtc_frames(np.pad(samples * 0.5, 8000)):
            microphone.push(frame)
        assert model.predict(microphone.recording()).emotion == answer


def test_it_knows_when_not_to_answer(model, unheard, demo):
    samples = unheard[0][0]
    for sound in (np.zeros(16_000, np.float32), hiss(2, 0.2)):
        assert "no speech heard" in model.predict(Recording(sound)).reason
    assert "clipped" in model.predict(decode(FORMS["float"](np.clip(8 * samples, -1, 1)))).notes[0]
    assert "very short" in model.predict(Recording(samples[4000:12_000])).notes[0]
    strange = [
        np.mean(["unlike the training data" in each.predict(Recording(sound)).in_words() for sound, _ in unheard])
        for each in (model, ser_core.train(demo))
    ]
    assert strange[0] < 0.1 and strange[1] > 0.3
    assert "unsure" in Prediction.of({"a": 0.52, "b": 0.48}).notes[0]
    assert list(model.predict(Recording(samples), ["Sadness", "anger"]).probabilities) == ["angry", "sad"]


def test_a_long_recording_is_judged_stretch_by_stretch(model, unheard):
    whole, segments = judge(model, Recording(np.concatenate([np.pad(samples, 16_000) for samples, _ in unheard[:12]])))
    assert len(segments) == 12
    assert (
        np.mean([segment.prediction.emotion == answer for segment, (_, answer) in zip(segments, unheard, strict=False)])
        > 0.8
    )
    assert sum(whole.probabilities.values()) == pytest.approx(1)


def test_live_follows_the_voice_and_falls_silent(demo):
    model, live, heard = ser_core.train(demo), Live(), []
    angry, sad = (
        next(clip.samples() for clip in demo.clips if clip.emotion == emotion) for emotion in ("angry", "sad")
    )
    for number, frame in enumerate(webrtc_frames(np.concatenate([np.pad(each, 24_000) for each in (angry, sad)]))):
        live.microphone.push(frame)
        if number % 10 == 0:
            moment = live.update(model, ["angry", "sad"])
            heard.append(moment.prediction and moment.prediction.emotion)
    assert [now for before, now in zip(["start", *heard], heard, strict=False) if now != before] == [
        None,
        "angry",
        None,
        "sad",
        None,
    ]


@pytest.mark.parametrize("name", ["starter", "starter-lite"])
def test_starters_are_small_and_never_saw_ravdess(name):
    starter = load_starter(name)
    assert starter.card["corpus"] == "EmoDB + CREMA-D"
    assert len(model_to_bytes(starter)) < 5 * 2**20


@pytest.mark.parametrize(("name", "floor"), [("starter", 0.78), ("starter-lite", 0.62)])
def test_adapting_helps_a_stranger(ravdess, weights, name, floor):
    weights("whisper-small")
    starter, before, after = load_starter(name), [], []
    for speaker in ("01", "02", "03", "04"):
        own = [clip for clip in ravdess.only(FOUR).clips if clip.speaker == speaker]
        takes = [(clip.file, clip.emotion, clip.samples()) for clip in own if clip.file.split("-")[3:5] == ["01", "01"]]
        personal = adapt_model(starter, takes).model
        for clip in (clip for clip in own if clip.file.split("-")[4] == "02"):
            for judged, right in [(starter, before), (personal, after)]:
                right.append(judged.predict(Recording(clip.samples()), FOUR).emotion == clip.emotion)
    assert np.mean(after) > max(floor, np.mean(before))
    assert starter.personal is None


def test_takes_can_add_an_emotion_or_correct_one_answer(demo):
    others, own = ([clip for clip in demo.clips if (clip.speaker == "speaker1") == mine] for mine in (False, True))
    base = ser_core.train(replace(demo, clips=tuple(others)), "mfcc+prosody", "gmm", labels=FOUR)
    takes, rest = [clip for clip in own if clip.file[-5] in "12"], [clip for clip in own if clip.file[-5] not in "12"]
    adapted = ser_core.adapt(base, replace(demo, clips=tuple(takes)))
    personal = model_from_bytes(model_to_bytes(adapted.model), "personal")
    assert personal.labels == [*FOUR, "surprise"]
    assert adapted.before == 0.8  # it could not know surprise
    assert [personal.predict(Recording(clip.samples())).emotion for clip in rest if clip.emotion == "surprise"].count(
        "surprise"
    ) >= 3

    sad, angry = (next(clip.samples() for clip in own if clip.emotion == emotion) for emotion in ("sad", "angry"))
    corrected = adapt_model(base, [("clip", "neutral", sad)]).model
    assert [corrected.predict(Recording(samples)).emotion for samples in (sad, angry)] == ["neutral", "angry"]
