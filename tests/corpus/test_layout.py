from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ser_core.corpus.layout import Choice, read_paths
from ser_core.corpus.source import clean_name
from ser_core.errors import SerError


@pytest.mark.parametrize(
    ("path", "emotion", "speaker"),
    [
        ("emodb/wav/03a01Fa.wav", "happy", "03"),
        ("Actor_09/03-01-08-01-02-02-09.wav", "surprise", "09"),
        ("AudioWAV/1040_ITH_SAD_X.wav", "sad", "1040"),
        ("YAF_pleasant_surprised/YAF_food_ps.wav", "surprise", "YAF"),
        ("OAF_neutral/OA_bite_neutral.wav", "neutral", "OAF"),
        ("KL/su03.wav", "surprise", "KL"),
        ("ALL/DC_sa02.wav", "sad", "DC"),
        ("Session1/sentences/wav/Ses01F_impro01/Ses01F_impro01_M000.wav", None, "SES01M"),
        ("0013/Angry/train/0013_000628.wav", "angry", "0013"),
        ("EMOVO/f1/gio-f1-b1.wav", "happy", "F1"),
        ("female/F21W05.wav", "surprise", "F21"),
        ("CaFE_48k/D‚go–t/Fort/08-D-2-1.wav", "disgust", "08"),
        ("F_02_MONIKA_S_2_SURPRISE_3].wav", "surprise", "F_02"),
        ("anger/a01 (3).wav", "angry", "3"),
        ("JL(wav+txt)/female1_excited_10a_1.wav", "excited", "FEMALE1"),
        ("Anger_C_A_por_favor.wav", "angry", None),
        ("subject 11/anger/sentence 1/s12_an_1.avi", "angry", "11"),
    ],
)
def test_public_corpora(path, emotion, speaker):
    assert read_paths([path], Choice()).labels[0][:2] == (emotion, speaker)


ENGLISH = {"Happy": "happy", "sad": "sad", "ANGER": "angry", "sarcastic": "sarcastic"}


@pytest.mark.parametrize(
    ("template", "emotions", "knows_speaker"),
    [
        ("{e}/{s}_{n}.wav", ENGLISH, True),
        ("study/{s}/{e}/New Recording {n}.m4a", ENGLISH, True),
        ("{e}/{s}/take{n}.wav", ENGLISH, True),
        ("{s}-{e}-{n}.mp3", ENGLISH, True),
        ("{n} {e} {s}.wav", ENGLISH, True),
        ("{s}_{e}/{n}.wav", ENGLISH, True),
        ("{e}/{s}{n}.wav", ENGLISH, True),
        ("{s}/{e}{n}.wav", ENGLISH, True),
        ("{e}/{s}_{e}_{n}.wav", ENGLISH, True),
        ("{e}/{s}_{n}.wav", {"01_Freude": "happy", "03_Trauer": "sad", "02 Colère": "angry", "惊讶": "surprise"}, True),
        ("{s}/{e}/{n}.wav", {"proud": "proud", "tired": "tired"}, True),
        ("{e}/{s}_{n}.wav", {"happy": "happy", "not happy": "not happy", "sad": "sad"}, True),
        ("{e}/clip_{i}.wav", ENGLISH, False),
        ("{e}/{e}_{i}.wav", ENGLISH, False),
        ("train/{e}/take{i}.wav", ENGLISH, False),
    ],
)
def test_own_layouts(template, emotions, knows_speaker):
    takes = list(
        product(emotions, ["Anna", "Björn", "Joy" if "{s}/" in template and "sad" in emotions else "Li"], range(1, 4))
    )
    names = [template.format(e=e, s=s, n=n, i=index % 9) for index, (e, s, n) in enumerate(takes)]
    found = [labels[:2] for labels in read_paths(names, Choice()).labels]
    if knows_speaker:
        assert found == [(emotions[e], s) for e, s, _ in takes]
    else:
        assert found == [(emotions[e], None) for e, _, _ in takes]


def test_marked_speakers_beat_sentence_numbers():
    names = [f"s{n}_speaker_{s}_{e}.wav" for n in (1, 2) for s in (1, 2, 3) for e in ("sad", "happy")]
    assert {labels.speaker for labels in read_paths(names, Choice()).labels} == {"speaker_1", "speaker_2", "speaker_3"}


def test_unlabelled_clips_get_no_guess():
    assert {labels[:2] for labels in read_paths([f"New Recording {n}.m4a" for n in range(9)], Choice()).labels} == {
        (None, None)
    }


def test_the_user_can_point_or_give_a_pattern():
    names = ["x/7_b.wav", "y/8_c.wav"]
    assert read_paths(names, Choice("file name, word 2", "folder")).labels[1][:2] == ("c", "y")
    assert read_paths(names, Choice(pattern="{speaker}_{emotion}")).labels[0][:2] == ("b", "7")
    with pytest.raises(SerError, match="matches no file"):
        read_paths(names, Choice(pattern="{emotion}-*"))


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(
    st.lists(
        st.lists(st.sampled_from(["sad", "Joy", "/", "_", "..", "\\", "1"]) | st.text(max_size=4)).map("".join),
        max_size=8,
    )
)
def test_any_names_can_be_read(raw):
    names = [clean_name(name) for name in raw]
    assert not any(".." in name.split("/") or name.startswith("/") for name in names)
    assert len(read_paths(names, Choice()).labels) == len(names)
