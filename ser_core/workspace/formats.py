"""Corpora and runs as bytes. docs/formats.md describes them."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

from ser_core.corpus.clips import Clip, Corpus, Skipped
from ser_core.evaluation.run import Result, Run
from ser_core.evaluation.splits import Plan, Split
from ser_core.files import check_format, pack, unpack
from ser_core.model.setting import Setting
from ser_core.plugin.state import flatten, unflatten

FORMAT = 1
_COLUMNS = [name for name in Clip._fields if name != "path"]


def corpus_to_bytes(corpus: Corpus) -> bytes:
    revision = {
        "format": FORMAT,
        "clips": {column: [getattr(clip, column) for clip in corpus.clips] for column in _COLUMNS},
        "skipped": corpus.skipped,
        "warnings": corpus.warnings,
        "reading": corpus.reading,
    }
    return json.dumps(revision).encode()


def corpus_from_bytes(data: bytes, name: str, folder_of: Callable[[str], str]) -> Corpus:
    """`folder_of` tells where the audio with a given hash is kept."""
    revision = json.loads(data)
    check_format(f"the corpus {name}", revision["format"], FORMAT)
    columns = revision["clips"]
    columns["path"] = [f"{folder_of(audio)}/{audio}" for audio in columns["audio"]]
    clips = tuple(map(Clip._make, zip(*(columns[field] for field in Clip._fields), strict=True)))
    return Corpus(
        name,
        clips,
        tuple(Skipped(*row) for row in revision["skipped"]),
        tuple(revision["warnings"]),
        revision["reading"],
    )


def audio_hashes(data: bytes) -> list[str]:
    return json.loads(data)["clips"]["audio"]


def run_to_bytes(run: Run) -> bytes:
    members: dict[str, bytes] = {}
    fields = {name: value for name, value in asdict(replace(run, corpus=Corpus("", ()))).items() if name != "corpus"}
    fields["plan"]["warnings"] = list(run.plan.warnings)
    return pack(
        {
            "format": FORMAT,
            "corpus": run.corpus.name,
            "fingerprint": run.corpus.fingerprint,
            "run": flatten(fields, members),
        },
        members,
    )


def run_from_bytes(data: bytes, name: str, corpus: Corpus) -> Run:
    manifest, members = unpack(data, f"the run {name}", FORMAT)
    fields: dict[str, Any] = unflatten(manifest["run"], members)
    plan = fields.pop("plan")
    plan |= {"splits": [Split(**split) for split in plan["splits"]], "warnings": tuple(plan["warnings"])}
    results = [Result(**result | {"setting": Setting(**result["setting"])}) for result in fields.pop("results")]
    return Run(replace(corpus, name=manifest["corpus"]), plan=Plan(**plan), results=results, **fields)
