"""Our figures beside the papers' own."""

import numpy as np

from ser_core.evaluation import metrics
from ser_core.evaluation.papers import UTANE_RECALLS, kerkeni_figures
from ser_core.evaluation.run import Result, Run
from ser_core.figures.table import Table, percent


def paper_tables(run: Run) -> list[Table]:
    """Our figures in a paper's own layout, beside the paper's."""
    if run.paper == "kerkeni":
        return _kerkeni_tables(run)
    return [_utane_table(run, result) for result in run.results] if run.paper else []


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
