"""Public corpora that the user can fetch with one click."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from ser_core.compute import Compute, Progress
from ser_core.corpus.build import build_corpus
from ser_core.corpus.clips import Corpus
from ser_core.corpus.draft import draft_path
from ser_core.corpus.layout import Choice
from ser_core.errors import SerError


@dataclass(frozen=True)
class PublicCorpus:
    name: str
    about: str
    credit: str
    licence: str
    megabytes: int
    url: str
    md5: str


PUBLIC_CORPORA = {
    "emodb": PublicCorpus(
        "EmoDB",
        "535 clips, 10 German actors, 7 emotions",
        "Burkhardt, Paeschke, Rolfes, Sendlmeier and Weiss, 2005",
        "Free to use with credit",
        40,
        "https://zenodo.org/records/7447302/files/emodb.zip",
        "9d21362dbc5676ef3ab4745d83ced0db",
    ),
    "ravdess": PublicCorpus(
        "RAVDESS",
        "1,440 clips, 24 English-speaking actors, 8 emotions",
        "Livingstone and Russo, 2018",
        "CC BY-NC-SA 4.0 (no commercial use)",
        209,
        "https://zenodo.org/records/1188976/files/Audio_Speech_Actors_01-24.zip",
        "bc696df654c87fed845eb13823edef8a",
    ),
}


def download_corpus(corpus: PublicCorpus, compute: Compute) -> Corpus:
    """Fetch the archive, verify its checksum and read it."""
    with tempfile.TemporaryDirectory() as folder:
        return build_corpus(draft_path(_fetch(corpus, Path(folder), compute.progress), Choice()), compute)


def _fetch(corpus: PublicCorpus, folder: Path, progress: Progress) -> Path:
    import pooch

    downloader = pooch.HTTPDownloader(
        progressbar=_Meter(f"Downloading {corpus.name}", progress), timeout=30, chunk_size=1 << 18
    )
    try:
        return Path(
            pooch.retrieve(corpus.url, f"md5:{corpus.md5}", f"{corpus.name}.zip", folder, downloader=downloader)
        )
    except ValueError as error:
        raise SerError(f"the download of {corpus.name} is damaged (wrong checksum); try again") from error
    except OSError as error:
        cause = error.strerror or type(error).__name__
        raise SerError(
            f"could not download {corpus.name} from {corpus.url} ({cause}); check the network and try again"
        ) from error


@dataclass
class _Meter:
    """The progress bar interface that pooch expects."""

    label: str
    progress: Progress
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        self.progress(self.label, self.done, max(self.total, self.done))

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        pass
