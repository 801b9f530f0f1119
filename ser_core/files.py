"""Files that are written whole or not at all, and the container that models and runs are kept in."""

import hashlib
import io
import json
import os
import uuid
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ser_core.errors import SerError
from ser_core.limits import MAX_MODEL_BYTES

_MANIFEST, _CHECKSUM = "manifest.json", "sha256"
_MAX_MANIFEST_BYTES = 2**26
_MAX_MEMBERS = 1000


@contextmanager
def atomic_file(path: Path, *, sync: bool = True) -> Iterator[IO[bytes]]:
    """A reader sees the old file or the whole new one, even if the process dies or the disk fills."""
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise SerError(f"cannot write {path}: {error.strerror}") from error
    finally:
        if draft.exists():
            draft.unlink()


def write_atomically(path: Path, data: bytes, *, sync: bool = True) -> None:
    with atomic_file(path, sync=sync) as file:
        file.write(data)


def check_format(what: str, found: object, supported: int) -> None:
    if not isinstance(found, int) or found > supported:
        raise SerError(f"{what} is in format {found}, newer than this release reads ({supported}): upgrade SER Studio")


def pack(manifest: Mapping[str, Any], members: Mapping[str, bytes]) -> bytes:
    """A zip of a JSON manifest, the members, and a checksum of them all."""
    contents = {_MANIFEST: json.dumps(manifest, indent=1).encode(), **members}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in [*contents.items(), (_CHECKSUM, _checksum(contents))]:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def unpack(data: bytes, what: str, supported: int) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The reverse of `pack`. Raises SerError for a newer format, and ValueError or a zip error for damage."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entries = archive.infolist()
        too_large = sum(entry.file_size for entry in entries) > MAX_MODEL_BYTES
        if too_large or len(entries) > _MAX_MEMBERS or archive.getinfo(_MANIFEST).file_size > _MAX_MANIFEST_BYTES:
            raise SerError(
                f"{what} unpacks to more than the limit of {MAX_MODEL_BYTES // 2**20} MB or {_MAX_MEMBERS} parts"
            )
        contents = {entry.filename: archive.open(entry).read(entry.file_size) for entry in entries}
    manifest = json.loads(contents[_MANIFEST])
    check_format(what, manifest["format"], supported)
    if contents.pop(_CHECKSUM) != _checksum(contents):
        raise ValueError("its checksum does not match")
    del contents[_MANIFEST]
    return manifest, contents


def _checksum(contents: Mapping[str, bytes]) -> bytes:
    digest = hashlib.sha256()
    for name in sorted(contents):
        digest.update(name.encode() + hashlib.sha256(contents[name]).digest())
    return digest.hexdigest().encode()
