import hashlib
import io
import shutil
import tarfile
import threading
import unicodedata
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from ser_core import open_corpus
from ser_core.corpus import source
from ser_core.corpus.build import add_clips, build_corpus, edit_clips, join_corpora
from ser_core.corpus.downloads import PUBLIC_CORPORA, download_corpus
from ser_core.corpus.draft import draft_source
from ser_core.corpus.export import export_bytes
from ser_core.corpus.health import check_health
from ser_core.corpus.layout import Choice
from ser_core.errors import SerError
from ser_core.evaluation.splits import PROTOCOLS
from tests.forms import FORMS


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return path


def labels(corpus):
    return sorted(
        (clip.file, clip.emotion, clip.speaker, clip.excluded, clip.synthetic, clip.sound) for clip in corpus.clips
    )


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_archives_read_as_their_folder(demo_folder, tmp_path, kind):
    assert labels(open_corpus(shutil.make_archive(tmp_path / "a", kind, demo_folder))) == labels(
        open_corpus(demo_folder)
    )


def test_junk_is_ignored_and_bad_files_are_listed(demo, tmp_path):
    a, b, c = (clip.read() for clip in demo.clips[:3])
    files = {
        unicodedata.normalize("NFD", "sad/Zoë.wav"): a,
        "happy\\李.txt.wav": b,
        "../../sad/escape.wav": c,
        "sad/again.wav.wav": a,
        "sad/cut.wav": a[:9000],
        "sad/empty.wav": b"",
        "notes.txt": b"hello",
        **dict.fromkeys(["__MACOSX/sad/._a.wav", "sad/._b.wav", ".DS_Store"], b"junk"),
    }
    corpus = open_corpus(zipped(tmp_path / "mac.zip", files))
    assert [clip.file for clip in corpus.clips] == ["happy/李.txt.wav", "sad/Zoë.wav", "sad/escape.wav"]
    assert sorted(each.file for each in corpus.skipped) == [
        "notes.txt",
        "sad/again.wav.wav",
        "sad/cut.wav",
        "sad/empty.wav",
    ]
    assert [path.name for path in tmp_path.iterdir()] == ["mac.zip"]


def test_files_of_one_name_do_not_collide(demo, compute):
    uploads = source.Source("loose")
    uploads.add_uploads(("sad.wav", io.BytesIO(clip.read())) for clip in demo.clips[:3])
    corpus = build_corpus(draft_source(uploads, Choice()), compute)
    assert [clip.emotion for clip in corpus.clips] == ["sad"] * 3
    assert len({clip.id for clip in corpus.clips}) == 3


def test_archives_are_bounded(tmp_path, monkeypatch):
    with pytest.raises(SerError, match="unpacks to more"):
        open_corpus(zipped(tmp_path / "bomb.zip", {"a.wav": bytes(200 * 2**20)}))
    with tarfile.open(tmp_path / "link.tar", "w") as archive:
        link = tarfile.TarInfo("sad/a.wav")
        link.type, link.linkname = tarfile.SYMTYPE, __file__
        archive.addfile(link)
    with pytest.raises(SerError, match="a link"):
        open_corpus(tmp_path / "link.tar")
    monkeypatch.setattr(source, "MAX_ENTRIES", 5)
    with pytest.raises(SerError, match="limit of 5 files"):
        open_corpus(zipped(tmp_path / "many.zip", {f"{n}.wav": b"" for n in range(6)}))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "many.zip").read_bytes()[:-30])
    with pytest.raises(SerError, match=r"cut\.zip is not a whole"):
        open_corpus(tmp_path / "cut.zip")


def test_re_encoded_copies_stay_on_one_side(emodb, tmp_path):
    files = {f"{clip.emotion}/speaker{clip.speaker}/{n}.wav": clip.read() for n, clip in enumerate(emodb.clips[::3])}
    for n, clip in enumerate(emodb.clips[::3][:60]):
        files[f"{clip.emotion}/speaker99/{n}.bin"] = FORMS[["MP3", "Opus", "M4A", "8 kHz"][n % 4]](clip.samples())
    corpus = open_corpus(zipped(tmp_path / "copies.zip", files))
    origin = np.array([clip.file.rsplit("/")[-1].split(".")[0] for clip in corpus.usable])
    assert len({clip.twin for clip in corpus.clips}) == len(set(origin))
    for protocol in PROTOCOLS.values():
        for split in protocol(corpus.usable, 0).splits:
            assert not set(origin[split.train]) & set(origin[split.test])


def test_health_names_disputed_twins_and_confounds(demo, tmp_path):
    files = {
        f"{clip.emotion}/{clip.speaker}/{n}.wav": clip.read()
        for n, clip in enumerate(demo.clips)
        if clip.emotion in ("angry", "happy")
    }
    files |= {
        f"sad/speaker9/{n}.wav": FORMS["8 kHz"](np.tile(clip.samples(), 4)) for n, clip in enumerate(demo.clips[:60:6])
    }
    files["happy/speaker1/twin.wav"] = files["angry/speaker1/0.wav"]
    findings = " ".join(check_health(open_corpus(zipped(tmp_path / "odd.zip", files))))
    for expected in (
        "knowing the voice",
        "own sample rate",
        "nearly always longer",
        "Twins with different labels",
        "Narrow",
    ):
        assert expected in findings
    assert check_health(demo) == []


def test_an_export_imports_unchanged(demo, tmp_path):
    ids = [clip.id for clip in demo.clips]
    corpus = edit_clips(
        edit_clips(demo, ids[:9], emotion="=cmd|' /C calc'!A0", speaker="-Zoë"),
        ids[9:12],
        emotion="",
        speaker="",
        excluded=True,
    )
    (tmp_path / "out.zip").write_bytes(export_bytes(corpus))
    assert labels(open_corpus(tmp_path / "out.zip")) == labels(corpus)
    assert ",'=cmd" in zipfile.ZipFile(tmp_path / "out.zip").read("labels.csv").decode()


def test_joining_keeps_speakers_apart_and_adding_does_not(demo, compute):
    first, second = (replace(demo, name=name, clips=demo.clips[start::2]) for start, name in enumerate("ab"))
    assert len(join_corpora([first, second], compute).speakers) == 12
    assert add_clips(add_clips(first, second, compute), second, compute).fingerprint == demo.fingerprint


def test_downloads_are_checked(demo_folder, compute, tmp_path):
    archive = shutil.make_archive(tmp_path / "corpus", "zip", demo_folder)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    public = replace(PUBLIC_CORPORA["emodb"], url=f"http://127.0.0.1:{server.server_port}/corpus.zip")
    with open(archive, "rb") as file:
        corpus = download_corpus(replace(public, md5=hashlib.md5(file.read()).hexdigest()), compute)
    assert (corpus.name, len(corpus.clips)) == ("EmoDB", 180)
    assert corpus.clips[0].read()
    with pytest.raises(SerError, match="wrong checksum"):
        download_corpus(public, compute)
    server.shutdown()
    server.server_close()
    with pytest.raises(SerError, match="could not download EmoDB"):
        download_corpus(public, compute)
