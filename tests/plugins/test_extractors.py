import librosa
import numpy as np
import parselmouth
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import solve_toeplitz

from ser_core.audio.prepare import prepare
from ser_core.audio.spectrum import power_spectrum
from ser_core.features.featureset import FeatureSet
from ser_core.figures.sound import contours
from ser_core.plugin.check import assert_conforms
from ser_core.plugin.registry import EXTRACTORS
from ser_plugins.extractors.emd import decompose
from ser_plugins.signal.lpc import cepstra, linear_prediction
from tests.plugins.reference import modulation_spectrum

CLASSIC = ["mfcc", "ms", "prosody", "lpcc", "emd"]


@pytest.fixture(scope="module")
def speech(emodb):
    return [prepare(clip.samples()) for clip in emodb.clips[::14]]


@pytest.mark.parametrize("name", CLASSIC)
def test_conformance(name):
    assert_conforms("extractor", name)


def test_the_papers_counts():
    assert [len(FeatureSet(name).names()) for name in ("mfcc", "ms", "mfcc+ms")] == [60, 95, 155]
    assert len(FeatureSet("mfcc", {"mfcc": {"coefficients": 13, "deltas": True}}).names()) == 130


def test_mfcc_equals_librosa(speech):
    ours = EXTRACTORS.create("mfcc", {"coefficients": 13, "deltas": True, "floor_db": 100}).extract(speech[0]).frames
    theirs = librosa.feature.mfcc(y=speech[0], sr=16_000, n_mfcc=13, n_fft=512, hop_length=160, n_mels=64, fmax=3650)
    assert np.allclose(ours[:, :13], theirs.T, atol=0.01)
    assert np.allclose(ours[:, 13:], librosa.feature.delta(theirs, width=5, mode="nearest").T, atol=0.01)


def test_fast_modulation_spectrum_equals_the_time_domain(speech):
    extractor = EXTRACTORS.create("ms")
    differences = np.abs([extractor.extract(clip).vector - modulation_spectrum(extractor, clip) for clip in speech[:6]])
    assert np.median(differences) < 0.05
    assert differences.max() < 1


def test_pitch_and_formants_agree_with_praat(speech):
    errors = {name: [] for name in ("pitch", "f1", "f2", "f3", "voicing")}
    for clip in speech:
        sound, ours = parselmouth.Sound(clip.astype(float), 16_000), contours(clip)
        pitch, formant = sound.to_pitch(0.01, 65, 600), sound.to_formant_burg(0.01)
        theirs = {"pitch": np.array([pitch.get_value_at_time(time) for time in ours["time"]])}
        theirs |= {f"f{n}": np.array([formant.get_value_at_time(n, time) for time in ours["time"]]) for n in (1, 2, 3)}
        errors["voicing"] += list(np.isnan(ours["pitch"]) != np.isnan(theirs["pitch"]))
        for name, values in theirs.items():
            errors[name] += [error for error in np.abs(ours[name] / values - 1) if np.isfinite(error)]
    assert np.median(errors["pitch"]) < 0.01
    assert np.mean(np.array(errors["pitch"]) > 0.2) < 0.04
    assert np.mean(errors["voicing"]) < 0.15
    assert max(np.median(errors[name]) for name in ("f1", "f2", "f3")) < 0.08


def test_linear_prediction_and_its_cepstrum(speech):
    power = power_spectrum(speech[0][None, 8000:8400] + np.random.default_rng(0).normal(0, 0.01, 400))
    correlation, coefficients = np.fft.irfft(power[0].astype(float)), linear_prediction(power, order=12)
    assert np.allclose(coefficients[0, 1:], -solve_toeplitz(correlation[:12], correlation[1:13]), atol=0.01)
    direct = 2 * np.fft.irfft(-np.log(np.abs(np.fft.rfft(coefficients[0], 8192))))[1:17]
    assert np.allclose(cepstra(coefficients, count=16)[0], direct, atol=1e-4)


def test_emd_separates_two_tones_and_measures_them():
    high, low = (np.sin(2 * np.pi * hz * np.arange(8000) / 16_000) for hz in (1000, 120))
    modes = decompose(high + low, modes=2, siftings=4)
    assert min(np.corrcoef(modes[0], high)[0, 1], np.corrcoef(modes[1], low)[0, 1]) > 0.95
    frames = EXTRACTORS.create("emd").extract((high + low).astype(np.float32)).frames
    assert 2 ** np.median(frames[:, [1, 3]], axis=0) == pytest.approx([1000, 120], rel=0.1)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.integers(4000, 20_000), st.floats(20, 7900), st.floats(0, 1), st.booleans())
def test_any_sound_gives_finite_features(length, hz, noise, square):
    tone = np.sin(2 * np.pi * hz * np.arange(length) / 16_000)
    sound = (np.sign(tone) if square else tone) + noise * np.random.default_rng(0).standard_normal(length)
    features = FeatureSet("+".join(CLASSIC))
    vector, frames = features.extract(prepare(sound.astype(np.float32)))
    assert len(vector) == len(features.names())
    assert np.isfinite(vector).all() and np.isfinite(frames).all()
