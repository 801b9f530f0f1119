"""Write a corpus as a zip that imports again unchanged."""

import io
import zipfile
from typing import IO

from ser_core.corpus.clips import Clip, Corpus
from ser_core.corpus.sheets import write_csv
from ser_core.corpus.source import clean_name

_COLUMNS = ("emotion", "speaker", "sex", "start", "end", "excluded", "synthetic")


def export_corpus(corpus: Corpus, stream: IO[bytes]) -> None:
    """The original audio files, and labels.csv."""
    rows = [[_name(clip), *(getattr(clip, column) for column in _COLUMNS)] for clip in corpus.clips]
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("labels.csv", write_csv(["file", *_COLUMNS], rows).encode("utf-8-sig"))
        for name, clip in {_name(clip): clip for clip in corpus.clips}.items():
            archive.writestr(name, clip.read())


def export_bytes(corpus: Corpus) -> bytes:
    export_corpus(corpus, buffer := io.BytesIO())
    return buffer.getvalue()


def _name(clip: Clip) -> str:
    return clean_name(f"{clip.corpus}/{clip.file}")
