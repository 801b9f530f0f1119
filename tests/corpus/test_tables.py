import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ser_core import open_corpus
from ser_core.audio.encode import encode
from ser_core.corpus import sheets
from ser_core.corpus.tables import read_table
from ser_core.errors import SerError

EXPECTED = [("wav/007.wav", "sad", "Zoë"), ("wav/b.wav", "angry", "Li")]


@pytest.fixture
def folder(demo, tmp_path):
    (tmp_path / "wav").mkdir()
    for clip, name in zip(demo.clips, ["007", "b"], strict=False):
        (tmp_path / "wav" / f"{name}.wav").write_bytes(clip.read())
    return tmp_path


def read(source):
    return [(clip.file, clip.emotion, clip.speaker) for clip in open_corpus(source).clips]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,emotion,speaker\nwav/007.wav,sad,Zoë\nwav/b.wav,anger,Li\n", "utf-8"),
        ("My study;;\r\n;;\r\nSpeaker ID; File Name ;Emotion\r\nZoë;7;Sadness\r\n;;\r\nLi;B.WAV;ANGRY\r\n", "cp1252"),
        ("path\tlabel\tactor\nwav\\007.wav\tsad\tZoë\nC:\\study\\wav\\b.wav\tangry\tLi\n", "utf-16"),
        ('sep=,\n"file","emotion","speaker"\n"./wav/007","sad ","Zoë"\n"b","angry","Li"', "utf-8-sig"),
    ],
)
def test_tables_as_spreadsheets_save_them(folder, text, encoding):
    (folder / "labels.csv").write_bytes(text.encode(encoding))
    assert read(folder / "labels.csv") == read(folder) == EXPECTED


def test_workbook(folder):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [
        ["Labels"],
        [],
        [None, "File", "Emotion", "Speaker"],
        [None, 7, "sad", "Zoë"],
        [None, "b.wav", "angry", "Li"],
    ]:
        sheet.append(row)
    book.save(folder / "labels.xlsx")
    assert read(folder / "labels.xlsx") == EXPECTED


def test_audformat_tables_are_joined_not_doubled(folder):
    (folder / "db.emotion.csv").write_text(
        "file,emotion,emotion.confidence\nwav/007.wav,sadness,0.9\nwav/b.wav,anger,1\n"
    )
    (folder / "db.emotion.train.csv").write_text("file,emotion\nwav/007.wav,sadness\n")
    pd.DataFrame({"file": ["wav/007.wav", "wav/b.wav"], "speaker": [3, 8]}).to_parquet(folder / "db.files.parquet")
    (folder / "db.speaker.csv").write_text("speaker,age,gender\n3,31,male\n8,34,female\n")
    assert [(clip.emotion, clip.speaker, clip.sex) for clip in open_corpus(folder).clips] == [
        ("sad", "3", "male"),
        ("angry", "8", "female"),
    ]


def test_segments(demo, tmp_path):
    (tmp_path / "long.wav").write_bytes(encode(np.concatenate([clip.samples() for clip in demo.clips[:4]])))
    rows = ["0 days 00:00:00,0 days 00:00:01.500000,sad", '"1,5",0:03,happy', "3,NaT,angry", "99,100,sad"]
    (tmp_path / "db.csv").write_text("file,start,end,emotion\n" + "".join(f"long.wav,{row}\n" for row in rows))
    corpus = open_corpus(tmp_path / "db.csv")
    assert [(clip.start, clip.end, clip.emotion) for clip in corpus.clips] == [
        (0, 1.5, "sad"),
        (1.5, 3, "happy"),
        (3, None, "angry"),
    ]
    assert len(corpus.clips[1].samples()) == 24_000
    assert "starts after" in corpus.skipped[0].reason


def test_iemocap_label_files(demo, tmp_path):
    (labels := tmp_path / "Session1/dialog/EmoEvaluation").mkdir(parents=True)
    (labels / "Ses01F_impro01.txt").write_text(
        "% header\n\n[6.2901 - 8.2357]\tSes01F_impro01_M000\texc\t[2.5, 2.5, 2.5]\n"
    )
    (tmp_path / "Session1/Ses01F_impro01_M000.wav").write_bytes(demo.clips[0].read())
    assert read(tmp_path)[0][1:] == ("excited", "SES01M")


def test_rows_with_no_file_and_files_with_no_row_are_named(folder):
    (folder / "labels.csv").write_text("file,emotion\nwav/007.wav,sad\nwav/lost.wav,sad\n")
    for source in (folder, folder / "labels.csv"):
        warnings = " ".join(open_corpus(source).warnings)
        assert "wav/lost.wav (labels.csv, line 3)" in warnings
        assert "no row for wav/b.wav" in warnings


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,emotion\nb,sad\nb,happy\n", "line 3: b is happy here, but sad"),
        ("file,emotion,start,end\nb,sad,soon,2\n", "line 2: start is 'soon'"),
        ("file,emotion,start,end\nb,sad,n/a,1E+00\n", "line 2: the segment has an end but no start"),
        ("a,b\n1,2\n", "columns named file and emotion"),
        ("file,emotion\n" + "b,sad\n" * 12, "limit of 10 rows"),
    ],
)
def test_bad_tables_name_the_cause(folder, text, cause, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_TABLE_ROWS", 10)
    (folder / "labels.csv").write_text(text)
    with pytest.raises(SerError, match=cause):
        open_corpus(folder / "labels.csv")


QUICK = settings(
    derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@QUICK
@given(st.lists(st.text("ab=+-@'\",;|é李", min_size=2, max_size=6), min_size=1, max_size=5))
def test_written_cells_read_back(tmp_path, cells):
    (tmp_path / "t.csv").write_text(
        sheets.write_csv(["file", "emotion"], [["x", cell] for cell in cells]), encoding="utf-8-sig"
    )
    assert [row.cells["emotion"] for row in read_table(tmp_path / "t.csv", "t.csv", {"file", "emotion"})] == cells


@QUICK
@given(st.sampled_from([b"", b"file,emotion\n", b"PK", b"PAR1"]), st.binary(max_size=60))
def test_any_bytes_give_rows_or_a_message(tmp_path, start, rest):
    (tmp_path / "t.csv").write_bytes(start + rest)
    try:
        assert all("file" in row.cells for row in read_table(tmp_path / "t.csv", "t.csv", {"file", "emotion"}))
    except SerError as error:
        assert "t.csv" in str(error)
