"""A run's tables, as plain cells that a terminal, a page, HTML and LaTeX can all show."""

import re
import shlex
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ser_core.corpus.clips import Clip
from ser_core.corpus.sheets import write_csv
from ser_core.evaluation import metrics
from ser_core.evaluation.papers import UTANE_RECALLS, kerkeni_figures
from ser_core.evaluation.run import Result, Run

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    "σ": r"$\sigma$",
    "–": "--",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]

    def as_text(self) -> str:
        widths = [max(map(len, column)) for column in zip(self.header, *self.rows, strict=True)]
        lines = [
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
            for row in [self.header, *self.rows]
        ]
        return "\n".join([self.title, *lines])

    def as_latex(self) -> str:
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.rows])
        opening = [
            r"\begin{table}\centering",
            rf"\caption{{{_latex(self.title)}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
        ]
        return "\n".join([*opening, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}", r"\end{table}"])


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
    title = f"{run.corpus.name}: {run.plan.description}" + " (optimistic)" * (not run.plan.new_voices)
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


def paper_tables(run: Run) -> list[Table]:
    """Our figures in a paper's own layout, beside the paper's."""
    if run.paper == "kerkeni":
        return _kerkeni_tables(run)
    return [_utane_table(run, result) for result in run.results] if run.paper else []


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


def percent(share: float) -> str:
    return "–" if np.isnan(share) else f"{100 * share:.1f}"


def _kerkeni_tables(run: Run) -> list[Table]:
    corpus, published = kerkeni_figures(run.labels)
    tables = []
    for classifier in dict.fromkeys(result.setting.classifier for result in run.results):
        header, columns = ["Emotion"], [[*run.labels, "all (accuracy)"]]
        for result in (each for each in run.results if each.setting.classifier == classifier):
            stack, features = run.confusion_by(result, run.split_numbers), result.setting.features
            ours = 100 * np.column_stack([metrics.recalls(stack), metrics.accuracy(stack)])
            theirs = [published.get((classifier, features, emotion)) for emotion in [*run.labels, "all"]]
            header += [f"{features}: ours", f"{features}: paper"]
            columns.append(
                [f"{mean:.1f} ± {sd:.1f}" for mean, sd in zip(ours.mean(axis=0), ours.std(axis=0, ddof=1), strict=True)]
            )
            columns.append([f"{pair[0]:.2f} ± {pair[1]:.2f}" if pair else "–" for pair in theirs])
        title = f"{classifier.upper()}: mean ± σ in %, ours on {run.corpus.name} beside the paper's on {corpus}"
        tables.append(Table(title, header, [list(row) for row in zip(*columns, strict=True)]))
    return tables


def _utane_table(run: Run, result: Result) -> Table:
    matrix, published = run.confusion(result), UTANE_RECALLS[result.setting.classifier]
    rows = [
        [label, *map(percent, row / max(row.sum(), 1)), f"{published[label]:.2f}" if label in published else "–"]
        for label, row in zip(run.labels, matrix, strict=True)
    ]
    title = (
        f"{result.setting.classifier.upper()}: row percentages on {run.corpus.name}, beside the "
        "paper's recall on its private corpus"
    )
    return Table(title, ["True", *run.labels, "Paper's recall"], rows)


def _latex(cell: str) -> str:
    return re.sub(r"[\\~^<>|±σ–\[\]*&%$#_{}]", lambda found: _LATEX.get(found[0], f"\\{found[0]}"), cell)
