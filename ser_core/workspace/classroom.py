"""Private workspaces for the visitors of a shared app, and who counts as the teacher."""

import hashlib
import os
import re
import secrets
import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ser_core.errors import SerError
from ser_core.files import write_atomically
from ser_core.workspace.workspace import Workspace

QUOTA_MB = 200
EXPIRY_DAYS = 7
JOB_MINUTES = 10
MAX_VISITORS = 500
_LOOPBACK = {"localhost", "127.0.0.1", "::1"}
_FORWARDING = re.compile(r"forwarded|x-forwarded-.*|x-real-ip|via|cf-connecting-ip|true-client-ip", re.IGNORECASE)


def is_shared(listening_on: str | None, headers: Mapping[str, str]) -> bool:
    """Whether others may reach the app. A visitor's address proves nothing, so it is not consulted."""
    host = urlsplit(f"//{headers.get('Host', 'localhost')}").hostname
    forwarded = any(_FORWARDING.fullmatch(name) for name in headers)
    return listening_on not in _LOOPBACK or host not in _LOOPBACK or forwarded or bool(os.environ.get("SER_SHARE"))


def new_token() -> str:
    return secrets.token_hex(24)


def is_token(text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch(r"[0-9a-f]{48}", text))


def teacher_secret(home: Workspace) -> str:
    path = home.root / "teacher-secret"
    if not path.exists():
        with home.lock:
            if not path.exists():
                write_atomically(path, new_token().encode())
                path.chmod(0o600)
    return path.read_text(encoding="ascii")


def is_teacher(home: Workspace, token: object) -> bool:
    return is_token(token) and secrets.compare_digest(str(token), teacher_secret(home))


def workspace_for(home: Workspace, token: str) -> Workspace:
    """The holder of the teacher's secret gets `home`; any other token, a private workspace."""
    if is_teacher(home, token):
        return home
    root = home.root / "visitors" / hashlib.sha256(token.encode()).hexdigest()[:32]
    if not root.exists():
        expire_visitors(home)
        if len(list(root.parent.glob("*"))) >= MAX_VISITORS:
            raise SerError(f"this class is full: it has {MAX_VISITORS} visitors")
    workspace = visitor_workspace(root)
    os.utime(root)
    return workspace


def visitor_workspace(root: Path) -> Workspace:
    return Workspace(root, library=Workspace(root.parents[1]), quota=QUOTA_MB * 2**20)


def expire_visitors(home: Workspace) -> None:
    """Delete workspaces unvisited for EXPIRY_DAYS, and after a day those in which nothing was ever stored."""
    for root in (home.root / "visitors").glob("*"):
        with suppress(FileNotFoundError):
            days = EXPIRY_DAYS if (root / "data").exists() else 1
            if time.time() - root.stat().st_mtime > days * 86400:
                shutil.rmtree(root, ignore_errors=True)


def without_paths(message: str) -> str:
    """A message that tells a visitor nothing of the server's folders."""
    return re.sub(r"(?<![\w.:/\\)])(?:[A-Za-z]:)?(?:[/\\][^/\\:'\"]+){2,}", "a file on the server", message)
