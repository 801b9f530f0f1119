"""The tables of a run, and their exports."""

import shlex
from collections.abc import Sequence

from ser_core.corpus.clips import Clip
from ser_core.corpus.sheets import write_csv
from ser_core.evaluation import metrics
from ser_core.evaluation.run import Result, Run
from ser_core.figures.papers import paper_tables
from ser_core.figures.table import Table, percent


def clip_table(clips: Sequence[Clip]) -> Table:
    """A few clips from all over a corpus, to check its reading by."""
    rows = [[clip.id, clip.emotion or "?", clip.speaker or "?"] for clip in clips[:: 1 + len(clips) // 6]]
    return Table("Some clips", ["File", "Emotion", "Speaker"], rows)


def score_table(run: Run) -> Table:
    rows = []
    for result in run.ranked():
        score = run.score(result)
        interval = "–".join(map(percent, score.interval or ()))
        rows.append(
            [
                result.setting.title,
                percent(score.uar),
                interval or "see speakers",
                percent(score.accuracy),
                percent(score.chance),
            ]
        )
    title = f"{run.corpus.name}: {run.plan.description}" + ("" if run.plan.new_voices else " (optimistic)")
    return Table(title, ["Setting", "UAR %", "95% interval", "Accuracy %", "Chance %"], rows)


def trait_table(run: Run, trait: str) -> Table:
    """UAR for each `speaker` or `sex`."""
    ranked = run.ranked()
    scores = [run.uar_by(result, trait) for result in ranked]
    rows = [[name, *(percent(own[name]) for own in scores)] for name in scores[0]]
    return Table(f"UAR % by {trait}", [trait.title(), *(result.setting.title for result in ranked)], rows)


def confusion_table(run: Run, result: Result) -> Table:
    matrix = run.confusion(result)
    rows = [
        [label, *map(str, row), percent(rate)]
        for label, row, rate in zip(run.labels, matrix, metrics.recalls(matrix), strict=True)
    ]
    precision = ["Precision %", *map(percent, metrics.precisions(matrix)), ""]
    return Table(
        f"{result.setting.title}: true emotions in rows", ["", *run.labels, "Recognition rate %"], [*rows, precision]
    )


def record_table(run: Run) -> Table:
    facts = {
        "Corpus": f"{run.corpus.name}: {len(run.corpus.usable):,} clips, {len(run.corpus.speakers)} speakers",
        "Fingerprint": run.corpus.fingerprint,
        "Splits": run.plan.description,
        "Seed": str(run.results[0].setting.seed),
        "Versions": ", ".join(f"{name} {version}" for name, version in run.versions.items() if " " not in version),
        "Plugins": ", ".join(sorted({version for version in run.versions.values() if " " in version})),
        "Time": f"{run.seconds:.1f} s",
    }
    return Table("Record", ["", "Value"], [list(pair) for pair in facts.items()])


def command(run: Run) -> str:
    return shlex.join(["ser", *run.command])


def predictions_csv(run: Run) -> str:
    header = ["features", "classifier", "corpus", "file", "start", "end", "speaker", "split", "emotion", "predicted"]
    rows = (
        [
            result.setting.features,
            result.setting.classifier,
            clip.corpus or run.corpus.name,
            clip.file,
            clip.start,
            clip.end,
            clip.speaker,
            split,
            clip.emotion,
            predicted,
            *probabilities.astype(float).round(5),
        ]
        for result in run.results
        for clip, split, predicted, probabilities in run.predictions(result)
    )
    return write_csv([*header, *(f"p_{label}" for label in run.labels)], rows)


def latex_tables(run: Run) -> str:
    tables = [score_table(run), *paper_tables(run), *(confusion_table(run, result) for result in run.ranked())]
    return "\n\n".join(table.as_latex() for table in tables) + "\n"
