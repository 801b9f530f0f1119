"""The files of a folder, an archive or an upload, under safe and unique names."""

import os
import re
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import IO

from ser_core.corpus.clips import Skipped
from ser_core.errors import SerError
from ser_core.limits import MAX_ENTRIES, MAX_FILE_BYTES, MAX_UNPACK_RATIO, MAX_UNPACKED_BYTES

_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tbz2|txz|tar\.(gz|bz2|xz))$", re.IGNORECASE)
_JUNK = re.compile(
    r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$|\.git/|\.ipynb_checkpoints/|~\$|\.~lock)", re.IGNORECASE
)


def is_archive(name: str) -> bool:
    return bool(_ARCHIVE.search(name))


def corpus_name(name: str) -> str:
    return _ARCHIVE.sub("", name)


def clean_name(name: str) -> str:
    """Forward slashes, composed accents, and nothing that leads upwards."""
    name = unicodedata.normalize("NFC", name.encode(errors="replace").decode()).replace("\\", "/")
    return "/".join(part for part in name.split("/") if part not in ("", ".", ".."))


class Source:
    """Maps names to files on disk. A name that came from outside is never used as a path."""

    def __init__(self, name: str, *, max_bytes: int | None = None) -> None:
        self.name, self.max_bytes = name, max_bytes or MAX_UNPACKED_BYTES
        self.files: dict[str, Path] = {}
        self.skipped: list[Skipped] = []
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._entries = self._bytes = 0

    def add_file(self, name: str, path: Path) -> str:
        """Returns the name that the file got."""
        name = clean_name(name)
        if not _JUNK.search(name):
            self._count(1)
            if name in self.files:
                name = f"{name}~{self._entries}"
            self.files[name] = path
        return name

    def add_folder(self, folder: Path) -> None:
        seen = set()
        for root, folders, files in os.walk(folder, followlinks=True, onerror=self._skip_folder):
            seen.add(os.path.realpath(root))
            folders[:] = sorted(name for name in folders if os.path.realpath(os.path.join(root, name)) not in seen)
            prefix = os.path.relpath(root, folder)
            for name in sorted(files):
                self.add_file(f"{prefix}/{name}", Path(root, name))

    def add_uploads(self, uploads: Iterable[tuple[str, IO[bytes] | Path]]) -> None:
        """Loose files and archives. Several archives each become a folder."""
        uploads = list(uploads)
        several = sum(is_archive(name) for name, _ in uploads) > 1
        for name, content in uploads:
            with content.open("rb") if isinstance(content, Path) else nullcontext(content) as stream:
                stream.seek(0)
                if is_archive(name):
                    self.add_archive(name, stream, f"{corpus_name(name)}/" if several else "")
                else:
                    self._copy(name, stream)

    def add_archive(self, name: str, stream: IO[bytes], prefix: str = "") -> None:
        packed = stream.seek(0, os.SEEK_END)
        budget = min(self.max_bytes, MAX_UNPACK_RATIO * packed + 2**26)
        stream.seek(0)
        try:
            if stream.read(2) == b"PK":
                self._add_zip(name, stream, prefix, budget)
            else:
                stream.seek(0)
                self._add_tar(name, stream, prefix, budget)
        except (zipfile.BadZipFile, tarfile.TarError, EOFError, zlib.error, NotImplementedError, UnicodeError) as error:
            raise SerError(
                f"{name} is not a whole zip or tar archive: it is damaged, cut short or of another kind"
            ) from error

    def _add_zip(self, name: str, stream: IO[bytes], prefix: str, budget: int) -> None:
        with zipfile.ZipFile(stream) as archive:
            members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
            self._count(0, ahead=len(members))
            _check_unpacked(name, sum(member.file_size for member in members), budget)
            if any(member.flag_bits & 1 for member in members):
                raise SerError(f"{name} is protected by a password: unpack it first")
            for member in members:
                member_name = member.filename
                if not member.flag_bits & 0x800:  # Finder writes UTF-8 without saying so
                    with suppress(UnicodeError):
                        member_name = member_name.encode("cp437").decode()
                try:
                    with archive.open(member) as content:
                        self._copy(prefix + member_name, content)
                except (zipfile.BadZipFile, zlib.error, EOFError):
                    self.skipped.append(Skipped(clean_name(prefix + member_name), "damaged inside the archive"))

    def _add_tar(self, name: str, stream: IO[bytes], prefix: str, budget: int) -> None:
        with tarfile.open(fileobj=stream) as archive:
            for number, member in enumerate(archive):
                self._count(0, ahead=number - self._entries)
                _check_unpacked(name, member.offset_data + member.size, budget)
                if member.isfile() and (content := archive.extractfile(member)):
                    self._copy(prefix + member.name, content)
                elif member.islnk() and (target := self.files.get(clean_name(prefix + member.linkname))):
                    self.add_file(prefix + member.name, target)
                elif not member.isdir():
                    self.skipped.append(Skipped(clean_name(prefix + member.name), "a link or device, not a file"))

    def _copy(self, name: str, content: IO[bytes]) -> None:
        if _JUNK.search(clean_name(name)):
            return
        self._scratch = self._scratch or tempfile.TemporaryDirectory(prefix="ser-")
        path = Path(self._scratch.name, str(self._entries))
        with path.open("wb") as copy:
            while chunk := content.read(1 << 20):
                self._bytes += copy.write(chunk)
                _check_unpacked(self.name, self._bytes, self.max_bytes)
                _check_unpacked(name, copy.tell(), MAX_FILE_BYTES)
        self.add_file(name, path)

    def _count(self, entries: int, ahead: int = 0) -> None:
        self._entries += entries
        if self._entries + ahead > MAX_ENTRIES:
            raise SerError(f"{self.name} has more than the limit of {MAX_ENTRIES:,} files")

    def _skip_folder(self, error: OSError) -> None:
        self.skipped.append(Skipped(Path(error.filename).name, f"the folder cannot be read ({error.strerror})"))


def _check_unpacked(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise SerError(f"{name} unpacks to more than the limit of {limit / 2**20:,.0f} MB")
