"""`ser inspect` and `ser extract`."""

from argparse import Namespace
from collections import Counter
from dataclasses import replace

from ser_core import api
from ser_core.cli.console import say, say_json, warn
from ser_core.cli.session import Session, describe
from ser_core.corpus.export import export_corpus
from ser_core.corpus.health import check_health
from ser_core.corpus.sheets import csv_lines
from ser_core.figures.table import Table
from ser_core.figures.tables import clip_table
from ser_core.files import atomic_file


def inspect(arguments: Namespace) -> None:
    session = Session(arguments)
    corpus = session.only_labels(session.open(arguments.corpus, quiet=True))
    warnings = [*corpus.warnings, *check_health(corpus)]
    if arguments.save:
        warn(f"stored as {session.workspace.save_corpus(replace(corpus, name=arguments.save)).name}")
    if arguments.export:
        with atomic_file(arguments.export) as file:
            export_corpus(corpus, file)
    if arguments.json:
        fields = ("file", "emotion", "speaker", "seconds", "sex", "start", "end", "excluded")
        clips = [{field: getattr(clip, field) for field in fields} for clip in corpus.clips]
        warn(describe(corpus))
        say_json(
            {
                "clips": clips,
                "skipped": [each._asdict() for each in corpus.skipped],
                "warnings": warnings,
                "reading": corpus.reading,
            }
        )
        return
    say(describe(corpus))
    counts = Counter((clip.speaker or "unknown", clip.emotion) for clip in corpus.usable)
    rows = [
        [speaker, *(str(counts[speaker, emotion]) for emotion in corpus.emotions)]
        for speaker in sorted({each for each, _ in counts})
    ]
    say("\n" + clip_table(corpus.clips).as_text())
    say("\n" + Table("Clips per speaker and emotion", ["Speaker", *corpus.emotions], rows).as_text())
    for name, reason in corpus.skipped:
        say(f"skipped {name}: {reason}")
    for warning in warnings:
        warn(f"warning: {warning}")


def extract(arguments: Namespace) -> None:
    session = Session(arguments)
    corpus = session.only_labels(session.open(arguments.corpus))
    names, vectors = api.extract(corpus, arguments.features, parameters=dict(arguments.set), compute=session.compute)
    labels = csv_lines([clip.id, clip.emotion, clip.speaker] for clip in corpus.clips)
    numbers = ",%.8g" * len(names) + "\n"
    with atomic_file(arguments.output) as file:
        file.write(next(csv_lines([["file", "emotion", "speaker", *names]])).encode() + b"\n")
        for line, vector in zip(labels, vectors, strict=True):
            file.write((line + numbers % tuple(vector.tolist())).encode())
    warn(f"wrote {len(vectors):,} clips by {len(names):,} features to {arguments.output}")
    if arguments.json:
        say_json({"output": str(arguments.output), "clips": len(vectors), "features": names})
